/* The general decoder: any line of an OTF file, by the table of records.  */
#pragma once

#include "trace/otf1/record-table.h"
#include "trace/otf1/text.h"
#include "util/idmap.h"

enum line_kind {
    LINE_EMPTY,
    LINE_TIME,
    LINE_PROCESS,
    LINE_RECORD,
    LINE_BAD
};

/* An optional field that is absent has zeros.  */
struct field_value {
    uint64_t number; /* for a list, its length; for digits, the last sixteen */
    /* Within the line: a string without its quotes, a list, or digits.  */
    const char *text;
    size_t length;
};

struct line {
    enum line_kind kind;
    enum otf1_kind type;
    struct field_value values[OTF1_FIELDS]; /* a time or process is the first */
};

/* The value of a lower-case hexadecimal digit, else -1.  */
static inline int hex_digit_value(char c)
{
    /* A table, because no branch predicts whether a digit or a letter comes next.  */
    static const uint8_t plus_one[256] = {
        ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
        ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
        ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16};
    return plus_one[(uint8_t)c] - 1;
}

/* Set "file", and the rest to zero.  */
struct line_decoder {
    enum file_kind file;
    struct idmap keywords; /* those met so far */
};

void line_decoder_clear(struct line_decoder *decoder);

/* Decodes the line from START to END, where its LF is.  */
void line_decode(struct line_decoder *decoder, const char *start, const char *end,
                 struct line *line);

/* Stores the list->number members of LIST in MEMBERS.  */
void value_members(const struct field_value *list, uint32_t *members);
