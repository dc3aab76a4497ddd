#include "metric/threads.h"

#include "metric/keyed.h"

struct fork {
    uint64_t time;
    uint32_t workers;
};

struct state {
    const struct track *track; /* NULL if there is nothing to collect */
    struct thread_time sums;
    struct keyed_rows rows;
    uint64_t counted_from; /* the start of the span, as far as it was known */

    struct fork *forks; /* those not yet joined; a GArray is too slow for millions of regions */
    size_t fork_count, fork_capacity;
    uint32_t teams; /* that are open */
    bool is_worker; /* in the outermost of them */
    uint64_t team_begin, thread_end;
    bool has_ended;

    /* Calls are followed only in a gap, or in a thread that takes locks.  */
    enum {
        NO_GAP,
        FORKING,
        JOINING
    } gap;
    uint32_t gap_depth;
    uint32_t top, locks_held, rows_seen;
    bool takes_locks, unlocks;
    uint64_t now;
};

static void begin(void *data, const struct track *track, const void *has_threads)
{
    struct state *state = data;
    if (!*(const bool *)has_threads ||
        track->definitions->processes[track->process].kind > PROCESS_THREAD)
        return;
    state->track = track;
    state->top = NO_INDEX;
    state->counted_from = track->span.from;
}

/* A communicator that does not list the forking thread is not its team: EZTrace reuses ids.  */
static inline void size_team(struct fork *fork, const struct track *track, uint32_t communicator)
{
    if (communicator == NO_INDEX)
        return;
    const struct communicator *team = &track->definitions->communicators[communicator];
    if (team->member_count && team->members[0] == track->process &&
        (team->member_count == 1 || team->members[1] == NO_INDEX ||
         track->definitions->processes[team->members[1]].kind == PROCESS_THREAD))
        fork->workers = team->member_count - 1;
}

static void open_gap(struct state *state, const struct track *track, uint32_t row, bool joins)
{
    state->gap = joins ? JOINING : FORKING;
    state->top = row;
    state->gap_depth = row == NO_INDEX ? 0 : track->rows[row].depth;
}

static inline void begin_fork(struct state *state, const struct track *track,
                              const struct operation *operation, uint32_t row)
{
    if (state->fork_count == state->fork_capacity) {
        state->fork_capacity = 2 * state->fork_capacity + 1;
        state->forks = g_renew(struct fork, state->forks, state->fork_capacity);
    }
    state->forks[state->fork_count++] =
        (struct fork){operation->begin, MAX(operation->thread_count, 1) - 1};
    open_gap(state, track, row, false);
}

static inline void join(struct state *state, const struct track *track, uint64_t time)
{
    const struct fork *fork = &state->forks[--state->fork_count];
    uint64_t ticks = track_clip(track, fork->time, time);
    state->sums.engaged = add_saturating(state->sums.engaged,
                                         (uint64_t)MIN((uint128)ticks * fork->workers, UINT64_MAX));
    if (!state->fork_count && ticks) {
        state->sums.forks++;
        state->sums.forked += ticks;
    }
    state->gap = NO_GAP;
}

static inline void begin_team(struct state *state, const struct track *track,
                              const struct operation *operation)
{
    if (state->gap == FORKING)
        size_team(&state->forks[state->fork_count - 1], track, operation->communicator);
    if (!state->teams++) {
        state->is_worker = state->gap != FORKING;
        state->sums.is_worker |= state->is_worker;
        state->team_begin = operation->begin;
    }
    state->gap = NO_GAP;
}

static inline void end_team(struct state *state, const struct track *track, uint32_t row,
                            uint64_t time)
{
    uint64_t ticks = track_clip(track, state->team_begin, time);
    if (--state->teams == 0 && state->is_worker) {
        state->sums.teams += ticks > 0;
        state->sums.teamed += ticks;
    } else if (state->fork_count) {
        open_gap(state, track, row, true);
    }
}

static inline __attribute__((always_inline)) void take_operation(struct state *state,
                                                                 const struct track *track,
                                                                 const struct operation *operation,
                                                                 uint32_t row)
{
    if (operation->kind == OPERATION_FORK) {
        begin_fork(state, track, operation, row);
    } else if (operation->kind == OPERATION_JOIN && state->fork_count) {
        join(state, track, operation->begin);
    } else if (operation->kind == OPERATION_TEAM_BEGIN) {
        begin_team(state, track, operation);
    } else if (operation->kind == OPERATION_TEAM_END && state->teams) {
        end_team(state, track, row, operation->begin);
    } else if (operation->kind == OPERATION_THREAD_BEGIN) {
        state->sums.begins++;
        if (state->has_ended)
            state->sums.dead += track_clip(track, state->thread_end, operation->begin);
        state->has_ended = false;
    } else if (operation->kind == OPERATION_THREAD_END) {
        state->has_ended = true;
        state->thread_end = operation->begin;
    }
}

static struct thread_row *top_row(struct state *state)
{
    struct thread_row *row = keyed_rows_get(&state->rows, state->top, sizeof *row);
    row->row = state->top;
    return row;
}

static inline void pass_time(struct state *state, const struct track *track, uint64_t time)
{
    const struct track_row *top = state->top == NO_INDEX ? NULL : &track->rows[state->top];
    uint64_t ticks = track_clip(track, state->now, time);
    if (!ticks || (top && top->role != ROLE_WORK))
        return;
    if (state->gap && (!top || top->depth <= state->gap_depth)) {
        *(state->gap == FORKING ? &state->sums.forking : &state->sums.joining) += ticks;
        if (top)
            top_row(state)->runtime += ticks;
    } else if (state->locks_held) {
        *(top ? &top_row(state)->locked : &state->sums.locked) += ticks;
    }
}

static void follow_call(struct state *state, const struct track *track, const struct event *event)
{
    const struct track_row *row = &track->rows[event->ref];
    enum construct construct = track->definitions->functions[row->function].construct;
    bool leaves = event->kind == EVENT_LEAVE;
    state->top = leaves ? row->parent : event->ref;
    if (leaves && construct == CONSTRUCT_LOCK)
        state->locks_held++;
    else if (!leaves && construct == CONSTRUCT_UNLOCK && state->locks_held)
        state->locks_held--;
}

/* The span starts anew when MPI_Init turns up.  */
static void catch_up(struct state *state, const struct track *track)
{
    if (state->counted_from != track->span.from) {
        state->counted_from = track->span.from;
        state->sums =
            (struct thread_time){.begins = state->sums.begins, .is_worker = state->sums.is_worker};
        g_free(keyed_rows_take(&state->rows).data);
    }
    for (; state->rows_seen < track->row_count; state->rows_seen++) {
        uint32_t function = track->rows[state->rows_seen].function;
        state->takes_locks |= track->definitions->functions[function].construct == CONSTRUCT_LOCK;
        state->unlocks |= track->definitions->functions[function].construct == CONSTRUCT_UNLOCK;
    }
}

static void precede(void *data, const struct operation *operation)
{
    struct state *state = data;
    if (state->track)
        take_operation(state, state->track, operation, NO_INDEX);
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (!state->track)
        return;
    catch_up(state, track);
    if (!state->gap && !state->takes_locks && !slice->operation_count)
        return;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (!state->gap && !state->takes_locks) {
            while (event < end - 1 && event->kind != EVENT_OPERATION)
                event++;
        } else {
            if (state->gap || state->locks_held)
                pass_time(state, track, event->time);
            if (event->kind <= EVENT_RESUME)
                follow_call(state, track, event);
        }
        state->now = event->time;
        if (event->kind == EVENT_OPERATION)
            take_operation(state, track, &slice->operations[event->ref],
                           slice->operations[event->ref].row);
    }
}

/* Some tracers record when a lock is taken, and not when it is released.  */
static void forget_locks(struct thread_time *sums, struct rows rows)
{
    sums->locked = 0;
    for (size_t i = 0; i < rows.count; i++)
        ((struct thread_row *)rows.data)[i].locked = 0;
}

static void finish(void *data, const struct track *track, struct rows *results)
{
    struct state *state = data;
    if (!state->track)
        return;
    catch_up(state, track);
    if (state->gap && state->now >= track->span.from)
        pass_time(state, track, track->span.to);
    while (state->teams)
        end_team(state, track, NO_INDEX, track->span.to);
    while (state->fork_count)
        join(state, track, track->span.to);
    g_free(state->forks);
    results[TABLE_THREAD_ROWS] = keyed_rows_take(&state->rows);
    if (!state->unlocks)
        forget_locks(&state->sums, results[TABLE_THREAD_ROWS]);
    if (track->span.from < track->span.to)
        results[TABLE_THREAD_TIMES] = (struct rows){g_memdup2(&state->sums, sizeof state->sums), 1};
}

const struct collector thread_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {[TABLE_THREAD_TIMES] = sizeof(struct thread_time),
                  [TABLE_THREAD_ROWS] = sizeof(struct thread_row)},
    .begin = begin,
    .precede = precede,
    .consume = consume,
    .finish = finish,
};
