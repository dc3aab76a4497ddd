#include "otfprofile/html/timeline/closeup.h"

enum {
    /* Each row costs a seek in the trace, and a screen shows no more than the most.  */
    FEWEST_ROWS = 4,
    MOST_ROWS = 32,
    MOST_PARTNERS = 4
};

static uint32_t process_at(const struct tile *tile, guint lane)
{
    return g_array_index(tile->lanes, struct lane, lane).process;
}

/* Events for each tick, if they were spread evenly.  */
static double density_of(const struct profile *profile, uint32_t process)
{
    const struct lifetime *life = profile_lifetime(profile, process);
    return life ? (double)life->events / ((double)(life->work_end - life->work_begin) + 1) : 0;
}

static struct tick_range around(struct call moment, uint64_t margin)
{
    return (struct tick_range){moment.begin - MIN(margin, moment.begin),
                               add_saturating(moment.end, margin + 1)};
}

/* Marks those with the longest waits for the process of MOMENT, or it for them.  */
static void mark_partners(const struct timeline *timeline, struct call moment, bool *wanted)
{
    const GArray *waits = timeline->links ? timeline->links->of[LINK_WAIT].kept : NULL;
    for (guint i = 0, found = 0; waits && i < waits->len && found < MOST_PARTNERS; i++) {
        const struct link *wait = &g_array_index(waits, struct link, i);
        uint32_t other = wait->to == moment.process ? wait->from : wait->to;
        if ((wait->to == moment.process || wait->from == moment.process) && other != NO_INDEX &&
            !wanted[other] && link_overlaps(wait, around(moment, 0))) {
            wanted[other] = true;
            found++;
        }
    }
}

/* About COUNT rows next to that of MOMENT, and its partners, as far as they lack calls.  */
static GArray *choose_rows(const struct tile *tile, const struct timeline *timeline,
                           struct call moment, guint count)
{
    g_autofree bool *wanted = g_new0(bool, timeline->profile->definitions->process_count);
    guint lanes = tile->lanes->len, own = 0;
    while (own < lanes && process_at(tile, own) != moment.process)
        own++;
    count = MIN(count, lanes);
    guint first = MIN(own - MIN(own, count / 2), lanes - count);
    for (guint i = first; i < first + count; i++)
        wanted[process_at(tile, i)] = true;
    mark_partners(timeline, moment, wanted);

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < lanes; i++) {
        const struct lane *lane = &g_array_index(tile->lanes, struct lane, i);
        if (wanted[lane->process] && lane->calls.shortest)
            g_array_append_val(rows, lane->process);
    }
    return rows;
}

static bool add_closeup(struct tile *tile, const struct timeline *timeline, struct call moment,
                        size_t edges, GArray *ranges, GError **error)
{
    /* The page opens a moment with half its length on either side.  */
    struct tick_range range = around(moment, (moment.end - moment.begin) / 2);
    double density = density_of(timeline->profile, moment.process);
    double affordable = (double)edges / (density * (double)(range.to - range.from) + 1);
    /* Of a moment that is too long, the end tells most: there the others stop waiting.  */
    if (affordable < FEWEST_ROWS)
        range = around((struct call){.begin = moment.end, .end = moment.end},
                       (uint64_t)((double)edges / FEWEST_ROWS / density / 2));
    g_autoptr(GArray) rows =
        choose_rows(tile, timeline, moment, (guint)CLAMP(affordable, FEWEST_ROWS, MOST_ROWS));
    g_array_append_val(ranges, range);
    /* The events are not spread evenly, so a row may need several times its share.  */
    return tile_refine(tile, timeline, rows, range, NO_INDEX, 4 * edges, NULL, error);
}

bool closeups_add(struct tile *tile, const struct timeline *timeline, const GArray *moments,
                  size_t edges, GArray *ranges, GError **error)
{
    const struct call *all = (const struct call *)moments->data;
    guint count = 0;
    for (guint i = 0; i < moments->len; i++)
        count += all[i].process != NO_INDEX;
    for (guint i = 0; i < moments->len; i++)
        if (all[i].process != NO_INDEX &&
            !add_closeup(tile, timeline, all[i], edges / count, ranges, error))
            return false;
    return true;
}
