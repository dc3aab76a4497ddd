#include "util/order.h"

#include <string.h>

#include "util/number.h"

int order_uint32(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

int order_uint64(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

int order_double(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

int order_string(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}
