/* What shrinking a trace to the representatives would save, and how wrong it would be.  */
#pragma once

#include "analysis/shrunk.h"
#include "otfprofile/cluster/clustering.h"

struct loss {
    uint32_t clusters;
    uint64_t bytes, saved_bytes; /* of the files of events */
    /* By function, without start-up: from all processes, and from the representatives.  */
    struct weighted_total *actual, *estimated;
    /* The errors are fractions of the actual time, and have no sign.  */
    double total_error;   /* of the sum over all functions, in which errors cancel */
    double overall_error; /* the sum of the functions' errors */
    uint32_t worst;       /* among the functions that matter; NO_INDEX if all are exact */
    double worst_error;
};

/* Above this overall error, the user is warned.  */
#define LOSS_LARGE_ERROR 0.1

/* Sets the errors of LOSS from its totals.  */
void loss_compare(struct loss *loss, uint32_t function_count);

struct loss loss_measure(const struct clustering *clustering, const struct trace *trace);
void loss_clear(struct loss *loss);
