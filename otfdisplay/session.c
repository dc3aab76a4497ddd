#include "otfdisplay/session.h"

#include "metric/selection.h"
#include "otfdisplay/data/spec.h"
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

bool session_open(struct session *session, const char *name, bool alone, GError **error)
{
    struct input *input = input_open(name, error);
    if (!input)
        return false;
    g_clear_pointer(&session->catalog, catalog_free);
    if (alone)
        g_ptr_array_set_size(session->inputs, 0);
    g_ptr_array_add(session->inputs, input);
    inputs_label(session->inputs);
    session->selection_checked = false;
    return true;
}

void session_set_executable(struct session *session, struct executable *executable)
{
    g_clear_pointer(&session->catalog, catalog_free);
    executable_free(session->executable);
    session->executable = executable;
}

/* Prints SET unless that has been done.  */
static bool diagnose(struct session *session, const struct diagnostics *set, bool *told,
                     GError **error)
{
    if (!*told)
        session->damaged |= program_diagnose(set, false) == STATUS_DAMAGED;
    *told = true;
    return !session->settings.strict || diagnostics_worst(set) < SEVERITY_WARNING ||
           fail(error, _("--strict accepts no damage and no warning"));
}

/* Else a part of a run would pass for a fast one.  */
static void note_absent_ranks(const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    uint32_t defined = 0, held = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        if (definitions->processes[i].kind == PROCESS_RANK) {
            defined++;
            held += profile_counts_process(profile, i);
        }
    }
    uint32_t all = MAX(defined, definitions->shrunk_from);
    if (held < all)
        program_complain(P_("%s: the figures cover only %u of the run's %u process",
                            "%s: the figures cover only %u of the run's %u processes", all),
                         definitions->path, held, all);
}

static bool select_processes(struct session *session, struct member *member, GError **error)
{
    const struct settings *settings = &session->settings;
    const struct definitions *definitions = member->profile->definitions;
    bool any = false, told = session->selection_checked;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        bool listed = !settings->selection ||
                      idlist_contains(settings->selection, definitions->processes[i].id);
        any |= member->selected[i] = member->profile->selected[i] && listed != settings->inverted;
    }
    struct diagnostics *warnings = diagnostics_new();
    bool sound = selection_check(definitions, settings->selection, warnings, error) &&
                 diagnose(session, warnings, &told, error);
    diagnostics_free(warnings);
    return sound && (any || !(settings->selection || settings->inverted) ||
                     fail(error, _("%s: no process is selected; 'select all' undoes that"),
                          member->input->name));
}

bool session_load(struct session *session, bool waits, GError **error)
{
    const GPtrArray *inputs = session->inputs;
    struct needs needs = {session->settings.interval, waits, session->settings.jobs};
    if (!inputs->len)
        return fail(error, _("there is no input; name a trace or a saved profile, or 'open' one"));
    for (guint i = 0; i < inputs->len; i++)
        if (!input_check(inputs->pdata[i], &needs, error))
            return false;
    for (guint i = 0; i < inputs->len; i++) {
        struct input *input = inputs->pdata[i];
        if (!input_meets(input, &needs)) {
            g_clear_pointer(&session->catalog, catalog_free);
            if (!input_read(input, &needs, error))
                return false;
        }
        if (!input->diagnosed)
            note_absent_ranks(input->profile);
        if (!diagnose(session, input->profile->diagnostics, &input->diagnosed, error))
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
