#include "phases/landmarks.h"

/* One landmark of one loop.  */
struct sighting {
    const struct outline_cut *cuts;
    uint64_t path, calls;
    unsigned landmark;
    uint32_t open, found, wanted;
    uint64_t *times;
};

struct watched_row {
    uint64_t path;
    struct sighting *first, *end; /* those with its path are among these */
};

struct landmark_watch {
    const struct phase_search *search;
    GArray *rows;               /* struct watched_row */
    struct sighting *sightings; /* by loop, then landmark */
    size_t count;
};

struct landmark_watch *landmark_watch_new(const struct phase_search *search)
{
    struct landmark_watch *watch = g_new(struct landmark_watch, 1);
    size_t count = (size_t)search->loop_count * LANDMARKS;
    *watch = (struct landmark_watch){search, g_array_new(FALSE, FALSE, sizeof(struct watched_row)),
                                     g_new(struct sighting, count), count};
    for (size_t i = 0; i < count; i++) {
        const struct outline_loop *loop = &search->loops[i / LANDMARKS];
        unsigned landmark = i % LANDMARKS;
        bool at_end = landmark == LANDMARK_END;
        uint32_t wanted = at_end ? 1 : loop->iterations;
        watch->sightings[i] = (struct sighting){
            .cuts = &search->cuts[loop->first_cut + (at_end ? loop->iterations : 0)],
            .path = loop->landmarks[landmark].path,
            .landmark = landmark,
            .wanted = wanted,
            .times = g_new(uint64_t, wanted)};
    }
    return watch;
}

bool landmark_watch_add_row(struct landmark_watch *watch, const struct track *track, uint32_t row)
{
    const struct function *function = &track->definitions->functions[track->rows[row].function];
    uint32_t parent = track->rows[row].parent;
    uint64_t caller =
        parent == NO_INDEX ? 0 : g_array_index(watch->rows, struct watched_row, parent).path;
    uint64_t path = outline_is_step(watch->search->step, function) ? PATH_OF_STEP
                                                                   : outline_path(caller, function);
    struct watched_row added = {.path = path};
    for (struct sighting *each = watch->sightings; each < watch->sightings + watch->count; each++) {
        if (each->path != path)
            continue;
        added.first = added.first ? added.first : each;
        added.end = each + 1;
    }
    g_array_append_val(watch->rows, added);
    return added.first;
}

static void sight(struct sighting *sighting, uint64_t time)
{
    if (sighting->found < sighting->wanted &&
        sighting->cuts[sighting->found].ordinals[sighting->landmark] == sighting->calls)
        sighting->times[sighting->found++] = time;
    sighting->calls++;
}

void landmark_watch_see(struct landmark_watch *watch, const struct event *event, uint64_t previous)
{
    const struct watched_row row = g_array_index(watch->rows, struct watched_row, event->ref);
    bool leaves = event->kind == EVENT_LEAVE;
    for (struct sighting *each = row.first; each != row.end; each++) {
        if (each->path != row.path)
            continue;
        bool outermost = leaves ? --each->open == 0 : each->open++ == 0;
        if (outermost && leaves == (each->landmark == LANDMARK_END))
            sight(each, leaves || row.path == PATH_OF_STEP ? event->time : previous);
    }
}

static bool is_complete(const struct sighting *sighting, const struct outline_loop *loop)
{
    return sighting->found == sighting->wanted &&
           sighting->calls == loop->landmarks[sighting->landmark].calls;
}

/* Replaces those of TIMES, the cuts of LOOP, for which the process has a landmark.  */
static bool take_times(const struct outline_loop *loop, const struct sighting *sightings,
                       uint64_t *times)
{
    const struct sighting *begins = sightings, *end = &sightings[LANDMARK_END];
    while (begins < end && !is_complete(begins, loop))
        begins++;
    if (begins == end)
        return false;
    for (uint32_t i = 0; i < loop->iterations; i++)
        times[i] = begins->times[i];
    if (is_complete(end, loop))
        times[loop->iterations] = end->times[0];
    return true;
}

struct rows landmark_watch_finish(struct landmark_watch *watch)
{
    const struct phase_search *search = watch->search;
    g_autofree uint64_t *times = g_new0(uint64_t, search->cut_count);
    bool found = false;
    for (uint32_t i = 0; i < search->cut_count; i++)
        times[i] = search->cuts[i].time;
    for (size_t i = 0; i < search->loop_count; i++)
        found |= take_times(&search->loops[i], &watch->sightings[i * LANDMARKS],
                            &times[search->loops[i].first_cut]);
    for (uint32_t i = 1; i < search->cut_count; i++)
        times[i] = MAX(times[i], times[i - 1]);
    for (size_t i = 0; i < watch->count; i++)
        g_free(watch->sightings[i].times);
    g_free(watch->sightings);
    g_array_unref(watch->rows);
    g_free(watch);
    return found ? (struct rows){g_steal_pointer(&times), search->cut_count} : (struct rows){0};
}
