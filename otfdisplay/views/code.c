/* The functions as the executable has them: addresses and instructions.  */
#include <inttypes.h>

#include "otfdisplay/data/sources.h"
#include "otfdisplay/views/columns.h"
#include "otfdisplay/views/naming.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"

static bool start(struct listing *listing, struct session *session, GError **error)
{
    if (!session->executable)
        return fail(error, _("a trace holds calls, not instructions; name the traced program with "
                             "'executable FILE' before this view"));
    if (!output_check(session, error) || !listing_start(listing, session, NULL, error))
        return false;
    listing_tally_functions(listing, false);
    return true;
}

bool view_pcs(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    LISTING(listing);
    if (!start(&listing, session, error))
        return false;
    listing_add_functions(&listing);
    listing_sort(&listing);
    struct table *table =
        columns_begin(&listing, "pcs", _("Addresses of functions"), columns_limit(&listing));
    table_column(table, "address", _("Address"), KIND_TEXT);
    for (guint i = 0; i < listing.shown; i++) {
        const struct symbol *symbol = listing.catalog->symbols[columns_fill(&listing, i)->key];
        if (symbol)
            table_printf(table, "%#" PRIx64, symbol->address);
    }
    columns_describe(&listing);
    output_table(session, table);
    return true;
}

static bool is_instruction(const char *line)
{
    line += strspn(line, " ");
    size_t digits = strspn(line, "0123456789abcdef");
    return digits && g_str_has_prefix(line + digits, ":\t");
}

/* If objdump's LINE is "file:number", perhaps with a discriminator, the source that it names, or
   the place itself if that cannot be read.  Else NULL.  SOURCES keeps the lines of each file.  */
static const char *source_of(struct listing *listing, GHashTable *sources, char *line)
{
    char *remark = strstr(line, " (discriminator ");
    if (remark)
        *remark = '\0';
    char *colon = strrchr(line, ':');
    uint64_t number = 0;
    if (!colon || !parse_integer(colon + 1, 1, UINT32_MAX, &number, NULL))
        return NULL;
    *colon = '\0';
    if (!g_hash_table_contains(sources, line)) {
        g_autoptr(GError) failure = NULL;
        char **read = sources_read(line, listing->session->settings.pathmaps,
                                   listing->session->executable->path, &failure);
        if (failure)
            program_complain("%s", failure->message);
        g_hash_table_insert(sources, line, read);
    }
    char **lines = g_hash_table_lookup(sources, line);
    g_autofree char *name = g_path_get_basename(line);
    return listing_format(listing, "%s:%s  %s", name, colon + 1,
                          lines && number <= g_strv_length(lines)
                              ? lines[number - 1] + strspn(lines[number - 1], " ")
                              : "");
}

bool view_disasm(struct session *session, char **arguments, GError **error)
{
    LISTING(listing);
    if (!start(&listing, session, error))
        return false;
    uint32_t function = naming_find(listing.catalog, arguments, error);
    if (function == NO_INDEX)
        return false;
    const struct symbol *symbol = listing.catalog->symbols[function];
    if (!symbol)
        return fail(error, _("%s: has no function '%s'; name the program or library that has it"),
                    session->executable->path, arguments[0]);
    g_auto(GStrv) lines = executable_disassemble(session->executable, symbol, error);
    if (!lines)
        return false;

    /* The figures are the whole function's, so they stand above its code.  */
    const char *name = naming_function(session, function, listing.strings);
    listing_add(&listing, function, name);
    columns_begin(&listing, "disasm", name, 1);
    columns_fill(&listing, 0);
    output_table(session, listing.table);

    struct table *table = table_new("instructions", _("Source and instructions"));
    table_column(table, "code", _("Code"), KIND_NAME);
    g_autoptr(GHashTable) sources =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
    const char *previous = "";
    for (char **line = lines; *line; line++) {
        g_autofree char *instruction = is_instruction(*line) ? sources_expand_tabs(*line) : NULL;
        const char *source = instruction ? NULL : source_of(&listing, sources, *line);
        if (instruction || (source && strcmp(source, previous) != 0)) {
            table_row(table);
            table_text(table, instruction ? instruction : source);
        }
        previous = source ? source : previous;
    }
    output_table(session, table);
    table_free(table);
    return true;
}
