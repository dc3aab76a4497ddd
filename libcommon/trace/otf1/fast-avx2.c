#include "trace/otf1/fast.h"

#ifdef __x86_64__
#include <immintrin.h>

#define FAST_TARGET __attribute__((target("avx2,bmi,bmi2")))

/* The values of those BYTES that are digits.  */
FAST_TARGET static inline __m256i nibbles_of(__m256i bytes)
{
    return _mm256_max_epu8(_mm256_subs_epu8(bytes, _mm256_set1_epi8('a' - 10)),
                           _mm256_and_si256(bytes, _mm256_set1_epi8(0x0f)));
}

/* A byte is a digit if spelling its value gives it back.  */
FAST_TARGET static inline __m256i spell(__m256i nibbles)
{
    __m128i spellings = _mm_loadu_si128((const __m128i *)"0123456789abcdef");
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(spellings), nibbles);
}

/* The first sixteen NIBBLES, as one number.  An LF or a capital after the digits gives a nibble
   below 16, which cannot carry into them; any other byte makes the line invalid.  */
FAST_TARGET static inline uint64_t join(__m256i nibbles)
{
    const __m128i reversed_pairs = _mm_setr_epi8(14, 12, 10, 8, 6, 4, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    __m128i pairs = _mm_maddubs_epi16(_mm256_castsi256_si128(nibbles), _mm_set1_epi16(0x0110));
    return (uint64_t)_mm_cvtsi128_si64(_mm_shuffle_epi8(pairs, reversed_pairs));
}

FAST_TARGET static inline size_t scan_hex(const char *at, uint64_t *digits)
{
    __m256i bytes = _mm256_zextsi128_si256(_mm_loadu_si128((const __m128i *)at));
    __m256i nibbles = nibbles_of(bytes);
    *digits = join(nibbles);
    return _tzcnt_u32(~(unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(spell(nibbles), bytes)));
}

/* One comparison checks all three lines.  After the time stamp, a byte that fits the pattern is
   turned into '0', and no other digit is allowed.  */
FAST_TARGET static inline enum context_match scan_context(const struct context_pattern *pattern,
                                                          const char *at, uint64_t *digits)
{
    __m256i is_digit =
        _mm256_cmpgt_epi8(_mm256_set1_epi8((char)pattern->time_digits),
                          _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                             0x1010101010101010, 0x1010101010101010));
    __m256i to_zero = _mm256_andnot_si256(
        is_digit, _mm256_loadu_si256((const __m256i *)pattern->text) ^ _mm256_set1_epi8('0'));
    __m256i bytes = _mm256_loadu_si256((const __m256i *)at) ^ to_zero;
    __m256i nibbles =
        _mm256_max_epu8(_mm256_subs_epu8(bytes, _mm256_set1_epi8('a' - 10) | ~is_digit),
                        bytes & (_mm256_set1_epi8(0x0f) & is_digit));
    *digits = join(nibbles);
    unsigned unequal = ~(unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(spell(nibbles), bytes));
    unsigned with_leave = (1U << (pattern->length + strlen(PLAIN_LEAVE))) - 1;
    return !(unequal & with_leave)                          ? MATCHES_LEAVE
           : !(unequal & with_leave >> strlen(PLAIN_LEAVE)) ? MATCHES_CONTEXT
                                                            : MATCHES_NOTHING;
}

#define FAST_SCAN_CONTEXT
#define FAST_PATH fast_path_avx2
#include "trace/otf1/fast-loop.h"
#endif
