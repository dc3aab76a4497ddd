#include "trace/otf1/line.h"

static inline size_t scan_hex(const char *at, uint64_t *digits)
{
    size_t count = 0;
    *digits = 0;
    for (int digit; count < 16 && (digit = hex_digit_value(at[count])) >= 0; count++)
        *digits |= (uint64_t)digit << (60 - 4 * count);
    return count;
}

#define FAST_PATH fast_path_portable
#define FAST_TARGET
#include "trace/otf1/fast-loop.h"
