#include "metric/calltree.h"

#include "util/error.h"
#include "util/i18n.h"

void call_tree_reset(struct call_tree *tree)
{
    g_free(tree->track.rows);
    idmap_clear(&tree->children);
    idmap_clear(&tree->open_counts);
    idmap_clear(&tree->anchors);
    idmap_clear(&tree->row_anchors);
    *tree = (struct call_tree){
        .track = tree->track, .top = NO_INDEX, .marked = NO_INDEX, .init_row = NO_INDEX};
    tree->track.rows = NULL;
    tree->track.row_count = 0;
}

/* Adds TICKS, which may wrap, to every open call.  */
static void shift_open_calls(struct call_tree *tree, uint64_t ticks)
{
    for (uint32_t row = tree->top; row != NO_INDEX; row = tree->track.rows[row].parent)
        tree->track.rows[row].inclusive += ticks;
}

static void add_up_roles(const struct call_tree *tree, uint64_t ticks[ROLE_COUNT])
{
    const struct track_row *rows = tree->track.rows;
    for (uint32_t row = 0; row < tree->track.row_count; row++) {
        ticks[rows[row].role] += rows[row].inclusive;
        if (rows[row].parent != NO_INDEX)
            ticks[rows[rows[row].parent].role] -= rows[row].inclusive;
    }
}

static void close_span(struct call_tree *tree, uint64_t now)
{
    struct lifetime *life = &tree->lifetime;
    shift_open_calls(tree, now);
    add_up_roles(tree, life->role_ticks);
    if (tree->init_row != NO_INDEX) {
        uint64_t in_init = tree->track.rows[tree->init_row].inclusive;
        life->work_begin = tree->init_time + in_init;
        life->role_ticks[ROLE_STARTUP] -= in_init;
    }
    shift_open_calls(tree, -now);
    life->work_end = now;
    tree->track.span.to = MIN(tree->track.span.to, now);
    tree->span_closed = true;
}

static void pass_milestone(struct call_tree *tree, enum milestone milestone, uint64_t now)
{
    if (milestone == MILESTONE_FINALIZE) {
        close_span(tree, now);
    } else if (tree->init_row == NO_INDEX) {
        tree->init_row = tree->track.row_count;
        tree->init_time = now;
        tree->track.span.from = MAX(tree->track.span.from, now);
        shift_open_calls(tree, now);
        add_up_roles(tree, tree->before_init);
        shift_open_calls(tree, -now);
    }
}

uint32_t call_tree_add(struct call_tree *tree, uint32_t function, uint64_t time, GError **error)
{
    struct track *track = &tree->track;
    const struct function *callee = &track->definitions->functions[function];
    struct track_row caller =
        tree->top == NO_INDEX ? (struct track_row){0} : track->rows[tree->top];
    if (caller.depth == SCAN_DEEPEST_STACK) {
        fail(error, _("%s: calls are nested deeper than the limit of %d"), track->file,
             SCAN_DEEPEST_STACK);
        return NO_INDEX;
    }
    if (track->row_count == SCAN_MOST_PATHS) {
        fail(error, _("%s: there are more call paths than the limit of %d"), track->file,
             SCAN_MOST_PATHS);
        return NO_INDEX;
    }
    if (callee->milestone && caller.role != ROLE_STARTUP && !tree->span_closed)
        pass_milestone(tree, callee->milestone, time);

    if (track->row_count == tree->capacity) {
        tree->capacity = MAX(2 * tree->capacity, 16);
        track->rows = g_renew(struct track_row, track->rows, tree->capacity);
    }
    track->rows[track->row_count] =
        (struct track_row){.parent = tree->top,
                           .function = function,
                           .depth = caller.depth + 1,
                           .role = role_of_call(caller.role, callee->role)};
    idmap_set(&tree->children, idmap_pair(tree->top, function), track->row_count);
    uint32_t anchor = tree->top == NO_INDEX ? idmap_get(&tree->anchors, function) : NO_INDEX;
    if (anchor != NO_INDEX)
        idmap_set(&tree->row_anchors, track->row_count, anchor);
    return track->row_count++;
}

void call_tree_add_overlap(struct call_tree *tree, uint32_t caller, uint32_t function,
                           uint64_t ticks)
{
    uint32_t row = idmap_get(&tree->children, idmap_pair(caller, function));
    if (row == NO_INDEX) {
        /* It began before the interval.  Past a limit, the next call fails too.  */
        uint32_t top = tree->top;
        tree->top = caller;
        row = call_tree_add(tree, function, tree->lifetime.first, NULL);
        tree->top = top;
    }
    for (; row != NO_INDEX; row = tree->track.rows[row].parent)
        tree->track.rows[row].inclusive += ticks;
}

static uint32_t open_count(const struct call_tree *tree, uint32_t function)
{
    uint32_t count = idmap_get(&tree->open_counts, function);
    return count == NO_INDEX ? 0 : count;
}

static uint32_t depth_of(const struct call_tree *tree, uint32_t row)
{
    return row == NO_INDEX ? 0 : tree->track.rows[row].depth;
}

bool call_tree_is_open(struct call_tree *tree, uint32_t function)
{
    /* The counts follow the stack only when asked, by the calls that differ since the last time. */
    const struct track_row *rows = tree->track.rows;
    for (uint32_t left = tree->marked, entered = tree->top; left != entered;) {
        bool leaving = depth_of(tree, left) >= depth_of(tree, entered);
        uint32_t *row = leaving ? &left : &entered;
        uint32_t count = open_count(tree, rows[*row].function);
        idmap_set(&tree->open_counts, rows[*row].function, leaving ? count - 1 : count + 1);
        *row = rows[*row].parent;
    }
    tree->marked = tree->top;
    return open_count(tree, function) > 0;
}

static void complete_lifetime(struct call_tree *tree)
{
    struct lifetime *life = &tree->lifetime;
    if (!tree->span_closed)
        close_span(tree, life->last);
    if (tree->init_row == NO_INDEX)
        life->work_begin = life->first;
    life->role_ticks[ROLE_WORK] = life->work_end - life->work_begin;
    for (enum role role = ROLE_WORK + 1; role < ROLE_COUNT; role++) {
        life->role_ticks[role] -= tree->before_init[role];
        life->role_ticks[ROLE_WORK] -= life->role_ticks[role];
    }
}

struct rows call_tree_finish(struct call_tree *tree)
{
    complete_lifetime(tree);
    struct call_row *calls = g_new0(struct call_row, tree->track.row_count);
    for (uint32_t i = 0; i < tree->track.row_count; i++) {
        const struct track_row *row = &tree->track.rows[i];
        uint32_t anchor = idmap_get(&tree->row_anchors, i);
        calls[i] = (struct call_row){
            row->parent, row->function,  NO_INDEX,      anchor == NO_INDEX ? 0 : anchor,
            row->calls,  row->inclusive, row->inclusive};
        if (row->parent != NO_INDEX)
            calls[row->parent].exclusive -= row->inclusive;
    }
    return (struct rows){calls, tree->track.row_count};
}
