/* What most views are: rows that have a key and a name, with the chosen metrics of each input or of
   their sum.  A view starts a listing, tallies under its keys, adds and orders the rows, and makes
   a table of them (views/columns.h).  */
#pragma once

#include "otfdisplay/session.h"

struct entry {
    uint32_t key;    /* NO_INDEX: a row without figures */
    uint32_t family; /* the same for siblings */
    unsigned depth;
    const char *name;
    double weight; /* in the order */
};

struct listing {
    struct session *session;
    const struct catalog *catalog;
    /* These start as the settings have them.  */
    GArray *metrics; /* struct metric */
    struct order order;
    enum comparison comparison;

    GPtrArray *counters;   /* that the metrics need */
    struct tallies *sides; /* one for each input that is compared, or one for the sum */
    unsigned side_count;
    GArray *entries; /* struct entry */
    GStringChunk *strings;

    /* For views/columns.h.  */
    struct table *table;
    guint shown; /* of the entries */
    GArray *slots;
    GPtrArray *bar_fulls;
};

/* Declares a listing that is cleared at the end of the block.  */
#define LISTING(name) __attribute__((cleanup(listing_clear))) struct listing name = {0}

/* Reads the inputs as far as the METRICS (NULL: the chosen ones) and the settings need.  */
bool listing_start(struct listing *listing, struct session *session, const GArray *metrics,
                   GError **error);

/* The same for a view that has no metrics, and a NEED of its own.  */
bool listing_start_bare(struct listing *listing, struct session *session, enum need need,
                        GError **error);
void listing_clear(struct listing *listing);

/* Fails if an input does not say which functions call which.  */
bool listing_check_paths(const struct listing *listing, GError **error);

/* Makes sides with nothing in them.  */
void listing_make_sides(struct listing *listing, uint32_t key_count);

/* Makes the sides, and adds up the calls in them.  */
void listing_tally(struct listing *listing, const struct grouping *grouping);

/* Adds the same calls to the sides that are there.  */
void listing_tally_more(struct listing *listing, const struct grouping *grouping);

/* The keys are the functions.  To judge runs, OF_WHOLE_RUN leaves start-up out, and weighs the
   processes of a shrunk trace.  */
void listing_tally_functions(struct listing *listing, bool of_whole_run);

/* Whether any side has time or calls under KEY.  */
bool listing_has(const struct listing *listing, uint32_t key);

/* What the column of METRIC for SIDE shows: in a comparison, perhaps the change.  */
struct metric_value listing_value(const struct listing *listing, const struct metric *metric,
                                  unsigned side, uint32_t key);

/* NAME must last as long as the listing.  The result is valid until the next is added.  */
struct entry *listing_add(struct listing *listing, uint32_t key, const char *name);

/* Adds the functions that have time or calls, and that "focus" and "ignore" leave in.  */
void listing_add_functions(struct listing *listing);

static inline struct entry *listing_entry(const struct listing *listing, guint index)
{
    return &g_array_index(listing->entries, struct entry, index);
}

/* Orders the entries by family, and within each as the order says.  */
void listing_sort(struct listing *listing);

/* The same as a tree, in which an entry's family is the key of its parent.  */
void listing_sort_tree(struct listing *listing);

/* A string that lasts as long as the listing.  */
const char *listing_format(struct listing *listing, const char *format, ...) G_GNUC_PRINTF(2, 3);
