/* The condition of "fail-if", and whether a function or the total meets it.  */
#pragma once

#include "otfdisplay/views/listing.h"

struct condition {
    struct metric metric;
    double percent;
};

/* TEXT is such as "e.time>20%".  */
bool condition_parse(const struct session *session, const char *text, struct condition *condition,
                     GError **error);

/* Whether it has a meaning for all functions together, and for one.  */
bool condition_tests_total(const struct condition *condition);
bool condition_tests_functions(const struct condition *condition);

/* How a metric has changed from the references to a later input.  Times are in ticks.  */
struct growth {
    long double reference, now; /* the first is the mean of the references */
    long double spread;         /* of the references: the largest minus the least */
    long double cost;           /* what is held against the noise floor */
    enum {
        GROWTH_WITHIN,  /* the condition's percentage */
        GROWTH_EXCUSED, /* beyond it, but within the noise floor or the spread */
        GROWTH_TOO_MUCH
    } verdict;
};

/* LISTING has a side for each input, whose keys are the functions.  */
struct growth condition_test_function(const struct condition *condition,
                                      const struct listing *listing, unsigned side,
                                      uint32_t function);

/* TOTALS has, for each input, the functions that "focus" and "ignore" leave in, under the key 0. */
struct growth condition_test_total(const struct condition *condition, const struct listing *listing,
                                   const struct tallies *totals, unsigned side);
