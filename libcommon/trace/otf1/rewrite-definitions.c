#include <errno.h>
#include <inttypes.h>

#include "trace/otf1/notes.h"
#include "trace/otf1/rewrite-file.h"
#include "trace/otf1/rewrite.h"
#include "trace/otf1/stored.h"
#include "trace/shrunk.h"
#include "util/error.h"

struct rewriter {
    const struct shrink_job *job;
    const struct otf1_trace *trace;
    const struct definitions *definitions;
    const struct shrink_plan *plan;
    struct idmap removed_groups;
    bool *defined; /* for each process, whether its definition was written */
    /* The kinds of record in the files before this one, and in those up to here.  */
    bool earlier[OTF1_KIND_COUNT], met[OTF1_KIND_COUNT];
};

/* Processes and their groups share one range of ids.  */
static bool is_removed(const struct rewriter *rewriter, uint64_t id)
{
    uint32_t process = definitions_find_process(rewriter->definitions, (uint32_t)id);
    return process == NO_INDEX ? idmap_get(&rewriter->removed_groups, id) != NO_INDEX
                               : rewriter->plan->actions[process] == PROCESS_REMOVED;
}

static bool keeps_process(struct rewriter *rewriter, struct parsed_record *parsed)
{
    const struct field_value *values = parsed->line.values;
    uint32_t id = (uint32_t)values[0].number;
    uint32_t process = definitions_find_process(rewriter->definitions, id);
    if (process == NO_INDEX || is_removed(rewriter, id))
        return false;
    rewriter->defined[process] = true;
    if (values[2].number && is_removed(rewriter, values[2].number))
        g_string_printf(parsed->text, "DP%xNM\"%s\"\n", id,
                        rewriter->definitions->processes[process].name);
    return true;
}

/* Takes what is removed out of the record's list.  Returns false if that empties it.  */
static bool keeps_members(struct rewriter *rewriter, struct parsed_record *parsed)
{
    const struct field_value *list = &parsed->line.values[1];
    g_autofree uint32_t *members = g_new(uint32_t, list->number);
    value_members(list, members);
    uint64_t count = 0;
    g_autoptr(GString) lost = g_string_new(NULL);
    for (uint64_t i = 0; i < list->number; i++) {
        if (is_removed(rewriter, members[i]))
            g_string_append_printf(lost, lost->len ? " %u" : "%u", members[i]);
        else
            members[count++] = members[i];
    }
    if (count == list->number)
        return true;
    g_string_printf(parsed->text, "%s%" PRIx64 "M", otf1_record_types[parsed->line.type].keyword,
                    parsed->line.values[0].number);
    for (uint64_t i = 0; i < count; i++)
        g_string_append_printf(parsed->text, "%x,", members[i]);
    if (parsed->line.type == DEFINE_PROCESS_GROUP) {
        const struct field_value *name = &parsed->line.values[2];
        g_string_append_printf(parsed->text, "NM\"%.*s\"\n", (int)name->length, name->text);
        note_format(&(struct note){NOTE_MEMBERS,
                                   {parsed->line.values[0].number},
                                   {.text = lost->str, .length = lost->len}},
                    parsed->text);
    } else {
        g_string_append_c(parsed->text, '\n');
    }
    return count > 0;
}

static bool keeps_group(struct rewriter *rewriter, struct parsed_record *parsed)
{
    bool stays = keeps_members(rewriter, parsed);
    if (stays)
        idmap_remove(&rewriter->removed_groups, parsed->line.values[0].number);
    else
        idmap_set(&rewriter->removed_groups, parsed->line.values[0].number, 0);
    return stays;
}

static bool keeps_attributes(struct rewriter *rewriter, struct parsed_record *parsed)
{
    return !is_removed(rewriter, parsed->line.values[0].number);
}

/* Notes are written anew from the plan, but those of a group share its lot.  */
static bool keeps_comment(struct rewriter *rewriter, struct parsed_record *parsed)
{
    const struct field_value *text = &parsed->line.values[0];
    struct note note;
    if (shrunk_is_note(text->text, text->length))
        return false;
    return !note_parse(&parsed->line.values[0], &note) ||
           (note.kind == NOTE_MEMBERS && !is_removed(rewriter, note.numbers[0]));
}

/* The plan knows only of substitutes for processes that lack their records.  */
static bool keeps_substitutes(struct rewriter *rewriter, struct parsed_record *parsed)
{
    const struct field_value *list = &parsed->line.values[1];
    g_autofree uint32_t *ids = g_new(uint32_t, list->number + 1);
    value_members(list, ids);
    ids[list->number] = (uint32_t)parsed->line.values[0].number;
    for (uint64_t i = 0; i <= list->number; i++) {
        uint32_t process = definitions_find_process(rewriter->definitions, ids[i]);
        if (process == NO_INDEX ||
            !shrink_keeps_process(&rewriter->trace->common, rewriter->plan, process))
            return false;
    }
    return true;
}

/* It tells when there is a snapshot, a summary or a snapshot among the events.  */
static bool keeps_sample_point(struct rewriter *rewriter, struct parsed_record *parsed)
{
    const struct shrink_job *job = rewriter->job;
    const bool lost[] = {job->lost_snapshots, job->lost_statistics,
                         job->cutter && !cutter_keeps_snapshots(job->cutter, UINT64_MAX)};
    uint64_t kind = parsed->line.values[1].number;
    return shrink_keeps_time(job, parsed->line.values[0].number) &&
           !(kind < G_N_ELEMENTS(lost) && lost[kind]);
}

/* The new id is a digest, so that the same input gives the same bytes.  */
static bool keeps_unique_id(struct rewriter *rewriter, struct parsed_record *parsed)
{
    g_autoptr(GString) facts = g_string_new(parsed->text->str);
    g_autofree char *cut = shrink_cut_note(rewriter->job);
    g_string_append(facts, cut ? cut : "");
    for (uint32_t i = 0; i < rewriter->definitions->process_count; i++)
        g_string_append_printf(facts, "%d %x,", rewriter->plan->actions[i],
                               rewriter->plan->representatives[i]);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts->str, -1);
    g_string_printf(parsed->text, "DUI%.16s\n", digest + strspn(digest, "0"));
    return true;
}

static bool (*const record_tests[OTF1_KIND_COUNT])(struct rewriter *, struct parsed_record *) = {
    [DEFINE_UNIQUE_ID] = keeps_unique_id,
    [DEFINE_COMMENT] = keeps_comment,
    [DEFINE_PROCESS] = keeps_process,
    [DEFINE_PROCESS_GROUP] = keeps_group,
    [DEFINE_ATTRIBUTES_OF] = keeps_attributes,
    [DEFINE_SUBSTITUTES] = keeps_substitutes,
    [DEFINE_COUNTER_ASSIGNMENT] = keeps_members,
    [DEFINE_SAMPLE_POINT] = keeps_sample_point,
};

static bool keeps_of_kept_stream(void *data, struct parsed_record *parsed)
{
    struct rewriter *rewriter = data;
    enum otf1_kind kind = parsed->line.type;
    if (kind == DEFINE_UNIQUE_ID && rewriter->met[kind])
        return false;
    rewriter->met[kind] = true;
    return !record_tests[kind] || record_tests[kind](rewriter, parsed);
}

/* A stream may use what only another defines, so a dropped stream leaves that to all.  */
static bool keeps_of_dropped_stream(void *data, struct parsed_record *parsed)
{
    const struct rewriter *rewriter = data;
    enum otf1_kind kind = parsed->line.type;
    enum token_kind token_kind = tokens_kind_of(kind);
    uint64_t id = parsed->line.values[0].number;
    struct note note;
    if (kind == DEFINE_COMMENT && note_parse(&parsed->line.values[0], &note) &&
        note.kind == NOTE_MEMBERS) {
        token_kind = TOKEN_COMMUNICATOR;
        id = note.numbers[0];
    }
    bool needed = !rewriter->earlier[kind] || kind == DEFINE_ATTRIBUTES_OF ||
                  kind == DEFINE_COUNTER_ASSIGNMENT;
    if (token_kind != TOKEN_KIND_COUNT) {
        const struct token *token =
            tokens_find(&rewriter->trace->tokens, token_kind, 0, (uint32_t)id);
        needed = token && g_strcmp0(token->place.file, parsed->place.file) == 0;
    }
    return needed && keeps_of_kept_stream(data, parsed);
}

static bool filter_stream(struct rewriter *rewriter, const struct stream_files *files,
                          record_test *keeps, FILE *out, GError **error)
{
    g_autofree char *path = layout_path(&rewriter->trace->layout, files, FILE_DEFINITIONS);
    memcpy(rewriter->earlier, rewriter->met, sizeof rewriter->earlier);
    return rewrite_file(path, FILE_DEFINITIONS, keeps, rewriter, out, error);
}

static bool rewrite_local(struct rewriter *rewriter, uint32_t stream, struct staging *staging,
                          FILE *global, GError **error)
{
    const struct stream_files *files =
        &g_array_index(rewriter->trace->layout.streams, struct stream_files, stream);
    if (!files->forms[FILE_DEFINITIONS])
        return true;
    if (!shrink_keeps_stream(&rewriter->trace->common, rewriter->plan, stream))
        return filter_stream(rewriter, files, keeps_of_dropped_stream, global, error);
    g_autofree char *tail = g_strdup_printf(".%x.def", files->id);
    FILE *out = staging_create(staging, tail, error);
    return out && filter_stream(rewriter, files, keeps_of_kept_stream, out, error) &&
           staging_close(staging, out, error);
}

/* Each lists all its members in ascending order, the representative among them.  */
static void write_substitutes(const struct rewriter *rewriter, FILE *out)
{
    const struct process *processes = rewriter->definitions->processes;
    g_autofree uint32_t *next = shrink_chain_clusters(rewriter->definitions, rewriter->plan);
    for (uint32_t kept = 0; kept < rewriter->definitions->process_count; kept++) {
        if (rewriter->plan->actions[kept] != PROCESS_KEPT || next[kept] == NO_INDEX)
            continue;
        (void)fprintf(out, "DPS%xM", processes[kept].id);
        uint32_t member = next[kept];
        for (; member < kept; member = next[member])
            (void)fprintf(out, "%x,", processes[member].id);
        (void)fprintf(out, "%x,", processes[kept].id);
        for (; member != NO_INDEX; member = next[member])
            (void)fprintf(out, "%x,", processes[member].id);
        (void)fputc('\n', out);
    }
}

static void write_notes(const struct rewriter *rewriter, uint64_t stream_bytes, FILE *out)
{
    const struct definitions *definitions = rewriter->definitions;
    g_autoptr(GString) text = g_string_new(NULL);
    note_format(&(struct note){NOTE_SHRUNK_FROM, .numbers = {shrink_count_ranks(definitions)}},
                text);
    note_format(&(struct note){NOTE_STREAM_BYTES, .numbers = {stream_bytes}}, text);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        const struct process *process = &definitions->processes[i];
        bool has_parent = process->parent != NO_INDEX;
        bool lost = !rewriter->defined[i] && rewriter->plan->actions[i] != PROCESS_KEPT;
        if (lost || (has_parent && !rewriter->defined[process->parent]))
            note_format(
                &(struct note){
                    NOTE_PROCESS,
                    {process->id, has_parent ? definitions->processes[process->parent].id : 0},
                    {.text = process->name, .length = strlen(process->name)}},
                text);
    }
    (void)fputs(text->str, out);
}

static void write_cut_and_links(const struct shrink_job *job, FILE *out)
{
    g_autofree char *cut = shrink_cut_note(job);
    if (cut)
        (void)fprintf(out, "DCMT\"" SHRUNK_CUT " %s\"\n", cut);
    const GPtrArray *links = staging_links(job->staging);
    for (guint i = 0; i < links->len; i++)
        (void)fprintf(out, "DCMT\"" SHRUNK_LINKS " %s\"\n", (const char *)links->pdata[i]);
}

static bool write_global(const struct shrink_job *job, FILE *global, GError **error)
{
    const struct otf1_trace *trace = (const struct otf1_trace *)job->trace;
    const struct definitions *definitions = trace->common.definitions;
    g_autofree bool *defined = g_new0(bool, definitions->process_count);
    struct rewriter rewriter = {job, trace, definitions, job->plan, .defined = defined};
    bool done =
        filter_stream(&rewriter, &trace->layout.global, keeps_of_kept_stream, global, error);
    for (uint32_t i = 0; done && i < trace->common.stream_count; i++)
        done = rewrite_local(&rewriter, i, job->staging, global, error);
    idmap_clear(&rewriter.removed_groups);
    if (!done)
        return false;
    write_substitutes(&rewriter, global);
    write_notes(&rewriter, staging_stream_bytes(job->staging), global);
    write_cut_and_links(job, global);
    return true;
}

static bool write_global_compressed(const struct shrink_job *job, FILE *global, GError **error)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    const char *name = job->trace->definitions->path;
    if (!memory)
        return fail_errno(error, name, errno);
    bool done = write_global(job, memory, error);
    done = outputs_close_stream(memory, name, done ? error : NULL) && done;
    if (done)
        otf1_write_compressed(text, size, global);
    return done;
}

bool rewrite_definitions(const struct shrink_job *job, GError **error)
{
    /* In a cut trace, the definitions may well be the largest file.  */
    const struct layout *layout = &((const struct otf1_trace *)job->trace)->layout;
    bool compresses = job->cutter && layout->global.forms[FILE_DEFINITIONS] == FORM_COMPRESSED;
    FILE *global = staging_create(job->staging, compresses ? ".0.def.z" : ".0.def", error);
    return global && (compresses ? write_global_compressed : write_global)(job, global, error) &&
           staging_close(job->staging, global, error);
}
