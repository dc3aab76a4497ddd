#include "otfdisplay/commands/settings.h"

#include "otfdisplay/data/choice.h"
#include "otfdisplay/data/spec.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/workers.h"

static bool is_word(const char *text, const char *word)
{
    return g_ascii_strcasecmp(text, word) == 0;
}

/* WORDS are in the order of an enum.  */
static bool choose(const char *text, const char *const *words, unsigned *value, GError **error)
{
    struct refusal refusal = {_("there is no choice '%s'; did you mean '%s'?"),
                              _("there is no choice '%s'; the choices are %s")};
    int index = choice_find(text, words, refusal, error);
    if (index >= 0)
        *value = (unsigned)index;
    return index >= 0;
}

bool set_metrics(struct session *session, char **arguments, GError **error)
{
    g_autoptr(GPtrArray) counters = spec_counters(session->inputs);
    g_autoptr(GArray) metrics =
        spec_parse(is_word(arguments[0], "default") ? SPEC_DEFAULT : arguments[0], counters, error);
    if (!metrics)
        return false;
    struct metric name = {.measure = MEASURE_NAME};
    if (!spec_find(metrics, &name))
        g_array_append_val(metrics, name);
    for (guint i = 0; i < metrics->len; i++) {
        if (!g_array_index(metrics, struct metric, i).hidden) {
            g_array_unref(session->settings.metrics);
            session->settings.metrics = g_steal_pointer(&metrics);
            return true;
        }
    }
    return fail(error, _("'%s' hides every column"), arguments[0]);
}

bool set_sort(struct session *session, char **arguments, GError **error)
{
    struct order order = {.metric = {.measure = MEASURE_TIME}, .reversed = *arguments[0] == '-'};
    const char *spec = arguments[0] + order.reversed;
    g_autoptr(GPtrArray) counters = spec_counters(session->inputs);
    order.chosen = !is_word(spec, "default");
    if (order.chosen && !spec_parse_one(spec, counters, &order.metric, error))
        return false;
    session->settings.order = order;
    return true;
}

bool set_limit(struct session *session, char **arguments, GError **error)
{
    uint64_t limit = 0;
    if (!parse_integer(arguments[0], 0, UINT32_MAX, &limit, error))
        return false;
    session->settings.limit = (uint32_t)limit;
    session->settings.limit_chosen = true;
    return true;
}

bool set_name(struct session *session, char **arguments, GError **error)
{
    static const char *const styles[] = {"short", "long", "mangled", "default", NULL};
    static const char *const sonames[] = {"nosoname", "soname", NULL};
    g_autofree char *style_text = g_strdup(arguments[0]);
    char *colon = strchr(style_text, ':');
    unsigned style = 0, soname = session->settings.soname;
    if (colon)
        *colon = '\0';
    if (!choose(style_text, styles, &style, error) ||
        (colon && !choose(colon + 1, sonames, &soname, error)))
        return false;
    session->settings.name_style = style;
    session->settings.soname = soname;
    return true;
}

bool set_unit(struct session *session, char **arguments, GError **error)
{
    static const char *const units[] = {"seconds", "ticks", "percent", NULL};
    return choose(arguments[0], units, &session->settings.unit, error);
}

bool set_format(struct session *session, char **arguments, GError **error)
{
    static const char *const formats[] = {"text", "csv", "json", "folded", "markdown", NULL};
    return choose(arguments[0], formats, &session->settings.format, error);
}

bool set_compare(struct session *session, char **arguments, GError **error)
{
    static const char *const modes[] = {"off", "on", "delta", "ratio", NULL};
    return choose(arguments[0], modes, &session->settings.comparison, error);
}

static bool set_window(struct session *session, struct window window, GError **error)
{
    for (guint i = 0; i < session->inputs->len; i++)
        if (!input_check(session->inputs->pdata[i], &(struct request){.window = window}, error))
            return false;
    session->settings.window = window;
    return true;
}

bool set_interval(struct session *session, char **arguments, GError **error)
{
    struct window window = {.step = session->settings.window.step};
    return (is_word(arguments[0], "all") ||
            interval_parse(arguments[0], &window.interval, error)) &&
           set_window(session, window, error);
}

bool set_phase(struct session *session, char **arguments, GError **error)
{
    struct window window = {.step = session->settings.window.step};
    return (is_word(arguments[0], "all") ||
            phase_choice_parse_phase(arguments[0], &window.choice, error)) &&
           set_window(session, window, error);
}

bool set_iterations(struct session *session, char **arguments, GError **error)
{
    struct window window = {.step = session->settings.window.step};
    return (is_word(arguments[0], "all") ||
            phase_choice_parse_iterations(arguments[0], &window.choice, error)) &&
           set_window(session, window, error);
}

bool set_step(struct session *session, char **arguments, GError **error)
{
    struct window window = session->settings.window;
    window.step = is_word(arguments[0], "off") ? NULL : g_intern_string(arguments[0]);
    return set_window(session, window, error);
}

static bool set_selection(struct session *session, const char *text, bool of_ranks, GError **error)
{
    struct idlist *list = is_word(text, "all") ? NULL : idlist_new();
    if (list &&
        !(of_ranks ? idlist_parse_ranks(&list, text, error) : idlist_parse(list, text, error))) {
        idlist_free(list);
        return false;
    }
    g_clear_pointer(&session->settings.selection, idlist_free);
    session->settings.selection = list;
    session->settings.selects_ranks = list && of_ranks;
    session->settings.inverted = session->selection_checked = false;
    return true;
}

bool set_select(struct session *session, char **arguments, GError **error)
{
    return set_selection(session, arguments[0], false, error);
}

bool set_ranks(struct session *session, char **arguments, GError **error)
{
    return set_selection(session, arguments[0], true, error);
}

bool set_invert(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    (void)error;
    session->settings.inverted = !session->settings.inverted;
    return true;
}

/* "off"; or metrics, a scale, or both with a colon between.  */
bool set_bars(struct session *session, char **arguments, GError **error)
{
    static const char *const scales[] = {"visible", "all", "siblings"};
    struct settings *settings = &session->settings;
    g_autofree char *spec = g_strdup(arguments[0]);
    char *colon = strrchr(spec, ':'), *last = colon ? colon + 1 : spec;
    enum bar_scale scale = BARS_VISIBLE;
    for (enum bar_scale i = 0; i < G_N_ELEMENTS(scales); i++) {
        if (is_word(last, scales[i])) {
            scale = i;
            *last = '\0';
        }
    }
    g_autoptr(GPtrArray) counters = spec_counters(session->inputs);
    GArray *bars = NULL;
    if (!*spec && settings->bars)
        bars = g_array_ref(settings->bars);
    else if (!*spec || is_word(spec, "on"))
        bars = g_array_new(FALSE, FALSE, sizeof(struct metric));
    else if (!is_word(spec, "off") && !(bars = spec_parse(spec, counters, error)))
        return false;
    g_clear_pointer(&settings->bars, g_array_unref);
    settings->bars = bars;
    settings->bar_scale = scale;
    return true;
}

static void add_pattern(GPtrArray *patterns, const char *pattern)
{
    if (is_word(pattern, "off"))
        g_ptr_array_set_size(patterns, 0);
    else
        g_ptr_array_add(patterns, g_strdup(pattern));
}

bool set_focus(struct session *session, char **arguments, GError **error)
{
    (void)error;
    add_pattern(session->settings.focus, arguments[0]);
    return true;
}

bool set_ignore(struct session *session, char **arguments, GError **error)
{
    (void)error;
    add_pattern(session->settings.ignore, arguments[0]);
    session->ignores_checked = MIN(session->ignores_checked, session->settings.ignore->len);
    return true;
}

static bool parse_share(char *text, double *share)
{
    if (!g_str_has_suffix(g_strstrip(text), "%"))
        return false;
    text[strlen(text) - 1] = '\0';
    bool valid = parse_real(g_strstrip(text), 0, 100, share, NULL);
    *share /= 100;
    return valid;
}

bool set_noise(struct session *session, char **arguments, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(arguments[0], ":", 2);
    double time = DEFAULT_TIME_NOISE, other = DEFAULT_OTHER_NOISE;
    if (!is_word(arguments[0], "default")) {
        if (!parts[0] || !parse_share(parts[0], &time) ||
            (parts[1] && !parse_share(parts[1], &other)))
            return fail(error, _("'%s' is not a share such as 2%%, or two such as 5%%:1%%"),
                        arguments[0]);
        other = parts[1] ? other : time;
    }
    session->settings.time_noise = time;
    session->settings.other_noise = other;
    session->settings.noise_chosen = !is_word(arguments[0], "default");
    return true;
}

bool set_references(struct session *session, char **arguments, GError **error)
{
    return parse_positive(arguments[0], INT_MAX, &session->settings.references, error);
}

bool set_pathmap(struct session *session, char **arguments, GError **error)
{
    (void)error;
    g_ptr_array_add(session->settings.pathmaps, g_strdup(arguments[0]));
    g_ptr_array_add(session->settings.pathmaps, g_strdup(arguments[1]));
    return true;
}

bool set_executable(struct session *session, char **arguments, GError **error)
{
    struct executable *executable = executable_open(arguments[0], error);
    if (executable)
        session_set_executable(session, executable);
    return executable;
}

bool set_jobs(struct session *session, char **arguments, GError **error)
{
    return parse_positive(arguments[0], WORKERS_MOST, &session->settings.jobs, error);
}

bool set_strict(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    (void)error;
    session->settings.strict = true;
    return true;
}
