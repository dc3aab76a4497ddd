/* Private to phases/.  */
#pragma once

#include <stddef.h>

/* Reorders VALUES.  0 if there are none.  */
double median_of(double *values, size_t count);

/* The value with RANK smaller ones.  Reorders VALUES.  */
double value_of_rank(double *values, size_t count, size_t rank);
