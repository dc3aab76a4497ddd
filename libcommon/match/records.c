/* The collector of communication records.  */
#include "match/records.h"

#include "match/kinds.h"
#include "match/vector.h"
#include "util/idmap.h"

/* In place of a record's lane.  */
#define LANE_POSTED (NO_INDEX - 1) /* a receive whose sender is not known yet */
#define LANE_CANCELLED NO_INDEX

enum {
    /* While records are put in order, their old array shrinks in steps of this many.  */
    SHRINK_STEP = 1 << 14
};

struct row_state {
    uint64_t entered; /* its latest call */
    enum call_kind kind;
};

struct recorder {
    const struct track *track;
    bool for_faults;
    /* Records stay in the order of their posting until the end.  */
    struct vector records, lane_of, origins;
    struct vector lanes, calls, lengths;
    struct idmap lane_indexes[LANE_KINDS], length_indexes;
    struct idmap requests; /* the records of those that are open */
    struct idmap earlier;  /* by lane and tag */
    struct idmap patterns; /* by collective */
    struct omissions omissions;

    struct vector rows;       /* struct row_state */
    struct vector open_calls; /* indexes of those that have not been left */
    uint32_t open_row;        /* that of the innermost of those */
    uint32_t message_call;    /* the latest that a message asked for */
    uint32_t entered_row;     /* the latest */
    struct event last_leave;  /* of an MPI call */
    bool sought_mpi, names_mpi;
};

static void begin(void *state, const struct track *track, const void *settings)
{
    struct recorder *recorder = state;
    recorder->track = track;
    recorder->for_faults = *(const enum match_purpose *)settings == MATCH_FOR_FAULTS;
    recorder->open_row = recorder->message_call = recorder->entered_row = NO_INDEX;
    recorder->last_leave.ref = NO_INDEX;
}

static uint32_t find_lane(struct recorder *recorder, enum lane_kind kind,
                          const struct operation *operation)
{
    uint32_t peer = kind == LANE_COLLECTIVE ? NO_INDEX : operation->peer;
    uint64_t key = idmap_pair(peer, operation->communicator);
    uint32_t lane = idmap_get(&recorder->lane_indexes[kind], key);
    if (G_UNLIKELY(lane == NO_INDEX)) {
        lane = (uint32_t)recorder->lanes.count;
        idmap_set(&recorder->lane_indexes[kind], key, lane);
        *VECTOR_ADD(&recorder->lanes, struct lane) =
            (struct lane){.kind = kind, .peer = peer, .communicator = operation->communicator};
    }
    return lane;
}

static uint32_t add_record(struct recorder *recorder, uint32_t lane, uint64_t start)
{
    *VECTOR_ADD(&recorder->lane_of, uint32_t) = lane;
    *VECTOR_ADD(&recorder->records, struct record) =
        (struct record){.start = start, .call = NO_INDEX, .detail = RECORD_NO_DETAIL};
    if (recorder->for_faults)
        *VECTOR_ADD(&recorder->origins, struct origin) = (struct origin){0};
    return (uint32_t)recorder->records.count - 1;
}

static struct record *record_at(const struct recorder *recorder, uint32_t index)
{
    return &VECTOR_AT(&recorder->records, struct record, index);
}

static uint32_t *lane_at(const struct recorder *recorder, uint32_t index)
{
    return &VECTOR_AT(&recorder->lane_of, uint32_t, index);
}

static const struct row_state *row_at(const struct recorder *recorder, uint32_t row)
{
    return &VECTOR_AT(&recorder->rows, struct row_state, row);
}

static uint32_t add_call(struct recorder *recorder, uint32_t row, uint64_t begin, uint64_t end)
{
    *VECTOR_ADD(&recorder->calls, struct wait) =
        (struct wait){.begin = begin, .end = end, .row = row & 0xffffff, .cause = NO_INDEX};
    return (uint32_t)recorder->calls.count - 1;
}

/* Adds a call that ends at END or when ROW is left, whichever comes first.  */
static uint32_t open_call(struct recorder *recorder, uint32_t row, uint64_t begin, uint64_t end)
{
    recorder->open_row = row;
    return *VECTOR_ADD(&recorder->open_calls, uint32_t) = add_call(recorder, row, begin, end);
}

static void close_calls(struct recorder *recorder, const struct event *leave)
{
    struct vector *open = &recorder->open_calls;
    for (recorder->open_row = NO_INDEX; open->count; open->count--) {
        struct wait *call =
            &VECTOR_AT(&recorder->calls, struct wait, VECTOR_AT(open, uint32_t, open->count - 1));
        if (call->row != leave->ref) {
            recorder->open_row = call->row;
            break;
        }
        call->end = MIN(call->end, leave->time);
    }
    recorder->message_call = NO_INDEX;
}

static bool trace_names_mpi(struct recorder *recorder)
{
    const struct definitions *definitions = recorder->track->definitions;
    for (uint32_t i = 0;
         !recorder->sought_mpi && !recorder->names_mpi && i < definitions->function_count; i++)
        recorder->names_mpi = definitions->functions[i].role == ROLE_MPI;
    recorder->sought_mpi = true;
    return recorder->names_mpi;
}

static enum call_kind kind_at(struct recorder *recorder, uint32_t row)
{
    if (row == NO_INDEX || recorder->for_faults)
        return CALL_OTHER;
    enum call_kind kind = row_at(recorder, row)->kind;
    /* A killed run has no definitions: a call that has called nothing must stand for MPI's.  */
    if (kind == CALL_OTHER && row == recorder->entered_row &&
        recorder->track->rows[row].role == ROLE_WORK && !trace_names_mpi(recorder))
        return CALL_BLOCKING;
    return kind;
}

static uint64_t posting_time(struct recorder *recorder, const struct operation *operation)
{
    return kind_at(recorder, operation->row) == CALL_OTHER
               ? operation->begin
               : row_at(recorder, operation->row)->entered;
}

/* All the messages that one call completes share an entry, since it waits only once.  */
static uint32_t completing_call(struct recorder *recorder, uint32_t row)
{
    enum call_kind kind = kind_at(recorder, row);
    if (kind != CALL_BLOCKING && kind != CALL_FINISHING)
        return NO_INDEX;
    if (recorder->message_call == NO_INDEX || recorder->open_row != row)
        recorder->message_call =
            open_call(recorder, row, row_at(recorder, row)->entered, UINT64_MAX);
    return recorder->message_call;
}

static struct record *describe_message(struct recorder *recorder, uint32_t index,
                                       const struct operation *message, uint64_t line)
{
    struct record *record = record_at(recorder, index);
    record->time = message->begin;
    record->tag = message->tag;
    if (recorder->for_faults)
        VECTOR_AT(&recorder->origins, struct origin, index) =
            (struct origin){line, message->begin, message->tag};
    return record;
}

static uint32_t length_index(struct recorder *recorder, uint64_t bytes)
{
    uint32_t index = idmap_get(&recorder->length_indexes, bytes);
    if (G_UNLIKELY(index == NO_INDEX && recorder->lengths.count < RECORD_NO_DETAIL)) {
        index = (uint32_t)recorder->lengths.count;
        idmap_set(&recorder->length_indexes, bytes, index);
        *VECTOR_ADD(&recorder->lengths, uint64_t) = bytes;
    }
    return index;
}

static void add_send(struct recorder *recorder, const struct operation *send, uint64_t line)
{
    uint32_t index =
        add_record(recorder, find_lane(recorder, LANE_SEND, send), posting_time(recorder, send));
    struct record *record = describe_message(recorder, index, send, line);
    record->detail = length_index(recorder, send->sent) & RECORD_NO_DETAIL;
    if (send->end > send->begin)
        record->flags = RECORD_TIMED;
    if (send->flags & OPERATION_NONBLOCKING)
        idmap_set(&recorder->requests, send->request, index);
    else
        record->call = completing_call(recorder, send->row);
}

/* The record that OPERATION completes, or NO_INDEX.  */
static uint32_t take_request(struct recorder *recorder, const struct operation *operation)
{
    uint32_t index = idmap_get(&recorder->requests, operation->request);
    idmap_remove(&recorder->requests, operation->request);
    return index;
}

static void add_receive(struct recorder *recorder, const struct operation *receive, uint64_t line)
{
    bool blocking = !(receive->flags & OPERATION_NONBLOCKING);
    uint32_t index = blocking ? NO_INDEX : take_request(recorder, receive);
    if (index != NO_INDEX && *lane_at(recorder, index) == LANE_POSTED) {
        recorder->omissions.open_posts--;
    } else {
        index = add_record(recorder, LANE_POSTED, posting_time(recorder, receive));
        if (!blocking || kind_at(recorder, receive->row) != CALL_BLOCKING)
            record_at(recorder, index)->flags = RECORD_NO_POST;
    }
    *lane_at(recorder, index) = find_lane(recorder, LANE_RECEIVE, receive);
    describe_message(recorder, index, receive, line)->call =
        completing_call(recorder, receive->row);
}

static void end_request(struct recorder *recorder, const struct operation *operation)
{
    uint32_t index = take_request(recorder, operation);
    if (index == NO_INDEX)
        return;
    bool is_receive = *lane_at(recorder, index) == LANE_POSTED;
    if (operation->kind == OPERATION_CANCEL) {
        recorder->omissions.open_posts -= is_receive;
        *lane_at(recorder, index) = LANE_CANCELLED;
    } else if (!is_receive) {
        record_at(recorder, index)->call = completing_call(recorder, operation->row);
    }
}

/* WAIT_PATTERN_COUNT for one that takes no part in the matching.  A non-blocking one arrives when
   it completes, which is in no common order.  */
static enum wait_pattern pattern_of(struct recorder *recorder, const struct operation *collective)
{
    if (recorder->for_faults || collective->flags & OPERATION_NONBLOCKING)
        return WAIT_PATTERN_COUNT;
    uint32_t pattern = idmap_get(&recorder->patterns, collective->subject);
    if (pattern == NO_INDEX) {
        pattern =
            kind_of_collective(&recorder->track->definitions->collectives[collective->subject]);
        idmap_set(&recorder->patterns, collective->subject, pattern);
    }
    return pattern;
}

static uint32_t collective_call(struct recorder *recorder, const struct operation *collective)
{
    uint32_t row = collective->row;
    /* Its end may come after its call was left, as it does where the interval cuts both.  */
    struct event left = recorder->last_leave;
    if (left.ref != NO_INDEX && left.time > collective->begin &&
        row_at(recorder, left.ref)->entered <= collective->begin)
        return add_call(recorder, left.ref, collective->begin, MIN(collective->end, left.time));
    if (row == NO_INDEX || recorder->track->rows[row].role == ROLE_STARTUP)
        return NO_INDEX;
    return open_call(recorder, row, MAX(collective->begin, row_at(recorder, row)->entered),
                     collective->end);
}

static void omit_collective(struct recorder *recorder, const struct operation *collective)
{
    struct omissions *omissions = &recorder->omissions;
    if (collective->row != NO_INDEX && recorder->track->rows[collective->row].role == ROLE_STARTUP)
        return;
    omissions->collectives++;
    /* The process goes on working during a non-blocking one.  */
    if (!(collective->flags & OPERATION_NONBLOCKING))
        omissions->collective_ticks =
            add_saturating(omissions->collective_ticks, collective->end - collective->begin);
}

static void add_collective(struct recorder *recorder, const struct operation *collective)
{
    enum wait_pattern pattern = pattern_of(recorder, collective);
    if (pattern == WAIT_PATTERN_COUNT) {
        omit_collective(recorder, collective);
        return;
    }
    uint32_t lane = find_lane(recorder, LANE_COLLECTIVE, collective);
    struct record *record = record_at(recorder, add_record(recorder, lane, collective->begin));
    record->time = collective->end;
    record->root = collective->peer;
    if (pattern == WAIT_BARRIER || collective->sent || collective->received) {
        record->detail = pattern & RECORD_NO_DETAIL;
        record->call = collective_call(recorder, collective);
    }
}

static void add_operation(struct recorder *recorder, const struct operation *operation,
                          uint64_t line)
{
    switch (operation->kind) {
    case OPERATION_SEND:
        add_send(recorder, operation, line);
        break;
    case OPERATION_RECEIVE:
        add_receive(recorder, operation, line);
        break;
    case OPERATION_RECEIVE_POST:
        idmap_set(&recorder->requests, operation->request,
                  add_record(recorder, LANE_POSTED, posting_time(recorder, operation)));
        recorder->omissions.open_posts++;
        break;
    case OPERATION_SEND_DONE:
    case OPERATION_CANCEL:
        end_request(recorder, operation);
        break;
    case OPERATION_COLLECTIVE:
        add_collective(recorder, operation);
        break;
    default:
        break;
    }
}

/* Without these counts, a message in flight at the start would shift all that follow it.  */
static void precede(void *state, const struct operation *operation)
{
    struct recorder *recorder = state;
    if (operation->kind == OPERATION_COLLECTIVE &&
        pattern_of(recorder, operation) != WAIT_PATTERN_COUNT) {
        uint32_t lane = find_lane(recorder, LANE_COLLECTIVE, operation);
        VECTOR_AT(&recorder->lanes, struct lane, lane).earlier++;
    }
    if (operation->kind != OPERATION_SEND && operation->kind != OPERATION_RECEIVE)
        return;
    uint32_t lane = find_lane(
        recorder, operation->kind == OPERATION_SEND ? LANE_SEND : LANE_RECEIVE, operation);
    uint32_t index = idmap_get(&recorder->earlier, idmap_pair(lane, operation->tag));
    if (index == NO_INDEX) {
        index = add_record(recorder, lane, 0);
        idmap_set(&recorder->earlier, idmap_pair(lane, operation->tag), index);
        record_at(recorder, index)->tag = operation->tag;
        record_at(recorder, index)->flags = RECORD_EARLIER;
    }
    record_at(recorder, index)->time++;
}

static void consume(void *state, const struct track *track, const struct slice *slice)
{
    struct recorder *recorder = state;
    for (size_t row = recorder->rows.count; row < track->row_count; row++)
        *VECTOR_ADD(&recorder->rows, struct row_state) = (struct row_state){
            .kind = kind_of_call(&track->definitions->functions[track->rows[row].function],
                                 track->rows[row].role)};
    struct row_state *rows = recorder->rows.data;
    const struct event *end = slice->events + slice->event_count;
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind == EVENT_LEAVE) {
            if (G_LIKELY(rows[event->ref].kind == CALL_OTHER && event->ref != recorder->open_row))
                continue;
            if (rows[event->ref].kind != CALL_OTHER)
                recorder->last_leave = *event;
            if (event->ref == recorder->open_row)
                close_calls(recorder, event);
        } else if (event->kind <= EVENT_RESUME) {
            rows[event->ref].entered = event->time;
            recorder->entered_row = event->ref;
        } else if (event->kind == EVENT_OPERATION) {
            add_operation(recorder, &slice->operations[event->ref],
                          slice->first_line + event->line);
        }
    }
}

/* Sets each lane's count, and its "first" to its end.  Returns their sum.  */
static uint32_t measure_lanes(const struct recorder *recorder)
{
    struct lane *lanes = recorder->lanes.data;
    for (uint32_t i = 0; i < recorder->records.count; i++)
        if (*lane_at(recorder, i) < LANE_POSTED)
            lanes[*lane_at(recorder, i)].count++;
    uint32_t total = 0;
    for (size_t i = 0; i < recorder->lanes.count; i++)
        lanes[i].first = total += lanes[i].count;
    return total;
}

/* Works from the back, so that the old array can shrink as the new one fills.  */
static void sort_into_lanes(struct recorder *recorder, struct rows *results)
{
    uint32_t total = measure_lanes(recorder);
    struct lane *lanes = recorder->lanes.data;
    struct record *records = g_new(struct record, total);
    struct origin *origins = recorder->for_faults ? g_new(struct origin, total) : NULL;
    for (uint32_t i = (uint32_t)recorder->records.count; i-- > 0;) {
        if (*lane_at(recorder, i) < LANE_POSTED) {
            uint32_t place = --lanes[*lane_at(recorder, i)].first;
            records[place] = *record_at(recorder, i);
            if (origins)
                origins[place] = VECTOR_AT(&recorder->origins, struct origin, i);
        }
        if (i % SHRINK_STEP == 0)
            recorder->records.data = g_renew(struct record, recorder->records.data, i);
    }
    results[TABLE_RECORDS] = (struct rows){records, total};
    results[TABLE_ORIGINS] = (struct rows){origins, origins ? total : 0};
}

static void finish(void *state, const struct track *track, struct rows *results)
{
    (void)track;
    struct recorder *recorder = state;
    results[TABLE_CALLS] = vector_take(&recorder->calls, sizeof(struct wait));
    sort_into_lanes(recorder, results);
    results[TABLE_LANES] = vector_take(&recorder->lanes, sizeof(struct lane));
    results[TABLE_LENGTHS] = vector_take(&recorder->lengths, sizeof(uint64_t));
    results[TABLE_OMISSIONS] =
        (struct rows){g_memdup2(&recorder->omissions, sizeof recorder->omissions), 1};

    vector_clear(&recorder->records);
    vector_clear(&recorder->lane_of);
    vector_clear(&recorder->origins);
    vector_clear(&recorder->rows);
    vector_clear(&recorder->open_calls);
    for (size_t kind = 0; kind < LANE_KINDS; kind++)
        idmap_clear(&recorder->lane_indexes[kind]);
    idmap_clear(&recorder->length_indexes);
    idmap_clear(&recorder->requests);
    idmap_clear(&recorder->earlier);
    idmap_clear(&recorder->patterns);
}

struct collection match_collection(enum match_purpose purpose)
{
    static const enum match_purpose purposes[] = {MATCH_FOR_WAITS, MATCH_FOR_FAULTS};
    static const struct collector collector = {
        .state_size = sizeof(struct recorder),
        .row_sizes = {[TABLE_LANES] = sizeof(struct lane),
                      [TABLE_RECORDS] = sizeof(struct record),
                      [TABLE_CALLS] = sizeof(struct wait),
                      [TABLE_LENGTHS] = sizeof(uint64_t),
                      [TABLE_ORIGINS] = sizeof(struct origin),
                      [TABLE_OMISSIONS] = sizeof(struct omissions)},
        .stays_local = true,
        .whole_run = true,
        .begin = begin,
        .precede = precede,
        .consume = consume,
        .finish = finish,
    };
    return (struct collection){.collector = &collector, .settings = &purposes[purpose]};
}
