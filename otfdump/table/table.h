/* --table: comma-separated values for data frames, written as the trace is read.  Times are those
   recorded, from the trace's first event.  */
#pragma once

#include "otfdump/dump.h"
#include "otfdump/writers/digits.h"

/* Nanoseconds for each tick, in fixed point, since dividing would take most of a row's time.  */
struct tick_length {
    uint64_t whole, fraction;
};

struct csv_table {
    struct dump *dump;
    const struct definitions *definitions;
    struct tick_length tick;
    struct padded_text *places; /* by process: its rank's id and its thread, with two commas */
    struct padded_text *names;  /* by function, counter or communicator, with what follows them */
    bool *ignored;              /* by function */
    uint64_t row_count;         /* before --num */
    struct buffer text;
    size_t row_start;
};

struct table_kind {
    const char *name, *header;
    bool of_calls; /* it heeds --ignore */
    /* Writes the rows of some events.  NULL for messages, which need their partners.  */
    void (*consume)(void *state, const struct track *track, const struct slice *slice);
};

enum {
    TABLE_CALLS
};

/* They end with one without a name.  */
extern const struct table_kind table_kinds[];

/* These scan the trace, call table_begin, and write the rows.  */
void table_write_events(struct csv_table *table);
void table_write_messages(struct csv_table *table);

/* After the first scan: writes the header.  */
void table_begin(struct csv_table *table);

/* NAME as a field, then GROUP as another unless it is NULL, and AFTER them a comma or LF.  */
struct padded_text table_spell(const struct csv_table *table, const char *name, const char *group,
                               char after);

enum {
    TABLE_FLUSH_SIZE = 1 << 16
};

/* Ends the row in table->text, which has its LF.  */
static inline void table_end_row(struct csv_table *table)
{
    const struct settings *settings = table->dump->settings;
    table->row_count++;
    if (G_UNLIKELY(settings->has_numbers) &&
        (table->row_count < settings->numbers.first || table->row_count > settings->numbers.last))
        table->text.length = table->row_start;
    if (table->text.length >= TABLE_FLUSH_SIZE)
        dump_flush(table->dump, &table->text);
    table->row_start = table->text.length;
}

static inline uint64_t table_nanoseconds(const struct csv_table *table, uint64_t time)
{
    uint128 ticks = time - MIN(time, table->dump->scan.origin);
    uint128 sum =
        ticks * table->tick.whole + ((ticks * table->tick.fraction + (UINT64_C(1) << 63)) >> 64);
    return (uint64_t)MIN(sum, INT64_MAX);
}

/* Appends NANOSECONDS as seconds, and AFTER them a comma or LF.  */
static inline void table_put_seconds(struct buffer *out, uint64_t nanoseconds, char after)
{
    uint64_t tenths = nanoseconds / GROUP;
    char *at = digits_store(buffer_reserve(out, 2 * DIGITS_ROOM), tenths / 10);
    *at++ = '.';
    *at++ = (char)('0' + tenths % 10);
    at = store_digits(at, spread_digits(nanoseconds % GROUP), 0);
    *at++ = after;
    out->length = (size_t)(at - out->text);
}

static inline void table_put_integer(struct buffer *out, uint64_t number, char after)
{
    char *at = digits_store(buffer_reserve(out, DIGITS_ROOM + 1), number);
    *at++ = after;
    out->length = (size_t)(at - out->text);
}
