/* Enters and leaves, plain or with a calling context, and samples of the context.  */

#include "trace/otf2/cursor.h"
#include "util/i18n.h"

static void lower_call(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    enum event_kind kind = record->row == ROW_Enter ? EVENT_ENTER : EVENT_LEAVE;
    OTF2_RegionRef region = record->arguments[0].id;
    lower_resume_measurement(cursor);
    uint32_t function = idmap_get(&cursor->lookup->function_of_region, region);
    bool innermost = kind == EVENT_LEAVE && region == OTF2_UNDEFINED_REGION;
    if (function == NO_INDEX && !innermost)
        cursor_missing(cursor, OF_REGION, region);
    cursor_add(cursor, kind, function);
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
    lower_resume_measurement(cursor);
    uint32_t node = catalog_position(cursor->lookup->catalog, OF_CONTEXT, context);
    if (node != NO_INDEX)
        return node;
    if (context != OTF2_UNDEFINED_CALLING_CONTEXT)
        cursor_warn(cursor, _("calling context %u is not defined in %s; ignored this record"),
                    context, cursor->lookup->catalog->path);
    cursor_add_other(cursor);
    return NO_INDEX;
}

/* The second argument, the unwind distance, is the number of new calls plus one.  */
static void lower_context_enter(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    uint32_t node = find_context(cursor, record->arguments[0].id);
    if (node != NO_INDEX)
        move_to(cursor, node, MAX(record->arguments[1].id, 2) - 1, true);
}

static void lower_context_leave(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    uint32_t node = find_context(cursor, record->arguments[0].id);
    if (node != NO_INDEX) {
        move_to(cursor, node, 0, false);
        leave_down_to(cursor, cursor->frames->len - 1);
    }
}

/* How many calls of the sample NODE are new.  One that was entered goes on until it is left, even
   if the DISTANCE says otherwise, as it does when it counts perf's marks for kernel and user.  */
static uint32_t count_fresh(const struct otf2_cursor *cursor, uint32_t node, uint32_t distance)
{
    if (!cursor->lookup->trusts_unwinding)
        return 0;
    uint32_t depth = cursor->lookup->contexts[node].depth, fresh = 0;
    while (fresh + 1 < distance && fresh < depth &&
           !(depth - fresh <= cursor->frames->len && frame_at(cursor, depth - fresh)->entered))
        fresh++;
    return fresh;
}

static void lower_context_sample(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    uint32_t node = find_context(cursor, record->arguments[0].id);
    if (node == NO_INDEX)
        return;
    if (!move_to(cursor, node, count_fresh(cursor, node, record->arguments[1].id), false))
        cursor_add_other(cursor);
    uint32_t line = cursor->lookup->contexts[node].own_line;
    if (line != NO_INDEX && !frame_at(cursor, cursor->frames->len)->entered)
        cursor_add(cursor, EVENT_CALL_SITE, line);
}

/* What only samples have shown is never left, and that is no fault.  */
void lower_finish_calls(struct otf2_cursor *cursor)
{
    uint32_t depth = cursor->frames->len;
    while (depth && !frame_at(cursor, depth)->entered)
        depth--;
    leave_down_to(cursor, depth);
}

const struct lowering call_lowerings[] = {
    {ROW_Enter, .lower = lower_call},
    {ROW_Leave, .lower = lower_call},
    {ROW_CallingContextEnter, .lower = lower_context_enter},
    {ROW_CallingContextLeave, .lower = lower_context_leave},
    {ROW_CallingContextSample, .lower = lower_context_sample},
    {0},
};
