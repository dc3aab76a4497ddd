#include "otfdisplay/session.h"

#include "metric/selection.h"
#include "otfdisplay/data/spec.h"
#include "trace/shrunk.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/workers.h"

void session_init(struct session *session)
{
    g_autoptr(GPtrArray) no_counters = g_ptr_array_new();
    *session = (struct session){
        .settings = {.metrics = spec_parse(SPEC_DEFAULT, no_counters, NULL),
                     .order = {.metric = {.measure = MEASURE_TIME}},
                     .name_style = NAME_DEFAULT,
                     .focus = g_ptr_array_new_with_free_func(g_free),
                     .ignore = g_ptr_array_new_with_free_func(g_free),
                     .time_noise = DEFAULT_TIME_NOISE,
                     .other_noise = DEFAULT_OTHER_NOISE,
                     .references = 1,
                     .pathmaps = g_ptr_array_new_with_free_func(g_free),
                     .jobs = workers_default_count()},
        .inputs = g_ptr_array_new_with_free_func((GDestroyNotify)input_free),
    };
}

void session_clear(struct session *session)
{
    struct settings *settings = &session->settings;
    session_set_executable(session, NULL);
    g_ptr_array_unref(session->inputs);
    g_array_unref(settings->metrics);
    g_clear_pointer(&settings->selection, idlist_free);
    g_clear_pointer(&settings->bars, g_array_unref);
    g_ptr_array_unref(settings->focus);
    g_ptr_array_unref(settings->ignore);
    g_ptr_array_unref(settings->pathmaps);
}

bool session_open(struct session *session, const char *const *names, size_t count, bool alone,
                  GError **error)
{
    GPtrArray *opened = inputs_open(names, count, session->settings.jobs, error);
    if (!opened)
        return false;
    g_clear_pointer(&session->catalog, catalog_free);
    if (alone)
        g_ptr_array_set_size(session->inputs, 0);
    g_ptr_array_extend_and_steal(session->inputs, opened);
    inputs_label(session->inputs);
    session->selection_checked = false;
    session->ignores_checked = 0;
    return true;
}

void session_set_executable(struct session *session, struct executable *executable)
{
    g_clear_pointer(&session->catalog, catalog_free);
    executable_free(session->executable);
    session->executable = executable;
}

/* Prints the first line on SET, and how many more there are.  */
static void summarise_diagnostics(const struct input *input, const struct diagnostics *set)
{
    g_auto(GStrv) lines = diagnostics_describe(set);
    if (!*lines)
        return;
    /* The lines of a saved profile name the files of its trace.  */
    g_autofree char *first =
        input->saved ? g_strconcat(input->name, ": ", *lines, NULL) : g_strdup(*lines);
    guint more = g_strv_length(lines) - 1;
    if (more)
        program_complain(
            P_("%s; 'overview' lists %u more remark", "%s; 'overview' lists %u more remarks", more),
            first, more);
    else
        program_complain("%s", first);
}

/* Among several inputs, each gets one line.  The notes on a trace stay whole, since they may say
   that another trace was read than was meant.  */
static void print_briefly(const struct input *input)
{
    g_autoptr(GPtrArray) sorted = diagnostics_sorted(input->profile->diagnostics);
    struct diagnostics *notes = diagnostics_new(), *others = diagnostics_new();
    for (guint i = 0; i < sorted->len; i++) {
        const struct diagnostic *diagnostic = sorted->pdata[i];
        diagnostics_insert(input->trace && diagnostic->severity == SEVERITY_NOTE ? notes : others,
                           diagnostic);
    }
    summarise_diagnostics(input, others);
    program_diagnose(notes, false);
    diagnostics_free(notes);
    diagnostics_free(others);
}

static bool check_strict(const struct session *session, const struct diagnostics *set,
                         GError **error)
{
    return !session->settings.strict || diagnostics_worst(set) < SEVERITY_WARNING ||
           fail(error, _("--strict accepts no damage and no warning"));
}

/* Without this note, a part of a run would pass for a fast run.  */
static void note_absent_ranks(const struct profile *profile)
{
    uint32_t held = input_held_ranks(profile), all = input_run_ranks(profile);
    if (held < all)
        program_complain(P_("%s: the figures cover only %u of the run's %u process",
                            "%s: the figures cover only %u of the run's %u processes", all),
                         profile->definitions->path, held, all);
}

static bool diagnose(struct session *session, struct input *input, GError **error)
{
    const struct diagnostics *set = input->profile->diagnostics;
    if (!input->diagnosed) {
        note_absent_ranks(input->profile);
        if (session->inputs->len > 1 && !session->settings.strict)
            print_briefly(input);
        else
            program_diagnose(set, false);
    }
    input->diagnosed = true;
    session->damaged |= diagnostics_worst(set) == SEVERITY_DAMAGE;
    return check_strict(session, set, error);
}

/* LIST may be NULL.  Returns whether any process is selected.  */
static bool apply_selection(const struct session *session, struct member *member,
                            const struct idlist *list)
{
    const struct definitions *definitions = member->profile->definitions;
    g_autofree uint32_t *weights = session_selects(session) ? NULL : shrunk_weights(definitions);
    bool any = false;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        bool listed = !list || idlist_contains(list, definitions->processes[i].id);
        member->selected[i] = member->profile->selected[i] && listed != session->settings.inverted;
        member->weights[i] = member->selected[i] ? MAX(weights ? weights[i] : 1, 1) : 0;
        any |= member->selected[i];
    }
    return any;
}

static bool select_processes(struct session *session, struct member *member, GError **error)
{
    const struct settings *settings = &session->settings;
    const struct definitions *definitions = member->profile->definitions;
    struct diagnostics *warnings = diagnostics_new();
    struct idlist *of_ranks =
        settings->selects_ranks
            ? selection_with_ranks(definitions, NULL, settings->selection, warnings, error)
            : NULL;
    bool sound = settings->selects_ranks
                     ? of_ranks != NULL
                     : selection_check(definitions, settings->selection, warnings, error);
    if (sound && !session->selection_checked)
        program_diagnose(warnings, false);
    sound = sound && check_strict(session, warnings, error) &&
            (apply_selection(session, member, of_ranks ? of_ranks : settings->selection) ||
             !session_selects(session) ||
             fail(error, _("%s: no process is selected; 'select all' undoes that"),
                  member->input->name));
    idlist_free(of_ranks);
    diagnostics_free(warnings);
    return sound;
}

bool session_load(struct session *session, enum need need, GError **error)
{
    const GPtrArray *inputs = session->inputs;
    struct request request = {session->settings.window, need, session->settings.jobs,
                              session->settings.strict};
    if (!inputs->len)
        return fail(error, _("there is no input; name a trace or a saved profile, or 'open' one"));
    for (guint i = 0; i < inputs->len; i++)
        if (!input_check(inputs->pdata[i], &request, error))
            return false;
    for (guint i = 0; i < inputs->len; i++) {
        struct input *input = inputs->pdata[i];
        if (!input_meets(input, &request)) {
            g_clear_pointer(&session->catalog, catalog_free);
            if (!input_read(input, &request, error))
                return false;
        }
        if (!diagnose(session, input, error))
            return false;
    }
    if (!session->catalog && !(session->catalog = catalog_new(inputs, session->executable, error)))
        return false;
    for (guint i = 0; i < inputs->len; i++)
        if (!select_processes(session, &session->catalog->members[i], error))
            return false;
    session->selection_checked = true;
    return true;
}

enum status session_status(const struct session *session)
{
    if (session->failed)
        return STATUS_FAILED;
    if (session->regressed)
        return STATUS_REGRESSION;
    return session->damaged ? STATUS_DAMAGED : STATUS_DONE;
}
