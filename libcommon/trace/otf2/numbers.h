/* How OTF2 stores numbers.  Private to trace/.  */
#pragma once

#include <string.h>

#include "util/number.h"

enum {
    OTF2_LITTLE_ENDIAN = 0x42,
    OTF2_BIG_ENDIAN = 0x23,
    /* As the count of a compressed number: all bits are set.  As a length: 8 bytes follow.  */
    OTF2_ESCAPE = 0xff
};

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
/* With a sanitizer's checks in each inlined copy, the decoder would take minutes to compile.  */
#define OTF2_INLINE static inline
#else
#define OTF2_INLINE static inline __attribute__((always_inline))
#endif

/* The number in SIZE bytes, from 0 to 8.  Unchecked: it reads 8 bytes whatever the size.  */
OTF2_INLINE uint64_t otf2_load(const uint8_t *bytes, unsigned size, bool big_endian)
{
    static const uint64_t masks[] = {0,
                                     UINT64_MAX >> 56,
                                     UINT64_MAX >> 48,
                                     UINT64_MAX >> 40,
                                     UINT64_MAX >> 32,
                                     UINT64_MAX >> 24,
                                     UINT64_MAX >> 16,
                                     UINT64_MAX >> 8,
                                     UINT64_MAX};
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    word = big_endian ? GUINT64_FROM_BE(word) >> (64 - 8 * size) % 64 : GUINT64_FROM_LE(word);
    return word & masks[size];
}

/* Bytes that are being decoded.  Taking a number is unchecked, so OTF2_PADDING readable bytes must
   follow END: ask otf2_input_is_sound after 10 numbers at most.  */
struct otf2_input {
    const uint8_t *next, *end;
    bool big_endian, garbled;
};

enum {
    OTF2_PADDING = 128
};

static inline bool otf2_input_is_sound(const struct otf2_input *input)
{
    return !input->garbled && input->next <= input->end;
}

OTF2_INLINE uint64_t otf2_take_fixed(struct otf2_input *input, unsigned size)
{
    input->next += size;
    return otf2_load(input->next - size, size, input->big_endian);
}

/* A count of bytes, and those of a number that is WIDTH bytes wide.  */
OTF2_INLINE uint64_t otf2_take_compressed(struct otf2_input *input, unsigned width)
{
    unsigned size = *input->next++;
    if (G_LIKELY(size <= width))
        return otf2_take_fixed(input, size);
    input->garbled |= size != OTF2_ESCAPE;
    return UINT64_MAX >> (64 - 8 * width);
}

static inline const char *otf2_take_text(struct otf2_input *input)
{
    const uint8_t *text = input->next;
    const uint8_t *end = text < input->end ? memchr(text, 0, (size_t)(input->end - text)) : NULL;
    input->garbled |= !end;
    input->next = end ? end + 1 : input->end;
    return end ? (const char *)text : "";
}
