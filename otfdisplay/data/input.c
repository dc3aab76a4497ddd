#include "otfdisplay/data/input.h"

#include "match/waiting.h"
#include "saved/saved.h"
#include "util/error.h"
#include "util/i18n.h"

struct input *input_open(const char *name, GError **error)
{
    struct input *input = g_new0(struct input, 1);
    input->name = g_strdup(name);
    if (saved_is_named(name))
        input->profile = saved_read(name, &input->saved, error);
    else
        input->trace = trace_open(name, error);
    if (!input->profile && !input->trace)
        g_clear_pointer(&input, input_free);
    return input;
}

void input_free(struct input *input)
{
    profile_free(input->profile);
    definitions_free(input->saved);
    g_clear_pointer(&input->trace, trace_close);
    g_free(input->name);
    g_free(input->label);
    g_free(input);
}

const struct definitions *input_definitions(const struct input *input)
{
    return input->trace ? input->trace->definitions : input->saved;
}

static bool same_interval(const struct interval *a, const struct interval *b)
{
    return a->has_from == b->has_from && a->has_to == b->has_to && a->from == b->from &&
           a->to == b->to;
}

bool input_meets(const struct input *input, const struct needs *needs)
{
    return input->profile && same_interval(&input->interval, &needs->interval) &&
           (input->profile->has_waits || !needs->waits);
}

bool input_check(const struct input *input, const struct needs *needs, GError **error)
{
    bool narrowed = needs->interval.has_from || needs->interval.has_to;
    if (input->trace)
        return input->trace->has_events || !(narrowed || needs->waits) ||
               fail(error,
                    _("%s: has statistics but no events, which an interval and the metric 'wait' "
                      "need"),
                    input->name);
    if (narrowed)
        return fail(error,
                    _("%s: a saved profile has no events, so 'interval' needs the trace; or save "
                      "the interval with otfprofile --json --time"),
                    input->name);
    return input->profile->has_waits || !needs->waits ||
           fail(error,
                _("%s: this profile was saved without wait states; save it with otfprofile --json "
                  "--waits, or name the trace"),
                input->name);
}

static struct profile *read_events(struct trace *trace, const struct scan_options *options,
                                   bool waits, GError **error)
{
    struct collection extra[] = {{.collector = &site_collector}, match_collection(MATCH_FOR_WAITS)};
    struct profile *profile = profile_from_events(trace, options, extra, waits ? 2 : 1, error);
    if (profile)
        profile_take_sites(profile, &extra[0]);
    if (profile && waits)
        profile_add_waits(profile, options, &extra[1]);
    collection_clear(&extra[0]);
    collection_clear(&extra[1]);
    return profile;
}

static struct profile *read_summaries(struct trace *trace, const struct scan_options *options,
                                      GError **error)
{
    struct profile *profile = profile_from_summaries(trace, options, error);
    if (profile)
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE,
                        (struct place){trace->definitions->path, 0},
                        _("has statistics but no events; read those, as --stat does"));
    return profile;
}

bool input_read(struct input *input, const struct needs *needs, GError **error)
{
    struct scan_options options = scan_default_options();
    options.jobs = needs->jobs;
    options.interval = input->interval = needs->interval;
    profile_free(input->profile);
    input->diagnosed = false;
    input->profile = input->trace->has_events
                         ? read_events(input->trace, &options, needs->waits, error)
                         : read_summaries(input->trace, &options, error);
    return input->profile;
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
