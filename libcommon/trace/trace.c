#include "trace/trace.h"

#include <errno.h>
#include <unistd.h>

#include "trace/locate.h"
#include "trace/shrunk.h"
#include "util/error.h"
#include "util/i18n.h"

struct trace *trace_open_unmeasured(const char *name, GError **error)
{
    const struct trace_format *format = NULL;
    g_autofree char *path = locate_trace(name, &format, error);
    struct trace *trace = path ? format->open(path, error) : NULL;
    g_autofree char *other = trace ? locate_other_trace(name, path) : NULL;
    if (other)
        diagnostics_add(trace->diagnostics, SEVERITY_NOTE, (struct place){path, 0},
                        _("'%s' also fits the trace %s; to read that one, give its full name"),
                        name, other);
    if (trace)
        shrunk_take_notes(trace->definitions, trace->diagnostics);
    return trace;
}

struct trace *trace_open(const char *name, GError **error)
{
    struct trace *trace = trace_open_unmeasured(name, error);
    if (trace && trace->format->measure)
        trace->format->measure(trace);
    return trace;
}

static struct trace *pack_trace(struct serializer *serializer, struct trace *trace)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(PATH_MAX);
    const char *path = trace ? trace->definitions->path : NULL;
    pack_text(serializer, &path, strings);
    return locate_format(path)->pack(serializer, path, trace);
}

/* A member that cannot see the trace would take all of its streams for damaged.  */
static bool check_visible(struct ranks *ranks, const char *path, GError **error)
{
    int number = access(path, R_OK) == 0 ? 0 : errno;
    struct byte_buffer of_root = {g_memdup2(&number, sizeof number), sizeof number};
    ranks_broadcast(ranks, &of_root);
    /* The trace of a killed run has no main file.  */
    bool visible = !number || *(const int *)of_root.data ||
                   fail(error,
                        _("%s: rank %u cannot read it (%s); every rank must see the trace under "
                          "the same name"),
                        path, ranks_self(ranks), g_strerror(number));
    g_free(of_root.data);
    return ranks_agree(ranks, visible, error);
}

struct trace *trace_open_together(struct ranks *ranks, const char *name, GError **error)
{
    struct trace *trace = ranks_is_root(ranks) ? trace_open(name, error) : NULL;
    if (!ranks_agree(ranks, trace || !ranks_is_root(ranks), error) || ranks_count(ranks) == 1)
        return trace;
    struct byte_buffer buffer = {0};
    if (trace) {
        struct serializer sender = {.packed = g_string_new(NULL)};
        pack_trace(&sender, trace);
        buffer.size = sender.packed->len;
        buffer.data = g_string_free(sender.packed, FALSE);
    }
    ranks_broadcast(ranks, &buffer);
    if (!trace)
        trace = pack_trace(&(struct serializer){.next = buffer.data}, NULL);
    shrunk_take_notes(trace->definitions, NULL);
    g_free(buffer.data);
    if (!check_visible(ranks, trace->definitions->path, error))
        g_clear_pointer(&trace, trace_close);
    return trace;
}

void trace_close(struct trace *trace)
{
    if (!trace)
        return;
    trace->format->clear(trace);
    definitions_free(trace->definitions);
    diagnostics_free(trace->diagnostics);
    g_free(trace);
}

static int compare_missing(const void *left, const void *right)
{
    const struct missing_id *a = left, *b = right;
    int order = COMPARE(a->stream, b->stream);
    if (!order)
        order = COMPARE(a->line, b->line);
    if (!order)
        order = COMPARE(a->kind, b->kind);
    return order ? order : COMPARE(a->id, b->id);
}

void trace_define_missing(struct trace *trace, GArray *missing)
{
    g_array_sort(missing, compare_missing);
    trace->format->define_missing(trace, (const struct missing_id *)missing->data, missing->len);
    shrunk_take_notes(trace->definitions, NULL);
}

bool trace_read_summaries(const struct trace *trace, uint32_t stream, struct reading *reading,
                          summary_function *take, void *data, GError **error)
{
    return trace->format->read_summaries(trace, stream, reading, take, data, error);
}

struct cursor *cursor_open(const struct trace *trace, uint32_t stream, struct reading *reading)
{
    struct cursor *cursor = trace->format->cursors->open(trace, stream, reading);
    *cursor = (struct cursor){trace->format->cursors, stream, NO_INDEX, 0};
    return cursor;
}

struct cursor_position *cursor_tell(struct cursor *cursor)
{
    struct serializer state = {.packed = g_string_new(NULL)};
    uint64_t chunk = cursor->format->pack(&state, cursor);
    size_t size = sizeof(struct cursor_position) + state.packed->len;
    struct cursor_position *position = g_malloc(size);
    *position =
        (struct cursor_position){size, cursor->stream, cursor->process, cursor->time, chunk};
    memcpy(position->state, state.packed->str, state.packed->len);
    g_string_free(state.packed, TRUE);
    return position;
}

struct cursor *cursor_open_at(const struct trace *trace, const struct cursor_position *position,
                              struct reading *reading)
{
    struct cursor *cursor = cursor_open(trace, position->stream, reading);
    cursor->process = position->process;
    cursor->time = position->time;
    cursor->format->pack(&(struct serializer){.next = position->state}, cursor);
    return cursor;
}

bool cursor_read(struct cursor *cursor, struct batch *batch, GError **error)
{
    bool done = cursor->format->read(cursor, batch, error);
    if (done && batch->event_count) {
        cursor->process = batch->runs[batch->run_count - 1].process;
        cursor->time = batch->events[batch->event_count - 1].time;
    }
    return done;
}

uint64_t cursor_pending_since(const struct cursor *cursor)
{
    return cursor->format->pending_since(cursor);
}

bool cursor_use_thread(struct cursor *cursor)
{
    return cursor->format->use_thread && cursor->format->use_thread(cursor);
}

void cursor_close(struct cursor *cursor)
{
    cursor->format->close(cursor);
}
