/* Enters and leaves, plain or with a calling context, and samples of the context.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

G_GNUC_NO_INLINE static OTF2_CallbackCode add_call_with_care(void *data, uint64_t time,
                                                             uint64_t position,
                                                             enum event_kind kind,
                                                             OTF2_RegionRef region)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    records_resume_measurement(cursor);
    uint32_t function = idmap_get(&cursor->function_of_region, region);
    bool innermost = kind == EVENT_LEAVE && region == OTF2_UNDEFINED_REGION;
    if (function == NO_INDEX && !innermost)
        cursor_missing(cursor, ENTRY_REGION, region);
    return cursor_add(cursor, kind, function);
}

/* Nearly all of a trace goes through here.  */
static inline OTF2_CallbackCode add_call(struct otf2_cursor *cursor, uint64_t time,
                                         uint64_t position, enum event_kind kind,
                                         OTF2_RegionRef region)
{
    uint32_t function = idmap_get(&cursor->function_of_region, region);
    if (G_UNLIKELY(function == NO_INDEX || !cursor_is_calm(cursor, time)))
        return add_call_with_care(cursor, time, position, kind, region);
    struct batch *batch = cursor->batch;
    cursor->at.time = time;
    cursor->at.line = position;
    batch->events[batch->event_count++] =
        (struct event){time, function, (uint16_t)kind, (uint16_t)(position - batch->first_line)};
    return cursor_status(cursor);
}

static OTF2_CallbackCode on_enter(RECORD_PARAMETERS, OTF2_RegionRef region)
{
    return add_call(data, time, position, EVENT_ENTER, region);
}

static OTF2_CallbackCode on_leave(RECORD_PARAMETERS, OTF2_RegionRef region)
{
    return add_call(data, time, position, EVENT_LEAVE, region);
}

static struct frame *frame_at(const struct otf2_cursor *cursor, uint32_t depth)
{
    return &g_array_index(cursor->frames, struct frame, depth - 1);
}

static void leave_down_to(struct otf2_cursor *cursor, uint32_t depth)
{
    for (uint32_t top = cursor->frames->len; top > depth; top--)
        cursor_add(cursor, EVENT_LEAVE,
                   cursor->lookup->contexts[frame_at(cursor, top)->node].function);
    g_array_set_size(cursor->frames, depth);
}

static void push(struct otf2_cursor *cursor, struct frame frame)
{
    const struct context_node *nodes = cursor->lookup->contexts;
    uint32_t parent = nodes[frame.node].parent;
    g_array_append_val(cursor->frames, frame);
    cursor_add(cursor, frame.entered ? EVENT_ENTER : EVENT_RESUME, nodes[frame.node].function);
    if (frame.entered && parent != NO_INDEX && nodes[parent].source_line != NO_INDEX)
        cursor_add(cursor, EVENT_CALL_SITE, nodes[parent].source_line);
}

/* Makes TARGET the calling context.  Its innermost FRESH calls are new, even if the same functions
   were open before.  With ENTERED the innermost begins now; of the others nobody knows how often
   they were called.  Returns whether that took any event.  */
static bool move_to(struct otf2_cursor *cursor, uint32_t target, uint32_t fresh, bool entered)
{
    const struct context_node *nodes = cursor->lookup->contexts;
    uint32_t depth = nodes[target].depth, open = cursor->frames->len;
    uint32_t most_kept = MIN(depth - MIN(fresh, depth), open);

    GArray *path = g_array_set_size(cursor->path, 0);
    for (uint32_t at = target; at != NO_INDEX; at = nodes[at].parent) {
        if (nodes[at].depth <= most_kept && frame_at(cursor, nodes[at].depth)->node == at)
            break;
        g_array_append_val(path, at);
    }
    /* A call that has moved on to another line is another node.  */
    uint32_t kept = depth - path->len;
    for (; kept < most_kept; kept++) {
        struct frame *frame = frame_at(cursor, kept + 1);
        uint32_t node = g_array_index(path, uint32_t, depth - kept - 1);
        if (nodes[frame->node].function != nodes[node].function)
            break;
        frame->node = node;
    }
    leave_down_to(cursor, kept);
    for (uint32_t left = depth - kept; left--;)
        push(cursor, (struct frame){g_array_index(path, uint32_t, left), entered && !left});
    return kept < open || kept < depth;
}

/* NO_INDEX if the record is of no use, and then it has been counted.  */
static uint32_t find_context(struct otf2_cursor *cursor, OTF2_CallingContextRef context)
{
    records_resume_measurement(cursor);
    uint32_t node = catalog_position(cursor->lookup->catalog, ENTRY_CONTEXT, context);
    if (node != NO_INDEX)
        return node;
    if (context != OTF2_UNDEFINED_CALLING_CONTEXT)
        cursor_warn(cursor, _("calling context %u is not defined in %s; ignored this record"),
                    context, cursor->lookup->catalog->path);
    cursor_add_other(cursor);
    return NO_INDEX;
}

/* An unwind distance is the number of new calls, plus one.  */
static OTF2_CallbackCode on_context_enter(RECORD_PARAMETERS, OTF2_CallingContextRef context,
                                          uint32_t distance)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    uint32_t node = find_context(cursor, context);
    if (node != NO_INDEX)
        move_to(cursor, node, MAX(distance, 2) - 1, true);
    return cursor_status(cursor);
}

static OTF2_CallbackCode on_context_leave(RECORD_PARAMETERS, OTF2_CallingContextRef context)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    uint32_t node = find_context(cursor, context);
    if (node != NO_INDEX) {
        move_to(cursor, node, 0, false);
        leave_down_to(cursor, cursor->frames->len - 1);
    }
    return cursor_status(cursor);
}

static OTF2_CallbackCode on_context_sample(RECORD_PARAMETERS, OTF2_CallingContextRef context,
                                           uint32_t distance,
                                           OTF2_InterruptGeneratorRef generator G_GNUC_UNUSED)
{
    struct otf2_cursor *cursor = cursor_arrive(data, time, position);
    uint32_t node = find_context(cursor, context);
    if (node != NO_INDEX && !move_to(cursor, node, MAX(distance, 1) - 1, false))
        cursor_add_other(cursor);
    return cursor_status(cursor);
}

/* What only samples have shown is never left, and that is no fault.  */
void records_finish_calls(struct otf2_cursor *cursor)
{
    uint32_t depth = cursor->frames->len;
    while (depth && !frame_at(cursor, depth)->entered)
        depth--;
    leave_down_to(cursor, depth);
}

void records_set_calls(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(callbacks, on_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, on_context_sample);
}
