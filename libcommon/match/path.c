/* Walks the critical path backwards.  The root does that, but never holds all the waits: it gets
   them a window of time at a time, and only those of processes that the path can reach.  */
#include "match/spans.h"
#include "metric/sharing.h"

enum {
    WINDOWS = 32,
    /* One wait in so many helps to choose windows that hold about equally many.  */
    SAMPLE_PERIOD = 64
};

/* Where a wait of PROCESS ends.  In a window, those of a process are together, the latest first. */
struct junction {
    uint64_t time;
    uint32_t process, cause;
};

struct walk_back {
    const struct states *states;
    struct marks *legs; /* by process; their times are complemented, so that they ascend */
    size_t *unsent;     /* by process: how many of its waits the root has yet to get */
    size_t *next;       /* by process: its place in the window, if that junction is its own */
    uint32_t process;
    uint64_t time;
};

/* On the common clock.  PROCESS must have events.  */
static uint64_t work_end(const struct states *states, uint32_t process)
{
    return add_saturating(profile_lifetime(states->profile, process)->work_end,
                          states->shifts[process]);
}

/* The rank that enters MPI_Finalize last.  A thread, which may outlive that, only if no rank was
   read.  NO_INDEX if no process has events.  */
static uint32_t last_to_finish(const struct states *states)
{
    const struct profile *profile = states->profile;
    uint32_t last = NO_INDEX;
    for (enum process_kind kind = PROCESS_RANK; kind <= PROCESS_THREAD && last == NO_INDEX;
         kind++) {
        for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
            const struct lifetime *life = profile_lifetime(profile, process);
            if (life && profile->definitions->processes[process].kind == kind &&
                (last == NO_INDEX || work_end(states, process) > work_end(states, last)))
                last = process;
        }
    }
    return last;
}

static int compare_descending(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* The earliest time in each window, from the latest window to the one that starts at 0.  */
static struct byte_buffer choose_windows(const struct walk_back *walk)
{
    const struct process_table *waits = &walk->states->waits;
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    size_t at = 0;
    for (uint32_t process = 0; process < waits->process_count; at -= walk->unsent[process++]) {
        const struct wait *own = waits->of[process].data;
        /* The offsets vary, or processes in step would all give the same few times.  */
        for (; at < walk->unsent[process]; at += SAMPLE_PERIOD - 1 + process % 3)
            g_array_append_val(samples, own[at].end);
    }
    struct byte_buffer all =
        ranks_gather(walk->states->options->ranks, byte_buffer_from_array(samples));
    uint64_t *times = all.data;
    size_t count = all.size / sizeof *times, windows = CLAMP(count, 1, WINDOWS);
    if (count)
        qsort(times, count, sizeof *times, compare_descending);
    uint64_t *starts = g_new0(uint64_t, windows);
    for (size_t i = 1; i < windows; i++)
        starts[i - 1] = times[i * count / windows];
    g_free(times);
    struct byte_buffer chosen = {starts, windows * sizeof *starts};
    ranks_broadcast(walk->states->options->ranks, &chosen);
    return chosen;
}

static struct byte_buffer gather_window(struct walk_back *walk, uint64_t start)
{
    const struct process_table *waits = &walk->states->waits;
    struct vector junctions = {0};
    for (uint32_t process = 0; process < waits->process_count; process++) {
        const struct wait *own = waits->of[process].data;
        for (size_t *left = &walk->unsent[process]; *left && own[*left - 1].end >= start; --*left)
            *VECTOR_ADD(&junctions, struct junction) =
                (struct junction){own[*left - 1].end, process, own[*left - 1].cause};
    }
    return ranks_gather(
        walk->states->options->ranks,
        (struct byte_buffer){junctions.data, junctions.count * sizeof(struct junction)});
}

static uint64_t work_begin(const struct walk_back *walk)
{
    const struct lifetime *life = profile_lifetime(walk->states->profile, walk->process);
    return life ? add_saturating(life->work_begin, walk->states->shifts[walk->process])
                : UINT64_MAX;
}

static void walk_until(struct walk_back *walk, uint64_t time)
{
    spans_add(&walk->legs[walk->process], ~walk->time, ~time, KEY_CRITICAL_PATH, 1);
    walk->time = time;
}

static void turn_forwards(struct marks *legs)
{
    struct mark *list = legs->list.data;
    for (size_t first = 0, end = legs->list.count; first < end; first++, end--) {
        struct mark a = list[first], b = list[end - 1];
        list[first] = (struct mark){~b.time, b.key, -b.step};
        list[end - 1] = (struct mark){~a.time, a.key, -a.step};
    }
}

/* Every step uses up a junction, so the walk ends even where wrong clocks make waits circular.  */
static void cross_window(struct walk_back *walk, struct byte_buffer window)
{
    const struct junction *junctions = window.data;
    size_t count = window.size / sizeof *junctions;
    for (size_t i = count; i-- > 0;)
        walk->next[junctions[i].process] = i;

    while (walk->next[walk->process] < count) {
        const struct junction *junction = &junctions[walk->next[walk->process]++];
        if (junction->process != walk->process || junction->time <= work_begin(walk))
            break;
        if (junction->time > walk->time)
            continue;
        walk_until(walk, junction->time);
        walk->process = junction->cause;
    }
}

void path_mark(const struct states *states, const GArray *delays, const struct spans *spans)
{
    const struct profile *profile = states->profile;
    struct ranks *ranks = states->options->ranks;
    uint32_t processes = profile->definitions->process_count, last = last_to_finish(states);
    struct byte_buffer start = {g_memdup2(&last, sizeof last), sizeof last};
    ranks_broadcast(ranks, &start);
    last = *(const uint32_t *)start.data;
    g_free(start.data);
    if (last == NO_INDEX)
        return;

    g_autofree size_t *unsent = g_new0(size_t, processes);
    g_autofree size_t *next = g_new0(size_t, processes);
    unsent[last] = states->waits.of[last].count;
    for (guint i = 0; i < delays->len; i++) {
        uint32_t late = g_array_index(delays, struct delay, i).process;
        unsent[late] = states->waits.of[late].count;
    }
    struct walk_back walk = {states, spans->of[SPANS_CRITICAL], unsent, next, last, 0};
    if (ranks_is_root(ranks))
        walk.time = work_end(states, last);

    struct byte_buffer starts = choose_windows(&walk);
    for (size_t i = 0, windows = starts.size / sizeof(uint64_t); i < windows; i++) {
        struct byte_buffer window = gather_window(&walk, ((const uint64_t *)starts.data)[i]);
        cross_window(&walk, window);
        g_free(window.data);
        if (ranks_is_root(ranks) && i + 1 == windows)
            walk_until(&walk, work_begin(&walk));
        marks_deliver(ranks, profile->readers, walk.legs, processes);
    }
    g_free(starts.data);
    for (uint32_t process = 0; process < processes; process++)
        turn_forwards(&walk.legs[process]);
}
