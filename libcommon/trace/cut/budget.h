/* The search for the least threshold at which a cut trace fits its budget.  Compression makes the
   size hard to foresee, so it is measured, and interpolated by the number of records.  */
#pragma once

#include "trace/cut/level.h"

struct attempt {
    unsigned level; /* LEVEL_NEVER if there has been none */
    double records, size;
};

struct budget {
    uint64_t bytes;
    double bytes_per_record; /* a first guess */
    const struct histogram *histogram;
    bool keeps_operations;

    unsigned too_low, enough; /* the bounds of the search; LEVEL_NEVER while there is none */
    struct attempt last, previous;
    unsigned attempts;
};

/* How many records of HISTOGRAM stay at THRESHOLD, but for the samples that go with calls.  */
uint64_t histogram_count(const struct histogram *histogram, struct threshold threshold);

/* The lowest level at which no more than RECORDS stay, operations aside; at most that of the
   longest call.  */
unsigned histogram_level_for(const struct histogram *histogram, double records);

/* The level to try next.  It is that of the last try if that is the answer, and LEVEL_NEVER if
   nothing fits.  */
unsigned budget_choose(const struct budget *budget);

/* A sample says that a try at LEVEL would give SIZE bytes.  This guides the first try, and rules
   nothing out.  */
void budget_foresee(struct budget *budget, unsigned level, double size);

/* Whether the last sample was of the highest level, and still far too large.  */
bool budget_is_hopeless(const struct budget *budget);

/* Starts the search again, now with the operations of short calls gone too.  */
void budget_give_up_operations(struct budget *budget);

/* The try at LEVEL gave SIZE bytes.  */
void budget_learn(struct budget *budget, unsigned level, uint64_t size);
