#include "trace/cut/budget.h"

enum {
    /* Beyond this, interpolation has failed, and the search bisects.  */
    MOST_GUESSES = 6
};

/* A result that takes this part of the budget is not worth another try.  */
#define FULL 0.97
/* Until a try has fitted, the aim leaves room for a miss.  */
#define FIRST_AIM 0.99
/* One try gives only the mean size of a record, and further ones tend to take less.  */
#define SECOND_AIM 1.02
/* A result below the first part of the budget is no answer while the next is expected below the
   second: the guess may be that far off.  */
#define LOOSE 0.9
#define DOUBTFUL 3
/* No sample is this far off.  */
#define HOPELESS 1.5

/* The records that stay or go by whether the threshold is above LEVEL.  */
static uint64_t count_at(const struct histogram *histogram, unsigned level, bool keeps_operations)
{
    return histogram->counts[RECORDS_OF_CALLS][level] +
           histogram->counts[RECORDS_OF_SAMPLES][level] +
           (keeps_operations ? 0 : histogram->counts[RECORDS_OF_OPERATIONS][level]);
}

uint64_t histogram_count(const struct histogram *histogram, struct threshold threshold)
{
    uint64_t count = 0;
    for (unsigned level = LEVEL_LOWEST; level < LEVEL_COUNT; level++) {
        if (level >= threshold.level)
            count += count_at(histogram, level, threshold.keeps_operations);
        if (threshold.keeps_operations)
            count += histogram->counts[RECORDS_OF_OPERATIONS][level];
    }
    return count;
}

/* The highest threshold: that of the longest call or, in a trace without calls, of a sample.  */
static unsigned highest_level(const struct histogram *histogram)
{
    unsigned of_samples = LEVEL_LOWEST;
    for (unsigned level = LEVEL_ALWAYS - 1; level > LEVEL_LOWEST; level--) {
        if (histogram->counts[RECORDS_OF_CALLS][level] ||
            histogram->counts[RECORDS_OF_OPERATIONS][level])
            return level;
        if (histogram->counts[RECORDS_OF_SAMPLES][level])
            of_samples = MAX(of_samples, level);
    }
    return of_samples;
}

unsigned histogram_level_for(const struct histogram *histogram, double records)
{
    unsigned level = highest_level(histogram);
    uint64_t count = histogram_count(histogram, (struct threshold){level, false});
    while (level > LEVEL_LOWEST &&
           (double)(count += count_at(histogram, level - 1, false)) <= records)
        level--;
    return level;
}

static double predict(const struct budget *budget, double records)
{
    const struct attempt *last = &budget->last, *previous = &budget->previous;
    if (!last->level)
        return records * budget->bytes_per_record;
    double slope = last->size / MAX(last->records, 1);
    if (previous->level && previous->records != last->records)
        slope = MAX((last->size - previous->size) / (last->records - previous->records), 0);
    return last->size + slope * (records - last->records);
}

/* The lowest threshold above too_low that keeps the same as LEVEL.  */
static unsigned lowest_alike(const struct budget *budget, unsigned level)
{
    while (level > budget->too_low + 1 &&
           !count_at(budget->histogram, level - 1, budget->keeps_operations))
        level--;
    return level;
}

unsigned budget_choose(const struct budget *budget)
{
    unsigned highest = highest_level(budget->histogram);
    if (budget->too_low >= highest)
        return LEVEL_NEVER;
    if (budget->last.level && budget->last.level == budget->enough &&
        budget->last.size >= FULL * (double)budget->bytes)
        return budget->enough;
    unsigned level = budget->enough ? budget->enough : highest;
    if (budget->attempts >= MOST_GUESSES)
        return lowest_alike(budget, (budget->too_low + 1 + level) / 2);
    double aim = (!budget->enough         ? FIRST_AIM
                  : budget->attempts == 1 ? SECOND_AIM
                                          : 1) *
                 (double)budget->bytes;
    double records = (double)histogram_count(budget->histogram,
                                             (struct threshold){level, budget->keeps_operations});
    bool has_room = budget->enough && budget->last.level == budget->enough &&
                    budget->last.size < LOOSE * (double)budget->bytes;
    for (; level > budget->too_low + 1; level--) {
        uint64_t more = count_at(budget->histogram, level - 1, budget->keeps_operations);
        records += (double)more;
        if (more && predict(budget, records) > (has_room ? DOUBTFUL * aim : aim))
            break;
        has_room &= !more;
    }
    return lowest_alike(budget, level);
}

void budget_foresee(struct budget *budget, unsigned level, double size)
{
    struct threshold threshold = {level, budget->keeps_operations};
    budget->previous = budget->last;
    budget->last =
        (struct attempt){level, (double)histogram_count(budget->histogram, threshold), size};
}

bool budget_is_hopeless(const struct budget *budget)
{
    return budget->last.level == lowest_alike(budget, highest_level(budget->histogram)) &&
           budget->last.size > HOPELESS * (double)budget->bytes;
}

void budget_give_up_operations(struct budget *budget)
{
    *budget = (struct budget){budget->bytes, budget->last.size / MAX(budget->last.records, 1),
                              budget->histogram, .keeps_operations = false};
}

void budget_learn(struct budget *budget, unsigned level, uint64_t size)
{
    /* A sample lacks the definitions, so it gives no slope with a try.  */
    if (!budget->attempts++)
        budget->last.level = LEVEL_NEVER;
    budget_foresee(budget, level, (double)size);
    if (size <= budget->bytes) {
        budget->enough = level;
        return;
    }
    /* Higher thresholds that keep the same are too low as well.  */
    unsigned highest = highest_level(budget->histogram);
    while (level < highest && !count_at(budget->histogram, level, budget->keeps_operations))
        level++;
    budget->too_low = level;
    if (budget->enough <= level)
        budget->enough = LEVEL_NEVER;
}
