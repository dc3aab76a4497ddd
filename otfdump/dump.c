#include "otfdump/dump.h"

#include <errno.h>
#include <inttypes.h>

#include "otfdump/flow/pipeline.h"
#include "otfdump/selection.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/paths.h"

bool dump_note_error(struct dump *dump, GError *error)
{
    if (!dump->error)
        dump->error = g_steal_pointer(&error);
    g_clear_error(&error);
    return !dump->error;
}

void dump_write(struct dump *dump, const char *text, size_t length)
{
    if (dump->error || !length || fwrite(text, 1, length, dump->sink->stream) == length)
        return;
    dump->sink->failed = true;
    if (dump->sink->name)
        fail_errno(&dump->error, dump->sink->name, errno);
    else
        fail(&dump->error, _("cannot write to standard output: %s"), g_strerror(errno));
}

void dump_flush(struct dump *dump, struct buffer *text)
{
    dump_write(dump, text->text, text->length);
    text->length = 0;
}

static char *place_key(const struct diagnostic *entry)
{
    return g_strdup_printf("%d %" PRIu64 " %s", entry->severity, entry->line, entry->file);
}

void dump_add_diagnostics(struct dump *dump, const struct diagnostics *from)
{
    g_autoptr(GPtrArray) own = diagnostics_sorted(dump->diagnostics);
    g_autoptr(GPtrArray) others = diagnostics_sorted(from);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < own->len; i++)
        g_hash_table_add(places, place_key(own->pdata[i]));
    for (guint i = 0; i < others->len; i++) {
        g_autofree char *key = place_key(others->pdata[i]);
        if (!g_hash_table_contains(places, key))
            diagnostics_insert(dump->diagnostics, others->pdata[i]);
    }
}

void dump_note_empty(struct dump *dump)
{
    const struct record_filter *filter = &dump->filter;
    const struct settings *settings = dump->settings;
    struct place place = {dump->name, 0};
    if ((filter->has_range || settings->processes) && !settings->skipped[SECTION_EVENTS] &&
        !filter->finished && !filter->selected_any)
        diagnostics_add(dump->diagnostics, SEVERITY_NOTE, place,
                        _("no event is in the chosen interval and processes"));
    else if ((settings->has_numbers || settings->records->len) && !filter->kept)
        diagnostics_add(dump->diagnostics, SEVERITY_NOTE, place,
                        _("no record is in the selection"));
}

void dump_note_unused_pattern(struct dump *dump, const char *pattern)
{
    diagnostics_add(dump->diagnostics, SEVERITY_NOTE, (struct place){dump->name, 0},
                    _("nothing in it matches '%s', which was to be ignored"), pattern);
}

/* A misspelt pattern would leave a counter unguarded, or noise in a baseline.  */
static void check_patterns(struct dump *dump)
{
    const GPtrArray *ignored = dump->settings->ignored, *kept = dump->settings->kept_counters;
    for (guint i = 0; i < ignored->len; i++)
        if (!stable_matches_any(dump->trace, ignored->pdata[i], false))
            dump_note_unused_pattern(dump, ignored->pdata[i]);
    for (guint i = 0; i < kept->len && !dump->settings->pick && !dump->settings->silent; i++)
        if (dump->trace->file_count && !stable_matches_any(dump->trace, kept->pdata[i], true))
            diagnostics_add(dump->diagnostics, SEVERITY_WARNING,
                            (struct place){dump->trace->files[0].path, 0},
                            _("has no counter that matches '%s'"), (const char *)kept->pdata[i]);
}

static void write_block(void *dump, const struct text_block *formatted)
{
    dump_write(dump, formatted->text.text, formatted->text.length);
}

static bool spares_input(struct dump *dump)
{
    struct sink *sink = dump->sink;
    for (uint32_t i = 0; sink->name && !sink->failed && i < dump->trace->file_count; i++)
        sink->failed = path_same_file(sink->name, dump->trace->files[i].path);
    return !sink->failed ||
           fail(&dump->error, _("%s: is a file of the trace; choose another name for the output"),
                sink->name);
}

static void run(struct dump *dump)
{
    const struct settings *settings = dump->settings;
    if (!settings->timeline && !settings->table)
        check_patterns(dump);
    if (settings->timeline)
        dump_timeline(dump);
    else if (settings->table)
        dump_table(dump);
    else if (settings->check)
        dump_check(dump);
    else if (settings->pick)
        dump_picked(dump);
    else if (settings->quiet && !settings->silent)
        dump_quietly(dump);
    else if (pipeline_run(dump, feed_sections(settings), dump->diagnostics,
                          settings->silent ? NULL : write_block, dump))
        dump_note_empty(dump);
}

static enum status conclude(struct dump *dump)
{
    if (!dump->settings->check) {
        dump_add_diagnostics(dump, dump->trace->diagnostics);
        return program_diagnose(dump->diagnostics, dump->settings->strict);
    }
    enum severity worst = diagnostics_worst(dump->diagnostics);
    if (dump->settings->strict && worst >= SEVERITY_WARNING)
        return STATUS_FAILED;
    return worst == SEVERITY_DAMAGE ? STATUS_DAMAGED : STATUS_DONE;
}

enum status dump_operand(const struct settings *settings, const char *name, struct sink *sink)
{
    GError *error = NULL;
    struct record_trace *trace = record_trace_open(name, &error);
    if (!trace)
        return program_fail(error);
    struct settings own = *settings;
    /* Earlier releases did not show OTF2's snapshots, and a plain dump keeps its bytes.  */
    own.skipped[SECTION_SNAPSHOTS] |=
        trace->is_binary && trace->whole && !settings->snapshots && !settings->check;
    struct dump dump = {
        &own, trace,
        name, style_new(&own, trace, sink->is_terminal),
        sink, .diagnostics = settings->check ? diagnostics_new_itemised() : diagnostics_new()};
    bool selected =
        select_processes(settings, trace, &own.processes, dump.diagnostics, &dump.error);
    record_filter_init(&dump.filter, dump.style);
    if (selected && spares_input(&dump))
        run(&dump);
    /* What is said about a dump comes after it, also where both go to one place.  */
    if (!sink->failed)
        (void)fflush(sink->stream);
    enum status status = conclude(&dump);
    scan_result_clear(&dump.scan);
    record_filter_clear(&dump.filter);
    diagnostics_free(dump.diagnostics);
    style_free(dump.style);
    idlist_free(own.processes);
    record_trace_close(trace);
    return dump.error ? program_fail(dump.error) : status;
}
