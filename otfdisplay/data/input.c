#include "otfdisplay/data/input.h"

#include "explain/explanation.h"
#include "match/waiting.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/workers.h"
#include "view/lookup.h"

/* The groups are only for charts, which otfdisplay does not show.  */
const struct analysis_options input_analysis_options = {.groups = 1};

static bool load_if_saved(void *data, size_t job, unsigned worker, GError **error)
{
    (void)worker;
    struct input *input = ((GPtrArray *)data)->pdata[job];
    if (!saved_is_named(input->name))
        return true;
    input->saved = saved_read(input->name, error);
    input->profile = input->saved ? input->saved->profile : NULL;
    return input->saved;
}

GPtrArray *inputs_open(const char *const *names, size_t count, unsigned jobs, GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free);
    for (size_t i = 0; i < count; i++) {
        struct input *input = g_new0(struct input, 1);
        input->name = g_strdup(names[i]);
        g_ptr_array_add(inputs, input);
    }
    if (!workers_run(jobs, count, load_if_saved, inputs, error))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        struct input *input = inputs->pdata[i];
        if (!input->saved && !(input->trace = trace_open(input->name, error)))
            return NULL;
    }
    return g_steal_pointer(&inputs);
}

static void forget_results(struct input *input)
{
    g_clear_pointer(&input->profile, profile_free);
    for (size_t i = 0; i < G_N_ELEMENTS(input->reports); i++)
        g_clear_pointer(&input->reports[i], report_free);
}

void input_free(struct input *input)
{
    if (input->trace)
        forget_results(input);
    saved_free(input->saved);
    trace_close(input->trace);
    g_free(input->name);
    g_free(input->label);
    g_free(input);
}

const struct definitions *input_definitions(const struct input *input)
{
    return input->trace ? input->trace->definitions : input->saved->definitions;
}

const struct report *input_report(const struct input *input, bool translated)
{
    return input->trace ? input->reports[translated] : input->saved->report;
}

uint32_t input_run_ranks(const struct profile *profile)
{
    return MAX(definitions_count_ranks(profile->definitions), profile->definitions->shrunk_from);
}

uint32_t input_held_ranks(const struct profile *profile)
{
    uint32_t held = 0;
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        held += profile->definitions->processes[i].kind == PROCESS_RANK && profile->selected[i];
    return held;
}

bool input_is_of_first_release(const struct input *input)
{
    return input->saved && input->saved->is_first_release;
}

/* 0.1.0 knew the first six patterns, and those of collectives only in blocking calls.  */
static bool is_of_later_kind(enum wait_pattern pattern, const char *function)
{
    return pattern > WAIT_EARLY_REDUCE ||
           (pattern >= WAIT_BARRIER &&
            g_ascii_strncasecmp(function, "MPI_Wait", strlen("MPI_Wait")) == 0);
}

bool input_lacks_waits_of(const struct input *input, const struct input *other)
{
    if (!input_is_of_first_release(input) || input_is_of_first_release(other))
        return false;
    const struct profile *profile = other->profile;
    for (uint32_t process = 0; process < profile->waits.process_count; process++) {
        const struct call_row *rows = profile->calls.of[process].data;
        FOR_EACH_ROW (struct wait_row, wait, &profile->waits, process)
            if (is_of_later_kind(wait->pattern,
                                 profile->definitions->functions[rows[wait->row].function].name))
                return true;
    }
    return false;
}

static bool same_window(const struct window *a, const struct window *b)
{
    return a->interval.has_from == b->interval.has_from &&
           a->interval.has_to == b->interval.has_to && a->interval.from == b->interval.from &&
           a->interval.to == b->interval.to && a->choice.by_phase == b->choice.by_phase &&
           a->choice.by_iterations == b->choice.by_iterations && a->choice.kind == b->choice.kind &&
           a->choice.first == b->choice.first && a->choice.last == b->choice.last &&
           a->step == b->step;
}

bool input_meets(const struct input *input, const struct request *request)
{
    return input->saved ||
           (input->profile && same_window(&input->request.window, &request->window) &&
            input->request.need >= request->need &&
            !(request->strict && input->profile->read_until));
}

bool input_check(const struct input *input, const struct request *request, GError **error)
{
    const struct window *window = &request->window;
    bool needs_waits = request->need == NEED_WAITS;
    if (input->trace)
        return input->trace->has_events || !(window_narrows(window) || needs_waits) ||
               fail(error,
                    _("%s: has statistics but no events, which an interval and the metric 'wait' "
                      "need"),
                    input->name);
    if (phase_choice_is_made(&window->choice) || window->step)
        return fail(error,
                    _("%s: a saved profile has no events, so 'phase', 'iterations' and 'step' need "
                      "the trace; or give the option of that name to otfprofile --json"),
                    input->name);
    if (window_narrows(window))
        return fail(error,
                    _("%s: a saved profile has no events, so 'interval' needs the trace; or save "
                      "the interval with otfprofile --json --time"),
                    input->name);
    return input->profile->has_waits || !needs_waits ||
           fail(error,
                _("%s: this profile was saved without wait states; save it with otfprofile --json "
                  "--waits, or name the trace"),
                input->name);
}

static void make_reports(struct input *input, const struct analysis_options *options)
{
    for (size_t translated = 0; translated < G_N_ELEMENTS(input->reports); translated++) {
        locale_t language = translated ? NULL : i18n_suspend();
        struct names *names = names_new(input->profile->definitions);
        input->reports[translated] = analysis_report(input->profile, names, options);
        names_free(names);
        if (language)
            i18n_resume(language);
    }
}

static bool analyse(struct input *input, const struct scan_options *options, const GArray *step,
                    const struct phases *whole, struct match *match, struct collection *arrivals,
                    GError **error)
{
    struct analysis_options analysis = input_analysis_options;
    struct waiting *waiting = waiting_analyse(input->profile, match, input->trace, arrivals, error);
    struct phases *phases = waiting ? phases_find(input->trace, options, step, whole, error) : NULL;
    analysis.time_narrowed = window_narrows(&input->request.window);
    analysis.waiting = waiting;
    analysis.phases = phases;
    g_autoptr(GArray) changes = changes_new();
    struct replay replay = {.profile = input->profile,
                            .waiting = waiting,
                            .phases = phases,
                            .narrowed = analysis.time_narrowed};
    struct explanation *explanation = phases ? explanation_make(replay, input->profile, changes,
                                                                true, input->trace, options, error)
                                             : NULL;
    analysis.explanation = explanation;
    if (explanation)
        make_reports(input, &analysis);
    explanation_free(explanation);
    phases_free(phases);
    waiting_free(waiting);
    return analysis.explanation != NULL;
}

static bool read_events(struct input *input, struct scan_options *options, GError **error)
{
    const struct window *window = &input->request.window;
    enum need need = input->request.need;
    g_autoptr(GArray) step =
        window->step ? function_ids_named(input->trace->definitions, window->step, error) : NULL;
    if (window->step && !step)
        return false;
    bool is_chosen = phase_choice_is_made(&window->choice);
    struct phases *whole = NULL;
    if ((is_chosen || (need == NEED_REPORT && window_narrows(window))) &&
        !(whole = phases_of_whole_run(input->trace, options, step, error)))
        return false;
    if (is_chosen && !phase_choice_apply(&window->choice, whole, input->trace->definitions->path,
                                         options, error)) {
        phases_free(whole);
        return false;
    }
    struct collection extra[] = {{.collector = &site_collector}, {0}};
    const struct match_options match_options = {.keeps_dependencies = need == NEED_REPORT};
    struct match *match = match_new(options, &match_options);
    input->profile = NULL;
    if (need == NEED_CALLS || match_prepare(match, input->trace, &extra[1], error))
        input->profile =
            profile_from_events(input->trace, options, extra, need == NEED_CALLS ? 1 : 2, error);
    bool read = input->profile;
    if (read)
        profile_take_sites(input->profile, &extra[0]);
    if (read && need == NEED_WAITS)
        read = profile_add_waits(input->profile, match, &extra[1], error);
    if (read && need == NEED_REPORT)
        read = analyse(input, options, step, whole, match, &extra[1], error);
    collection_clear(&extra[0]);
    collection_clear(&extra[1]);
    match_free(match);
    phases_free(whole);
    return read;
}

static bool read_summaries(struct input *input, const struct scan_options *options, GError **error)
{
    input->profile = profile_from_summaries(input->trace, options, error);
    if (!input->profile)
        return false;
    diagnostics_add(input->profile->diagnostics, SEVERITY_NOTE,
                    (struct place){input->trace->definitions->path, 0},
                    _("has statistics but no events; read those, as --stat does"));
    if (input->request.need == NEED_REPORT)
        make_reports(input, &input_analysis_options);
    return true;
}

bool input_read(struct input *input, const struct request *request, GError **error)
{
    struct scan_options options = scan_default_options();
    options.jobs = request->jobs;
    options.interval = request->window.interval;
    options.read_all = request->strict;
    forget_results(input);
    input->request = *request;
    input->diagnosed = false;
    bool read = input->trace->has_events ? read_events(input, &options, error)
                                         : read_summaries(input, &options, error);
    if (!read)
        forget_results(input);
    return read;
}

/* The part of NAME that is LEVEL directories up, without the suffix of a format.  */
static char *name_part(const char *name, unsigned level)
{
    static const char *const suffixes[] = {".json", ".otf", ".otf2"};
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    for (; level && strrchr(path, '/') > path; level--)
        *strrchr(path, '/') = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(path, suffixes[i]))
            *strrchr(path, '.') = '\0';
    return g_path_get_basename(path);
}

static bool labels_differ(const GPtrArray *inputs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < inputs->len; i++)
        g_hash_table_add(seen, ((struct input *)inputs->pdata[i])->label);
    return g_hash_table_size(seen) == inputs->len;
}

void inputs_label(const GPtrArray *inputs)
{
    enum {
        LEVELS = 6
    };
    for (unsigned level = 0; level <= LEVELS; level++) {
        for (guint i = 0; i < inputs->len; i++) {
            struct input *input = inputs->pdata[i];
            g_autofree char *part = name_part(input->name, level % LEVELS);
            g_free(input->label);
            input->label = level < LEVELS ? g_strdup(part) : g_strdup_printf("%s#%u", part, i + 1);
        }
        if (labels_differ(inputs))
            return;
    }
}
