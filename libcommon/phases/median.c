#include "phases/median.h"

#include <math.h>

/* Hoare's selection: leaves no larger value before VALUES[RANK], and no smaller one after it.  */
static void select_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (pivot < values[right])
                right--;
            if (left > right)
                break;
            double swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        if (right < rank)
            low = left;
        if (rank < left)
            high = right;
    }
}

double value_of_rank(double *values, size_t count, size_t rank)
{
    select_rank(values, (ptrdiff_t)count, (ptrdiff_t)rank);
    return values[rank];
}

double median_of(double *values, size_t count)
{
    if (count == 0)
        return 0;
    double upper = value_of_rank(values, count, count / 2);
    double lower = count % 2 ? upper : values[0];
    for (size_t i = 0; i < count / 2; i++)
        lower = fmax(lower, values[i]);
    return (lower + upper) / 2;
}
