#include "otfdisplay/compare/verdict.h"

#include <math.h>

#include "analysis/ranking.h"
#include "otfdisplay/compare/figures.h"
#include "util/i18n.h"

enum {
    MOST_CAUSES = 3,
    /* With fewer, that all functions changed alike says nothing.  */
    FEWEST_ALIKE = 8
};

/* A part matters from this share of its whole, as a cause does of the change in run time.  */
#define NOTABLE_PART 0.15
/* A function is even when this share of its imbalance is left.  */
#define EVEN_SHARE 0.25
/* One function offsets another if it takes this many seconds less where that takes one more.  */
#define OFFSETTING_SLOPE 0.3
/* The share of the time that must have changed as the run did, for all to have changed alike.  */
#define ALIKE_SHARE 0.8
/* A count or a volume is worth a sentence if it changed by this share.  */
#define NOTABLE_COUNT 0.01

static double busy(const struct function_time *function)
{
    return function->time - function->wait;
}

struct function_change change_of_function(const struct change *change, uint32_t function)
{
    const struct function_time *before = &change->before->functions[function];
    const struct function_time *after = &change->after->functions[function];
    double work = busy(after) - busy(before), by_calls = 0;
    /* The added calls count at their old length; all of a new function is added calls.  */
    if (before->calls > 0)
        by_calls = (after->calls - before->calls) * busy(before) / before->calls;
    else if (after->calls > 0)
        by_calls = work;
    return (struct function_change){after->time - before->time, by_calls, work - by_calls,
                                    after->wait - before->wait};
}

static bool is_unsearched(const struct function_time *function)
{
    return function->unsearched > NOTABLE_PART * function->time;
}

bool change_hides_waiting(const struct change *change, uint32_t function)
{
    if (function == change->runs->outside)
        return false;
    if (change->runs->has_waits)
        return is_unsearched(&change->before->functions[function]) ||
               is_unsearched(&change->after->functions[function]);
    enum role role = change->runs->listing->catalog->definitions->functions[function].role;
    return role == ROLE_MPI || role == ROLE_THREAD_WAIT || role == ROLE_DEVICE_WAIT;
}

static double figure_change(const struct change *change, enum figure figure)
{
    return change->after->figures[figure] - change->before->figures[figure];
}

static bool is_noise(const struct change *change)
{
    return fabs(figure_change(change, FIGURE_RUNTIME)) <= change->noise;
}

/* The least that is worth a sentence, in seconds.  */
static double least_notable(const struct change *change)
{
    return is_noise(change) ? change->noise
                            : NOTABLE_PART * fabs(figure_change(change, FIGURE_RUNTIME));
}

static void state_runtime(const struct change *change, struct section *section)
{
    double before = change->before->figures[FIGURE_RUNTIME];
    double after = change->after->figures[FIGURE_RUNTIME];
    const struct settings *settings = &change->runs->listing->session->settings;
    const char *format =
        after > before
            ? _("%s is slower than %s: the run time after start-up went from %s to %s (%s).")
            : _("%s is faster than %s: the run time after start-up went from %s to %s (%s).");
    if (is_noise(change))
        format = _("%s differs from %s only within noise: the run time after start-up went from %s "
                   "to %s (%s).");
    section_paragraph(section, format, change->after->label, change->before->label,
                      units_seconds(before).text, units_seconds(after).text,
                      figures_growth(after / before - 1).text);
    if (is_noise(change) || settings->references > 1)
        section_paragraph(section,
                          settings->references > 1 || settings->noise_chosen
                              ? _("A difference of up to %s counts as noise.")
                              : _("A difference of up to %s is assumed to be noise; reruns and "
                                  "'references' measure it."),
                          units_seconds(change->noise).text);
    if (figure_change(change, FIGURE_CORES) != 0)
        section_paragraph(section, _("It runs on %s cores instead of %s; 'scaling' judges that."),
                          units_quantity(KIND_COUNT, change->after->figures[FIGURE_CORES]).text,
                          units_quantity(KIND_COUNT, change->before->figures[FIGURE_CORES]).text);
}

static double imbalance(const struct function_time *function)
{
    return function->most_busy - function->mean_busy;
}

double change_of_imbalance(const struct change *change, uint32_t function)
{
    return imbalance(&change->after->functions[function]) -
           imbalance(&change->before->functions[function]);
}

bool change_is_of_balance(const struct change *change, uint32_t function)
{
    return fabs(change_of_imbalance(change, function)) >
           fabs(change->after->functions[function].mean_busy -
                change->before->functions[function].mean_busy);
}

/* The function whose time over the processes of the reference runs most against that of FUNCTION,
   or NO_INDEX.  */
static uint32_t find_offsetting(const struct change *change, uint32_t function)
{
    const struct member *member = change->before->member;
    const struct profile *profile = member->profile;
    g_autofree double *covariances = g_new0(double, change->runs->outside + 1);
    for (uint32_t process = 0; process < profile->calls.process_count; process++) {
        uint128 ticks = 0;
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
            ticks += member->functions[row->function] == function ? row->exclusive : 0;
        double excess = definitions_seconds(profile->definitions, ticks) -
                        change->before->functions[function].mean_time;
        FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
            if (ticks && profile->paths[row->path].role == ROLE_WORK)
                covariances[member->functions[row->function]] +=
                    member->weights[process] * excess * (double)row->exclusive;
    }
    uint32_t found = NO_INDEX;
    double least = -OFFSETTING_SLOPE * fabs(covariances[function]);
    for (uint32_t i = 0; i < change->runs->outside; i++)
        if (covariances[i] < least)
            least = covariances[found = i];
    return found;
}

static void describe_evening(const struct change *change, uint32_t function, GString *text)
{
    const struct function_time *before = &change->before->functions[function];
    const struct function_time *after = &change->after->functions[function];
    g_string_printf(text,
                    imbalance(after) <= EVEN_SHARE * imbalance(before)
                        ? _("%s got even: on its busiest process it takes %s instead of %s, with a "
                            "mean of %s.")
                        : _("%s got more even: on its busiest process it takes %s instead of %s, "
                            "with a mean of %s."),
                    runs_function_name(change->runs, function),
                    units_seconds(after->most_busy).text, units_seconds(before->most_busy).text,
                    units_seconds(after->mean_busy).text);
    uint32_t other = find_offsetting(change, function);
    if (other != NO_INDEX && figure_change(change, FIGURE_PARALLEL) < 0)
        g_string_append_printf(g_string_append_c(text, ' '),
                               _("But its imbalance had offset that of %s, so parallel efficiency "
                                 "fell from %s to %s."),
                               runs_function_name(change->runs, other),
                               units_percent(change->before->figures[FIGURE_PARALLEL]).text,
                               units_percent(change->after->figures[FIGURE_PARALLEL]).text);
}

static void describe_amount(const struct change *change, uint32_t function, GString *text)
{
    const struct function_time *before = &change->before->functions[function];
    const struct function_time *after = &change->after->functions[function];
    struct function_change parts = change_of_function(change, function);
    g_string_printf(text,
                    before->wait > 0 || after->wait > 0
                        ? _("Apart from waiting, %s takes %s per process instead of %s.")
                        : _("%s takes %s per process instead of %s."),
                    runs_function_name(change->runs, function),
                    units_seconds(after->mean_busy).text, units_seconds(before->mean_busy).text);
    if (before->calls == 0 || after->calls == 0)
        return;
    g_string_append_c(text, ' ');
    if (fabs(parts.by_calls) > fabs(parts.by_length))
        g_string_append_printf(text,
                               parts.by_calls > 0
                                   ? _("That is mainly by more calls: %s instead of %s.")
                                   : _("That is mainly by fewer calls: %s instead of %s."),
                               units_quantity(KIND_COUNT, after->mean_calls).text,
                               units_quantity(KIND_COUNT, before->mean_calls).text);
    else
        g_string_append_printf(text,
                               parts.by_length > 0
                                   ? _("That is mainly by longer calls: %s instead of %s.")
                                   : _("That is mainly by shorter calls: %s instead of %s."),
                               units_seconds(busy(after) / after->calls).text,
                               units_seconds(busy(before) / before->calls).text);
}

static void describe_cause(const struct change *change, uint32_t function, struct section *section)
{
    const struct function_time *before = &change->before->functions[function];
    const struct function_time *after = &change->after->functions[function];
    const char *name = runs_function_name(change->runs, function);
    g_autoptr(GString) text = g_string_new(NULL);
    bool in_both = before->processes > 0 && after->processes > 0;
    if (in_both ? !change_is_of_balance(change, function) : function == change->runs->outside)
        describe_amount(change, function, text);
    else if (before->processes == 0)
        g_string_printf(text, _("%s is new, and takes %s per process."), name,
                        units_seconds(after->mean_busy).text);
    else if (after->processes == 0)
        g_string_printf(text, _("%s is gone, and took %s per process."), name,
                        units_seconds(before->mean_busy).text);
    else if (change_of_imbalance(change, function) < 0)
        describe_evening(change, function, text);
    else
        g_string_printf(text,
                        /* TRANSLATORS: A function, a time, a process, and two more times.  */
                        _("%s got uneven: it takes %s on %s, against a mean of %s. Before, no "
                          "process took more than %s."),
                        name, units_seconds(after->most_busy).text,
                        names_process(change->runs->listing->catalog->names, after->busiest),
                        units_seconds(after->mean_busy).text,
                        units_seconds(before->most_busy).text);
    section_paragraph(section, "%s", text->str);
}

/* Returns whether the time has changed by about the same factor in nearly all functions.  */
static bool state_if_alike(const struct change *change, struct section *section)
{
    double growth = figure_change(change, FIGURE_RUNTIME) / change->before->figures[FIGURE_RUNTIME];
    double alike = 0, all = 0, largest = 0;
    unsigned count = 0;
    for (uint32_t i = 0; i <= change->runs->outside; i++) {
        double before = busy(&change->before->functions[i]);
        double after = busy(&change->after->functions[i]);
        bool is_alike = before > 0 && fabs(after / before - 1 - growth) < fabs(growth) / 2;
        all += before;
        alike += is_alike ? before : 0;
        largest = fmax(largest, before);
        count += is_alike;
    }
    if (count < FEWEST_ALIKE || alike < ALIKE_SHARE * all || 2 * largest > all)
        return false;
    section_paragraph(section, "%s",
                      _("Nearly all functions changed alike, as they do with another machine, "
                        "compiler or input."));
    return true;
}

/* Returns how many it has named.  Work ranks before communication, which often only reacts to it.
 */
static size_t state_causes(const struct change *change, struct section *section)
{
    struct ranking work = {.limit = MOST_CAUSES}, others = {.limit = MOST_CAUSES};
    for (uint32_t i = 0; i <= change->runs->outside; i++) {
        const struct function_time *before = &change->before->functions[i];
        const struct function_time *after = &change->after->functions[i];
        double size = fabs(after->mean_busy - before->mean_busy);
        bool is_work = runs_function_is_work(change->runs, i);
        if (is_work)
            size = fmax(size, fabs(after->most_busy - before->most_busy));
        if (size > least_notable(change) && !change_hides_waiting(change, i))
            ranking_offer(is_work ? &work : &others, i, size);
    }
    others.count = MIN(others.count, MOST_CAUSES - work.count);
    for (size_t i = 0; i < work.count; i++)
        describe_cause(change, work.indexes[i], section);
    for (size_t i = 0; i < others.count; i++)
        describe_cause(change, others.indexes[i], section);
    return work.count + others.count;
}

/* Where waits are not known, all the time of the calls that may wait stands for them.  */
static double waiting_change(const struct change *change, uint32_t function)
{
    struct function_change parts = change_of_function(change, function);
    return change_hides_waiting(change, function) ? parts.seconds : parts.by_waiting;
}

/* Returns whether there was anything to say.  EXPLAINED: a cause has been named.  */
static bool state_waiting(const struct change *change, bool explained, struct section *section)
{
    double sum = 0, most = 0;
    for (uint32_t i = 0; i < change->runs->outside; i++)
        sum += waiting_change(change, i);
    if (fabs(sum) <= least_notable(change))
        return false;
    uint32_t place = 0;
    for (uint32_t i = 0; i < change->runs->outside; i++)
        if (waiting_change(change, i) * sum > most)
            most = waiting_change(change, place = i) * sum;
    const char *what = sum > 0 ? _("Waiting grew by %s per core, most in %s.")
                               : _("Waiting fell by %s per core, most in %s.");
    const char *why = explained ? _("That follows from the changes above, and is no cause itself.")
                                : _("No function's total work accounts for that. The work may be "
                                    "spread differently over the steps, or cores or the network "
                                    "shared; 'causes' says whom the processes wait for.");
    if (change_hides_waiting(change, place)) {
        what = sum > 0 ? _("Communication and waiting grew by %s per core, most in %s.")
                       : _("Communication and waiting fell by %s per core, most in %s.");
        why = explained ? _("That may only follow from the changes above; profiles saved with "
                            "--waits would tell.")
                        : _("Profiles saved with --waits would tell the two apart.");
        if (change->runs->has_waits)
            why = _("The trace does not say how much of that is waiting.");
    }
    g_autofree char *sentence = g_strdup_printf(what, units_seconds(fabs(sum)).text,
                                                runs_function_name(change->runs, place));
    section_paragraph(section, "%s %s", sentence, why);
    return true;
}

static bool has_changed(const struct change *change, enum figure figure)
{
    return fabs(figure_change(change, figure)) > NOTABLE_COUNT * change->before->figures[figure];
}

static void state_counts(const struct change *change, struct section *section)
{
    const double *before = change->before->figures, *after = change->after->figures;
    if (has_changed(change, FIGURE_ITERATIONS))
        section_paragraph(section,
                          _("The main loop has %s iterations instead of %s, and one takes %s "
                            "instead of %s."),
                          units_quantity(KIND_COUNT, after[FIGURE_ITERATIONS]).text,
                          units_quantity(KIND_COUNT, before[FIGURE_ITERATIONS]).text,
                          units_seconds(after[FIGURE_ITERATION_TIME]).text,
                          units_seconds(before[FIGURE_ITERATION_TIME]).text);
    if (has_changed(change, FIGURE_MESSAGES) || has_changed(change, FIGURE_MESSAGE_BYTES))
        section_paragraph(section,
                          _("Messages went from %s to %s, and their volume from %s to %s."),
                          units_quantity(KIND_COUNT, before[FIGURE_MESSAGES]).text,
                          units_quantity(KIND_COUNT, after[FIGURE_MESSAGES]).text,
                          units_bytes(before[FIGURE_MESSAGE_BYTES]).text,
                          units_bytes(after[FIGURE_MESSAGE_BYTES]).text);
}

void verdict_write(const struct change *change, struct section *section)
{
    state_runtime(change, section);
    runs_note_overlap(change->runs, change->before, change->after, false, section);
    bool explained =
        (!is_noise(change) && state_if_alike(change, section)) || state_causes(change, section) > 0;
    if (!state_waiting(change, explained, section) && !explained && !is_noise(change))
        section_paragraph(section, "%s",
                          _("No single function accounts for much of the difference."));
    state_counts(change, section);
}
