#include "metric/forks.h"

#include "metric/scan.h"
#include "util/idmap.h"

/* Bounds the memory.  A region whose caller changes after that many is not placed any more.  */
enum {
    MOST_CHANGES = 1 << 20
};

struct state {
    GByteArray *is_parallel; /* by row; NULL if the process is no rank */
    bool has_parallel;
    struct idmap anchors; /* by function: the present one */
    GArray *changes;
    /* No later than any worker enters the next region, and no earlier than it entered the last. */
    uint64_t boundary;
};

bool forks_are_possible(const struct definitions *definitions)
{
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (definitions->functions[i].construct == CONSTRUCT_PARALLEL)
            return definitions_have(definitions, PROCESS_THREAD);
    return false;
}

static void begin(void *data, const struct track *track, G_GNUC_UNUSED const void *settings)
{
    struct state *state = data;
    if (track->definitions->processes[track->process].kind != PROCESS_RANK)
        return;
    state->is_parallel = g_byte_array_new();
    state->changes = g_array_new(FALSE, FALSE, sizeof(struct fork_change));
}

/* With OMPT, the teams of all levels run one function.  Its workers go under the outermost.  */
static bool is_parallel(const struct track *track, const GByteArray *known, uint32_t row)
{
    uint32_t function = track->rows[row].function;
    if (track->definitions->functions[function].construct != CONSTRUCT_PARALLEL)
        return false;
    for (row = track->rows[row].parent; row != NO_INDEX; row = track->rows[row].parent)
        if (known->data[row] && track->rows[row].function == function)
            return false;
    return true;
}

static void enter_region(struct state *state, const struct track_row *row)
{
    uint32_t anchor = row->parent + 1, known = idmap_get(&state->anchors, row->function);
    if (known != NO_INDEX && state->changes->len >= MOST_CHANGES && known != anchor)
        anchor = 0;
    if (known == anchor)
        return;
    struct fork_change change = {state->boundary, row->function, anchor};
    g_array_append_val(state->changes, change);
    idmap_set(&state->anchors, row->function, anchor);
}

static void consume(void *data, const struct track *track, const struct slice *slice)
{
    struct state *state = data;
    if (!state->is_parallel)
        return;
    while (state->is_parallel->len < track->row_count) {
        guint8 flag = is_parallel(track, state->is_parallel, state->is_parallel->len);
        g_byte_array_append(state->is_parallel, &flag, 1);
        state->has_parallel |= flag;
    }
    const struct event *end = slice->events + (state->has_parallel ? slice->event_count : 0);
    for (const struct event *event = slice->events; event < end; event++) {
        if (event->kind > EVENT_RESUME || !state->is_parallel->data[event->ref])
            continue;
        if (event->kind == EVENT_LEAVE)
            state->boundary = event->time;
        else
            enter_region(state, &track->rows[event->ref]);
    }
}

static void finish(void *data, G_GNUC_UNUSED const struct track *track, struct rows *results)
{
    struct state *state = data;
    results[0] = rows_take(state->changes);
    idmap_clear(&state->anchors);
    if (state->is_parallel)
        g_byte_array_unref(state->is_parallel);
}

const struct collector fork_collector = {
    .state_size = sizeof(struct state),
    .row_sizes = {sizeof(struct fork_change)},
    .stays_local = true,
    .begin = begin,
    .consume = consume,
    .finish = finish,
};

static enum construct construct_of(const struct definitions *definitions,
                                   const struct call_row *row)
{
    return definitions->functions[row->function].construct;
}

/* The anchor of the innermost call that is around all of a rank's calls that create threads.  */
static uint32_t creating_anchor(const struct definitions *definitions, struct rows calls)
{
    const struct call_row *rows = calls.data;
    g_autofree uint32_t *below = g_new0(uint32_t, calls.count + 1); /* by anchor */
    g_autofree bool *in_startup = g_new0(bool, calls.count + 1);    /* likewise */
    uint32_t all = 0;
    for (uint32_t i = 0; i < calls.count; i++) {
        uint32_t caller = rows[i].parent + 1;
        in_startup[i + 1] =
            in_startup[caller] || definitions->functions[rows[i].function].role == ROLE_STARTUP;
        bool creates =
            !in_startup[i + 1] && construct_of(definitions, &rows[i]) == CONSTRUCT_THREAD_CREATE;
        below[caller] += creates;
        all += creates;
    }
    for (size_t anchor = calls.count; all && anchor > 0; anchor--) {
        if (below[anchor] == all)
            return (uint32_t)anchor;
        below[rows[anchor - 1].parent + 1] += below[anchor];
    }
    return 0;
}

static bool is_in_region(const struct definitions *definitions, const struct call_row *rows,
                         uint32_t anchor)
{
    for (; anchor; anchor = rows[anchor - 1].parent + 1)
        if (construct_of(definitions, &rows[anchor - 1]) == CONSTRUCT_PARALLEL)
            return true;
    return false;
}

static void settle_thread(const struct definitions *definitions, struct rows calls,
                          const struct call_row *of_rank, uint32_t creator)
{
    struct call_row *rows = calls.data;
    bool is_worker = false, is_framed = false, forks = false;
    for (size_t i = 0; i < calls.count; i++) {
        enum construct construct = construct_of(definitions, &rows[i]);
        is_worker |= construct == CONSTRUCT_PARALLEL && rows[i].parent == NO_INDEX;
        forks |= construct == CONSTRUCT_PARALLEL && rows[i].parent != NO_INDEX;
        is_framed |= construct == CONSTRUCT_THREAD_ROOT;
    }
    for (size_t i = 0; i < calls.count; i++) {
        if (rows[i].parent != NO_INDEX)
            continue;
        if (!is_worker && !is_framed)
            rows[i].anchor = creator;
        else if (forks && is_in_region(definitions, of_rank, rows[i].anchor))
            rows[i].anchor = 0;
    }
}

void forks_settle(const struct definitions *definitions, struct process_table *calls)
{
    struct idmap creators = {0}; /* by rank */
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        uint32_t rank = definitions_rank_of(definitions, process);
        if (definitions->processes[process].kind != PROCESS_THREAD || !calls->of[process].count ||
            rank == process || !calls->of[rank].count)
            continue;
        if (idmap_get(&creators, rank) == NO_INDEX)
            idmap_set(&creators, rank, creating_anchor(definitions, calls->of[rank]));
        settle_thread(definitions, calls->of[process], calls->of[rank].data,
                      idmap_get(&creators, rank));
    }
    idmap_clear(&creators);
}
