/* A finding for each root cause that is worth it, and the verdict.  */
#include <math.h>

#include "analysis/wording.h"
#include "explain/blind-spots.h"
#include "explain/explanation.h"
#include "metric/efficiency.h"

/* A run is healthy unless a cause saves this part of it, or of its loop.  A bound that nobody
   reaches, such as an ideal network, must save twice that.  */
#define NOTABLE_SHARE 0.05
/* Beside such a cause, one that was replayed is a finding with this part.  */
#define FURTHER_SHARE 0.02
/* Where there are findings, the costliest function is named only with this part of the time.  */
#define HOT_SHARE 0.1
/* --explain is suggested if this part of the run is lost.  */
#define MUCH_SHARE 0.15
/* Time that was not searched for waits undermines the findings with this part of the run.  */
#define GRAVE_SHARE 0.25

static const char *section_of(const struct analysis *analysis, const struct root_cause *cause)
{
    static const char *const keys[ROOT_KINDS] = {
        [ROOT_WORK] = "balance",      [ROOT_LOCK] = "efficiency",    [ROOT_KERNEL] = "devices",
        [ROOT_COPY] = "devices",      [ROOT_RUNTIME] = "efficiency", [ROOT_TRANSFER] = "efficiency",
        [ROOT_WAITING] = "processes", [ROOT_HOT_SPOT] = "functions"};
    if (cause->is_replayed && cause->kind != ROOT_HOT_SPOT)
        return "what_if";
    bool is_wait = cause->kind == ROOT_LOCK || cause->kind == ROOT_WAITING;
    return is_wait && analysis->options->waiting ? "waits" : keys[cause->kind];
}

static double seconds_from_origin(const struct analysis *analysis, uint64_t time)
{
    return analysis_seconds(analysis, time - MIN(time, analysis->profile->origin));
}

/* The costliest function is no fault.  Nor is the rest of the waiting a cause, if most of it has
 * one.  */
static bool ranks_last(const struct root_causes *causes, const struct root_cause *cause)
{
    double explained = 0;
    for (guint i = 0; i < causes->list->len; i++)
        explained +=
            root_cause_at(causes, i)->kind == ROOT_WORK ? root_cause_at(causes, i)->saving : 0;
    return cause->kind == ROOT_HOT_SPOT ||
           (cause->kind == ROOT_WAITING && cause->saving < explained);
}

static void add_finding(const struct analysis *analysis, const struct root_causes *causes,
                        const struct root_cause *cause)
{
    g_autofree char *sentence = wording_of_cause(analysis, causes, cause);
    double seconds = ranks_last(causes, cause) ? 0 : cause->saving * analysis_seconds(analysis, 1);
    struct finding *finding =
        report_finding(analysis->report, seconds, section_of(analysis, cause), "%s", sentence);
    finding_names(finding_names(finding, cause->function), cause->chief);
    finding_names(finding_names(finding, cause->next_function), cause->waiting_function);
    finding->worst = (struct moment){.process = cause->usage.busiest, .function = cause->function};
    if (cause->place.worst_process != NO_INDEX)
        finding->worst = (struct moment){cause->place.worst_process, cause->function,
                                         seconds_from_origin(analysis, cause->place.worst_begin),
                                         seconds_from_origin(analysis, cause->place.worst_end)};
}

/* What the causes come to.  */
struct outcome {
    const struct root_cause *largest, *hot_spot; /* each may be NULL */
    bool has_faults;
    bool shows_hot_spot;
    double unsearched; /* the most ticks of one process that may hide waiting */
};

/* What CAUSE saves of the run, or of the loop if that is more: a real run has more iterations.  */
static double weight_of(const struct analysis *analysis, const struct root_causes *causes,
                        const struct root_cause *cause)
{
    const struct phases *phases = analysis->options->phases;
    double share = cause->saving / causes->run_ticks;
    if (cause->place.ticks > 0 && phases && phases->main_loop)
        share = fmax(share, cause->saving * cause->place.by_phase[PHASE_LOOP] / cause->place.ticks /
                                (double)phases_loop_ticks(phases));
    return cause->kind == ROOT_TRANSFER || cause->kind == ROOT_WAITING ? share / 2 : share;
}

/* In a run that has faults.  */
static bool is_finding(const struct analysis *analysis, const struct root_causes *causes,
                       const struct root_cause *cause)
{
    return weight_of(analysis, causes, cause) >=
           (cause->is_replayed ? FURTHER_SHARE : NOTABLE_SHARE);
}

static struct outcome add_causes(const struct analysis *analysis, const struct root_causes *causes)
{
    struct outcome outcome = {0};
    for (guint i = 0; i < causes->list->len; i++) {
        const struct root_cause *cause = root_cause_at(causes, i);
        if (cause->kind == ROOT_HOT_SPOT) {
            outcome.hot_spot = cause;
            continue;
        }
        outcome.has_faults |= weight_of(analysis, causes, cause) >= NOTABLE_SHARE;
        if (!ranks_last(causes, cause) &&
            (!outcome.largest || cause->saving > outcome.largest->saving))
            outcome.largest = cause;
    }
    for (guint i = 0; i < causes->list->len && outcome.has_faults; i++) {
        const struct root_cause *cause = root_cause_at(causes, i);
        if (cause->kind != ROOT_HOT_SPOT &&
            (cause == outcome.largest || is_finding(analysis, causes, cause)))
            add_finding(analysis, causes, cause);
    }
    return outcome;
}

/* Where there is no fault, a lesser share is a finding too, in place of the all-clear.  */
static void add_unsearched(const struct analysis *analysis, const struct root_causes *causes,
                           struct outcome *outcome)
{
    struct unsearched_time time = unsearched_time_of(analysis->profile);
    double share = fmin((double)time.most / causes->run_ticks, 1);
    outcome->unsearched = (double)time.most;
    if (share < (outcome->has_faults ? 2 * NOTABLE_SHARE : FURTHER_SHARE))
        return;
    const char *format =
        analysis->definitions->functions[time.function].role == ROLE_POLLING
            ? _("A process spends up to %s of the run polling in calls such as %s, where the trace "
                "does not say whom it waits for. The time between them counts as work, so it may "
                "wait much longer.")
        : lacks_processes(analysis->profile)
            ? _("A process spends up to %s of the run in calls such as %s, where it may wait for "
                "processes that were left out. The findings miss any cause that lies on those.")
            : _("A process spends up to %s of the run in calls such as %s, where the trace does "
                "not say whom it waits for. That time may be waiting or transfer, and the findings "
                "may miss its causes.");
    report_finding(analysis->report, share >= GRAVE_SHARE ? INFINITY : 0, "waits", format,
                   units_percent(share).text, names_short(analysis->names, time.function))
        ->worst.function = time.function;
}

static void add_hot_spot(const struct analysis *analysis, const struct root_causes *causes,
                         struct outcome *outcome)
{
    const struct root_cause *cause = outcome->hot_spot;
    if (!cause || report_names_function(analysis->report, cause->function))
        return;
    bool is_hot = cause->usage.ticks >= HOT_SHARE * cause->usage.takers * causes->run_ticks;
    outcome->shows_hot_spot = is_hot || !outcome->has_faults;
    if (outcome->shows_hot_spot)
        add_finding(analysis, causes, cause);
}

static struct quantity whole_percent(double share)
{
    struct scale scale = scale_for(KIND_PERCENT, 1);
    scale.decimals = 0;
    return scale_quantity(&scale, fmax(ceil(100 * share), 1) / 100);
}

/* Without a replay, only the time that the cores lose bounds what a change may gain.  */
static void add_all_clear(const struct analysis *analysis, const struct root_causes *causes,
                          const struct outcome *outcome, bool is_replayed)
{
    double lost = causes->lost_ticks / causes->run_ticks, most = lost;
    if (is_replayed)
        most = ((outcome->largest ? fmax(outcome->largest->saving, 0) : 0) + outcome->unsearched) /
               causes->run_ticks;
    if (outcome->has_faults || analysis->report->findings->len || analysis->profile->from_summaries)
        return;
    /* The time between polls counts as work, though it may be waiting.  */
    if ((double)analysis->roles[ROLE_POLLING].maximum >= FURTHER_SHARE * causes->run_ticks)
        return;
    if (lost <= (is_replayed ? MUCH_SHARE : 2 * NOTABLE_SHARE))
        report_finding(analysis->report, 0, "efficiency",
                       _("In imbalance, waiting and communication there is nothing worth more than "
                         "%s of the run time."),
                       whole_percent(most).text);
    else if (is_replayed)
        report_finding(
            analysis->report, 0, "what_if",
            _("The cores lose %s of their time, but no single change that was tried saves more "
              "than %s: several causes may hide each other, or the trace does not show them."),
            whole_percent(lost).text, whole_percent(most).text);
}

static bool has_grave_doubt(const struct report *report)
{
    for (guint i = 0; i < report->findings->len; i++)
        if (isinf(g_array_index(report->findings, struct finding, i).seconds))
            return true;
    return false;
}

/* If all findings lie outside the loop, that is what a longer run needs to know.  */
static void add_clear_loop(const struct analysis *analysis, const struct root_causes *causes,
                           const struct outcome *outcome)
{
    const struct phases *phases = analysis->options->phases;
    const struct phase *loop = phases->main_loop;
    if (!loop || !(loop->parallel_efficiency >= 1 - MUCH_SHARE) || !loop->top_count ||
        has_grave_doubt(analysis->report))
        return;
    /* The time that was not searched may all be in the loop.  */
    double most = outcome->unsearched / (double)phases_loop_ticks(phases);
    for (guint i = 0; i < causes->list->len; i++) {
        const struct root_cause *cause = root_cause_at(causes, i);
        double part =
            cause->place.ticks > 0 ? cause->place.by_phase[PHASE_LOOP] / cause->place.ticks : 1;
        double share = cause->saving * part / (double)phases_loop_ticks(phases);
        if (cause->kind != ROOT_HOT_SPOT && part > 0.5 && is_finding(analysis, causes, cause))
            return;
        most = cause->kind == ROOT_HOT_SPOT ? most : fmax(most, share);
    }
    if (most > NOTABLE_SHARE || loop->top[0].function == NO_INDEX)
        return;
    finding_names(
        report_finding(analysis->report, 0, "phases",
                       _("The loop has a parallel efficiency of %s, and no single fault in it is "
                         "worth more than %s of its time. Its costliest function is %s, with %s."),
                       units_percent(loop->parallel_efficiency).text, whole_percent(most).text,
                       names_short(analysis->names, loop->top[0].function),
                       units_percent(loop->top[0].share).text),
        loop->top[0].function);
}

/* The efficiency counts that time as useful.  */
static bool waits_for_devices(const struct root_causes *causes)
{
    for (guint i = 0; i < causes->list->len; i++) {
        const struct root_cause *cause = root_cause_at(causes, i);
        if ((cause->kind == ROOT_KERNEL || cause->kind == ROOT_COPY) &&
            fmax(cause->waited, cause->saving) >= NOTABLE_SHARE * causes->run_ticks)
            return true;
    }
    return false;
}

static void append_largest_gain(const struct analysis *analysis, const struct root_causes *causes,
                                const struct outcome *outcome, GString *verdict)
{
    const struct root_cause *largest = outcome->largest;
    /* What looks like transfer may then be waiting, which no network would end.  */
    if (largest->kind == ROOT_TRANSFER && has_grave_doubt(analysis->report))
        return;
    g_autofree char *remedy = wording_of_remedy(analysis, largest);
    struct quantity share = units_percent(largest->saving / causes->run_ticks);
    g_string_append_c(verdict, ' ');
    if (outcome->shows_hot_spot && outcome->hot_spot->saving > largest->saving &&
        largest->kind != ROOT_KERNEL)
        g_string_append_printf(
            verdict,
            /* TRANSLATORS: The first is a phrase such as "removing the imbalance in solve".  */
            _("The largest gain without faster code is from %s: it would be %s shorter."), remedy,
            share.text);
    else
        /* TRANSLATORS: The first is a phrase such as "removing the imbalance in solve".  */
        g_string_append_printf(verdict, _("The largest gain is from %s: it would be %s shorter."),
                               remedy, share.text);
}

static void add_verdict(const struct analysis *analysis, const struct root_causes *causes,
                        const struct outcome *outcome)
{
    double efficiency = efficiency_of_run(analysis->profile).parallel;
    struct quantity run = units_seconds(causes->run_ticks * analysis_seconds(analysis, 1));
    g_autoptr(GString) verdict = g_string_new(NULL);
    bool has_startup = analysis->roles[ROLE_STARTUP].total > 0;
    if (isnan(efficiency) || analysis->working.processes < 2)
        g_string_printf(verdict,
                        has_startup ? _("Without start-up this takes %s.") : _("This takes %s."),
                        run.text);
    else if (waits_for_devices(causes))
        g_string_printf(
            verdict,
            has_startup
                ? _("Without start-up this takes %s, and the cores work or wait for their GPU for "
                    "%s of it.")
                : _("This takes %s, and the cores work or wait for their GPU for %s of it."),
            run.text, units_percent(efficiency).text);
    else
        g_string_printf(verdict,
                        has_startup
                            ? _("Without start-up this takes %s, and the cores do useful work for "
                                "%s of it.")
                            : _("This takes %s, and the cores do useful work for %s of it."),
                        run.text, units_percent(efficiency).text);
    if (outcome->has_faults && outcome->largest && outcome->largest->is_replayed)
        append_largest_gain(analysis, causes, outcome, verdict);
    report_verdict(analysis->report, "%s", verdict->str);
}

void topic_findings(const struct analysis *analysis)
{
    const struct explanation *explanation = analysis->options->explanation;
    bool is_replayed = explanation && explanation->causes.list;
    struct root_causes own = {0};
    if (!is_replayed) {
        own = root_causes_find(analysis->profile, analysis->options->waiting, false);
        root_causes_settle(&own);
    }
    const struct root_causes *causes = is_replayed ? &explanation->causes : &own;
    if (causes->run_ticks > 0 && !analysis->lacks_names) {
        struct outcome outcome = add_causes(analysis, causes);
        add_unsearched(analysis, causes, &outcome);
        add_all_clear(analysis, causes, &outcome, is_replayed);
        if (is_replayed && outcome.has_faults)
            add_clear_loop(analysis, causes, &outcome);
        add_hot_spot(analysis, causes, &outcome);
        if (!analysis->profile->from_summaries)
            add_verdict(analysis, causes, &outcome);
        if (!is_replayed && !analysis->profile->from_summaries &&
            fmax(causes->lost_ticks, outcome.largest ? outcome.largest->saving : 0) >=
                MUCH_SHARE * causes->run_ticks)
            analysis->report->suggestion = _(
                "Much time is lost: --explain finds the causes, and predicts what a change gains.");
    }
    root_causes_clear(&own);
}
