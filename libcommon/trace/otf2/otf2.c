#include "trace/otf2/otf2.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "trace/shrunk.h"
#include "trace/tracers.h"
#include "util/i18n.h"

enum {
    DEFAULT_TICKS_PER_SECOND = 1000000000,
    EMPTY_FILE_SIZE = 20 /* the header of a chunk, and the end mark */
};

/* -1 if there is no such file.  */
static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

/* Returns whether otfshrink dropped PROCESS, and then gives it its representative.  */
static bool mark_dropped(const struct otf2_trace *trace, struct process *process)
{
    const struct shrinking *shrinking = &trace->shrinking;
    if (!idlist_contains(shrinking->dropped, process->id))
        return false;
    uint32_t id = idmap_get(&shrinking->representatives, process->id);
    if (!idlist_contains(shrinking->dropped, id))
        process->representative = definitions_find_process(trace->common.definitions, id);
    return true;
}

static uint64_t events_size(const struct otf2_trace *trace, uint64_t location, const char *path)
{
    uint64_t *size = &catalog_find(&trace->catalog, OF_LOCATION, location)->location.size;
    if (*size == UINT64_MAX) {
        off_t found = size_of(path);
        *size = (uint64_t)MAX(found, 0);
    }
    return *size;
}

static void list_streams(struct otf2_trace *trace)
{
    struct trace *common = &trace->common;
    struct definitions *definitions = common->definitions;
    uint32_t count = definitions->process_count;
    uint32_t *processes = definitions_allocate(definitions, count, sizeof *processes);
    common->streams = definitions_allocate(definitions, count, sizeof *common->streams);
    common->stream_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct process *process = &definitions->processes[i];
        if (mark_dropped(trace, process))
            continue;
        g_autofree char *path = otf2_location_path(trace->anchor.path, process->native_id, ".evt");
        processes[i] = i;
        process->stream = common->stream_count++;
        common->streams[process->stream] =
            (struct stream){definitions_keep(definitions, path),
                            events_size(trace, process->native_id, path), &processes[i], 1};
    }
}

static void describe_trace(const struct otf2_trace *trace, struct definitions *definitions)
{
    const struct catalog *catalog = &trace->catalog;
    definitions->path = definitions_keep(definitions, trace->anchor.path);
    definitions->format = definitions_keep(definitions, trace->anchor.version);
    definitions->creator = definitions_keep(definitions, trace->anchor.creator);
    definitions->date = catalog->date;
    definitions->shrunk_from = trace->shrinking.ranks;
    if (trace->shrinking.cut && *trace->shrinking.cut)
        shrunk_set_cut(definitions, trace->shrinking.cut);
    definitions->ticks_per_second =
        catalog->ticks_per_second ? catalog->ticks_per_second : DEFAULT_TICKS_PER_SECOND;
    definitions->resolution_assumed = !catalog->ticks_per_second;
    if (catalog->ticks_per_second)
        definitions->declared_span =
            (struct declared_span){definitions_keep(definitions, catalog->path),
                                   catalog->clock_offset, catalog->clock_length};
    definitions->comments = definitions_allocate(definitions, 1, sizeof *definitions->comments);
    if (*trace->anchor.description)
        definitions->comments[definitions->comment_count++] =
            definitions_keep(definitions, trace->anchor.description);
}

static void publish(struct otf2_trace *trace)
{
    struct lookup *lookup = &trace->lookup;
    definitions_free(trace->common.definitions);
    idmap_clear(&lookup->function_of_region);
    trace->common.definitions = definitions_new();
    *lookup = (struct lookup){.catalog = &trace->catalog, .definitions = trace->common.definitions};
    describe_trace(trace, lookup->definitions);
    lookup_processes(lookup);
    lookup_functions(lookup);
    lookup_communicators(lookup);
    lookup_collectives(lookup);
    lookup_counters(lookup);
    lookup_files(lookup);
    list_streams(trace);
    trace->anchor.needs_local_definitions =
        tracer_has(lookup->definitions, HABIT_LOCAL_DEFINITIONS);
}

/* PLACE is where ID is used.  */
static void require(struct otf2_trace *trace, enum family kind, uint64_t id, struct place place)
{
    static const char *const messages[OF_NOTHING] = {
        [OF_LOCATION] = N_("location %s is not defined in %s; took it for a process"),
        [OF_REGION] = N_("region %s is not defined in %s; named it after its id"),
        [OF_FILE] = N_("file %s is not defined in %s; named it after its id"),
        [OF_HANDLE] = N_("I/O handle %s is not defined in %s; named it after its id"),
    };
    if (catalog_add_placeholder(&trace->catalog, kind, id))
        diagnostics_add(trace->common.diagnostics, SEVERITY_WARNING, place, _(messages[kind]),
                        number_decimal(id).text, trace->catalog.path);
}

/* Definitions that lost their end leave events that nobody lists.  */
static void adopt_unlisted_locations(struct otf2_trace *trace)
{
    g_autofree char *directory = otf2_global_path(trace->anchor.path, "");
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *number = g_strndup(name, strcspn(name, "."));
        uint64_t id = 0;
        if (g_str_equal(name + strlen(number), ".evt") &&
            parse_integer(number, 0, OTF2_UNDEFINED_LOCATION - 1, &id, NULL))
            catalog_add_placeholder(&trace->catalog, OF_LOCATION, id);
    }
}

static void mend_definitions(struct otf2_trace *trace)
{
    struct catalog *catalog = &trace->catalog;
    struct place place = {catalog->path, 0};
    if (!catalog->ticks_per_second)
        diagnostics_add(trace->common.diagnostics, SEVERITY_WARNING, place,
                        _("gives no timer resolution; assumed 1000000000 ticks a second"));
    if (catalog->damaged || !catalog_count(catalog, OF_LOCATION))
        adopt_unlisted_locations(trace);
    const struct entry *world = lookup_main_world(catalog);
    for (uint32_t i = 0; world && i < world->member_count; i++)
        require(trace, OF_LOCATION, world->members[i], place);
    for (uint32_t i = 0; i < catalog_count(catalog, OF_CONTEXT); i++)
        require(trace, OF_REGION, catalog_at(catalog, OF_CONTEXT, i)->context.region, place);
    catalog_sort(catalog);
}

/* A location needs no definitions of its own, but a tracer that writes them does so for all.  */
static void check_local_definitions(struct otf2_trace *trace)
{
    g_autoptr(GPtrArray) absent = g_ptr_array_new_with_free_func(g_free);
    bool in_use = false;
    for (uint32_t i = 0; i < trace->common.stream_count; i++) {
        const struct stream *stream = &trace->common.streams[i];
        g_autofree char *path = otf2_location_path(
            trace->anchor.path, trace->common.definitions->processes[*stream->processes].native_id,
            ".def");
        off_t size = size_of(path);
        in_use |= size > EMPTY_FILE_SIZE;
        if (size < 0 && stream->size > EMPTY_FILE_SIZE)
            g_ptr_array_add(absent, g_steal_pointer(&path));
    }
    if (trace->catalog.damaged && !trace->catalog.ticks_per_second && absent->len > 1)
        diagnostics_add(
            trace->common.diagnostics, SEVERITY_DAMAGE, (struct place){trace->catalog.path, 0},
            _("without any definitions, the locations need not share a clock or the ids of "
              "functions; the run time and the sums over processes may be wrong"));
    bool promised = trace->anchor.needs_local_definitions;
    for (guint i = 0; promised && i < absent->len; i++)
        diagnostics_add(
            trace->common.diagnostics, SEVERITY_DAMAGE, (struct place){absent->pdata[i], 0},
            _("is missing, though Score-P always writes it; without its id mappings and "
              "clock offsets, this location's peers are not known, and its names and "
              "times may be wrong"));
    for (guint i = 0; !promised && in_use && i < absent->len; i++)
        diagnostics_add(trace->common.diagnostics, SEVERITY_WARNING,
                        (struct place){absent->pdata[i], 0},
                        _("is missing, though other locations have id mappings or clock offsets; "
                          "the names and times of this one may be wrong"));
}

static struct otf2_trace *new_trace(void)
{
    struct otf2_trace *trace = g_new0(struct otf2_trace, 1);
    trace->common = (struct trace){
        .format = &otf2_format, .diagnostics = diagnostics_new(), .has_events = true};
    otf2_list_lowerings(trace);
    return trace;
}

static void clear_trace(struct trace *common)
{
    struct otf2_trace *trace = (struct otf2_trace *)common;
    idmap_clear(&trace->lookup.function_of_region);
    catalog_clear(&trace->catalog);
    shrinking_clear(&trace->shrinking);
    otf2_anchor_clear(&trace->anchor);
}

/* A full disk, or a kill at the very end, leaves an empty anchor beside the events.  */
static bool is_left_empty(const char *path)
{
    g_autofree char *directory = otf2_global_path(path, "");
    return size_of(path) == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_test(directory, G_FILE_TEST_IS_DIR);
}

static struct trace *open_trace(const char *path, GError **error)
{
    struct otf2_anchor anchor;
    struct stat status;
    bool empty = is_left_empty(path);
    bool missing = empty || (lstat(path, &status) != 0 && errno == ENOENT);
    if (!otf2_anchor_read(&anchor, path, missing ? NULL : error) && !missing) {
        otf2_anchor_clear(&anchor);
        return NULL;
    }
    struct otf2_trace *trace = new_trace();
    trace->anchor = anchor;
    if (missing)
        diagnostics_add(
            trace->common.diagnostics, SEVERITY_DAMAGE, (struct place){path, 0},
            empty ? _("is empty, as it is after a run that was killed; using the other files")
                  : _("is missing, as it is after a run that was killed; using the files that "
                      "are there"));
    shrinking_read(&trace->shrinking, &trace->anchor, trace->common.diagnostics);
    if (!catalog_read(&trace->catalog, &trace->anchor, trace->common.diagnostics, error)) {
        trace_close(&trace->common);
        return NULL;
    }
    mend_definitions(trace);
    publish(trace);
    check_local_definitions(trace);
    lookup_check_counters(&trace->catalog, trace->common.diagnostics);
    return &trace->common;
}

static struct trace *pack_trace(struct serializer *serializer, const char *path,
                                struct trace *common)
{
    struct otf2_trace *trace = common ? (struct otf2_trace *)common : new_trace();
    otf2_anchor_pack(serializer, &trace->anchor);
    shrinking_pack(serializer, &trace->shrinking);
    catalog_pack(serializer, &trace->catalog, path);
    if (serializer_unpacks(serializer))
        publish(trace);
    return &trace->common;
}

static void define_missing(struct trace *common, const struct missing_id *missing, size_t count)
{
    struct otf2_trace *trace = (struct otf2_trace *)common;
    for (size_t i = 0; i < count; i++)
        require(trace, (enum family)missing[i].kind, missing[i].id,
                (struct place){common->streams[missing[i].stream].path, missing[i].line});
    catalog_sort(&trace->catalog);
    publish(trace);
}

const struct trace_format otf2_format = {
    .id = FORMAT_OTF2,
    .suffix = ".otf2",
    .inner_suffix = ".evt",
    .open = open_trace,
    .pack = pack_trace,
    .clear = clear_trace,
    .define_missing = define_missing,
    .cursors = &otf2_cursor_format,
};
