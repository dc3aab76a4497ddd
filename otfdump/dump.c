#include "otfdump/dump.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "otfdump/selection.h"
#include "util/error.h"
#include "util/i18n.h"

bool sink_write(struct sink *sink, const char *text, size_t length, GError **error)
{
    if (!length || fwrite(text, 1, length, sink->stream) == length)
        return true;
    sink->failed = true;
    return sink->name ? fail_errno(error, sink->name, errno)
                      : fail(error, _("cannot write to standard output: %s"), g_strerror(errno));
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

void dump_note_empty(struct dump *dump, const struct record_filter *filter)
{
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

static void check_ignored(struct dump *dump)
{
    const GPtrArray *patterns = dump->settings->ignored;
    for (guint i = 0; i < patterns->len; i++)
        if (!stable_ignores_any(dump->trace, patterns->pdata[i]))
            dump_note_unused_pattern(dump, patterns->pdata[i]);
}

static bool write_block(void *sink, const struct text_block *formatted, GError **error)
{
    return sink_write(sink, formatted->text.text, formatted->text.length, error);
}

static bool dump_plainly(struct dump *dump, GError **error)
{
    struct record_filter filter;
    record_filter_init(&filter, dump->style);
    bool done = pipeline_run(dump->style, &filter, feed_sections(dump->settings), dump->diagnostics,
                             dump->settings->silent ? NULL : write_block, dump->sink, error);
    if (done)
        dump_note_empty(dump, &filter);
    record_filter_clear(&filter);
    return done;
}

static bool spares_input(const struct dump *dump, GError **error)
{
    struct stat target, input;
    if (!dump->sink->name || stat(dump->sink->name, &target) != 0)
        return true;
    for (uint32_t i = 0; i < dump->trace->file_count; i++) {
        if (stat(dump->trace->files[i].path, &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino) {
            dump->sink->failed = true;
            return fail(error, _("%s: is a file of the trace; choose another name for the output"),
                        dump->sink->name);
        }
    }
    return true;
}

static bool run(struct dump *dump, GError **error)
{
    const struct settings *settings = dump->settings;
    if (settings->timeline)
        return dump_timeline(dump, error);
    if (settings->table)
        return dump_table(dump, error);
    check_ignored(dump);
    if (settings->check)
        return dump_check(dump, error);
    if (settings->pick)
        return dump_picked(dump, error);
    return settings->quiet && !settings->silent ? dump_quietly(dump, error)
                                                : dump_plainly(dump, error);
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
    struct dump dump = {&own, trace,
                        name, style_new(&own, trace, sink->is_terminal),
                        sink, settings->check ? diagnostics_new_itemised() : diagnostics_new()};
    bool done = select_processes(settings, trace, &own.processes, dump.diagnostics, &error) &&
                spares_input(&dump, &error) && run(&dump, &error);
    /* What is said about a dump comes after it, also where both go to one place.  */
    if (!sink->failed)
        (void)fflush(sink->stream);
    enum status status = conclude(&dump);
    diagnostics_free(dump.diagnostics);
    style_free(dump.style);
    idlist_free(own.processes);
    record_trace_close(trace);
    return done ? status : program_fail(error);
}
