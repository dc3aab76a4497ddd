#include "analysis/wording.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_FINDING = 275,
    MOST_CALLERS = 3
};

/* A finding belongs to one phase if that has this part of it.  */
#define PHASE_SHARE 0.9
/* Work is as good as serial if one process has this part of it.  */
#define SERIAL_SHARE 0.85
/* Moving work gains nothing, or all, if it gains this part of what removing it would.  */
#define FUTILE_SHARE 0.15
#define FULL_SHARE 0.7
/* A saving above the time itself, by this ratio, comes from the waiting that follows.  */
#define PASSED_ON_RATIO 1.3
/* Below this part of the run, the loop gets its own percentage.  */
#define WHOLE_LOOP_SHARE 0.85

struct wording {
    const struct analysis *analysis;
    const struct root_causes *causes;
    const struct root_cause *cause;
    unsigned callers; /* the most that are named */
    bool names_waits;
    GStringChunk *strings;
};

G_GNUC_PRINTF(2, 3)
static const char *phrase(const struct wording *wording, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(wording->strings, text);
}

static const char *time_of(const struct wording *wording, double ticks)
{
    return phrase(wording, "%s",
                  units_seconds(ticks * analysis_seconds(wording->analysis, 1)).text);
}

static const char *function_name(const struct wording *wording, uint32_t function)
{
    return function == NO_INDEX ? _("code outside any traced call")
                                : names_short(wording->analysis->names, function);
}

static const char *process_name(const struct wording *wording, uint32_t process)
{
    return names_process(wording->analysis->names, process);
}

/* Such as "main > step"; NULL at the top.  */
static const char *callers_of(const struct wording *wording, uint32_t path)
{
    const struct analysis *analysis = wording->analysis;
    const struct call_path *paths = analysis->profile->paths;
    const char *text = NULL;
    for (unsigned named = 0; path != NO_INDEX && named < wording->callers;
         path = paths[path].parent) {
        enum construct construct = analysis->definitions->functions[paths[path].function].construct;
        if (construct == CONSTRUCT_THREAD_ROOT || construct == CONSTRUCT_FORK ||
            paths[path].role != ROLE_WORK || paths[path].recursive)
            continue;
        const char *name = function_name(wording, paths[path].function);
        text = named++ ? phrase(wording, "%s > %s", name, text) : name;
    }
    return text;
}

/* NULL if it is not known, or if the name has it already.  */
static const char *source_of(const struct wording *wording, uint32_t function)
{
    const struct definitions *definitions = wording->analysis->definitions;
    if (function == NO_INDEX || definitions->functions[function].source == NO_INDEX)
        return NULL;
    const struct source_line *source =
        &definitions->source_lines[definitions->functions[function].source];
    g_autofree char *file = g_path_get_basename(source->file);
    return source->line && !strstr(function_name(wording, function), file)
               ? phrase(wording, "%s:%u", file, source->line)
               : NULL;
}

static const char *name_of(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    const char *name = function_name(wording, cause->function);
    if (cause->next_function == NO_INDEX)
        return name;
    const char *next = function_name(wording, cause->next_function);
    return cause->function == NO_INDEX ? phrase(wording, _("the untraced code before %s"), next)
                                       : phrase(wording, _("the code of %s before %s"), name, next);
}

/* The function of the cause, with its source line and its callers.  */
static const char *subject_of(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    const char *name = name_of(wording);
    const char *source = source_of(wording, cause->function);
    const char *callers =
        cause->path == NO_INDEX
            ? NULL
            : callers_of(wording, wording->analysis->profile->paths[cause->path].parent);
    bool has_chief = cause->chief != NO_INDEX && cause->function != NO_INDEX;
    if (cause->with_callees && cause->function != NO_INDEX && !has_chief)
        name = phrase(
            wording,
            cause->lacks_callees ? _("%s and some of its callees") : _("%s and its callees"), name);
    if (callers)
        /* TRANSLATORS: The callers of a function, as in "in main > step".  */
        callers = phrase(wording, _("in %s"), callers);
    if (source && callers)
        name = phrase(wording, "%s (%s, %s)", name, source, callers);
    else if (source || callers)
        name = phrase(wording, "%s (%s)", name, source ? source : callers);
    /* TRANSLATORS: A function, and one that it calls.  */
    return has_chief
               ? phrase(wording, _("%s, chiefly %s"), name, function_name(wording, cause->chief))
               : name;
}

static const char *slow_ids(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    const char *text = NULL;
    for (uint32_t i = 0; i < MIN(cause->slow_count, LISTED_PROCESSES); i++) {
        uint32_t id = wording->analysis->definitions->processes[cause->slow[i]].id;
        text = text ? phrase(wording, "%s, %u", text, id) : phrase(wording, "%u", id);
    }
    return cause->slow_count > LISTED_PROCESSES ? phrase(wording, "%s, ...", text) : text;
}

static bool is_serial(const struct usage *usage)
{
    return usage->reach == REACH_ONE_RANK ||
           (usage->takers > 2 && (double)usage->most >= SERIAL_SHARE * usage->ticks);
}

/* Whether one core at a time does all of it, though not always the same.  */
static bool takes_turns(const struct root_cause *cause)
{
    const struct usage *usage = &cause->usage;
    return cause->moves &&
           cause->place.ticks >= SERIAL_SHARE * usage->ticks * (1 - 1.0 / usage->takers);
}

static const char *describe_imbalance(const struct wording *wording, const char *subject)
{
    const struct root_cause *cause = wording->cause;
    const struct usage *usage = &cause->usage;
    const char *most = time_of(wording, (double)usage->most);
    const char *mean = time_of(wording, usage->ticks / usage->takers);
    if (takes_turns(cause))
        return phrase(wording, _("Serial work in %s: it takes %s, on one core at a time."), subject,
                      time_of(wording, usage->ticks));
    if (cause->moves)
        return phrase(wording,
                      _("Load imbalance in %s, which takes %s on average: the slowest process or "
                        "thread keeps changing."),
                      subject, mean);
    if (cause->slow_count > 1 && cause->slow_rank != NO_INDEX)
        return phrase(wording,
                      _("Load imbalance in %s: threads of %s take up to %s, against a mean of %s."),
                      subject, process_name(wording, cause->slow_rank), most, mean);
    if (cause->slow_count > 1)
        return phrase(wording,
                      _("Load imbalance in %s: ids %s take up to %s, against a mean of %s."),
                      subject, slow_ids(wording), most, mean);
    return phrase(wording, _("Load imbalance in %s: %s takes %s, against a mean of %s."), subject,
                  process_name(wording, usage->busiest), most, mean);
}

static const char *describe_work(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    const struct usage *usage = &cause->usage;
    const char *subject = subject_of(wording), *most = time_of(wording, (double)usage->most);
    if (usage->reach == REACH_ONE_THREAD && cause->function == NO_INDEX)
        return phrase(wording,
                      _("Serial code outside the parallel regions takes %s, while the other "
                        "threads are idle."),
                      most);
    if (usage->reach == REACH_ONE_THREAD)
        return phrase(wording, _("Serial code in %s takes %s, while the other threads are idle."),
                      subject, most);
    if (is_serial(usage))
        return phrase(wording, _("Serial work in %s: %s alone spends %s there."), subject,
                      process_name(wording, usage->busiest), most);
    if (usage->reach == REACH_FEW_RANKS)
        return phrase(wording,
                      _("Too few processes share %s: ids %s take up to %s, and %s of %s cores take "
                        "no part."),
                      subject, slow_ids(wording), most,
                      units_count(usage->takers - usage->callers).text,
                      units_count(usage->takers).text);
    return describe_imbalance(wording, subject);
}

static const char *describe_lock(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    const char *call = function_name(wording, cause->waiting_function);
    const char *waited = time_of(wording, cause->waited);
    const struct function *functions = wording->analysis->definitions->functions;
    if (cause->pattern == WAIT_WINDOW_LOCK)
        return phrase(wording,
                      _("Processes queue for a window's lock in %s (%s, summed over processes) "
                        "while its holder runs %s."),
                      call, waited, subject_of(wording));
    if (functions[cause->waiting_function].construct != CONSTRUCT_CRITICAL)
        return phrase(wording,
                      _("Threads queue for a lock in %s (%s, summed over threads) while its holder "
                        "runs %s."),
                      call, waited, subject_of(wording));
    if (cause->function == NO_INDEX ||
        functions[cause->function].construct == CONSTRUCT_CRITICAL_BODY)
        return phrase(wording,
                      _("Threads queue for the critical section %s (%s, summed over threads)."),
                      call, waited);
    return phrase(wording,
                  _("Threads queue for the critical section %s (%s, summed over threads), which "
                    "runs %s."),
                  call, waited, subject_of(wording));
}

static const char *describe_kernel(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    return phrase(wording,
                  _("The host waits for the GPU kernel %s, which takes %s, summed over streams. A "
                    "process waits up to %s for its GPU, mostly in %s."),
                  function_name(wording, cause->function), time_of(wording, cause->usage.ticks),
                  time_of(wording, cause->waited), function_name(wording, cause->waiting_function));
}

static const char *mean_time(const struct wording *wording)
{
    return time_of(wording, wording->cause->usage.ticks / wording->cause->usage.takers);
}

static const char *describe_copy(const struct wording *wording)
{
    return phrase(
        wording,
        _("A process waits for its GPU %s longer than the kernels run, most of all in %s."),
        mean_time(wording), subject_of(wording));
}

static const char *describe_runtime(const struct wording *wording)
{
    if (wording->cause->function == NO_INDEX)
        return phrase(
            wording, _("Forking, joining and synchronising threads takes a process %s on average."),
            mean_time(wording));
    return phrase(wording,
                  _("Forking, joining and synchronising threads takes a process %s on average; the "
                    "largest part is in %s."),
                  mean_time(wording), subject_of(wording));
}

static const char *describe_transfer(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    return phrase(wording,
                  cause->saving > PASSED_ON_RATIO * cause->usage.ticks / cause->usage.takers
                      ? _("Transfers and MPI's overhead take a process %s on average, and hold up "
                          "others; the largest part is in %s.")
                      : _("Transfers and MPI's overhead take a process %s on average; the largest "
                          "part is in %s."),
                  mean_time(wording), subject_of(wording));
}

static const char *describe_waiting(const struct wording *wording)
{
    return phrase(
        wording,
        wording->analysis->profile->has_waits
            ? _("No single cause explains all waiting: a core waits %s on average, most of all "
                "in %s.")
            : _("Communication and waiting take a core %s on average; the largest part is in %s."),
        mean_time(wording), subject_of(wording));
}

static const char *describe_hot_spot(const struct wording *wording)
{
    const struct usage *usage = &wording->cause->usage;
    struct quantity share =
        units_percent(fmin(usage->ticks / usage->takers / wording->causes->run_ticks, 1));
    if (wording->cause->function == NO_INDEX)
        return phrase(wording,
                      _("Code outside any traced call takes %s of the time; trace the program's "
                        "own functions to see into it."),
                      share.text);
    /* The tables of functions leave out the time in which threads are idle.  */
    return phrase(
        wording,
        usage->takers > MAX(wording->causes->cores.ranks, 1)
            ? _("The program's costliest function is %s, with %s of the cores' busy and idle time.")
            : _("The program's costliest function is %s, with %s of the time."),
        wording->cause->is_replayed ? subject_of(wording) : name_of(wording), share.text);
}

/* Whether a name near the cause suggests input or output.  */
static bool is_about_files(const struct wording *wording)
{
    static const char *const parts[] = {"read",    "write", "input", "output", "checkpoint",
                                        "restart", "dump",  "save",  "netcdf", "h5"};
    const struct profile *profile = wording->analysis->profile;
    uint32_t path = wording->cause->path;
    for (unsigned up = 0; up < 2 && path != NO_INDEX; up++, path = profile->paths[path].parent) {
        g_autofree char *name =
            g_ascii_strdown(function_name(wording, profile->paths[path].function), -1);
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            const char *found = strstr(name, parts[i]);
            if (found && (found == name || !g_ascii_isalpha(found[-1])))
                return true;
        }
    }
    return false;
}

/* Where no loop is known, this is the only sign of set-up.  */
static bool is_called_once(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    const struct analysis *analysis = wording->analysis;
    return cause->kind == ROOT_WORK && cause->function != NO_INDEX && cause->path != NO_INDEX &&
           !cause->with_callees && !analysis->options->time_narrowed &&
           analysis->profile->paths[cause->path].depth > 1 &&
           analysis->functions[cause->function].calls.maximum == 1;
}

/* A tracer shows the start of a GPU's runtime as the time of the function that first uses it.  */
static bool sets_up_device(const struct wording *wording)
{
    const struct call_path *paths = wording->analysis->profile->paths;
    uint32_t top = wording->cause->path;
    if (!is_called_once(wording))
        return false;
    for (uint32_t path = top + 1; path < paths[top].end; path = paths[path].end)
        if (paths[path].role == ROLE_DEVICE_WAIT)
            return true;
    return false;
}

static const char *advise_on_work(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    if (cause->is_replayed && cause->balanced_saving < FUTILE_SHARE * cause->saving)
        return _("Merely moving the work to the others gains nothing: make it faster instead.");
    if (cause->is_replayed && cause->balanced_saving < FULL_SHARE * cause->saving)
        return phrase(wording, _("Merely moving the work to the others gains only %s."),
                      time_of(wording, cause->balanced_saving));
    if (cause->usage.reach == REACH_ONE_THREAD && sets_up_device(wording))
        return _("It uses the GPU: if the time goes into starting that, more threads do not help.");
    if (cause->usage.reach == REACH_ONE_THREAD)
        return _("Run it in parallel, or use more ranks with fewer threads.");
    if (is_serial(&cause->usage) || takes_turns(cause))
        return is_about_files(wording) ? _("Use parallel I/O, or overlap it with other work.")
                                       : _("Share it among all cores.");
    if (cause->moves)
        return _("Balance each step, or synchronise less; if the work is even, suspect noise.");
    return cause->usage.reach == REACH_FEW_RANKS ? _("Give this part more processes.")
                                                 : _("Share this work more evenly.");
}

static const char *advise_on_waiting(const struct wording *wording)
{
    if (wording->analysis->profile->from_summaries)
        return NULL;
    return wording->analysis->profile->has_waits
               ? _("Look for chains of messages, small or simultaneous imbalances, noise or shared "
                   "cores.")
               : _("--explain tells waiting from transfer, and finds the causes.");
}

static bool has_several_loops(const struct phases *phases)
{
    return phases->main_loop &&
           phases_loop_ticks(phases) > phases->main_loop->end - phases->main_loop->begin;
}

static const char *describe_phase(const struct wording *wording, const char *amount)
{
    const struct phases *phases = wording->analysis->options->phases;
    const struct target_place *place = &wording->cause->place;
    if (!phases || !phases_divide_run(phases) || place->ticks <= 0)
        return is_called_once(wording) ? phrase(wording, _("%s, in a single call"), amount)
                                       : amount;
    double loop = place->by_phase[PHASE_LOOP] / place->ticks;
    double length = (double)phases_loop_ticks(phases);
    bool is_in_loop = loop >= PHASE_SHARE && wording->cause->saving <= length;
    if (is_in_loop && has_several_loops(phases))
        /* TRANSLATORS: As in "360 ms (23.5 %), in a loop", where the run has several.  */
        return phrase(wording, _("%s, in a loop"), amount);
    if (is_in_loop && length < WHOLE_LOOP_SHARE * wording->causes->run_ticks)
        /* TRANSLATORS: As in "360 ms (23.5 %), in the loop (47.0 % of its time)".  */
        return phrase(wording, _("%s, in the loop (%s of its time)"), amount,
                      units_percent(loop * wording->cause->saving / length).text);
    if (is_in_loop)
        /* TRANSLATORS: As in "360 ms (23.5 %), in the loop".  */
        return phrase(wording, _("%s, in the loop"), amount);
    if (place->by_phase[PHASE_SETUP] >= PHASE_SHARE * place->ticks)
        return phrase(wording, _("%s, but only once, in set-up"), amount);
    if (place->by_phase[PHASE_END] >= PHASE_SHARE * place->ticks)
        return phrase(wording, _("%s, but only once, at the end"), amount);
    if (loop <= 1 - PHASE_SHARE)
        return phrase(wording, _("%s, but only once, outside the loop"), amount);
    return phrase(wording, _("%s, about %s of it in the loop"), amount,
                  time_of(wording, fmin(loop * wording->cause->saving, length)));
}

static const struct form {
    const char *(*describe)(const struct wording *wording);
    const char *replayed, *estimated; /* the saving; NULL if it is not given */
    const char *advice;
    const char *(*advise)(const struct wording *wording);
} forms[ROOT_KINDS] = {
    [ROOT_WORK] = {describe_work, N_("Saving: %s."), N_("Estimated saving: %s."), NULL,
                   advise_on_work},
    [ROOT_LOCK] = {describe_lock, N_("Saving without the queue: %s."), N_("Estimated saving: %s."),
                   N_("Hold the lock for less, or split the data."), NULL},
    [ROOT_KERNEL] = {describe_kernel, N_("Saving if twice as fast: %s."),
                     N_("Estimated saving if twice as fast: %s."),
                     N_("Tune the kernel, or let the host work meanwhile."), NULL},
    [ROOT_COPY] = {describe_copy, NULL, N_("Estimated saving: %s."),
                   N_("Keep data on the GPU, or overlap its transfers with kernels."), NULL},
    [ROOT_RUNTIME] = {describe_runtime, NULL, N_("Estimated saving: %s."),
                      N_("Use fewer and larger parallel regions, and a core for each thread."),
                      NULL},
    [ROOT_TRANSFER] = {describe_transfer, N_("Saving on an ideal network: %s."),
                       N_("Estimated saving on an ideal network: %s."),
                       N_("Combine or overlap messages, and check that no cores are shared."),
                       NULL},
    [ROOT_WAITING] = {describe_waiting, NULL,
                      N_("Saving, beyond that of other findings: at most %s."), NULL,
                      advise_on_waiting},
    [ROOT_HOT_SPOT] = {describe_hot_spot, N_("Saving if twice as fast: %s."), NULL, NULL, NULL},
};

static void add_sentence(GString *text, const char *sentence)
{
    if (sentence)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", sentence);
}

/* Work that nobody waits for can still decide when the last process ends.  */
static bool only_ends_late(const struct wording *wording)
{
    const struct root_cause *cause = wording->cause;
    const struct profile *profile = wording->analysis->profile;
    if (cause->kind != ROOT_WORK || !cause->is_replayed || cause->usage.reach == REACH_ONE_THREAD)
        return false;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        if (profile->waits.of[process].count || profile->unsearched.of[process].count)
            return false;
    return true;
}

static void compose(const struct wording *wording, GString *text)
{
    const struct root_cause *cause = wording->cause;
    const struct form *form = &forms[cause->kind];
    const char *saving = cause->is_replayed ? form->replayed : form->estimated;
    const char *amount =
        phrase(wording, "%s (%s)", time_of(wording, fmax(cause->saving, 0)),
               units_percent(fmax(cause->saving, 0) / wording->causes->run_ticks).text);
    g_string_truncate(text, 0);
    add_sentence(text, form->describe(wording));
    if (wording->names_waits && cause->kind == ROOT_WORK && cause->waiting_function != NO_INDEX &&
        2 * cause->waited >= cause->saving)
        add_sentence(text, phrase(wording, _("The others wait for it in %s."),
                                  function_name(wording, cause->waiting_function)));
    else if (only_ends_late(wording))
        add_sentence(text, _("The others do not wait for it, but end earlier."));
    if (saving && cause->saving >= wording->causes->run_ticks / 1000)
        add_sentence(text, phrase(wording, _(saving), describe_phase(wording, amount)));
    add_sentence(text, form->advise   ? form->advise(wording)
                       : form->advice ? _(form->advice)
                                      : NULL);
}

char *wording_of_cause(const struct analysis *analysis, const struct root_causes *causes,
                       const struct root_cause *cause)
{
    struct wording wording = {analysis,     causes, cause,
                              MOST_CALLERS, true,   g_string_chunk_new(1024)};
    GString *text = g_string_new(NULL);
    /* Details go until it fits, but one caller always stays.  */
    for (;;) {
        compose(&wording, text);
        if (g_utf8_strlen(text->str, -1) <= LONGEST_FINDING || wording.callers == 1)
            break;
        wording.callers -= !wording.names_waits;
        wording.names_waits = false;
    }
    g_string_chunk_free(wording.strings);
    return g_string_free(text, FALSE);
}

static char *name_remedy(const struct wording *wording)
{
    const struct analysis *analysis = wording->analysis;
    const struct root_cause *cause = wording->cause;
    const char *name = name_of(wording);
    switch (cause->kind) {
    case ROOT_WORK:
        return g_strdup_printf(cause->usage.reach != REACH_ALL || is_serial(&cause->usage)
                                   ? _("spreading %s over all cores")
                                   : _("removing the imbalance in %s"),
                               name);
    case ROOT_LOCK:
        return g_strdup_printf(_("ending the queue in %s"),
                               names_short(analysis->names, cause->waiting_function));
    case ROOT_TRANSFER:
        return g_strdup(_("an ideal network"));
    default:
        return g_strdup_printf(_("making %s twice as fast"), name);
    }
}

char *wording_of_remedy(const struct analysis *analysis, const struct root_cause *cause)
{
    struct wording wording = {
        .analysis = analysis, .cause = cause, .strings = g_string_chunk_new(256)};
    char *remedy = name_remedy(&wording);
    g_string_chunk_free(wording.strings);
    return remedy;
}
