/* Scaling models: a time as c0 + c1 * p^i * log2(p)^j, where p is the number of ranks.  The term is
   chosen by leave-one-out cross-validation.  doc/comparing-runs.md has the method.  */
#pragma once

#include <stddef.h>

enum {
    MODEL_FEWEST_POINTS = 3,
    MODEL_ADVISED_POINTS = 5
};

struct model {
    double constant, factor; /* c0 and c1 */
    unsigned term;           /* private; 0 in a constant model */
    double error;            /* the root mean square of the cross-validation, over the mean time */
};

/* Fits models to the times of many functions on the same numbers of ranks.  */
struct modeller;

/* There are COUNT different RANKS, at least MODEL_FEWEST_POINTS.  Times whose range is below
   NEGLIGIBLE get a constant.  */
struct modeller *modeller_new(const double *ranks, size_t count, double negligible);
void modeller_free(struct modeller *modeller);

/* TIMES has one for each number of ranks.  */
struct model modeller_fit(const struct modeller *modeller, const double *times);

/* Never below 0.  */
double model_predict(const struct model *model, double ranks);

/* Such as "0.002 + 1.92 * p^-1", whatever the locale.  Free the result with g_free.  */
char *model_format(const struct model *model);
