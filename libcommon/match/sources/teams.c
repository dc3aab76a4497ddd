/* Records barriers and taskwaits.  A thread may run tasks in them, which is work.  So each is cut
   into the stretches in which it is the innermost call: one before a task waits for that task to be
   created, and those after the last wait for the team, or for the children.  */
#include "match/sources/teams.h"

#include "match/recorder.h"

/* An open barrier or taskwait.  */
struct frame {
    uint32_t row;
    uint32_t first_stretch;
    uint64_t arrived; /* when it last had work */
    bool is_suspended;
};

/* Where a thread stands in one team.  */
struct membership {
    uint32_t team;
    uint32_t base; /* the row in which it runs explicit tasks */
    uint64_t task;
    bool in_task; /* an explicit one */
};

struct state {
    struct vector frames, stretches; /* stacks; the stretches are calls */
    struct vector outer;             /* struct membership */
    struct membership now;
    uint64_t parent; /* as last recorded, for "parent_team" */
    uint32_t parent_team;
    bool has_parent;
    uint32_t row; /* of the stretch that is running, or NO_INDEX */
    uint64_t since;
};

static inline bool is_meeting(const struct recorder *recorder, uint32_t row)
{
    enum construct construct = recorder_construct(recorder, row);
    return construct == CONSTRUCT_BARRIER || construct == CONSTRUCT_PTHREAD_BARRIER ||
           construct == CONSTRUCT_TASKWAIT;
}

static uint64_t implicit_task(const struct recorder *recorder)
{
    return UINT64_MAX - recorder->track->process;
}

static bool begin(void *data, struct recorder *recorder)
{
    struct state *state = data;
    state->now = (struct membership){NO_INDEX, NO_INDEX, implicit_task(recorder), false};
    state->row = NO_INDEX;
    return recorder->match->traits.has_threads;
}

static bool watches(G_GNUC_UNUSED void *data, struct recorder *recorder, uint32_t row)
{
    return is_meeting(recorder, row) || is_meeting(recorder, recorder->track->rows[row].parent);
}

static struct frame *top_frame(const struct state *state)
{
    return &VECTOR_AT(&state->frames, struct frame, state->frames.count - 1);
}

static inline void end_stretch(struct state *state, struct recorder *recorder, uint64_t time)
{
    if (state->row != NO_INDEX && time > state->since)
        *VECTOR_ADD(&state->stretches, uint32_t) =
            recorder_add_call(recorder, state->row, state->since, time);
    state->row = NO_INDEX;
}

static void begin_stretch(struct state *state, uint32_t row, uint64_t time)
{
    state->row = row;
    state->since = time;
}

static struct channel channel_of(const struct state *state, enum team_channel kind)
{
    return (struct channel){kind == CHANNEL_PTHREAD_BARRIERS ? NO_INDEX : state->now.team, NO_INDEX,
                            SOURCE_TEAMS, (uint8_t)kind, 0};
}

/* Adds ARRIVAL once for each stretch from FIRST on, or for an empty one in ROW.  Returns the last.
 */
static uint32_t add_waits(struct state *state, struct recorder *recorder, enum team_channel channel,
                          struct arrival arrival, size_t first, uint32_t row)
{
    if (state->stretches.count == first)
        *VECTOR_ADD(&state->stretches, uint32_t) =
            recorder_add_call(recorder, row, arrival.stamp, arrival.stamp);
    uint32_t last = NO_INDEX;
    arrival.flags = ARRIVAL_WAITS;
    for (size_t i = first; i < state->stretches.count; i++) {
        arrival.call = VECTOR_AT(&state->stretches, uint32_t, i);
        last = recorder_add(recorder, channel_of(state, channel), arrival);
    }
    state->stretches.count = first;
    return last;
}

static void skip_stretches(struct state *state, struct recorder *recorder, size_t first)
{
    for (; state->stretches.count > first; state->stretches.count--)
        recorder_skip_call(recorder,
                           VECTOR_AT(&state->stretches, uint32_t, state->stretches.count - 1));
}

static void enter(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    const struct track_row *own = &recorder->track->rows[row];
    end_stretch(state, recorder, time);
    if (!is_meeting(recorder, row)) {
        /* No record says which task this is.  */
        if (own->role == ROLE_WORK && !state->now.in_task)
            skip_stretches(state, recorder, top_frame(state)->first_stretch);
        return;
    }
    /* OMPT has a call for the waiting within that of the construct.  */
    if (recorder_construct(recorder, own->parent) != recorder_construct(recorder, row))
        *VECTOR_ADD(&state->frames, struct frame) =
            (struct frame){row, (uint32_t)state->stretches.count, time, false};
    begin_stretch(state, row, time);
}

static void leave_frame(struct state *state, struct recorder *recorder, uint64_t time)
{
    struct frame frame = *top_frame(state);
    enum construct construct = recorder_construct(recorder, frame.row);
    state->frames.count--;
    if (construct != CONSTRUCT_TASKWAIT) {
        struct arrival part = {frame.arrived, time,
                               .key = recorder->track->rows[frame.row].function,
                               .pattern = WAIT_THREAD_BARRIER, .kind = BARRIER_PART};
        struct arrival *last = recorder_arrival(
            recorder,
            add_waits(state, recorder,
                      construct == CONSTRUCT_BARRIER ? CHANNEL_BARRIERS : CHANNEL_PTHREAD_BARRIERS,
                      part, frame.first_stretch, frame.row));
        last->kind = BARRIER_ARRIVAL;
        last->flags |= ARRIVAL_AWAITED;
    } else if (frame.is_suspended) {
        state->stretches.count = frame.first_stretch;
    } else {
        add_waits(state, recorder, CHANNEL_TASKS,
                  (struct arrival){time, time, .key = state->now.task, .pattern = WAIT_TASK,
                                   .kind = TASK_AWAITS_CHILDREN},
                  frame.first_stretch, frame.row);
    }
}

static void leave(void *data, struct recorder *recorder, uint32_t row, uint64_t time)
{
    struct state *state = data;
    const struct track_row *own = &recorder->track->rows[row];
    end_stretch(state, recorder, time);
    if (top_frame(state)->row == row)
        leave_frame(state, recorder, time);
    if (!is_meeting(recorder, own->parent))
        return;
    if (own->role == ROLE_WORK)
        top_frame(state)->arrived = time;
    if (!top_frame(state)->is_suspended && !(state->now.in_task && own->parent == state->now.base))
        begin_stretch(state, own->parent, time);
}

static void add_event(const struct state *state, struct recorder *recorder, enum task_arrival kind,
                      uint64_t task, uint64_t time)
{
    recorder_add(
        recorder, channel_of(state, CHANNEL_TASKS),
        (struct arrival){time, time, .key = task, .call = NO_INDEX, .kind = (uint8_t)kind});
}

static void create_task(struct state *state, struct recorder *recorder,
                        const struct operation *operation)
{
    if (!state->has_parent || state->parent != state->now.task ||
        state->parent_team != state->now.team)
        add_event(state, recorder, TASK_PARENT, state->now.task, operation->begin);
    state->has_parent = true;
    state->parent = state->now.task;
    state->parent_team = state->now.team;
    add_event(state, recorder, TASK_CREATED, operation->task, operation->begin);
}

/* The walker is about to leave the calls of the task that has run so far.  */
static void switch_task(struct state *state, struct recorder *recorder,
                        const struct operation *operation)
{
    struct membership *now = &state->now;
    bool in_meeting = is_meeting(recorder, operation->row);
    bool suspends = now->in_task && operation->row != now->base;
    end_stretch(state, recorder, operation->begin);
    if (in_meeting && suspends)
        top_frame(state)->is_suspended = true;
    if (!now->in_task)
        now->base = operation->row;
    now->in_task = !(operation->flags & OPERATION_IMPLICIT_TASK);
    now->task = now->in_task ? operation->task : implicit_task(recorder);
    if (now->in_task && operation->row != NO_INDEX) {
        bool at_barrier = recorder_construct(recorder, operation->row) == CONSTRUCT_BARRIER;
        add_waits(state, recorder, CHANNEL_TASKS,
                  (struct arrival){operation->begin, operation->begin, .key = operation->task,
                                   .pattern = at_barrier ? WAIT_THREAD_BARRIER : WAIT_TASK,
                                   .kind = TASK_STARTS},
                  in_meeting ? top_frame(state)->first_stretch : state->stretches.count,
                  operation->row);
    } else if (in_meeting && !suspends) {
        begin_stretch(state, operation->row, operation->begin);
    }
}

static void complete_task(struct state *state, struct recorder *recorder,
                          const struct operation *operation)
{
    add_event(state, recorder, TASK_COMPLETED, operation->task, operation->begin);
    if (!state->now.in_task || state->now.task != operation->task)
        return;
    state->now.in_task = false;
    state->now.task = implicit_task(recorder);
    if (operation->row == state->now.base && is_meeting(recorder, operation->row)) {
        top_frame(state)->arrived = operation->begin;
        begin_stretch(state, operation->row, operation->begin);
    }
}

static void take_operation(void *data, struct recorder *recorder, const struct operation *operation)
{
    struct state *state = data;
    if (operation->kind == OPERATION_TEAM_BEGIN) {
        *VECTOR_ADD(&state->outer, struct membership) = state->now;
        state->now =
            (struct membership){operation->communicator, NO_INDEX, implicit_task(recorder), false};
    } else if (operation->kind == OPERATION_TEAM_END) {
        if (state->outer.count)
            state->now = VECTOR_AT(&state->outer, struct membership, --state->outer.count);
    } else if (operation->kind == OPERATION_TASK_CREATE) {
        create_task(state, recorder, operation);
    } else if (operation->kind == OPERATION_TASK_SWITCH) {
        switch_task(state, recorder, operation);
    } else {
        complete_task(state, recorder, operation);
    }
}

static void finish(void *data, G_GNUC_UNUSED struct recorder *recorder)
{
    struct state *state = data;
    vector_clear(&state->frames);
    vector_clear(&state->stretches);
    vector_clear(&state->outer);
}

static void match(struct matching *matching, const struct queue *queues, size_t count)
{
    (queues->channel.kind == CHANNEL_TASKS ? tasks_match : barriers_match)(matching, queues, count);
}

const struct source team_source = {
    .state_size = sizeof(struct state),
    .operations = 1U << OPERATION_TEAM_BEGIN | 1U << OPERATION_TEAM_END |
                  1U << OPERATION_TASK_CREATE | 1U << OPERATION_TASK_SWITCH |
                  1U << OPERATION_TASK_COMPLETE,
    .begin = begin,
    .watches = watches,
    .enter = enter,
    .leave = leave,
    .operation = take_operation,
    .finish = finish,
    .match = match,
};
