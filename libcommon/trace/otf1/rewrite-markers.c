#include "trace/otf1/rewrite-file.h"
#include "trace/otf1/rewrite.h"

struct markers {
    const struct shrink_job *job;
    struct idmap types; /* those written */
};

static bool keeps_marker(void *data, struct parsed_record *parsed)
{
    struct markers *markers = data;
    const struct field_value *values = parsed->line.values;
    if (parsed->line.type == MARKER_DEFINITION) {
        bool known = idmap_get(&markers->types, values[0].number) != NO_INDEX;
        idmap_set(&markers->types, values[0].number, 0);
        return !known;
    }
    /* One that names no process is about the whole run.  */
    uint32_t process =
        definitions_find_process(markers->job->trace->definitions, (uint32_t)values[2].number);
    return (process == NO_INDEX || markers->job->plan->actions[process] == PROCESS_KEPT) &&
           shrink_keeps_time(markers->job, values[1].number);
}

/* A dropped stream may define a type, or hold a marker, that belongs to a kept process too.  */
static GPtrArray *list_sources(const struct shrink_job *job)
{
    const struct otf1_trace *trace = (const struct otf1_trace *)job->trace;
    const struct layout *layout = &trace->layout;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (layout->global.forms[FILE_MARKERS])
        g_ptr_array_add(paths, layout_path(layout, &layout->global, FILE_MARKERS));
    for (uint32_t i = 0; i < trace->common.stream_count; i++) {
        const struct stream_files *files = &g_array_index(layout->streams, struct stream_files, i);
        if (files->forms[FILE_MARKERS] &&
            (job->cutter || !shrink_keeps_stream(job->trace, job->plan, i)))
            g_ptr_array_add(paths, layout_path(layout, files, FILE_MARKERS));
    }
    return paths;
}

bool rewrite_markers(const struct shrink_job *job, GError **error)
{
    struct staging *staging = job->staging;
    g_autoptr(GPtrArray) paths = list_sources(job);
    if (!paths->len)
        return true;
    struct markers markers = {.job = job};
    FILE *out = staging_create(staging, ".0.marker", error);
    bool done = out;
    for (guint i = 0; done && i < paths->len; i++)
        done = rewrite_file(paths->pdata[i], FILE_MARKERS, keeps_marker, &markers, out, error);
    idmap_clear(&markers.types);
    return done && staging_close(staging, out, error);
}
