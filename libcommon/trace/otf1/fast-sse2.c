#include "trace/otf1/fast.h"

#ifdef __x86_64__
#include <emmintrin.h>

/* All ones in the bytes from FIRST to FIRST + COUNT - 1.  */
static inline __m128i in_range(__m128i bytes, char first, char count)
{
    /* SSE2 compares only signed bytes, so the range is moved to the lowest of those.  */
    __m128i moved = _mm_add_epi8(bytes, _mm_set1_epi8((char)(INT8_MAX - first + 1)));
    return _mm_cmplt_epi8(moved, _mm_set1_epi8((char)(INT8_MIN + count)));
}

static inline size_t scan_hex(const char *at, uint64_t *digits)
{
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    __m128i letters = in_range(bytes, 'a', 6);
    unsigned valid = (unsigned)_mm_movemask_epi8(_mm_or_si128(letters, in_range(bytes, '0', 10)));
    __m128i nibbles = _mm_add_epi8(_mm_and_si128(bytes, _mm_set1_epi8(0x0f)),
                                   _mm_and_si128(letters, _mm_set1_epi8(9)));
    /* The product leaves each pair of digits in the upper byte of its 16 bits.  */
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(nibbles, _mm_set1_epi16(0x1001)), 8);
    *digits = __builtin_bswap64((uint64_t)_mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs)));
    return (size_t)__builtin_ctz(~valid);
}

#define FAST_PATH fast_path_sse2
#define FAST_TARGET
#include "trace/otf1/fast-loop.h"
#endif
