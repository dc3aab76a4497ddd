/* A collector turns the events of one process into flat arrays.  It sees them tidied: calls nest,
   every call ends, and times are clipped to the interval.

   The "ref" of an enter, resume or leave is not a function but a row: the index of its call path
   among those of the process, in order of first appearance.  Every scan with the same interval
   numbers rows alike, and the profile's calls are in that order.  */
#pragma once

#include "metric/interval.h"
#include "trace/definitions.h"
#include "trace/event.h"
#include "util/diagnostics.h"

/* One process's results: COUNT elements without pointers, freed with g_free.  */
struct rows {
    void *data;
    size_t count;
};

/* One kind of result, for all processes.  */
struct process_table {
    size_t row_size;
    uint32_t process_count;
    struct rows *of; /* by process */
};

/* Runs its statement with ROW pointing to each of the rows of PROCESS in TABLE.  */
/* NOLINTBEGIN(bugprone-macro-parentheses): TYPE and ROW are declared, not evaluated.  */
#define FOR_EACH_ROW(type, row, table, process)                                                    \
    for (const type *row = (table)->of[process].data,                                              \
                    *row##_end = row ? row + (table)->of[process].count : NULL;                    \
         row != row##_end; row++)
/* NOLINTEND(bugprone-macro-parentheses) */

void process_table_init(struct process_table *table, size_t row_size, uint32_t process_count);
void process_table_clear(struct process_table *table);

/* Frees ARRAY, which may be NULL, and returns its elements.  */
struct rows rows_take(GArray *array);

/* What is known of a row while its process is being read.  */
struct track_row {
    uint32_t parent; /* NO_INDEX at the top */
    uint32_t function;
    uint64_t calls; /* private to the track */
    uint32_t depth; /* 1 at the top */
    enum role role; /* as in struct call_path */
    /* Private too.  Beside "calls", compilers update both in one vector, which stalls the CPU.  */
    uint64_t inclusive;
};

/* The process being read.  */
struct track {
    const struct definitions *definitions;
    uint32_t process;
    const char *file; /* for diagnostics */
    struct diagnostics *diagnostics;
    struct track_row *rows; /* grows and moves between slices */
    uint32_t row_count;
    /* The interval, narrowed to the enters of MPI_Init and MPI_Finalize once a slice has them, and
       at the finish to the process's last time stamp.  */
    struct tick_range span;
};

/* How much of the time from BEGIN to END is within the span of TRACK.  */
static inline uint64_t track_clip(const struct track *track, uint64_t begin, uint64_t end)
{
    begin = MAX(begin, track->span.from);
    end = MIN(end, track->span.to);
    return end > begin ? end - begin : 0;
}

/* Consecutive events.  SAMPLES and OPERATIONS are indexed by the events' "ref".  A collector that
   needs no calls can go straight to operations[first_operation] and those after it.  */
struct slice {
    const struct event *events;
    size_t event_count;
    const struct sample *samples;
    const struct operation *operations;
    size_t first_operation, operation_count;
    uint64_t first_line; /* an event's line counts from here; 0 if the events are made up */
};

enum {
    COLLECTOR_TABLES = 6
};

/* The functions run on any thread, each process on one.  STATE starts as zeros.  */
struct collector {
    size_t state_size;
    size_t row_sizes[COLLECTOR_TABLES]; /* of the tables that it fills; then 0 */
    bool stays_local; /* With several ranks, the root gets no copy of the others' rows */
    /* Devices are read first, and their rows in its first table become those of their ranks.  */
    bool informs_hosts;
    void (*begin)(void *state, const struct track *track, const void *settings); /* optional */
    /* Optional: sees each operation that is over before the interval starts.  It has no row.  */
    void (*precede)(void *state, const struct operation *operation);
    void (*consume)(void *state, const struct track *track, const struct slice *slice);
    /* Sets one of RESULTS for each table, and frees what the state holds.  */
    void (*finish)(void *state, const struct track *track, struct rows *results);
};

/* A collector's part in a scan, which fills TABLES.  */
struct collection {
    const struct collector *collector;
    const void *settings;
    struct process_table tables[COLLECTOR_TABLES];
};

void collection_clear(struct collection *collection);
