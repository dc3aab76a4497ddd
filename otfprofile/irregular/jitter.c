#include "otfprofile/irregular/jitter.h"

/* What one process must lose, in seconds and as parts of the run.  Waiting is uneven by nature.  */
#define LEAST_SECONDS 1e-3
#define WORK_PART 1e-4
#define ONE_CALL_PART 1e-3
#define WAITING_PART 0.02
/* Interruptions add up in a long run, but stay below this part of a function's time.  */
#define OWN_PART 0.01

static bool is_noticeable(const struct survey *survey, uint64_t lost, double part)
{
    return definitions_seconds(survey->profile->definitions, lost) >= LEAST_SECONDS &&
           (double)lost >= part * (double)survey->run_ticks;
}

bool jitter_explains(const struct survey *survey, const struct subject *subject)
{
    const struct irregularity *irregularity = subject->irregularity;
    if (subject->flags & CALLS_WAIT)
        return !is_noticeable(survey, irregularity->most_lost, WAITING_PART);
    if (irregularity->period.calls || irregularity->period.ticks || irregularity->strikes.count)
        return false;
    uint32_t burdened = 0;
    for (guint i = 0; i < irregularity->kinds->len; i++) {
        const struct kind_row *kind = &g_array_index(irregularity->kinds, struct kind_row, i);
        bool burdens = (double)kind->lost >= OWN_PART * (double)kind->ticks;
        if ((burdens && is_noticeable(survey, kind->lost, WORK_PART)) ||
            is_noticeable(survey, kind->worst_loss, ONE_CALL_PART))
            return false;
        burdened += burdens;
    }
    /* What every process suffers is no accident, however short.  */
    return burdened < survey->processes;
}
