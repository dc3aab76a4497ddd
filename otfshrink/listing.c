#include "otfshrink/listing.h"

#include <stdio.h>

#include "util/text.h"

enum {
    TABLE_COLUMNS = 8,
    NAMES_WIDTH = 33
};

/* The index of the last id in the run of consecutive ones that starts at FIRST.  */
static guint end_of_run(const GArray *ids, guint first)
{
    const uint32_t *id = (const uint32_t *)ids->data;
    while (first + 1 < ids->len && id[first + 1] == id[first] + 1)
        first++;
    return first;
}

static void print_run(const GArray *ids, guint first, guint last, bool as_range)
{
    printf("%u", g_array_index(ids, uint32_t, first));
    if (as_range)
        printf(" - %u", g_array_index(ids, uint32_t, last));
    putchar('\n');
}

void listing_print_choice(const GArray *ids, bool kept, enum listing_style style)
{
    if (!ids->len) {
        puts(kept ? "You exclude all processes!" : "You exclude no process.");
        return;
    }
    printf("You choose to %s following processes: \n", kept ? "enable" : "disable");
    for (guint first = 0, last; first < ids->len; first = last + 1) {
        last = style == LISTING_RANGE ? end_of_run(ids, first) : first;
        bool final = last + 1 == ids->len;
        if (style == LISTING_TABLE)
            printf("%u\t%s", g_array_index(ids, uint32_t, first),
                   final || (first + 1) % TABLE_COLUMNS == 0 ? "\n" : "");
        else
            print_run(ids, first, last, last > first || (final && style == LISTING_RANGE));
    }
}

void listing_print_processes(const struct definitions *definitions)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        if (definitions->processes[i].stream == NO_INDEX)
            continue;
        g_array_append_val(ids, definitions->processes[i].id);
        g_ptr_array_add(names, text_printable(definitions->processes[i].name));
    }
    puts("\ngroup     process_name                      process_id               \n"
         "-----     -------------                     -----------              ");
    for (guint first = 0, last, group = 1; first < ids->len; first = last + 1, group++) {
        last = end_of_run(ids, first);
        g_autoptr(GString) quoted = g_string_new(NULL);
        g_string_printf(quoted, "\"%s\"", (const char *)names->pdata[first]);
        if (last > first)
            g_string_append_printf(quoted, ",\"%s\"%s", (const char *)names->pdata[first + 1],
                                   last > first + 1 ? ",..." : "");
        printf("%-10u%-*s ", group, NAMES_WIDTH, quoted->str);
        print_run(ids, first, last, last > first);
    }
}
