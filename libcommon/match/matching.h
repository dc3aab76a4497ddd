/* Brings the queues of each channel together, and runs its source's rule on them.  Private to
   match/.

   The rule of a source that spans ranks is run at least twice.  While "checks" is set, it changes
   no arrival, and only reports what must come after what, by the clocks on trial.  */
#pragma once

#include "match/state.h"

struct clock_evidence;

/* What a pass finds by checking.  */
enum check_count {
    CHECK_MESSAGES,
    CHECK_COLLECTIVES,
    CHECK_OTHERS,
    /* Of all those, the ones that another clock could mend.  */
    CHECK_MENDABLE,
    CHECK_MENDABLE_TICKS,
    CHECK_COUNTS
};

struct check {
    const struct clocks *clocks;
    struct clock_evidence *evidence; /* may be NULL; each rank's gets its own part */
    GArray *faults;                  /* may be NULL; struct match_fault */
    uint64_t *violations;            /* may be NULL; as in struct match */
    uint64_t counts[CHECK_COUNTS];   /* over all ranks */
};

/* One worker's part in a pass.  */
struct matching {
    struct match *match;
    struct check *check; /* NULL unless it checks */
    struct clock_evidence *evidence;
    uint64_t checked[CHECK_COUNTS];
    uint64_t counts[MATCH_COUNTS];
    struct vector group_members;
};

void matching_check(struct match *match, struct check *check);
void matching_answer(struct match *match);

/* A moment of a process, by its own clock.  */
struct moment {
    uint64_t time;
    uint32_t process;
};

/* While it checks, TIME by the clocks on trial.  Afterwards, the arrivals are corrected.  */
static inline uint64_t matching_time(const struct matching *matching, uint32_t process,
                                     uint64_t time)
{
    return matching->check ? clocks_correct(matching->check->clocks, process, time) : time;
}

void matching_note_order(struct matching *matching, enum check_count kind, struct moment cause,
                         struct moment effect, uint64_t early, bool is_sure);

/* By how much EFFECT is before CAUSE, which it cannot be; or 0.  IS_SURE: the two do belong
   together.  */
static inline uint64_t matching_order(struct matching *matching, enum check_count kind,
                                      struct moment cause, struct moment effect, bool is_sure)
{
    uint64_t first = matching_time(matching, cause.process, cause.time);
    uint64_t second = matching_time(matching, effect.process, effect.time);
    uint64_t early = first > second ? first - second : 0;
    if (early || matching->evidence)
        matching_note_order(matching, kind, cause, effect, early, is_sure);
    return early;
}

/* If faults are wanted, adds FAULT with the line and time of ARRIVAL.  */
void matching_add_fault(struct matching *matching, struct match_fault fault,
                        const struct arrival *arrival);

/* The line of ARRIVAL, which is one of PROCESS; 0 unless the match is "for_records".  */
uint64_t matching_line(const struct matching *matching, uint32_t process,
                       const struct arrival *arrival);

static inline bool arrival_is_inside(const struct arrival *arrival)
{
    return !(arrival->flags & (ARRIVAL_BEFORE | ARRIVAL_AFTER));
}

/* An arrival and whose it is.  */
struct party {
    struct arrival *arrival;
    uint32_t process;
};

/* The arrivals of one endpoint in the order of their times, whichever of its threads made them. */
struct sequence {
    struct party first; /* of an array, if there are no "parties" */
    size_t count;
    struct vector parties;
    uint32_t endpoint;
};

/* Takes the QUEUES that have the side and endpoint of the first, and returns how many they are.  */
size_t sequence_open(struct sequence *sequence, const struct matching *matching,
                     const struct queue *queues, size_t count);

static inline struct party sequence_at(const struct sequence *sequence, size_t index)
{
    if (G_UNLIKELY(sequence->parties.count))
        return VECTOR_AT(&sequence->parties, struct party, index);
    return (struct party){sequence->first.arrival + index, sequence->first.process};
}

static inline void sequence_close(struct sequence *sequence)
{
    if (sequence->parties.data)
        vector_clear(&sequence->parties);
}
