#include "util/diagnostics.h"

#include <inttypes.h>

#include "util/idmap.h"
#include "util/text.h"

/* How many files are named for one kind of fault.  */
enum {
    WARNED_FILES = 4,
    DAMAGED_FILES = 20
};

struct diagnostics {
    GHashTable *entries; /* a set of struct diagnostic, by file and topic */
};

static guint hash_entry(const void *data)
{
    const struct diagnostic *entry = data;
    return g_str_hash(entry->file) ^ entry->topic;
}

static gboolean equal_entries(const void *left, const void *right)
{
    const struct diagnostic *a = left, *b = right;
    return a->topic == b->topic && strcmp(a->file, b->file) == 0;
}

static void free_entry(void *data)
{
    struct diagnostic *entry = data;
    g_free(entry->file);
    g_free(entry->text);
    g_free(entry->translation);
    g_free(entry);
}

static guint hash_item(const void *data)
{
    return hash_entry(data) ^ (guint)((const struct diagnostic *)data)->line;
}

static gboolean equal_items(const void *left, const void *right)
{
    const struct diagnostic *a = left, *b = right;
    return a->line == b->line && equal_entries(a, b);
}

static struct diagnostics *new_set(GHashFunc hash, GEqualFunc equal)
{
    struct diagnostics *set = g_new(struct diagnostics, 1);
    set->entries = g_hash_table_new_full(hash, equal, free_entry, NULL);
    return set;
}

struct diagnostics *diagnostics_new(void)
{
    return new_set(hash_entry, equal_entries);
}

struct diagnostics *diagnostics_new_itemised(void)
{
    return new_set(hash_item, equal_items);
}

void diagnostics_free(struct diagnostics *set)
{
    if (!set)
        return;
    g_hash_table_unref(set->entries);
    g_free(set);
}

static void copy_words(struct diagnostic *entry, const struct diagnostic *from)
{
    entry->text = g_strdup(from->text);
    entry->translation = g_strdup(from->translation ? from->translation : from->text);
}

void diagnostics_insert(struct diagnostics *set, const struct diagnostic *diagnostic)
{
    if (!set)
        return;
    struct diagnostic *entry = g_hash_table_lookup(set->entries, diagnostic);
    if (!entry) {
        entry = g_memdup2(diagnostic, sizeof *entry);
        entry->file = g_strdup(diagnostic->file);
        copy_words(entry, diagnostic);
        g_hash_table_add(set->entries, entry);
        return;
    }
    entry->count += diagnostic->count;
    if (diagnostic->line < entry->line ||
        (diagnostic->line == entry->line && strcmp(diagnostic->text, entry->text) < 0)) {
        entry->line = diagnostic->line;
        g_free(entry->text);
        g_free(entry->translation);
        copy_words(entry, diagnostic);
    }
}

struct diagnostic *diagnostics_word(struct diagnostic *added, struct diagnostics *set,
                                    uint32_t variant, uint64_t count, enum severity severity,
                                    struct place place, const char *format, ...)
{
    if (!set)
        return NULL;
    struct diagnostic key = {.severity = severity,
                             .file = (char *)place.file,
                             .line = place.line,
                             .topic = g_str_hash(format) + variant,
                             .count = count};
    struct diagnostic *earlier = added ? NULL : g_hash_table_lookup(set->entries, &key);
    if (earlier && earlier->line <= place.line) {
        earlier->count += count;
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    key.text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (added) {
        g_free(added->translation);
        added->translation = key.text;
        return added;
    }
    diagnostics_insert(set, &key);
    g_free(key.text);
    return g_hash_table_lookup(set->entries, &key);
}

void diagnostics_merge(struct diagnostics *set, const struct diagnostics *from)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, from->entries);
    for (void *entry; g_hash_table_iter_next(&entries, &entry, NULL);)
        diagnostics_insert(set, entry);
}

enum severity diagnostics_worst(const struct diagnostics *set)
{
    enum severity worst = SEVERITY_NONE;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, set->entries);
    for (void *entry; g_hash_table_iter_next(&entries, &entry, NULL);)
        worst = MAX(worst, ((const struct diagnostic *)entry)->severity);
    return worst;
}

static int compare_entries(const void *left, const void *right)
{
    const struct diagnostic *a = *(void *const *)left, *b = *(void *const *)right;
    int order = COMPARE(b->severity, a->severity);
    /* Shorter names first puts stream 2 before stream 10.  */
    if (!order)
        order = COMPARE(strlen(a->file), strlen(b->file));
    if (!order)
        order = strcmp(a->file, b->file);
    if (!order)
        order = COMPARE(a->line, b->line);
    return order ? order : strcmp(a->text, b->text);
}

static GPtrArray *list_entries(const struct diagnostics *set, bool skipped)
{
    GPtrArray *sorted = g_ptr_array_new();
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, set->entries);
    for (void *entry; g_hash_table_iter_next(&entries, &entry, NULL);)
        if ((((const struct diagnostic *)entry)->severity == SEVERITY_NONE) == skipped)
            g_ptr_array_add(sorted, entry);
    g_ptr_array_sort(sorted, compare_entries);
    return sorted;
}

GPtrArray *diagnostics_sorted(const struct diagnostics *set)
{
    return list_entries(set, false);
}

void diagnostics_skip(struct diagnostics *set, const char *name, uint64_t count)
{
    diagnostics_insert(set, &(struct diagnostic){SEVERITY_NONE, "", 0, g_str_hash(name), count,
                                                 .text = (char *)name});
}

GPtrArray *diagnostics_skipped(const struct diagnostics *set)
{
    return list_entries(set, true);
}

static char *describe(const struct diagnostic *entry, const char *lead, unsigned other_files)
{
    g_autoptr(GString) line = g_string_new(entry->file);
    if (entry->line)
        g_string_append_printf(line, ":%" PRIu64, entry->line);
    g_string_append_printf(line, ": %s%s", lead,
                           i18n_is_suspended() ? entry->text : entry->translation);
    if (entry->count > 1) {
        g_string_append_c(line, ' ');
        g_string_append_printf(line,
                               P_("(and %" PRIu64 " more like it)",
                                  "(and %" PRIu64 " more like it)", entry->count - 1),
                               entry->count - 1);
    }
    if (other_files) {
        g_string_append_c(line, ' ');
        g_string_append_printf(
            line, P_("(likewise in %u more file)", "(likewise in %u more files)", other_files),
            other_files);
    }
    return text_printable(line->str);
}

char *diagnostic_describe(const struct diagnostic *entry, const char *lead)
{
    return describe(entry, lead, 0);
}

/* Counts ENTRY for its topic, and returns the new count.  */
static unsigned count_topic(struct idmap *counts, const struct diagnostic *entry)
{
    uint32_t before = idmap_get(counts, entry->topic);
    uint32_t count = before == NO_INDEX ? 1 : before + 1;
    idmap_set(counts, entry->topic, count);
    return count;
}

static char **describe_all(const struct diagnostics *set, unsigned warned_files)
{
    g_autoptr(GPtrArray) sorted = diagnostics_sorted(set);
    struct idmap files = {0}, seen = {0};
    for (guint i = 0; i < sorted->len; i++)
        count_topic(&files, sorted->pdata[i]);

    GPtrArray *lines = g_ptr_array_new();
    for (guint i = 0; i < sorted->len; i++) {
        const struct diagnostic *entry = sorted->pdata[i];
        unsigned limit = entry->severity == SEVERITY_DAMAGE ? DAMAGED_FILES : warned_files;
        unsigned number = count_topic(&seen, entry);
        if (number <= limit)
            g_ptr_array_add(
                lines,
                describe(entry, "", number == limit ? idmap_get(&files, entry->topic) - limit : 0));
    }
    idmap_clear(&files);
    idmap_clear(&seen);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

char **diagnostics_describe(const struct diagnostics *set)
{
    return describe_all(set, WARNED_FILES);
}

char **diagnostics_describe_briefly(const struct diagnostics *set)
{
    return describe_all(set, 1);
}
