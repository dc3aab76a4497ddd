#include "saved/saved.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "saved/read-report.h"
#include "saved/read-table.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/idmap.h"

static bool check_format(const struct node *root, GError **error)
{
    const struct node *version = node_member(root, "version");
    if (g_strcmp0(node_text(node_member(root, "format")), SAVED_FORMAT) != 0 ||
        version->type != NODE_INTEGER || !version->integer)
        return document_fail_foreign(error);
    return version->integer <= SAVED_VERSION ||
           fail(error,
                _("this profile has the format version %" PRId64 ", but this program reads only up "
                  "to version %d; use a newer otfutils"),
                (int64_t)MIN(version->integer, INT64_MAX), SAVED_VERSION);
}

/* Parents must lead to a root.  A walk stops where an earlier one has been.  */
static bool check_processes(const struct definitions *definitions, GError **error)
{
    const struct process *processes = definitions->processes;
    g_autofree uint32_t *walks = g_new0(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        if (i && processes[i].id <= processes[i - 1].id)
            return loading_fail(SAVED_PROCESSES, i, "id", error);
        uint32_t at = i;
        for (; at != NO_INDEX && !walks[at]; at = processes[at].parent)
            walks[at] = i + 1;
        if (at != NO_INDEX && walks[at] == i + 1)
            return loading_fail(SAVED_PROCESSES, i, "parent", error);
    }
    return true;
}

static bool read_definitions(struct loading *loading, GError **error)
{
    for (enum table_id id = 0; id < SAVED_TABLES; id++) {
        const struct table_schema *table = &saved_tables[id];
        if (table->home != HOME_DEFINITIONS)
            continue;
        void *rows =
            definitions_allocate(loading->definitions, loading->counts[id], table->row_size);
        memcpy(G_STRUCT_MEMBER_P(loading->definitions, table->offset), &rows, sizeof rows);
        G_STRUCT_MEMBER(uint32_t, loading->definitions, table->count_offset) = loading->counts[id];
        if (!loading_read_table(loading, id, rows, NULL, error))
            return false;
    }
    return true;
}

static bool read_trace(struct loading *loading, struct profile *profile, GError **error)
{
    if (loading->counts[SAVED_TRACE] != 1)
        return fail(error, _("the saved profile is damaged: 'trace' must have one row"));
    if (!loading_read_table(loading, SAVED_TRACE, profile, NULL, error))
        return false;
    if (!loading->definitions->ticks_per_second)
        return loading_fail(SAVED_TRACE, 0, "ticks_per_second", error);
    return profile->begin <= profile->end || loading_fail(SAVED_TRACE, 0, "end", error);
}

static bool read_diagnostics(struct loading *loading, struct profile *profile, GError **error)
{
    g_autofree struct diagnostic *rows =
        g_new0(struct diagnostic, loading->counts[SAVED_DIAGNOSTICS]);
    if (!loading_read_table(loading, SAVED_DIAGNOSTICS, rows, NULL, error))
        return false;
    for (uint32_t i = 0; i < loading->counts[SAVED_DIAGNOSTICS]; i++)
        diagnostics_insert(profile->diagnostics, &rows[i]);
    return true;
}

static uint64_t integer_at(enum table_id id, const void *rows, size_t row, size_t offset)
{
    return G_STRUCT_MEMBER(uint64_t, rows, row * saved_tables[id].row_size + offset);
}

static bool check_bounds(enum table_id id, const void *rows, size_t count, GError **error)
{
    for (const struct field *field = saved_tables[id].fields; field->key; field++) {
        const struct field *bound = saved_tables[id].fields;
        while (field->at_most && strcmp(bound->key, field->at_most) != 0)
            bound++;
        for (size_t row = 0; field->at_most && row < count; row++)
            if (integer_at(id, rows, row, field->offset) > integer_at(id, rows, row, bound->offset))
                return fail(error,
                            _("the saved profile contradicts itself: in row %zu of '%s', '%s' is "
                              "above '%s'"),
                            row, saved_tables[id].key, field->key, bound->key);
    }
    return true;
}

static bool read_process_table(struct loading *loading, enum table_id id, struct profile *profile,
                               GError **error)
{
    struct process_table *table = G_STRUCT_MEMBER_P(profile, saved_tables[id].offset);
    size_t count = loading->counts[id];
    g_autofree char *rows = g_malloc0_n(count, table->row_size);
    g_autofree uint32_t *processes = g_new0(uint32_t, count + 1);
    /* A tracer's own statistics are saved as it wrote them, right or not.  */
    if (!loading_read_table(loading, id, rows, processes, error) ||
        (!profile->from_summaries && !check_bounds(id, rows, count, error)))
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && processes[end] == processes[first])
            end++;
        if (end < count && processes[end] < processes[first])
            return loading_fail(id, end, "process", error);
        table->of[processes[first]] = (struct rows){
            g_memdup2(rows + first * table->row_size, (end - first) * table->row_size),
            end - first};
    }
    return true;
}

/* What turns the file's paths into the rows of one process after another.  */
struct linking {
    const struct call_path *paths;
    uint32_t *rows;            /* by path; NO_INDEX if the process has none */
    size_t done[SAVED_TABLES]; /* how many rows the earlier processes have */
    struct idmap rank_rows;    /* by rank and path, if there are threads */
};

static void list_rank_rows(struct linking *linking, const struct profile *profile)
{
    for (uint32_t process = 0; process < profile->calls.process_count; process++) {
        const struct call_row *rows = profile->calls.of[process].data;
        if (profile->definitions->processes[process].parent == NO_INDEX)
            for (uint32_t i = 0; i < profile->calls.of[process].count; i++)
                idmap_set(&linking->rank_rows, idmap_pair(process, rows[i].path), i);
    }
}

/* RANK is the one that a thread belongs to, or NO_INDEX.  */
static bool link_calls(struct linking *linking, struct rows calls, uint32_t rank, GError **error)
{
    struct call_row *rows = calls.data;
    for (uint32_t i = 0; i < calls.count; i++, linking->done[SAVED_CALLS]++) {
        const struct call_path *path = &linking->paths[rows[i].path];
        rows[i].function = path->function;
        rows[i].parent = path->parent == NO_INDEX ? NO_INDEX : linking->rows[path->parent];
        if (rows[i].parent == NO_INDEX)
            rows[i].anchor = idmap_get(&linking->rank_rows, idmap_pair(rank, path->parent)) + 1;
        if (linking->rows[rows[i].path] != NO_INDEX ||
            (path->parent != NO_INDEX && rows[i].parent == NO_INDEX && !rows[i].anchor))
            return loading_fail(SAVED_CALLS, linking->done[SAVED_CALLS], "path", error);
        linking->rows[rows[i].path] = i;
    }
    return true;
}

static bool link_process(struct linking *linking, struct profile *profile, uint32_t process,
                         GError **error)
{
    uint32_t rank = definitions_rank_of(profile->definitions, process);
    if (!link_calls(linking, profile->calls.of[process], rank == process ? NO_INDEX : rank, error))
        return false;
    for (enum table_id id = 0; id < SAVED_TABLES; id++) {
        const struct field *field = saved_tables[id].fields;
        if (field->type != FIELD_CALL)
            continue;
        const struct process_table *table = G_STRUCT_MEMBER_P(profile, saved_tables[id].offset);
        for (size_t i = 0; i < table->of[process].count; i++, linking->done[id]++) {
            uint32_t *row =
                G_STRUCT_MEMBER_P(table->of[process].data, i * table->row_size + field->offset);
            *row = linking->rows[*row];
            if (*row == NO_INDEX)
                return loading_fail(id, linking->done[id], field->key, error);
        }
    }
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process)
        linking->rows[row->path] = NO_INDEX;
    return true;
}

/* Two rows of one process would otherwise become the same path.  */
static bool check_paths_differ(const struct call_path *paths, uint32_t count, GError **error)
{
    struct idmap known = {0};
    uint32_t i = 0;
    while (i < count && idmap_add(&known, idmap_pair(paths[i].parent, paths[i].function), i))
        i++;
    idmap_clear(&known);
    return i == count || loading_fail(SAVED_PATHS, i, "function", error);
}

static bool link_paths(struct loading *loading, struct profile *profile, GError **error)
{
    uint32_t count = loading->counts[SAVED_PATHS];
    g_autofree struct call_path *paths = g_new0(struct call_path, count);
    g_autofree uint32_t *rows = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = NO_INDEX;
    struct linking linking = {.paths = paths, .rows = rows};
    bool linked = loading_read_table(loading, SAVED_PATHS, paths, NULL, error) &&
                  check_paths_differ(paths, count, error);
    if (definitions_have(profile->definitions, PROCESS_THREAD))
        list_rank_rows(&linking, profile);
    for (uint32_t process = 0; linked && process < profile->calls.process_count; process++)
        linked = link_process(&linking, profile, process, error);
    idmap_clear(&linking.rank_rows);
    return linked && profile_link_paths(profile, error);
}

static struct profile *read_profile(struct loading *loading, GError **error)
{
    if (!check_format(loading->document.root, error) || !loading_count_rows(loading, error))
        return NULL;
    g_autofree bool *selected = g_new0(bool, loading->counts[SAVED_PROCESSES] + 1);
    loading->selected = selected;
    if (!read_definitions(loading, error) || !check_processes(loading->definitions, error))
        return NULL;
    struct profile *profile = profile_new(loading->definitions);
    g_free(profile->selected);
    profile->selected = g_steal_pointer(&selected);
    bool read = read_trace(loading, profile, error) && read_diagnostics(loading, profile, error);
    for (enum table_id id = 0; read && id < SAVED_TABLES; id++)
        read = saved_tables[id].home != HOME_PROCESS_TABLE ||
               read_process_table(loading, id, profile, error);
    if (!read || !link_paths(loading, profile, error))
        g_clear_pointer(&profile, profile_free);
    return profile;
}

/* Release 0.1.0 tells of --time only in its report.  */
static bool tells_of_interval(const struct node *report)
{
    const struct node *facts = node_member(report, "facts");
    FOR_EACH_ELEMENT (fact, facts)
        if (g_strcmp0(node_text(node_member(fact, "key")), "interval") == 0)
            return true;
    return false;
}

struct saved *saved_read_stream(FILE *file, GError **error)
{
    struct saved *saved = g_new0(struct saved, 1);
    struct loading loading = {.definitions = saved->definitions = definitions_new()};
    bool parsed = document_parse(&loading.document, file, error);
    (void)fclose(file);
    saved->profile = parsed ? read_profile(&loading, error) : NULL;
    if (saved->profile) {
        const struct node *report = node_member(loading.document.root, "report");
        saved->report = saved_read_report(report);
        saved->is_first_release = !node_text(node_member(loading.document.root, "writer"));
        if (saved->is_first_release && tells_of_interval(report))
            saved->profile->part = "--time";
    } else {
        g_clear_pointer(&saved, saved_free);
    }
    document_clear(&loading.document);
    return saved;
}

struct saved *saved_read(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        fail_errno(error, path, errno);
        return NULL;
    }
    struct saved *saved = saved_read_stream(file, error);
    g_prefix_error(error, "%s: ", path);
    return saved;
}

void saved_free(struct saved *saved)
{
    if (!saved)
        return;
    report_free(saved->report);
    profile_free(saved->profile);
    definitions_free(saved->definitions);
    g_free(saved);
}

bool saved_is_named(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    /* A trace is many files, so it cannot come through a pipe.  */
    if (g_str_has_suffix(path, ".json") || !S_ISREG(status.st_mode))
        return true;
    FILE *file = fopen(path, "re");
    int first = file ? getc(file) : EOF;
    if (file)
        (void)fclose(file);
    return first == '{';
}
