#include "otfprofile/irregular/periodic.h"

#include "util/idmap.h"

enum {
    FEWEST_ITERATIONS = 2
};

/* Of the processes that call it.  A few may miss the fence, as their usual calls scatter.  */
#define LEAST_PROCESSES 0.75
/* Of the time lost.  Interruptions hit other calls too.  */
#define LEAST_LOSS 0.8

static bool is_widespread(const struct subject *subject, uint32_t processes)
{
    return processes > 1 && processes >= LEAST_PROCESSES * subject->processes;
}

static bool is_candidate(const struct subject *subject, uint32_t iterations)
{
    const struct irregularity *irregularity = subject->irregularity;
    return !(subject->flags & CALLS_WAIT) && is_widespread(subject, irregularity->kinds->len) &&
           (double)irregularity->count >= iterations * LEAST_PROCESSES * subject->processes;
}

bool periodic_is_possible(const struct survey *survey, bool narrowed)
{
    for (guint i = 0; i < survey->irregular->len; i++)
        if (is_candidate(survey->irregular->pdata[i], narrowed ? 1 : FEWEST_ITERATIONS))
            return true;
    return false;
}

static int compare_with_iteration(const void *key, const void *element)
{
    uint64_t time = *(const uint64_t *)key;
    const struct iteration *iteration = element;
    return time < iteration->begin ? -1 : time >= iteration->end;
}

/* NULL outside the loops.  */
static const struct iteration *iteration_of(const struct phases *phases, const struct call *call)
{
    uint64_t middle = call->enter + (call->leave - call->enter) / 2;
    const struct phase *phase = phases_at(phases, middle);
    return phase && phase->iteration_count
               ? bsearch(&middle, phase->iterations, phase->iteration_count,
                         sizeof *phase->iterations, compare_with_iteration)
               : NULL;
}

/* The slow calls of one subject in one iteration.  */
struct step {
    uint32_t processes;
    uint64_t lost;
};

/* In how many iterations SUBJECT is slow on all processes; 0 unless that explains its loss.  Only
   iterations that it makes longer count: a brief stall of all is what system noise looks like.  */
static uint32_t count_iterations(const struct subject *subject, const struct phases *phases)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, TRUE, sizeof(struct step));
    struct idmap places = {0}, seen = {0};
    double all = 0, explained = 0;
    for (guint i = 0; i < subject->irregularity->calls->len; i++) {
        const struct call *call = &g_array_index(subject->irregularity->calls, struct call, i);
        const struct iteration *iteration = iteration_of(phases, call);
        all += (double)call_loss(call);
        if (!iteration || !iteration->unusual)
            continue;
        uint32_t place = MIN(idmap_get(&places, iteration->begin), steps->len);
        idmap_set(&places, iteration->begin, place);
        g_array_set_size(steps, MAX(steps->len, place + 1));
        struct step *step = &g_array_index(steps, struct step, place);
        step->processes += idmap_get(&seen, idmap_pair(place, call->process)) == NO_INDEX;
        step->lost += call_loss(call);
        idmap_set(&seen, idmap_pair(place, call->process), 0);
    }
    idmap_clear(&places);
    idmap_clear(&seen);
    uint32_t count = 0;
    for (guint i = 0; i < steps->len; i++) {
        const struct step *step = &g_array_index(steps, struct step, i);
        count += is_widespread(subject, step->processes);
        explained += is_widespread(subject, step->processes) ? (double)step->lost : 0;
    }
    return explained >= LEAST_LOSS * all ? count : 0;
}

void periodic_separate(struct survey *survey, const struct phases *phases)
{
    for (guint i = 0; i < survey->irregular->len;) {
        struct subject *subject = survey->irregular->pdata[i];
        struct irregularity *irregularity = subject->irregularity;
        uint32_t fewest = phases_is_periodic(phases, subject->function) ? 1 : FEWEST_ITERATIONS;
        uint32_t count = is_candidate(subject, fewest) ? count_iterations(subject, phases) : 0;
        irregularity->iterations = count >= fewest ? count : 0;
        if (!irregularity->iterations) {
            i++;
            continue;
        }
        survey->irregular_calls -= irregularity->count;
        g_ptr_array_add(survey->periodic, g_ptr_array_steal_index(survey->irregular, i));
    }
    struct call *calls = (struct call *)survey->worst->data;
    guint kept = 0;
    for (guint i = 0; i < survey->worst->len; i++)
        if (!survey_subject_of(survey, &calls[i])->irregularity->iterations)
            calls[kept++] = calls[i];
    g_array_set_size(survey->worst, kept);
}
