#include "replay/graph.h"

#include "match/sort.h"
#include "replay/segments.h"

/* That a process arrives at a meeting.  */
struct point {
    uint64_t time;
    uint32_t meeting;
};

/* The members from FIRST on that the last arrival names.  */
struct group {
    uint64_t last_time;
    size_t first;
    uint32_t last_process, count;
    uint32_t meeting; /* NO_INDEX until somebody waits for it */
};

struct builder {
    struct graph *graph;
    const struct replay *replay;
    const struct dependencies *dependencies;
    uint64_t from, to;     /* the interval */
    struct vector *points; /* struct point, by process */
    struct vector
        *meetings_of;     /* uint32_t, by process and dependency; NO_INDEX if it is left out */
    struct vector groups; /* struct group, in the order of the members */
    size_t last_group;    /* the one that was found last */
    struct segments segments;
};

/* An arrival before the interval keeps its time, so that it stays ahead of the waits in it.  */
static uint64_t clip(const struct builder *builder, uint64_t time)
{
    return MIN(time, builder->to);
}

/* The part of a process's life that is replayed.  A thread may be idle before its first event.  */
static struct tick_range span_of(const struct builder *builder, uint32_t process)
{
    const struct profile *profile = builder->replay->profile;
    const struct clocks *clocks = &builder->replay->waiting->clocks;
    const struct lifetime *life = profile_lifetime(profile, process);
    if (!life || profile->definitions->processes[process].kind != PROCESS_RANK)
        return (struct tick_range){builder->from, builder->to};
    return (struct tick_range){clocks_correct(clocks, process, life->work_begin),
                               clocks_correct(clocks, process, life->work_end)};
}

static uint32_t add_meeting(struct builder *builder, size_t arrivals)
{
    *VECTOR_ADD(&builder->graph->meetings, struct meeting) =
        (struct meeting){.arrivals = (uint32_t)arrivals, .slot = NO_INDEX};
    return (uint32_t)builder->graph->meetings.count - 1;
}

static void add_point(struct builder *builder, uint32_t process, uint64_t time, uint32_t meeting)
{
    *VECTOR_ADD(&builder->points[process], struct point) =
        (struct point){clip(builder, time), meeting};
}

static void list_groups(struct builder *builder)
{
    const struct group_member *members = builder->dependencies->members.data;
    struct group *group = NULL;
    for (size_t i = 0; i < builder->dependencies->members.count; i++) {
        if (!group || group->last_time != members[i].last_time ||
            group->last_process != members[i].last_process) {
            group = VECTOR_ADD(&builder->groups, struct group);
            *group = (struct group){members[i].last_time, i, members[i].last_process, 0, NO_INDEX};
        }
        group->count++;
    }
}

static bool is_group_of(const struct group *group, const struct dependency *dependency)
{
    return group->last_time == dependency->time && group->last_process == dependency->cause;
}

/* A process mostly waits for one group after the other, so the next is tried before a search.  */
static struct group *find_group(struct builder *builder, const struct dependency *dependency)
{
    struct group *groups = builder->groups.data;
    size_t first = builder->last_group + 1, count = builder->groups.count;
    if (first >= count || !is_group_of(&groups[first], dependency)) {
        first = 0;
        for (size_t end = count; first < end;) {
            size_t middle = first + (end - first) / 2;
            if (groups[middle].last_time != dependency->time
                    ? groups[middle].last_time < dependency->time
                    : groups[middle].last_process < dependency->cause)
                first = middle + 1;
            else
                end = middle;
        }
    }
    builder->last_group = first;
    return first < count && is_group_of(&groups[first], dependency) ? &groups[first] : NULL;
}

static uint32_t meeting_of(struct builder *builder, const struct dependency *dependency)
{
    struct group *group = dependency->on_group ? find_group(builder, dependency) : NULL;
    if (!group) {
        uint32_t meeting = add_meeting(builder, 1);
        add_point(builder, dependency->cause, dependency->time, meeting);
        return meeting;
    }
    if (group->meeting == NO_INDEX) {
        const struct group_member *members =
            &VECTOR_AT(&builder->dependencies->members, struct group_member, group->first);
        group->meeting = add_meeting(builder, group->count);
        for (size_t i = 0; i < group->count; i++)
            add_point(builder, members[i].process, members[i].time, group->meeting);
    }
    return group->meeting;
}

static void add_meetings(struct builder *builder, uint32_t process)
{
    const struct vector *dependencies = &builder->dependencies->of[process];
    struct tick_range span = span_of(builder, process);
    uint32_t *meeting =
        vector_extend(&builder->meetings_of[process], dependencies->count, sizeof *meeting);
    VECTOR_FOR_EACH (const struct dependency, each, dependencies) {
        bool counts = !dependency_is_unsearched(each) && each->end > span.from &&
                      each->begin < span.to &&
                      (each->time <= each->end || !((each->time - each->end) >> OVERSHOOT_BITS));
        *meeting = counts ? meeting_of(builder, each) : NO_INDEX;
        if (counts)
            VECTOR_AT(&builder->graph->meetings, struct meeting, *meeting).waiters++;
        meeting++;
    }
}

/* Merges the points and the cuts of one process with its waits.  */
struct merge {
    const struct segments *segments;
    uint32_t process;
    const struct point *point, *last_point;
    size_t cut;
    uint64_t cut_time;
    struct node *next;
    uint64_t now;
};

static void load_cut(struct merge *merge)
{
    if (merge->cut < merge->segments->cut_count)
        merge->cut_time = segments_cut(merge->segments, merge->process, merge->cut);
}

/* Adds what comes before a pause from BEGIN to UNTIL.  What falls within it does not wait for its
   end, so it takes place at its begin.  */
static inline void add_before(struct merge *merge, uint64_t begin, uint64_t until)
{
    uint64_t last = until > begin && until < UINT64_MAX ? until - 1 : until;
    for (;;) {
        bool has_point = merge->point != merge->last_point && merge->point->time <= last;
        bool has_cut = merge->cut < merge->segments->cut_count && merge->cut_time <= last;
        struct node node = {.kind = NODE_CUT, .until = merge->cut_time};
        if (has_point && (!has_cut || merge->point->time < merge->cut_time)) {
            node = (struct node){.until = merge->point->time,
                                 .meeting = merge->point->meeting & MEETING_MASK};
            merge->point++;
        } else if (has_cut) {
            merge->cut++;
            load_cut(merge);
        } else {
            return;
        }
        node.time = merge->now = MAX(merge->now, MIN(node.until, begin));
        *merge->next++ = node;
    }
}

static void add_wait(const struct builder *builder, struct merge *merge,
                     const struct dependency *dependency, uint32_t meeting, uint64_t end)
{
    uint64_t awaited = clip(builder, dependency->time);
    uint64_t begin = MAX(dependency->begin, merge->now);
    uint64_t until = MAX(begin, MIN(awaited, MIN(dependency->end, end)));
    uint64_t overshoot = MIN(awaited - MIN(awaited, until), (1U << OVERSHOOT_BITS) - 1);
    /* A call with several dependencies ends after all of them.  */
    if (until > begin || dependency->begin == begin || merge->next[-1].kind == NODE_BEGIN)
        add_before(merge, begin, until);
    const struct node *last = merge->next - 1;
    bool arrives = last->kind == NODE_ARRIVAL && last->meeting == meeting && last->time == begin &&
                   last->until == begin;
    merge->next -= arrives;
    *merge->next++ = (struct node){begin,
                                   until,
                                   meeting & MEETING_MASK,
                                   arrives,
                                   overshoot & ((1U << OVERSHOOT_BITS) - 1),
                                   (NODE_WAIT + dependency->pattern) & 31U};
    merge->now = until;
}

static void add_pause(struct merge *merge, const struct dependency *dependency, uint64_t end)
{
    uint64_t begin = MAX(dependency->begin, merge->now), until = MIN(dependency->end, end);
    if (begin >= until)
        return;
    add_before(merge, begin, until);
    *merge->next++ = (struct node){.time = begin, .until = until, .kind = NODE_PAUSE};
    merge->now = until;
}

static bool is_earlier(const void *a, const void *b)
{
    return ((const struct point *)a)->time < ((const struct point *)b)->time;
}

static void add_nodes(struct builder *builder, uint32_t process)
{
    struct vector *points = &builder->points[process], *nodes = &builder->graph->nodes[process];
    const struct vector *dependencies = &builder->dependencies->of[process];
    struct tick_range span = span_of(builder, process);
    vector_sort(points, sizeof(struct point), is_earlier);
    vector_reserve(nodes, points->count + dependencies->count + builder->segments.cut_count + 2,
                   sizeof(struct node));
    struct merge merge = {.segments = &builder->segments,
                          .process = process,
                          .point = points->data,
                          .last_point = points->count ? (struct point *)points->data + points->count
                                                      : points->data,
                          .next = nodes->data,
                          .now = span.from};
    load_cut(&merge);
    *merge.next++ = (struct node){.until = span.from, .kind = NODE_BEGIN};
    const uint32_t *meeting = builder->meetings_of[process].data;
    VECTOR_FOR_EACH (const struct dependency, dependency, dependencies)
        if (*meeting++ != NO_INDEX)
            add_wait(builder, &merge, dependency, meeting[-1], span.to);
        else if (dependency_is_unsearched(dependency))
            add_pause(&merge, dependency, span.to);
    uint64_t end = MAX(span.to, merge.now);
    add_before(&merge, end, UINT64_MAX);
    *merge.next++ = (struct node){.time = end, .until = UINT64_MAX, .kind = NODE_END};
    nodes->count = (size_t)(merge.next - (struct node *)nodes->data);
    vector_clear(points);
    vector_clear(&builder->meetings_of[process]);
}

void graph_build(struct graph *graph, const struct replay *replay)
{
    struct store *store = replay->waiting->store;
    struct builder builder = {.graph = graph,
                              .replay = replay,
                              .dependencies = &replay->waiting->dependencies,
                              .from = replay->narrowed ? replay->profile->begin : 0,
                              .to = replay->narrowed ? replay->profile->end : UINT64_MAX,
                              .points = vectors_new(store, graph->process_count),
                              .meetings_of = vectors_new(store, graph->process_count),
                              .groups.store = store,
                              .segments = segments_find(replay)};
    list_groups(&builder);
    /* A process is awaited about as often as it waits.  */
    for (uint32_t process = 0; process < graph->process_count; process++)
        vector_reserve(&builder.points[process], builder.dependencies->of[process].count + 1,
                       sizeof(struct point));
    for (uint32_t process = 0; process < graph->process_count; process++)
        add_meetings(&builder, process);
    vector_clear(&builder.groups);
    for (uint32_t process = 0; process < graph->process_count; process++)
        add_nodes(&builder, process);
    graph->segment_count = builder.segments.cut_count + 1;
    vectors_free(builder.points, graph->process_count);
    vectors_free(builder.meetings_of, graph->process_count);
    segments_clear(&builder.segments);
}
