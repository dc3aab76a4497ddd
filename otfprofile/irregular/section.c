#include "otfprofile/irregular/section.h"

#include "otfprofile/irregular/tables.h"
#include "util/i18n.h"
#include "view/units.h"

enum {
    MOST_DESCRIBED = 3,
    MOST_FINDINGS = 2
};

#define WORK_KEY "irregular"
#define WAITING_KEY "irregular_waiting"

static struct evidence evidence_of(const struct survey *survey, const struct names *names,
                                   bool waits)
{
    struct evidence evidence = {survey, names, waits, .subject_count = 0};
    for (guint i = 0; i < survey->irregular->len; i++) {
        const struct subject *subject = survey->irregular->pdata[i];
        if (!!(subject->flags & CALLS_WAIT) != waits)
            continue;
        if (!evidence.subject_count++)
            evidence.subjects = (const struct subject *const *)&survey->irregular->pdata[i];
        evidence.irregular += subject->irregularity->count;
        evidence.lost += subject->irregularity->lost;
    }
    for (guint i = 0; i < survey->worst->len; i++) {
        const struct call *call = &g_array_index(survey->worst, struct call, i);
        if (call->waits == waits && !evidence.call_count++)
            evidence.calls = call;
    }
    return evidence;
}

static void tell_period(const struct evidence *evidence, struct section *section, const char *label,
                        struct period period)
{
    struct quantity calls = units_count(period.calls);
    struct quantity time = units_seconds(evidence_seconds(evidence, period.ticks));
    if (period.calls && period.ticks)
        section_paragraph(section,
                          P_("The slow calls of %s recur every %s call, or every %s.",
                             "The slow calls of %s recur every %s calls, or every %s.",
                             period.calls),
                          label, calls.text, time.text);
    else if (period.calls)
        section_paragraph(section,
                          P_("The slow calls of %s recur every %s call.",
                             "The slow calls of %s recur every %s calls.", period.calls),
                          label, calls.text);
    else if (period.ticks)
        /* TRANSLATORS: A function, and a time.  */
        section_paragraph(section, _("The slow calls of %s recur every %s."), label, time.text);
}

static bool are_first_calls(const struct irregularity *irregularity)
{
    for (guint i = 0; i < irregularity->calls->len; i++)
        if (g_array_index(irregularity->calls, struct call, i).number != 1)
            return false;
    return irregularity->calls->len == irregularity->count;
}

static void tell_patterns(const struct evidence *evidence, struct section *section,
                          const struct subject *subject)
{
    const struct irregularity *irregularity = subject->irregularity;
    g_autofree char *label = evidence_label(evidence, subject);
    struct quantity processes = units_count(subject->processes);
    tell_period(evidence, section, label, irregularity->period);
    if (are_first_calls(irregularity))
        section_paragraph(section, _("Only a process's first call of %s is slow."), label);
    if (irregularity->strikes.count > 1 && irregularity->strikes.calls > irregularity->count / 2)
        section_paragraph(section,
                          P_("The slow calls of %s strike its %s process at once.",
                             "The slow calls of %s strike all its %s processes at once.",
                             subject->processes),
                          label, processes.text);
    else if (irregularity->strikes.count)
        section_paragraph(
            section,
            P_("At %s, slow calls of %s strike its %s process at once.",
               "At %s, slow calls of %s strike all its %s processes at once.", subject->processes),
            units_seconds(evidence_moment(evidence, irregularity->strikes.worst)).text, label,
            processes.text);
}

/* A stall of the whole machine catches each process in whichever function it is.  */
static void tell_stall(const struct evidence *evidence, struct section *section)
{
    for (size_t i = 0; i < evidence->subject_count; i++)
        if (evidence->subjects[i]->irregularity->strikes.count &&
            evidence->subjects[i]->processes == evidence->survey->processes)
            return;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(struct call));
    g_array_sort(g_array_append_vals(calls, evidence->calls, (guint)evidence->call_count),
                 calls_compare_times);
    uint32_t processes = evidence->survey->processes;
    struct strikes strikes = pattern_strikes(calls, processes);
    if (strikes.count)
        section_paragraph(
            section,
            P_("At %s, slow calls of different functions strike the %s process at once.",
               "At %s, slow calls of different functions strike all %s processes at once.",
               processes),
            units_seconds(evidence_moment(evidence, strikes.worst)).text,
            units_count(processes).text);
}

/* One cause gets one finding.  That a function is the costliest explains nothing.  */
static bool is_explained(const struct report *report, uint32_t function)
{
    for (guint i = 0; i < report->findings->len; i++) {
        const struct finding *finding = &g_array_index(report->findings, struct finding, i);
        if (finding->function_count && finding->functions[0] == function &&
            g_strcmp0(finding->section, "functions") != 0)
            return true;
    }
    return false;
}

static void add_finding(const struct evidence *evidence, struct report *report,
                        const struct subject *subject)
{
    const struct irregularity *irregularity = subject->irregularity;
    const struct call *worst = evidence->calls, *end = worst + evidence->call_count;
    while (worst < end && survey_subject_of(evidence->survey, worst) != subject)
        worst++;
    if (worst == end || is_explained(report, subject->function))
        return;
    g_autofree char *label = evidence_label(evidence, subject);
    struct finding *finding = report_finding(
        report, evidence_seconds(evidence, irregularity->most_lost), WORK_KEY,
        /* TRANSLATORS: A count, a function, three times, a process, and a moment.  */
        irregularity->kinds->len > 1
            ? P_("%s irregular call of %s costs a process up to %s: it takes %s instead of %s, on "
                 "%s at %s.",
                 "%s irregular calls of %s cost a process up to %s. The worst takes %s instead of "
                 "%s, on %s at %s.",
                 irregularity->count)
            : P_("%s irregular call of %s loses %s: it takes %s instead of %s, on %s at %s.",
                 "%s irregular calls of %s lose %s in all. The worst takes %s instead of %s, on %s "
                 "at %s.",
                 irregularity->count),
        units_count(irregularity->count).text, label,
        units_seconds(evidence_seconds(evidence, irregularity->most_lost)).text,
        units_seconds(evidence_seconds(evidence, worst->exclusive)).text,
        units_seconds(evidence_seconds(evidence, worst->usual)).text,
        names_process(evidence->names, worst->process),
        units_seconds(evidence_moment(evidence, worst->enter)).text);
    finding_names(finding, subject->function)->worst =
        (struct moment){worst->process, subject->function, evidence_moment(evidence, worst->enter),
                        evidence_moment(evidence, worst->leave)};
}

static void tell_periodic(const struct evidence *evidence, struct section *section)
{
    const GPtrArray *periodic = evidence->survey->periodic;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(periodic->len, MOST_DESCRIBED); i++) {
        g_autofree char *label = evidence_label(evidence, periodic->pdata[i]);
        g_string_append_printf(list, i ? ", %s" : "%s", label);
    }
    if (periodic->len)
        section_paragraph(section,
                          _("Some work recurs in the same iterations on all processes, so it is "
                            "periodic and not irregular: %s%s. --phases shows those iterations."),
                          list->str, periodic->len > MOST_DESCRIBED ? ", ..." : "");
}

static void add_work(const struct evidence *work, struct report *report, struct section *section)
{
    section_paragraph(section,
                      P_("%s call works far longer than is usual on its process, and loses %s.",
                         "%s calls work far longer than is usual on their process, and lose %s "
                         "in all.",
                         work->irregular),
                      units_count(work->irregular).text,
                      units_seconds(evidence_seconds(work, work->lost)).text);
    for (size_t i = 0; i < MIN(work->subject_count, MOST_DESCRIBED); i++)
        tell_patterns(work, section, work->subjects[i]);
    tell_stall(work, section);
    for (size_t i = 0; i < MIN(work->subject_count, MOST_FINDINGS); i++)
        add_finding(work, report, work->subjects[i]);
    evidence_add_tables(work, section);
}

static void add_waiting(const struct evidence *waiting, struct section *section)
{
    section_paragraph(section,
                      P_("%s call waits far longer than usual, in MPI or for threads, and loses "
                         "%s. The cause usually lies on another process.",
                         "%s calls wait far longer than usual, in MPI or for threads, and lose %s "
                         "in all. The cause usually lies on another process.",
                         waiting->irregular),
                      units_count(waiting->irregular).text,
                      units_seconds(evidence_seconds(waiting, waiting->lost)).text);
    tell_patterns(waiting, section, waiting->subjects[0]);
    section->summary_paragraphs = section->paragraphs->len;
    evidence_add_tables(waiting, section);
}

void section_add_irregular(struct report *report, const struct survey *survey,
                           const struct names *names)
{
    struct evidence work = evidence_of(survey, names, false);
    struct evidence waiting = evidence_of(survey, names, true);
    struct section *section =
        report_section_before(report, "about", WORK_KEY, _("Irregular calls"));
    if (work.subject_count)
        add_work(&work, report, section);
    else if (waiting.subject_count && !survey->periodic->len)
        section_paragraph(section, "%s", _("No work stands out, but some waiting does."));
    else if (!survey->periodic->len)
        section_paragraph(section, "%s", _("No call stands out from the usual on its process."));
    tell_periodic(&work, section);
    section->summary_paragraphs = section->paragraphs->len;
    if (waiting.subject_count)
        add_waiting(&waiting,
                    report_section_before(report, "about", WAITING_KEY, _("Irregular waiting")));
}
