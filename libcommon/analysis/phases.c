/* The set-up, the loops and the end, and how the iterations differ.  */
#include <math.h>

#include "analysis/topic.h"
#include "trace/cut/cut.h"

enum {
    MOST_BARS = 120,
    MOST_OUTLINED = 2, /* loops */
    MOST_RECURRENCES = 2,
    /* So many iterations are listed by number.  */
    MOST_LISTED = 4,
};

/* A shorter phase is left out of the sentence that outlines the run.  */
#define VISIBLE_SHARE 0.005

static const struct phases *phases_of(const struct analysis *analysis)
{
    return analysis->options->phases;
}

static struct quantity length_of(const struct analysis *analysis, uint64_t ticks)
{
    return units_seconds(analysis_seconds(analysis, ticks));
}

static const char *work_name(const struct analysis *analysis, uint32_t function)
{
    return function == NO_INDEX ? _("code outside any traced call")
                                : names_short(analysis->names, function);
}

static const char *phase_title(const struct phases *phases, const struct phase *phase)
{
    static const char *const titles[PHASE_KINDS] = {N_("set-up"), N_("loop"), N_("end")};
    if (!phases_divide_run(phases))
        return _("no loop");
    return phase->kind == PHASE_SETUP && phase->follows_loop ? _("between loops")
                                                             : _(titles[phase->kind]);
}

static char *describe_phase(const struct analysis *analysis, const struct phase *phase)
{
    struct quantity length = length_of(analysis, phase->end - phase->begin);
    struct quantity count = units_count(phase->iteration_count);
    if (phase->kind == PHASE_END)
        return g_strdup_printf(_("%s at the end"), length.text);
    if (phase->kind == PHASE_SETUP)
        return g_strdup_printf(!phase->follows_loop ? _("%s of set-up") : _("%s between the loops"),
                               length.text);
    if (phase->function == NO_INDEX)
        return g_strdup_printf(
            P_("%s iteration in %s", "%s iterations in %s", phase->iteration_count), count.text,
            length.text);
    return g_strdup_printf(
        P_("%s iteration of %s in %s", "%s iterations of %s in %s", phase->iteration_count),
        count.text, names_short(analysis->names, phase->function), length.text);
}

static void add_outline(const struct analysis *analysis, struct section *section)
{
    const struct phases *phases = phases_of(analysis);
    double run = (double)(phases->list[phases->count - 1].end - phases->list[0].begin);
    g_autofree char *outline = NULL;
    unsigned loops = 0;
    for (unsigned i = 0; i < phases->count; i++)
        loops += phases->list[i].kind == PHASE_LOOP;
    if (loops > MOST_OUTLINED) {
        outline = describe_phase(analysis, phases->main_loop);
        section_paragraph(section,
                          phases->scope == PHASES_CLIPPED
                              ? _("The interval has %u loops in turn. The longest has %s.")
                              : _("The run has %u loops in turn. The longest has %s."),
                          loops, outline);
        return;
    }
    for (const struct phase *phase = phases->list; phase < phases->list + phases->count; phase++) {
        if (phase->kind != PHASE_LOOP && (double)(phase->end - phase->begin) < VISIBLE_SHARE * run)
            continue;
        g_autofree char *part = describe_phase(analysis, phase);
        g_autofree char *before = g_steal_pointer(&outline);
        /* TRANSLATORS: Joins phases, as in "11.0 s of set-up, then 15 iterations in 27.0 s".  */
        outline = before ? g_strdup_printf(_("%s, then %s"), before, part) : g_steal_pointer(&part);
    }
    section_paragraph(
        section, phases->scope == PHASES_CLIPPED ? _("The interval has %s.") : _("The run has %s."),
        outline);
}

/* Which iterations of LOOP an interval holds, unless that is all of them.  */
static void add_extent(struct section *section, const struct phase *loop)
{
    if (loop->iteration_count == 1 && loop->whole_count > 1)
        section_paragraph(section, _("That is iteration %u of %u."), loop->skipped + 1,
                          loop->whole_count);
    else if (loop->iteration_count < loop->whole_count)
        section_paragraph(section, _("Those are iterations %u to %u of %u."), loop->skipped + 1,
                          loop->skipped + loop->iteration_count, loop->whole_count);
    if (loop->is_cut_short)
        section_paragraph(section, "%s", _("The interval begins or ends within an iteration."));
}

/* Such as "1, 8".  */
static char *list_iterations(const struct phase *loop, const struct recurrence *recurrence)
{
    GString *list = g_string_new(NULL);
    unsigned listed = 0;
    for (uint32_t i = recurrence->first; i < loop->iteration_count && listed < MOST_LISTED; i++)
        if (loop->iterations[i].cause_processes &&
            loop->iterations[i].cause == recurrence->function)
            g_string_append_printf(list, "%s%u", listed++ ? ", " : "", loop->skipped + i + 1);
    if (recurrence->count > listed)
        g_string_append(list, ", ...");
    return g_string_free(list, FALSE);
}

static char *describe_work(const struct analysis *analysis, uint32_t function, uint32_t process)
{
    if (process == NO_INDEX || analysis->working.processes < 2)
        return g_strdup(work_name(analysis, function));
    /* TRANSLATORS: A function and a process.  */
    return g_strdup_printf(_("%s on %s"), work_name(analysis, function),
                           names_process(analysis->names, process));
}

static void add_recurrence(const struct analysis *analysis, struct section *section,
                           const struct phase *loop, const struct recurrence *recurrence)
{
    g_autofree char *list = list_iterations(loop, recurrence);
    g_autofree char *work = describe_work(analysis, recurrence->function, recurrence->process);
    struct quantity excess = length_of(analysis, recurrence->excess / recurrence->count);
    if (recurrence->period)
        section_paragraph(section, _("One iteration in %u (%s) takes %s longer, because of %s."),
                          recurrence->period, list, excess.text, work);
    else
        section_paragraph(section, _("Some iterations (%s) each take %s longer, because of %s."),
                          list, excess.text, work);
}

static void add_variation(const struct analysis *analysis, struct section *section,
                          const struct phase *loop)
{
    for (guint i = 0; i < MIN(loop->recurrences->len, MOST_RECURRENCES); i++)
        add_recurrence(analysis, section, loop,
                       &g_array_index(loop->recurrences, struct recurrence, i));
    if (!loop->trend.found)
        return;
    g_autofree char *work = describe_work(analysis, loop->trend.function, loop->trend.process);
    section_paragraph(section,
                      loop->trend.ticks > 0
                          ? _("The iterations get longer: %s takes %s more in the last than in "
                              "the first.")
                          : _("The iterations get shorter: %s takes %s less in the last than in "
                              "the first."),
                      work, length_of(analysis, (uint64_t)fabs(loop->trend.ticks)).text);
}

static void add_phases(const struct analysis *analysis, struct section *section)
{
    const struct phases *phases = phases_of(analysis);
    struct table *table = section_table(section, "phases", _("Time and efficiency by phase"));
    table->caption = _("Times count from the first event. Load balance and communication "
                       "efficiency are those of MPI.");
    table_column(table, "kind", _("Phase"), KIND_TEXT);
    table_column(table, "begin", _("Begin"), KIND_SECONDS);
    table_column(table, "end", _("End"), KIND_SECONDS);
    table_column(table, "time", _("Time"), KIND_SECONDS);
    table_column(table, "iterations", _("Iterations"), KIND_COUNT);
    table_column(table, "function", _("Step"), KIND_NAME);
    table_column(table, "parallel_efficiency", _("Parallel efficiency"), KIND_PERCENT);
    table_column(table, "load_balance", _("Load balance"), KIND_PERCENT);
    table_column(table, "communication_efficiency", _("Communication"), KIND_PERCENT);
    for (const struct phase *phase = phases->list; phase < phases->list + phases->count; phase++) {
        table_row(table);
        table_text(table, phase_title(phases, phase));
        table_number(table, phases_seconds(phases, phase->begin));
        table_number(table, phases_seconds(phases, phase->end));
        table_number(table, analysis_seconds(analysis, phase->end - phase->begin));
        if (phase->kind == PHASE_LOOP)
            table_integer(table, phase->iteration_count);
        else
            table_blank(table);
        table_text(table,
                   phase->function == NO_INDEX ? NULL : work_name(analysis, phase->function));
        if (analysis->lacks_names)
            continue;
        table_number(table, phase->parallel_efficiency);
        table_number(table, phase->load_balance);
        table_number(table, phase->communication_efficiency);
    }
}

static void add_functions(const struct analysis *analysis, struct section *section)
{
    const struct phases *phases = phases_of(analysis);
    struct table *table = section_table(section, "phase_functions", _("Top functions by phase"));
    table->caption = _("Exclusive time, as a share of the time that all cores have in the phase.");
    table_column(table, "kind", _("Phase"), KIND_TEXT);
    table_column(table, "function", _("Function"), KIND_NAME);
    struct column *share = table_column(table, "share", _("Share"), KIND_PERCENT);
    share->bar = true;
    share->bar_full = 1;
    for (const struct phase *phase = phases->list; phase < phases->list + phases->count; phase++)
        for (unsigned i = 0; i < phase->top_count && phase->top[i].share >= VISIBLE_SHARE; i++) {
            table_row(table);
            table_text(table, phase_title(phases, phase));
            table_text(table, work_name(analysis, phase->top[i].function));
            table_number(table, phase->top[i].share);
        }
}

static void add_iterations(const struct analysis *analysis, struct section *section,
                           const struct phase *loop)
{
    uint32_t width = (loop->iteration_count - 1) / MOST_BARS + 1;
    bool is_main = loop == phases_of(analysis)->main_loop;
    g_autofree char *key = g_strdup_printf("iterations_%u", loop->number);
    g_autofree char *title = g_strdup_printf(_("Iterations of loop %u"), loop->number);
    struct table *table = section_table(section, is_main ? "iterations" : key,
                                        is_main ? _("Iterations of the main loop") : title);
    table->chart = CHART_HISTOGRAM;
    table->chart_only = true;
    if (width > 1)
        table->caption = table_format(table, _("Each bar is the mean of %u iterations."), width);
    table_column(table, "iteration", _("Iteration"), KIND_INTEGER);
    table_column(table, "time", _("Time"), KIND_SECONDS)->plot = PLOT_VALUE;
    table_column(table, "parallel_efficiency", _("Parallel efficiency"), KIND_PERCENT);
    for (uint32_t first = 0; first < loop->iteration_count; first += width) {
        uint32_t count = MIN(width, loop->iteration_count - first);
        double ticks = 0, useful = 0;
        for (const struct iteration *each = &loop->iterations[first];
             each < &loop->iterations[first + count]; each++) {
            ticks += (double)(each->end - each->begin);
            useful += fmax(each->parallel_efficiency, 0) * (double)(each->end - each->begin);
        }
        table_row(table);
        table_integer(table, loop->skipped + first + 1);
        table_number(table, ticks / count / (double)analysis->definitions->ticks_per_second);
        table_number(table, analysis->lacks_names ? NAN : useful / ticks);
    }
}

static void add_over_time(const struct analysis *analysis, struct section *section)
{
    static const struct {
        const char *key, *title;
    } series[ACTIVITIES] = {[ACTIVITY_WORK] = {"work", N_("Useful work")},
                            [ACTIVITY_MPI] = {"mpi", N_("MPI")},
                            [ACTIVITY_OTHER] = {"other", N_("Threads and tracer")},
                            [ACTIVITY_DEVICE] = {"device", N_("Waiting for a GPU")}};
    const struct phases *phases = phases_of(analysis);
    struct table *table = section_table(section, "run_over_time", _("The run over time"));
    table->caption = _("What the cores do. Where a column is not full, cores are idle.");
    table->chart = CHART_OVER_TIME;
    table->chart_only = table->summary_only = true;
    table_column(table, "begin", _("Begin"), KIND_SECONDS);
    for (size_t i = 0; i < ACTIVITIES; i++) {
        struct column *column =
            table_column(table, series[i].key, _(series[i].title), KIND_PERCENT);
        for (size_t bin = 0; bin < PHASE_TIME_BINS; bin++)
            column->plot = phases->bins[bin][i] >= VISIBLE_SHARE ? PLOT_VALUE : column->plot;
    }
    table_column(table, "phase", _("Phase"), KIND_TEXT);
    uint64_t width = (phases->bins_end - phases->bins_begin) / PHASE_TIME_BINS;
    const struct phase *last = NULL;
    for (size_t bin = 0; bin < PHASE_TIME_BINS; bin++) {
        uint64_t begin = phases->bins_begin + bin * width;
        const struct phase *phase = phases_at(phases, begin + width / 2);
        table_row(table);
        table_number(table, phases_seconds(phases, begin));
        for (size_t i = 0; i < ACTIVITIES; i++)
            table_number(table, phases->bins[bin][i]);
        if (phase != last && phase->kind == PHASE_LOOP)
            table_printf(table, P_("%s iteration", "%s iterations", phase->iteration_count),
                         units_count(phase->iteration_count).text);
        else if (phase != last && phases->scope != PHASES_UNKNOWN)
            table_text(table, phase_title(phases, phase));
        last = phase;
    }
}

void topic_phases(const struct analysis *analysis)
{
    const struct phases *phases = phases_of(analysis);
    if (!phases)
        return;
    struct section *section = report_section(analysis->report, "phases", _("Phases"));
    if (phases->main_loop) {
        add_outline(analysis, section);
        add_extent(section, phases->main_loop);
        add_variation(analysis, section, phases->main_loop);
    } else if (phases_divide_run(phases)) {
        add_outline(analysis, section);
    } else if (phases->scope == PHASES_UNKNOWN) {
        section_paragraph(
            section, "%s",
            cut_left_gaps(analysis->definitions)
                ? _("The trace has gaps, so only the original can show the phases.")
                : _("--phases reads the whole run, to tell which phases lie in the interval."));
    } else if (phases->scope == PHASES_CLIPPED) {
        section_paragraph(section, "%s", _("No phase lies in the interval."));
    } else {
        section_paragraph(section, "%s",
                          _("No loop was found. If the run has one, --step names the function of "
                            "its step."));
    }
    section->summary_paragraphs = section->paragraphs->len;
    if (!phases->count)
        return;
    add_over_time(analysis, section);
    if (phases->scope == PHASES_UNKNOWN)
        return;
    add_phases(analysis, section);
    for (const struct phase *phase = phases->list; phase < phases->list + phases->count; phase++)
        if (phase->kind == PHASE_LOOP)
            add_iterations(analysis, section, phase);
    add_functions(analysis, section);
}
