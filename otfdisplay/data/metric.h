/* What a column can show, and how its value follows from a tally.  */
#pragma once

#include "otfdisplay/data/tally.h"
#include "view/table.h"

enum measure_id {
    MEASURE_TIME,
    MEASURE_CALLS,
    MEASURE_PER_CALL,
    MEASURE_PROCESSES,
    MEASURE_PER_PROCESS,
    MEASURE_MINIMUM,
    MEASURE_MAXIMUM,
    MEASURE_IMBALANCE,
    MEASURE_WAIT,
    MEASURE_CPI,
    MEASURE_IPC,
    MEASURE_NAME,
    MEASURE_RUNTIME,
    /* These cannot be typed under their keys.  */
    MEASURE_COUNTER,
    MEASURE_MESSAGES,
    MEASURE_BYTES,
    MEASURE_MEAN_BYTES,
    MEASURE_COUNT
};

struct measure {
    const char *key, *alias;
    const char *titles[FLAVOURS]; /* untranslated; it has flavours if it has two */
    const char *help;
    enum kind kind;
    bool adds;     /* the rows' values add up to the total's */
    bool quotient; /* without calls it has no value, rather than 0 */
};

extern const struct measure measures[MEASURE_COUNT];

struct metric {
    enum measure_id measure;
    enum flavour flavour;
    bool percent; /* of the total */
    bool hidden;
    /* Interned: a counter's name and unit; for CPI and IPC, the two names.  */
    const char *counter, *divisor, *unit;
};

enum unit {
    UNIT_SECONDS,
    UNIT_TICKS,
    UNIT_PERCENT
};

struct metric_value {
    long double number; /* NAN: blank */
    bool whole;         /* then "integer" is exact */
    uint128 integer;
};

bool metric_has_flavours(const struct metric *metric);
bool metric_equal(const struct metric *a, const struct metric *b);

/* As it is typed, such as "e.time", and as a heading.  Free the results with g_free.  */
char *metric_key(const struct metric *metric);
char *metric_title(const struct metric *metric);

enum kind metric_kind(const struct metric *metric, enum unit unit);

/* Times are in UNIT.  A percentage is a fraction.  */
struct metric_value metric_value(const struct metric *metric, enum unit unit,
                                 const struct tallies *tallies, uint32_t key);

/* The same for a NUMBER that was worked out from values in UNIT_TICKS.  */
struct metric_value metric_in_unit(const struct metric *metric, enum unit unit,
                                   const struct tallies *tallies, long double number);
