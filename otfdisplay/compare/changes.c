/* "changes": a verdict on each later run, and the evidence for it.  */
#include <math.h>

#include "otfdisplay/compare/figures.h"
#include "otfdisplay/compare/references.h"
#include "otfdisplay/compare/verdict.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"

/* For people, a function gets a row if it has changed by this share of the run time.  */
#define NOTABLE_SHARE 0.005

enum {
    DEFAULT_ROWS = 10
};

struct changed_function {
    uint32_t function;
    const char *name;
    double busiest; /* the change on the busiest process, without waiting */
    double size;
};

static int compare_functions(const void *left, const void *right)
{
    const struct changed_function *a = left, *b = right;
    int order = COMPARE(b->size, a->size);
    return order ? order : strverscmp(a->name, b->name);
}

/* The largest change first.  Unref the array.  */
static GArray *list_functions(const struct change *change, double least)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct changed_function));
    for (uint32_t i = 0; i <= change->runs->outside; i++) {
        const struct function_time *before = &change->before->functions[i];
        const struct function_time *after = &change->after->functions[i];
        struct changed_function entry = {.function = i,
                                         .busiest = after->most_busy - before->most_busy};
        entry.size = fabs(after->time - before->time);
        if (runs_function_is_work(change->runs, i) && change_is_of_balance(change, i))
            entry.size = fmax(entry.size, fabs(entry.busiest));
        if (before->processes + after->processes > 0 && entry.size >= least &&
            runs_function_is_wanted(change->runs, i)) {
            entry.name = runs_function_name(change->runs, i);
            g_array_append_val(list, entry);
        }
    }
    g_array_sort(list, compare_functions);
    return list;
}

static const char *main_reason(const struct change *change, const struct changed_function *entry)
{
    struct function_change parts = change_of_function(change, entry->function);
    double calls = fabs(parts.by_calls), length = fabs(parts.by_length);
    if (entry->size == 0)
        return NULL;
    if (change->before->functions[entry->function].processes == 0)
        return _("new");
    if (change->after->functions[entry->function].processes == 0)
        return _("vanished");
    if (fabs(parts.by_waiting) > fmax(calls, length))
        return parts.by_waiting > 0 ? _("more waiting") : _("less waiting");
    if (runs_function_is_work(change->runs, entry->function) &&
        change_is_of_balance(change, entry->function))
        return change_of_imbalance(change, entry->function) > 0 ? _("less even") : _("more even");
    if (calls > length)
        return parts.by_calls > 0 ? _("more calls") : _("fewer calls");
    if (change_hides_waiting(change, entry->function))
        return _("transfer or waiting");
    if (entry->function == change->runs->outside)
        return parts.seconds > 0 ? _("more work") : _("less work");
    return parts.by_length > 0 ? _("longer calls") : _("shorter calls");
}

static struct column *add_change_column(struct table *table, const char *key, const char *title)
{
    struct column *column = table_column(table, key, title, KIND_SECONDS);
    column->is_change = true;
    return column;
}

static void add_functions(const struct change *change, struct section *section)
{
    const struct session *session = change->runs->listing->session;
    bool text = output_is_text(session);
    struct table *table = section_table(section, "changes_functions", _("Functions that changed"));
    table->caption = _("Self time per core. \"Busiest\" is the change on the process where a "
                       "function takes longest, apart from waiting.");
    table_column(table, "name", _("Name"), KIND_NAME);
    table_column(table, "before", _("Before"), KIND_SECONDS);
    table_column(table, "after", _("After"), KIND_SECONDS);
    add_change_column(table, "change", _("Change"))->bar = true;
    add_change_column(table, "busiest", _("Busiest"));
    /* TRANSLATORS: Heads such words as "longer calls" and "more waiting".  */
    table_column(table, "reason", _("Mainly by"), KIND_TEXT);
    if (!text) {
        add_change_column(table, "by_calls", "");
        add_change_column(table, "by_length", "");
        add_change_column(table, "by_waiting", "");
        table_column(table, "input", "", KIND_NAME);
    }
    g_autoptr(GArray) list =
        list_functions(change, text ? NOTABLE_SHARE * change->before->figures[FIGURE_RUNTIME] : 0);
    guint shown = output_limit_evidence(session, table, list->len, DEFAULT_ROWS);
    for (guint i = 0; i < shown; i++) {
        const struct changed_function *entry = &g_array_index(list, struct changed_function, i);
        struct function_change parts = change_of_function(change, entry->function);
        bool is_unknown = change_hides_waiting(change, entry->function);
        table_row(table);
        table_text(table, entry->name);
        table_number(table, change->before->functions[entry->function].time);
        table_number(table, change->after->functions[entry->function].time);
        table_number(table, parts.seconds);
        table_number(table, is_unknown ? NAN : entry->busiest);
        table_text(table, main_reason(change, entry));
        if (text)
            continue;
        table_number(table, parts.by_calls);
        table_number(table, parts.by_length);
        table_number(table, is_unknown ? NAN : parts.by_waiting);
        table_text(table, change->after->label);
    }
}

/* In data, the sentences are a table too.  */
static void add_verdict_table(const struct change *change, struct section *section)
{
    double growth =
        change->after->figures[FIGURE_RUNTIME] - change->before->figures[FIGURE_RUNTIME];
    const char *verdict = growth > 0 ? "slower" : "faster";
    struct table *table = section_table(section, "changes", "");
    table_column(table, "input", "", KIND_NAME);
    table_column(table, "verdict", "", KIND_TEXT);
    table_column(table, "sentence", "", KIND_TEXT);
    for (guint i = 0; i < section->paragraphs->len; i++) {
        table_row(table);
        table_text(table, change->after->label);
        table_text(table, fabs(growth) <= change->noise ? "noise" : verdict);
        table_text(table, section->paragraphs->pdata[i]);
    }
    g_ptr_array_set_size(section->paragraphs, 0);
}

static void add_section(const struct change *change, struct report *report)
{
    const struct session *session = change->runs->listing->session;
    g_autofree char *title = g_strdup_printf(_("Changes in %s"), change->after->label);
    struct section *section = report_section(report, "changes", title);
    verdict_write(change, section);
    runs_note_gaps(change->runs, section);
    if (!output_is_text(session))
        add_verdict_table(change, section);
    const struct run_stats both[] = {*change->before, *change->after};
    figures_add_table(session, section, "changes_runs", both, G_N_ELEMENTS(both), true);
    add_functions(change, section);
}

bool view_changes(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    LISTING(listing);
    RUNS(runs);
    if (!references_check_count(session, "changes", error) ||
        !runs_read(&runs, &listing, session, NEED_REPORT, error) ||
        !references_check_coverage(session, error) || !runs_check_times(&runs, error))
        return false;
    unsigned references = session->settings.references;
    double shortest = INFINITY, longest = 0;
    for (unsigned i = 0; i < references; i++) {
        shortest = fmin(shortest, runs.of[i].figures[FIGURE_RUNTIME]);
        longest = fmax(longest, runs.of[i].figures[FIGURE_RUNTIME]);
    }
    runs_average(&runs, references);
    double noise = fmax(longest - shortest, references_time_noise(&session->settings) *
                                                runs.of->figures[FIGURE_RUNTIME]);
    OUTPUT(output, session);
    runs.of->label = references_label(&listing);
    for (unsigned i = references; i < runs.count; i++)
        add_section(&(struct change){&runs, runs.of, &runs.of[i], noise}, output.report);
    output_print(&output);
    return true;
}
