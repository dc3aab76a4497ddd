#include "trace/locate.h"
#include "trace/shrinker.h"
#include "util/i18n.h"

static shrinker *const shrinkers[FORMAT_COUNT] = {
    [FORMAT_OTF1] = otf1_shrink,
#ifdef HAVE_OTF2
    [FORMAT_OTF2] = otf2_shrink,
#endif
};

G_DEFINE_QUARK(otfutils_shrink_error, shrink_error)

bool shrink_keeps_process(const struct trace *trace, const struct shrink_plan *plan,
                          uint32_t process)
{
    return plan->fates[process] == FATE_KEPT &&
           trace->definitions->processes[process].stream != NO_INDEX;
}

bool shrink_keeps_stream(const struct trace *trace, const struct shrink_plan *plan, uint32_t stream)
{
    for (uint32_t i = 0; i < trace->streams[stream].process_count; i++)
        if (plan->fates[trace->streams[stream].processes[i]] == FATE_KEPT)
            return true;
    return false;
}

uint32_t shrink_count_ranks(const struct definitions *definitions)
{
    uint32_t count = definitions->shrunk_from;
    if (!count)
        count = definitions_count_ranks(definitions);
    return MAX(count, 1);
}

uint32_t *shrink_chain_clusters(const struct definitions *definitions,
                                const struct shrink_plan *plan)
{
    uint32_t *next = g_new(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++)
        next[i] = NO_INDEX;
    for (uint32_t i = definitions->process_count; i-- > 0;) {
        uint32_t representative = plan->representatives[i];
        if (representative != NO_INDEX) {
            next[i] = next[representative];
            next[representative] = i;
        }
    }
    return next;
}

bool shrink_check_whole(const struct diagnostics *diagnostics, GError **error)
{
    if (diagnostics_worst(diagnostics) < SEVERITY_DAMAGE)
        return true;
    g_auto(GStrv) lines = diagnostics_describe(diagnostics);
    g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_DEFINITIONS,
                _("nothing was written, because the trace is damaged: %s"), lines[0]);
    return false;
}

/* The output's path without the format's suffix.  */
static char *choose_stem(const struct trace *trace, const char *name, GError **error)
{
    static const char default_name[] = "out";
    if (!name) {
        g_autofree char *directory = g_path_get_dirname(trace->definitions->path);
        return g_build_filename(directory, default_name, NULL);
    }
    const struct trace_format *format = locate_format(name);
    if (format && format != trace->format) {
        g_set_error(error, SHRINK_ERROR, SHRINK_ERROR_NAME,
                    _("%s: shrinking keeps the format, so the name must end in %s"), name,
                    trace->format->suffix);
        return NULL;
    }
    g_autofree char *stem = g_strndup(name, strlen(name) - (format ? strlen(format->suffix) : 0));
    const char *slash = strrchr(stem, '/');
    const char *last = slash ? slash + 1 : stem;
    if (!*last || strcmp(last, ".") == 0 || strcmp(last, "..") == 0)
        return g_build_filename(stem, default_name, NULL);
    return g_steal_pointer(&stem);
}

char *trace_shrunk_path(const struct trace *trace, const char *name)
{
    g_autofree char *stem = choose_stem(trace, name, NULL);
    return stem ? g_strconcat(stem, trace->format->suffix, NULL) : NULL;
}

bool trace_shrink(const struct trace *trace, const struct shrink_plan *plan, const char *name,
                  bool copy, struct outputs *outputs, GError **error)
{
    g_autofree char *stem = choose_stem(trace, name, error);
    if (!stem)
        return false;
    /* A link to another shrunk trace's link would break when that trace is made anew.  */
    enum staging_mode linking =
        trace->definitions->shrunk_from ? STAGING_LINK_THROUGH : STAGING_LINK;
    struct staging *staging = staging_new(stem, copy ? STAGING_COPY : linking, outputs, error);
    bool done = staging && shrinkers[trace->format->id](trace, plan, staging, error) &&
                staging_finish(staging, error);
    staging_free(staging);
    return done;
}
