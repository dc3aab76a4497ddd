#include "otfprofile/irregular/tables.h"

#include <math.h>

#include "util/i18n.h"
#include "view/units.h"

enum {
    MOST_SUBJECTS = 15,
    MOST_CALLS = 20,
    MOST_CALLS_OF_A_KIND = 5,
    MOST_BARS = 24,
    /* Of the functions in a call path.  */
    LABEL_DEPTH = 3,
    PATH_DEPTH = 12,
    /* In bytes.  A longer text gets no more callers, except a last one.  */
    PATH_LENGTH = 100
};

/* Work gets more room than waiting, which is mostly its effect.  */
static const struct room {
    size_t summary_rows, histograms;
} rooms[] = {{5, 3}, {3, 1}};

/* The last DEPTH functions of PATH, the innermost first, so that no narrow column cuts it off.  */
static char *path_text(const struct evidence *evidence, uint32_t path, uint32_t depth)
{
    const struct call_path *paths = evidence->survey->profile->paths;
    GString *text = g_string_new(names_short(evidence->names, paths[path].function));
    for (uint32_t shown = 1; (path = paths[path].parent) != NO_INDEX; shown++) {
        g_string_append(text, " < ");
        if (shown == depth || (text->len > PATH_LENGTH && paths[path].parent != NO_INDEX)) {
            g_string_append(text, "...");
            break;
        }
        g_string_append(text, names_short(evidence->names, paths[path].function));
    }
    return g_string_free(text, FALSE);
}

char *evidence_label(const struct evidence *evidence, const struct subject *subject)
{
    return subject->path == NO_INDEX ? g_strdup(names_short(evidence->names, subject->function))
                                     : path_text(evidence, subject->path, LABEL_DEPTH);
}

static struct table *start_subjects(const struct evidence *evidence, struct section *section,
                                    const char *key, const char *title)
{
    struct table *table = section_table(section, key, title);
    table->omitted_rows = evidence->subject_count - MIN(evidence->subject_count, MOST_SUBJECTS);
    if (evidence->subjects[0]->path == NO_INDEX)
        table_column(table, "function", _("Function"), KIND_NAME);
    else
        table_column(table, "path", _("Call path"), KIND_NAME);
    return table;
}

static void start_row(const struct evidence *evidence, struct table *table,
                      const struct subject *subject)
{
    g_autofree char *label = evidence_label(evidence, subject);
    table_row(table);
    table_text(table, label);
}

static void add_losses(const struct evidence *evidence, struct section *section)
{
    struct table *table =
        evidence->waits
            ? start_subjects(evidence, section, "irregular_waiting", _("Time lost in long waits"))
            : start_subjects(evidence, section, "irregular_work", _("Time lost in irregular work"));
    table->summary_rows = rooms[evidence->waits].summary_rows;
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    table_column(table, "irregular", _("Irregular"), KIND_COUNT);
    table_column(table, "processes", _("Processes"), KIND_COUNT);
    table_column(table, "lost", _("Lost"), KIND_SECONDS)->bar = true;
    table_column(table, "most_lost", _("Most by one process"), KIND_SECONDS)->detail = true;
    for (size_t i = 0; i < MIN(evidence->subject_count, MOST_SUBJECTS); i++) {
        const struct subject *subject = evidence->subjects[i];
        start_row(evidence, table, subject);
        table_integer(table, subject->durations.count);
        table_integer(table, subject->irregularity->count);
        table_integer(table, subject->irregularity->kinds->len);
        table_number(table, evidence_seconds(evidence, subject->irregularity->lost));
        table_number(table, evidence_seconds(evidence, subject->irregularity->most_lost));
    }
}

static void add_calls(const struct evidence *evidence, struct section *section)
{
    struct table *table = evidence->waits
                              ? section_table(section, "worst_waits", _("The longest waits"))
                              : section_table(section, "worst_calls", _("The worst calls"));
    table->summary_rows = evidence->waits ? 0 : rooms[0].summary_rows;
    table->caption = _("Up to five of each kind. "
                       "A path goes from the function to its callers. A call's start counts from "
                       "the start of the trace, and its usual time is the median on its process.");
    table_column(table, "path", _("Call path"), KIND_NAME);
    table_column(table, "process", _("Process"), KIND_NAME);
    table_column(table, "start", _("Start"), KIND_SECONDS)->extra_digits = 3;
    table_column(table, "exclusive", _("Took"), KIND_SECONDS);
    table_column(table, "usual", _("Usual"), KIND_SECONDS);
    g_autofree size_t *seen = g_new0(size_t, evidence->survey->subjects->len);
    for (size_t i = 0; i < evidence->call_count && table_row_count(table) < MOST_CALLS; i++) {
        const struct call *call = &evidence->calls[i];
        if (seen[call->kind]++ >= MOST_CALLS_OF_A_KIND)
            continue;
        g_autofree char *path = path_text(evidence, call->row, PATH_DEPTH);
        table_row(table);
        table_text(table, path);
        table_text(table, names_process(evidence->names, call->process));
        table_number(table, evidence_moment(evidence, call->enter));
        table_number(table, evidence_seconds(evidence, call->exclusive));
        table_number(table, evidence_seconds(evidence, call->usual));
    }
    table->omitted_rows = evidence->irregular - table_row_count(table);
}

static void add_box_plot(const struct evidence *evidence, struct section *section)
{
    static const struct {
        const char *key, *title;
        enum plot plot;
        size_t offset;
    } columns[] = {
        {"minimum", N_("Minimum"), PLOT_MIN, offsetof(struct statistics, minimum)},
        {"q1", N_("Q1"), PLOT_LOW, offsetof(struct statistics, low)},
        {"median", N_("Median"), PLOT_VALUE, offsetof(struct statistics, median)},
        {"q3", N_("Q3"), PLOT_HIGH, offsetof(struct statistics, high)},
        {"p95", N_("P95"), PLOT_NONE, offsetof(struct statistics, p95)},
        {"p99", N_("P99"), PLOT_NONE, offsetof(struct statistics, p99)},
        {"maximum", N_("Maximum"), PLOT_MAX, offsetof(struct statistics, maximum)},
    };
    struct table *table =
        start_subjects(evidence, section, evidence->waits ? "wait_statistics" : "work_statistics",
                       _("Exclusive time of a call"));
    table->caption = _("Over all processes. A box spans the middle half of the calls, from Q1 to "
                       "Q3, and its line goes from the shortest to the longest. P95 and P99 are "
                       "the 95th and 99th percentile.");
    table->chart = CHART_BOX_PLOT;
    table->log_axis = true;
    table->value_label = _("Exclusive time");
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        table_column(table, columns[i].key, _(columns[i].title), KIND_SECONDS)->plot =
            columns[i].plot;
    for (size_t row = 0; row < MIN(evidence->subject_count, MOST_SUBJECTS); row++) {
        const char *figures = (const char *)&evidence->subjects[row]->statistics;
        start_row(evidence, table, evidence->subjects[row]);
        for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
            table_number(table, evidence_seconds(evidence,
                                                 *(const uint64_t *)(figures + columns[i].offset)));
    }
}

/* Bars start at round times: each of STEPS times each power of ten.  */
struct ladder {
    const double *steps;
    int count;
};

static double rung_seconds(const struct ladder *ladder, int rung)
{
    int step = (rung % ladder->count + ladder->count) % ladder->count;
    int exponent = (rung - step) / ladder->count;
    return ladder->steps[step] * pow(10, exponent);
}

static int rung_below(const struct ladder *ladder, double seconds)
{
    /* So that rounding leaves a round time in the bar that it starts.  */
    seconds *= 1 + 1e-12;
    int rung = (int)floor(log10(seconds)) * ladder->count;
    while (rung_seconds(ladder, rung + 1) <= seconds)
        rung++;
    return rung;
}

/* The finest that goes from LEAST to MOST in few enough bars.  */
static const struct ladder *ladder_for(double least, double most)
{
    static const double fine[] = {1, 1.5, 2, 3, 5, 7}, medium[] = {1, 2, 5}, coarse[] = {1};
    static const struct ladder ladders[] = {
        {fine, G_N_ELEMENTS(fine)}, {medium, G_N_ELEMENTS(medium)}, {coarse, G_N_ELEMENTS(coarse)}};
    const struct ladder *ladder = ladders;
    while (ladder->count > 1 && rung_below(ladder, most) - rung_below(ladder, least) >= MOST_BARS)
        ladder++;
    return ladder;
}

static void add_bars(const struct evidence *evidence, struct table *table, const GArray *tallies)
{
    const struct tally *tally = (const struct tally *)tallies->data, *end = tally + tallies->len;
    if (tally->value == 0) {
        uint64_t count = 0;
        for (; tally->value == 0; tally++)
            count += tally->count;
        table_row(table);
        table_number(table, 0);
        table_integer(table, count);
    }
    double least = evidence_seconds(evidence, tally->value);
    const struct ladder *ladder = ladder_for(least, evidence_seconds(evidence, end[-1].value));
    for (int rung = rung_below(ladder, least); tally < end; rung++) {
        uint64_t count = 0;
        for (; tally < end && rung_below(ladder, evidence_seconds(evidence, tally->value)) <= rung;
             tally++)
            count += tally->count;
        table_row(table);
        table_number(table, rung_seconds(ladder, rung));
        table_integer(table, count);
    }
}

static void add_histogram(const struct evidence *evidence, struct section *section, size_t rank)
{
    const struct subject *subject = evidence->subjects[rank];
    g_autofree char *label = evidence_label(evidence, subject);
    g_autofree char *key =
        g_strdup_printf("%s_histogram_%zu", evidence->waits ? "wait" : "work", rank + 1);
    g_autofree char *title = g_strdup_printf(_("Calls of %s by their time"), label);
    struct table *table = section_table(section, key, title);
    table->caption = _("A bar counts the calls from its time up to the next bar's.");
    table->chart = CHART_HISTOGRAM;
    table->chart_only = true;
    table->log_axis = true;
    table_column(table, "exclusive", _("Exclusive time"), KIND_SECONDS);
    table_column(table, "calls", _("Calls"), KIND_COUNT)->plot = PLOT_VALUE;
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(struct tally));
    distribution_list(&subject->durations, tallies);
    add_bars(evidence, table, tallies);
}

void evidence_add_tables(const struct evidence *evidence, struct section *section)
{
    add_losses(evidence, section);
    add_calls(evidence, section);
    add_box_plot(evidence, section);
    for (size_t i = 0; i < MIN(evidence->subject_count, rooms[evidence->waits].histograms); i++)
        add_histogram(evidence, section, i);
}
