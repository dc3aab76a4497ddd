/* Calls across a gap, where records are lost.  A lost leave would make its call last to the end of
   the run.  So all calls end before the gap, and those that the next records show to be open are
   resumed after it.  */

#include "trace/otf2/cursor.h"

/* What a stretch of records between gaps does to the call stack.  Both have region ids.  */
struct stretch {
    GArray *left;    /* without being entered, innermost first */
    GArray *entered; /* and not left, outermost first */
};

/* Follows RECORD, which DECODER has just given, and the records after it up to the next gap.  */
static void follow(struct stretch *stretch, struct otf2_decoder *decoder, struct otf2_record record)
{
    uint64_t number = record.number;
    do {
        if (record.row == ROW_Leave && stretch->entered->len)
            g_array_set_size(stretch->entered, stretch->entered->len - 1);
        else if (record.row == ROW_Leave || record.row == ROW_Enter)
            g_array_append_val(record.row == ROW_Leave ? stretch->left : stretch->entered,
                               record.arguments[0].id);
    } while (otf2_decoder_next(decoder, &record) && record.number == ++number);
}

/* The stretch that starts with the cursor's last record FIRST, or with NULL the file's first.  */
static void read_stretch(struct stretch *stretch, struct otf2_cursor *cursor,
                         const struct otf2_record *first)
{
    const struct otf2_chunks *chunks = &cursor->decoder.chunks;
    g_array_set_size(stretch->left, 0);
    g_array_set_size(stretch->entered, 0);
    struct otf2_decoder decoder;
    cursor_open_helper(cursor, cursor->common.stream, &decoder);
    struct otf2_record record;
    if (first) {
        otf2_chunks_seek(&decoder.chunks, otf2_chunks_offset(chunks, chunks->next));
        decoder.chunks.at = chunks->at;
        follow(stretch, &decoder, *first);
    } else if (otf2_decoder_next(&decoder, &record) && record.number == 1) {
        follow(stretch, &decoder, record);
    }
    otf2_decoder_close_helper(&cursor->decoder, &decoder);
}

/* The callers of REGION on STACK, or none if it is not there.  */
static guint count_callers(const GArray *stack, uint32_t region)
{
    for (guint i = 0; i < stack->len; i++)
        if (g_array_index(stack, uint32_t, i) == region)
            return i;
    return 0;
}

static void resume(struct otf2_cursor *cursor, uint32_t region)
{
    uint32_t function = idmap_get(&cursor->lookup->function_of_region, region);
    cursor_add(cursor, EVENT_RESUME,
               function == NO_INDEX ? cursor_missing(cursor, OF_REGION, region) : function);
}

void lower_gap(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) entered = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct stretch stretch = {left, entered};
    GArray *stack = cursor->open_at_gap;
    if (!cursor->state.had_gap) {
        read_stretch(&stretch, cursor, NULL);
        g_array_append_vals(stack, entered->data, entered->len);
    }
    cursor->state.had_gap = true;
    memset(cursor->state.begun, 0, sizeof cursor->state.begun);
    for (guint i = 0; i < stack->len; i++)
        cursor_add(cursor, EVENT_LEAVE, NO_INDEX);

    cursor->at.line = record->number;
    lower_time(cursor, record->time);
    cursor_add(cursor, EVENT_GAP, NO_INDEX);
    read_stretch(&stretch, cursor, record);
    g_array_set_size(
        stack, left->len ? count_callers(stack, g_array_index(left, uint32_t, left->len - 1)) : 0);
    for (guint i = 0; i < stack->len; i++)
        resume(cursor, g_array_index(stack, uint32_t, i));
    for (guint i = left->len; i--;)
        resume(cursor, g_array_index(left, uint32_t, i));
    g_array_append_vals(stack, entered->data, entered->len);
}
