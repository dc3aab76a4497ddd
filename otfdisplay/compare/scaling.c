/* "scaling": runs on different numbers of cores, as in a POP audit.  */
#include <math.h>

#include "otfdisplay/compare/figures.h"
#include "otfdisplay/compare/parts.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"

/* POP's bound for an acceptable efficiency.  */
#define ACCEPTABLE 0.8
/* A study is strong if this share of the smallest run's work gets divided among the cores.  */
#define DIVIDED_SHARE (1.0 / 3)
/* Between runs whose cores differ by less than this factor, noise can pass for divided work.  */
#define TELLING_RATIO 1.5
/* Counts of calls are alike within this factor.  */
#define ALIKE_CALLS 1.25
/* A loss below this share of the largest run's time is not worth a row.  */
#define NOTABLE_SHARE 0.01

enum {
    DEFAULT_ROWS = 10
};

struct study {
    struct runs *runs;
    const struct run_stats *first, *last;
    bool is_weak;
    struct section *section;
};

static double core_ratio(const struct study *study, const struct run_stats *run)
{
    return run->figures[FIGURE_CORES] / study->first->figures[FIGURE_CORES];
}

/* The share of a function's work that gets divided among RATIO times the cores, by Amdahl's law. */
static double amdahl_share(const struct function_time *first, const struct function_time *last,
                           double ratio)
{
    return last->mean_busy < first->mean_busy
               ? fmin((1 - last->mean_busy / first->mean_busy) / (1 - 1 / ratio), 1)
               : 0;
}

/* If a process makes fewer calls but all together make more, the problem has changed.  */
static bool has_other_calls(const struct function_time *first, const struct function_time *last,
                            double ratio)
{
    return last->mean_calls * ALIKE_CALLS < first->mean_calls &&
           last->mean_calls * ratio > first->mean_calls * ALIKE_CALLS;
}

/* Shares of the smallest run's work.  */
struct division {
    double divided;
    double at_most; /* with the functions whose calls speak against it */
};

/* The total work would not tell the kind of a study: overhead that grows makes a strong one look
   weak.  */
static struct division find_division(const struct study *study)
{
    double divided = 0, at_most = 0, all = 0, ratio = core_ratio(study, study->last);
    for (uint32_t i = 0; i <= study->runs->outside; i++) {
        const struct function_time *first = &study->first->functions[i];
        const struct function_time *last = &study->last->functions[i];
        if (!runs_function_is_work(study->runs, i) || last->processes == 0)
            continue;
        double part = first->time * amdahl_share(first, last, ratio);
        all += first->time;
        at_most += part;
        divided += has_other_calls(first, last, ratio) ? 0 : part;
    }
    return all > 0 ? (struct division){divided / all, at_most / all} : (struct division){0, 1};
}

static bool is_doubtful(const struct study *study, struct division division)
{
    return core_ratio(study, study->last) < TELLING_RATIO ||
           (division.divided < 2 * DIVIDED_SHARE && division.at_most > DIVIDED_SHARE / 2);
}

static void note_iterations(const struct study *study)
{
    double fewest = NAN, most = NAN;
    for (const struct run_stats *run = study->first; run <= study->last; run++) {
        fewest = fmin(fewest, run->figures[FIGURE_ITERATIONS]);
        most = fmax(most, run->figures[FIGURE_ITERATIONS]);
    }
    if (fewest < most)
        section_paragraph(
            study->section,
            _("The runs have from %s to %s iterations, which is part of every "
              "difference below. With 'iterations 1:%u', only as many of each count."),
            units_quantity(KIND_COUNT, fewest).text, units_quantity(KIND_COUNT, most).text,
            (unsigned)fmin(fewest, UINT_MAX));
}

/* TOLD is "strong", "weak" or NULL.  */
static void choose_kind(struct study *study, const char *told)
{
    struct division division = find_division(study);
    double divided = division.divided;
    study->is_weak = told ? g_ascii_strcasecmp(told, "weak") == 0 : divided < DIVIDED_SHARE;
    if (told)
        section_paragraph(
            study->section, "%s",
            study->is_weak ? _("This is taken as weak scaling: the problem grows with the cores.")
                           : _("This is taken as strong scaling: one problem on more cores."));
    else
        section_paragraph(
            study->section,
            study->is_weak
                ? _("This looks like weak scaling, where the problem grows with the cores: only %s "
                    "of the work gets divided among them. If that is wrong, name the kind after "
                    "'scaling'.")
                : _("This looks like strong scaling, one problem on more cores: %s of the work "
                    "gets divided among them. If that is wrong, name the kind after 'scaling'."),
            units_percent(divided).text);
    if (!told && is_doubtful(study, division))
        section_paragraph(study->section, "%s",
                          _("These runs leave the kind in doubt. The speed-up, global efficiency "
                            "and losses below depend on it."));
}

/* What a time per core of the smallest run would be in RUN, if it scaled perfectly.  */
static double ideal(const struct study *study, const struct run_stats *run, double time)
{
    return study->is_weak ? time : time / core_ratio(study, run);
}

static double useful_per_core(const struct run_stats *run)
{
    return run->figures[FIGURE_PARALLEL] * run->figures[FIGURE_RUNTIME];
}

static void relate_runs(const struct study *study)
{
    const struct run_stats *first = study->first;
    for (struct run_stats *run = study->runs->of; run <= study->last; run++) {
        double *figures = run->figures;
        figures[FIGURE_SPEEDUP] = core_ratio(study, run) *
                                  ideal(study, run, first->figures[FIGURE_RUNTIME]) /
                                  figures[FIGURE_RUNTIME];
        figures[FIGURE_COMPUTATION] =
            ideal(study, run, useful_per_core(first)) / useful_per_core(run);
        figures[FIGURE_GLOBAL] = figures[FIGURE_PARALLEL] * figures[FIGURE_COMPUTATION];
    }
}

static struct quantity cores_of(const struct run_stats *run)
{
    return units_quantity(KIND_COUNT, run->figures[FIGURE_CORES]);
}

static void describe_speedup(const struct study *study)
{
    const struct run_stats *first = study->first, *last = study->last, *fastest = first;
    for (const struct run_stats *run = first; run <= last; run++)
        if (run->figures[FIGURE_RUNTIME] < fastest->figures[FIGURE_RUNTIME])
            fastest = run;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    study->is_weak
                        ? _("From %s to %s cores, the run time after start-up goes from %s to %s. "
                            "For the larger problem, that is a speed-up of %s, where %s is ideal.")
                        : _("From %s to %s cores, the run time after start-up goes from %s to %s: "
                            "a speed-up of %s, where %s is ideal."),
                    cores_of(first).text, cores_of(last).text,
                    units_seconds(first->figures[FIGURE_RUNTIME]).text,
                    units_seconds(last->figures[FIGURE_RUNTIME]).text,
                    units_quantity(KIND_RATIO, last->figures[FIGURE_SPEEDUP]).text,
                    units_quantity(KIND_NUMBER, core_ratio(study, last)).text);
    if (!study->is_weak && fastest->figures[FIGURE_CORES] < last->figures[FIGURE_CORES])
        g_string_append_printf(
            g_string_append_c(text, ' '), _("The run is shortest on %s cores, with %s."),
            cores_of(fastest).text, units_seconds(fastest->figures[FIGURE_RUNTIME]).text);
    section_paragraph(study->section, "%s", text->str);
}

static void describe_efficiency(const struct study *study)
{
    const struct run_stats *last = study->last;
    enum figure weakest = figures_weakest(last);
    if (last->figures[FIGURE_GLOBAL] >= ACCEPTABLE)
        section_paragraph(
            study->section,
            _("Global efficiency is %s on %s cores; %s or more counts as acceptable."),
            units_percent(last->figures[FIGURE_GLOBAL]).text, cores_of(last).text,
            units_percent(ACCEPTABLE).text);
    else if (isfinite(last->figures[FIGURE_GLOBAL]))
        section_paragraph(study->section,
                          _("Global efficiency is only %s on %s cores. Its lowest factor is "
                            "\"%s\", at %s."),
                          units_percent(last->figures[FIGURE_GLOBAL]).text, cores_of(last).text,
                          figure_title(weakest), units_percent(last->figures[weakest]).text);
}

static void add_bars(const struct study *study)
{
    static const enum figure drawn[] = {FIGURE_SPEEDUP, FIGURE_PARALLEL, FIGURE_GLOBAL};
    struct table *table = section_table(study->section, "scaling_bars", _("By cores"));
    table->caption = _("A full bar is the ideal of the largest run.");
    table_column(table, "cores", figure_title(FIGURE_CORES), KIND_COUNT);
    for (size_t i = 0; i < G_N_ELEMENTS(drawn); i++) {
        struct column *column =
            table_column(table, "value", figure_title(drawn[i]), i ? KIND_PERCENT : KIND_RATIO);
        column->bar = true;
        column->bar_full = i ? 1 : core_ratio(study, study->last);
    }
    for (const struct run_stats *run = study->first; run <= study->last; run++) {
        table_row(table);
        table_number(table, run->figures[FIGURE_CORES]);
        for (size_t i = 0; i < G_N_ELEMENTS(drawn); i++)
            table_number(table, run->figures[drawn[i]]);
    }
}

/* A function, a wait or a volume of messages over the runs.  */
struct series {
    const char *name;
    double *values; /* by run */
    double excess;  /* in the largest run */
};

static void clear_series(void *series)
{
    g_free(((struct series *)series)->values);
}

static GArray *new_series_list(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct series));
    g_array_set_clear_func(list, clear_series);
    return list;
}

static double *add_series(const struct study *study, GArray *list, const char *name)
{
    struct series series = {.name = name, .values = g_new0(double, study->runs->count)};
    g_array_append_val(list, series);
    return series.values;
}

static int compare_series(const void *left, const void *right)
{
    const struct series *a = left, *b = right;
    int order = COMPARE(b->excess, a->excess);
    return order ? order : strverscmp(a->name, b->name);
}

/* Sorts LIST, and fills TABLE with it.  For people, it ends where the excess is no more than LEAST.
 */
static void fill_worst(const struct study *study, struct table *table, GArray *list, enum kind kind,
                       double least)
{
    const struct runs *runs = study->runs;
    const struct session *session = runs->listing->session;
    for (guint i = 0; i < list->len; i++) {
        struct series *series = &g_array_index(list, struct series, i);
        double expected =
            kind == KIND_SECONDS ? ideal(study, study->last, *series->values) : *series->values;
        series->excess = series->values[runs->count - 1] - expected;
    }
    g_array_sort(list, compare_series);
    table_column(table, "name", _("Name"), KIND_NAME);
    for (const struct run_stats *run = study->first; run <= study->last; run++)
        table_column(
            table,
            table_format(table, "%s:%s", kind == KIND_SECONDS ? "time" : "bytes", run->label),
            cores_of(run).text, kind);
    table_column(table, "excess", kind == KIND_SECONDS ? _("Lost") : _("Growth"), kind)->bar = true;

    guint count = list->len;
    if (output_is_text(session))
        for (count = 0;
             count < list->len && g_array_index(list, struct series, count).excess > least;)
            count++;
    guint shown = output_limit_evidence(session, table, count, DEFAULT_ROWS);
    for (guint i = 0; i < shown; i++) {
        const struct series *series = &g_array_index(list, struct series, i);
        table_row(table);
        table_text(table, series->name);
        for (unsigned run = 0; run < runs->count; run++)
            table_number(table, series->values[run]);
        table_number(table, series->excess);
    }
}

/* With WAITS, the waiting in each function; else the rest of its time.  */
static void add_functions(const struct study *study, struct table *table, bool waits)
{
    const struct runs *runs = study->runs;
    g_autoptr(GArray) list = new_series_list();
    for (uint32_t function = 0; function <= runs->outside; function++) {
        double *values = NULL;
        for (unsigned i = 0; i < runs->count; i++) {
            const struct function_time *own = &runs->of[i].functions[function];
            double wait = runs->has_waits ? own->wait : 0, value = waits ? wait : own->time - wait;
            if (value > 0 && !values && runs_function_is_wanted(runs, function))
                values = add_series(study, list, runs_function_name(runs, function));
            if (values)
                values[i] = value;
        }
    }
    double least = NOTABLE_SHARE * study->last->figures[FIGURE_RUNTIME];
    fill_worst(study, table, list, KIND_SECONDS, least);
    const struct series *worst = list->len ? &g_array_index(list, struct series, 0) : NULL;
    if (worst && worst->excess > least)
        section_paragraph(study->section,
                          waits ? _("Waiting grows most in %s, where it loses %s per core.")
                                : _("%s scales worst, and loses %s per core."),
                          worst->name, units_seconds(worst->excess).text);
}

static void add_volume(const struct study *study, GArray *list, GHashTable *known, const char *name,
                       unsigned run, double bytes)
{
    if (bytes == 0)
        return;
    if (!g_hash_table_contains(known, name))
        g_hash_table_insert(known, (void *)name, add_series(study, list, name));
    ((double *)g_hash_table_lookup(known, name))[run] += bytes;
}

static void add_volumes(const struct study *study, struct table *table)
{
    g_autoptr(GArray) list = new_series_list();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < study->runs->count; i++) {
        const struct run_stats *run = &study->runs->of[i];
        const struct profile *profile = run->member->profile;
        add_volume(study, list, known, _("(point-to-point)"), i,
                   run->figures[FIGURE_MESSAGE_BYTES] / run->selected_ranks);
        for (uint32_t process = 0; process < profile->collectives.process_count; process++)
            FOR_EACH_ROW (struct collective_row, row, &profile->collectives, process)
                add_volume(study, list, known,
                           profile->definitions->collectives[row->collective].name, i,
                           (double)row->sent * run->member->weights[process] / run->selected_ranks);
    }
    fill_worst(study, table, list, KIND_BYTES, 0);
}

static void add_worst(const struct study *study)
{
    struct table *table =
        section_table(study->section, "scaling_functions", _("Functions that scale worst"));
    table->caption =
        study->runs->has_waits
            ? _("Self time per core without waiting, by the number of cores. What the largest run "
                "takes beyond perfect scaling is lost.")
            : _("Self time per core, by the number of cores. What the largest run takes beyond "
                "perfect scaling is lost.");
    add_functions(study, table, false);
    if (study->runs->has_waits) {
        table = section_table(study->section, "scaling_waits", _("Waits that scale worst"));
        table->caption = _("Waiting per core, by the number of cores.");
        add_functions(study, table, true);
    } else {
        section_paragraph(study->section, "%s",
                          _("Waits are not recorded in every input, so the time in MPI includes "
                            "them. Save the profiles with otfprofile --json --waits."));
    }
    table = section_table(study->section, "scaling_volumes", _("Volumes that grow most"));
    table->caption = _("Bytes sent per rank, by the number of cores. Those of a collective are as "
                       "the tracer counts them: Score-P multiplies an allreduce by the ranks.");
    add_volumes(study, table);
}

bool view_scaling(struct session *session, char **arguments, GError **error)
{
    LISTING(listing);
    RUNS(runs);
    if (!runs_read(&runs, &listing, session, NEED_REPORT, error) ||
        !parts_check_alike(listing.catalog, error) || !runs_check_times(&runs, error))
        return false;
    runs_sort(&runs, FIGURE_CORES);
    struct study study = {.runs = &runs, .first = runs.of, .last = &runs.of[runs.count - 1]};
    if (!(core_ratio(&study, study.last) > 1))
        return fail(error, _("'scaling' needs runs on different numbers of cores; for runs on the "
                             "same number, there is 'changes'"));

    OUTPUT(output, session);
    study.section = report_section(output.report, "scaling", _("Scaling"));
    choose_kind(&study, arguments[0]);
    note_iterations(&study);
    runs_note_overlap(&runs, study.first, study.last, true, study.section);
    runs_note_gaps(&runs, study.section);
    study.section->summary_paragraphs = study.section->paragraphs->len;
    relate_runs(&study);
    describe_speedup(&study);
    describe_efficiency(&study);
    figures_add_table(session, study.section, "scaling", runs.of, runs.count, false);
    if (output_is_text(session))
        add_bars(&study);
    add_worst(&study);
    output_print(&output);
    return true;
}
