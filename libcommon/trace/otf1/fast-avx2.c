#include "trace/otf1/fast.h"

#ifdef __x86_64__
#include <immintrin.h>

/* Sixteen bytes hold any number, so the gain over SSE2 is not width: it is table look-ups within
   a vector, and shifts and bit counts that take one instruction.  */
#define FAST_TARGET __attribute__((target("avx2,bmi,bmi2")))

FAST_TARGET static inline size_t scan_hex(const char *at, uint64_t *digits)
{
    const __m128i spellings = _mm_loadu_si128((const __m128i *)"0123456789abcdef");
    const __m128i reversed_pairs = _mm_setr_epi8(14, 12, 10, 8, 6, 4, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    __m128i letters = _mm_cmpgt_epi8(bytes, _mm_set1_epi8('9'));
    __m128i nibbles = _mm_and_si128(_mm_add_epi8(bytes, _mm_and_si128(letters, _mm_set1_epi8(9))),
                                    _mm_set1_epi8(0x0f));
    /* A byte is a digit if spelling its value gives it back.  */
    unsigned valid =
        (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_shuffle_epi8(spellings, nibbles), bytes));
    __m128i pairs = _mm_maddubs_epi16(nibbles, _mm_set1_epi16(0x0110));
    *digits = (uint64_t)_mm_cvtsi128_si64(_mm_shuffle_epi8(pairs, reversed_pairs));
    return _tzcnt_u32(~valid);
}

#define FAST_PATH fast_path_avx2
#include "trace/otf1/fast-loop.h"
#endif
