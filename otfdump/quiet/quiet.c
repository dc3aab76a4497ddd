/* -q.  The definitions come first, but only the streams tell which are used.  So either the streams
   are read twice, or what is to be shown of them is collected: counts, or digests.  */

#include "otfdump/quiet/counts.h"
#include "otfdump/quiet/definitions.h"
#include "otfdump/quiet/spool.h"
#include "util/idmap.h"

struct digest {
    struct owner owner;
    GChecksum *checksum;
};

struct quiet {
    struct dump *dump;
    bool *used;
    uint64_t line_number; /* for --num */
    GTree *digests;       /* by process id */
    struct line_counts *counts;

    /* The processes of one stream take turns as their timing has it.  All but the first wait.  */
    struct idmap first_processes; /* by stream */
    struct spool *spool;
    uint32_t file;
};

static void print_lines(void *data, struct owner owner G_GNUC_UNUSED, const char *text,
                        size_t length)
{
    struct quiet *quiet = data;
    const struct settings *settings = quiet->dump->settings;
    if (!settings->has_numbers)
        dump_write(quiet->dump, text, length);
    for (const char *end = text + length, *next; settings->has_numbers && text < end; text = next) {
        next = (const char *)memchr(text, '\n', (size_t)(end - text)) + 1;
        quiet->line_number++;
        if (quiet->line_number >= settings->numbers.first &&
            quiet->line_number <= settings->numbers.last)
            dump_write(quiet->dump, text, (size_t)(next - text));
    }
}

static void free_digest(void *digest)
{
    g_checksum_free(((struct digest *)digest)->checksum);
    g_free(digest);
}

static void digest_lines(void *data, struct owner owner, const char *text, size_t length)
{
    struct quiet *quiet = data;
    struct digest *digest = g_tree_lookup(quiet->digests, GUINT_TO_POINTER(owner.id));
    if (!digest) {
        digest = g_new(struct digest, 1);
        *digest = (struct digest){owner, g_checksum_new(G_CHECKSUM_SHA256)};
        g_tree_insert(quiet->digests, GUINT_TO_POINTER(owner.id), digest);
    }
    g_checksum_update(digest->checksum, (const guchar *)text, (gssize)length);
}

/* Gives TAKE each stretch of FORMATTED that is of one process.  */
static void split_block(struct quiet *quiet, const struct text_block *formatted,
                        lines_function *take)
{
    const struct record *records = formatted->block.records;
    for (size_t first = 0, end = 0; first < formatted->block.count; first = end) {
        while (end < formatted->block.count && records[end].process_id == records[first].process_id)
            end++;
        take(quiet, (struct owner){records[first].process_id, records[first].process},
             formatted->text.text + formatted->starts[first],
             formatted->starts[end] - formatted->starts[first]);
    }
}

static void digest_block(void *quiet, const struct text_block *formatted)
{
    split_block(quiet, formatted, digest_lines);
}

static void print_or_spool(void *data, struct owner owner, const char *text, size_t length)
{
    struct quiet *quiet = data;
    uint32_t stream = quiet->dump->trace->files[quiet->file].stream;
    uint32_t first = idmap_get(&quiet->first_processes, stream);
    if (owner.id == (first == NO_INDEX ? stream : first))
        print_lines(quiet, owner, text, length);
    else
        spool_add(quiet->spool, owner, text, length);
}

static void print_block(void *data, const struct text_block *formatted)
{
    struct quiet *quiet = data;
    if (formatted->block.records[0].file != quiet->file)
        spool_drain(quiet->spool, print_lines, quiet);
    quiet->file = formatted->block.records[0].file;
    split_block(quiet, formatted, print_or_spool);
}

static bool pass(struct quiet *quiet, unsigned sections, struct diagnostics *diagnostics,
                 deliver_function *deliver, void *data)
{
    record_filter_clear(&quiet->dump->filter);
    record_filter_init(&quiet->dump->filter, quiet->dump->style);
    quiet->dump->filter.used = quiet->used;
    return pipeline_run(quiet->dump, sections, diagnostics, deliver, data);
}

static unsigned shown_streams(const struct settings *settings)
{
    return feed_sections(settings) & SECTIONS_OF_STREAMS & ~(1U << SECTION_SNAPSHOTS);
}

/* Learns what is used from the SECTIONS, whose faults are reported when they are shown.  */
static bool survey(struct quiet *quiet, unsigned sections)
{
    const struct record_trace *trace = quiet->dump->trace;
    bool has_definitions = trace->whole && !quiet->dump->settings->skipped[SECTION_DEFINITIONS];
    /* A file of definitions that is named alone has no streams to go by.  */
    if (!trace->whole && trace->files[trace->file_count - 1].section == SECTION_DEFINITIONS)
        memset(quiet->used, true, trace->defined_count);
    return !has_definitions || pass(quiet, sections, NULL, NULL, NULL);
}

static bool collect(struct quiet *quiet)
{
    struct dump *dump = quiet->dump;
    const struct settings *settings = dump->settings;
    unsigned all = 1U << SECTION_EVENTS | 1U << SECTION_SUMMARIES, shown = shown_streams(settings);
    if (!settings->unordered && !settings->digest)
        return survey(quiet, all);
    if (!survey(quiet, all & ~shown))
        return false;
    if (!settings->unordered)
        return pass(quiet, shown, dump->diagnostics, digest_block, quiet);
    dump->style->with_process = false;
    bool done = pass(quiet, shown, dump->diagnostics, line_counts_add, quiet->counts);
    dump->style->with_process = true;
    return done;
}

static void print_digest(struct quiet *quiet, GChecksum *checksum, const char *name, size_t length)
{
    g_autofree char *line =
        g_strdup_printf("%s  %.*s\n", g_checksum_get_string(checksum), (int)length, name);
    dump_write(quiet->dump, line, strlen(line));
}

static void print_sorted(struct quiet *quiet, const struct sorted_definitions *sorted, bool markers)
{
    const struct settings *settings = quiet->dump->settings;
    if (settings->skipped[markers ? SECTION_MARKERS : SECTION_DEFINITIONS])
        return;
    g_autoptr(GPtrArray) lines = sorted_definitions_lines(sorted, quiet->used, markers);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < lines->len; i++) {
        if (settings->digest)
            g_checksum_update(checksum, lines->pdata[i], -1);
        else
            print_lines(quiet, (struct owner){0}, lines->pdata[i], strlen(lines->pdata[i]));
    }
    const char *name = markers ? "markers" : "definitions";
    if (settings->digest)
        print_digest(quiet, checksum, name, strlen(name));
}

static void print_definitions(struct quiet *quiet)
{
    struct dump *dump = quiet->dump;
    struct sorted_definitions *sorted = sorted_definitions_new(dump->trace);
    /* These sections have no calls, so the filter keeps the paths that the counts refer to.  */
    pipeline_run(dump, feed_sections(dump->settings) & ~(unsigned)SECTIONS_OF_STREAMS,
                 dump->diagnostics, sorted_definitions_add, sorted);
    sorted_definitions_spread_use(sorted, quiet->used);
    print_sorted(quiet, sorted, false);
    print_sorted(quiet, sorted, true);
    sorted_definitions_free(sorted);
}

static void print_digests(struct quiet *quiet)
{
    struct buffer name = {0};
    for (GTreeNode *node = g_tree_node_first(quiet->digests); node; node = g_tree_node_next(node)) {
        const struct digest *digest = g_tree_node_value(node);
        name.length = 0;
        text_put_name(&name, quiet->dump->style, digest->owner.definition, digest->owner.id);
        buffer_put_char(&name, '\n');
        style_mask_lines(&name, quiet->dump->style, 0);
        print_digest(quiet, digest->checksum, name.text, name.length - 1);
    }
    buffer_clear(&name);
}

static void print_processes(struct quiet *quiet)
{
    const struct settings *settings = quiet->dump->settings;
    if (settings->unordered)
        line_counts_write(quiet->counts, quiet->dump->filter.calls.paths,
                          settings->digest ? digest_lines : print_lines, quiet);
    if (settings->unordered || settings->digest)
        print_digests(quiet);
    else if (pass(quiet, shown_streams(settings), quiet->dump->diagnostics, print_block, quiet))
        spool_drain(quiet->spool, print_lines, quiet);
}

void dump_quietly(struct dump *dump)
{
    const struct record_trace *trace = dump->trace;
    struct quiet quiet = {.dump = dump,
                          .used = g_new0(bool, trace->defined_count + 1),
                          .digests = g_tree_new_full(owner_compare_ids, NULL, NULL, free_digest),
                          .counts = line_counts_new(dump->style),
                          .spool = spool_new(&dump->error)};
    for (uint32_t i = 0; i < trace->defined_count; i++) {
        const struct definition *process = &trace->defined[i];
        if (process->kind == DEFINITION_PROCESS &&
            process->id < idmap_get(&quiet.first_processes, process->stream))
            idmap_set(&quiet.first_processes, process->stream, (uint32_t)process->id);
    }
    if (collect(&quiet))
        print_definitions(&quiet);
    if (!dump->error)
        print_processes(&quiet);
    /* -q counts the lines for --num itself.  */
    if (dump->settings->has_numbers)
        dump->filter.kept = quiet.line_number >= MAX(dump->settings->numbers.first, 1);
    if (!dump->error)
        dump_note_empty(dump);
    idmap_clear(&quiet.first_processes);
    spool_free(quiet.spool);
    line_counts_free(quiet.counts);
    g_tree_unref(quiet.digests);
    g_free(quiet.used);
}
