/* Numbers for people.  The decimal mark and the separator of thousands belong to the language of
   the messages, so that they always suit the sentence around them.  */
#pragma once

#include "view/table.h"

/* Returned by value, so that it needs no freeing: printf("%s", units_seconds(0.0123).text).  The
   text lasts until the end of the statement, or as long as the variable that holds the struct.  */
struct quantity {
    char text[96];
};

struct quantity units_seconds(double seconds);          /* 12.3 ms */
struct quantity units_bytes(double bytes);              /* 512 B, 1.50 MiB, 4 KiB */
struct quantity units_byte_rate(double bytes_a_second); /* 1.50 GiB/s */
struct quantity units_count(uint128 count);             /* 1,234,567 */
struct quantity units_percent(double fraction);         /* 0.25 gives 25.0 % */

/* For writers: how all numbers of a column or an axis are shown.  */
struct scale {
    const char *unit; /* "" if there is none */
    double size;      /* of the unit */
    int decimals;
    bool scientific;
    const char *point;
    const char *separator;
};

/* The scale that gives LARGEST three digits or more.  */
struct scale scale_for(enum kind kind, double largest);

/* The scale for the first ROWS rows of a column.  */
struct scale scale_for_column(const struct table *table, size_t column, size_t rows);

/* The same, but in the unit that suits most columns of its kind, if it suits this one.  For tables
   with their units in the heading, where a change from column to column is easily overlooked.  */
struct scale scale_among_columns(const struct table *table, size_t column, size_t rows);

/* Without the unit.  What is too small to show is "<0.01" or the like, and never 0.  */
struct quantity scale_number(const struct scale *scale, double number);

/* The same for a cell, exact if it holds an integer in the unit; empty if it holds no number.  */
struct quantity scale_cell(const struct scale *scale, const struct cell *cell);

/* NUMBER and the unit.  */
struct quantity scale_quantity(const struct scale *scale, double number);

/* NUMBER with the unit that suits it, if KIND has one.  */
struct quantity units_quantity(enum kind kind, double number);

/* Whether the blank at SPACE, in TEXT, stands between a number and its unit: no line ends there. */
bool units_joined_at(const char *text, const char *space);
