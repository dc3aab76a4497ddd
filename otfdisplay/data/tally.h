/* Adds up the calls of some inputs under the keys that a view chooses, with metric/totals.h.  */
#pragma once

#include "metric/totals.h"
#include "otfdisplay/data/catalog.h"
#include "util/idmap.h"

enum flavour {
    EXCLUSIVE,
    INCLUSIVE,
    FLAVOURS
};

struct grouping {
    uint32_t key_count;
    /* By the catalog's paths; NO_INDEX leaves one out.  A call within another of the same key adds
       nothing to the inclusive figures.  */
    const uint32_t *keys;
    bool by_process; /* "keys" are all 0 or NO_INDEX, and the key is the process */
    /* If not NULL: the key of calls that have a site, by function and source line.  */
    const struct idmap *site_keys;
    bool is_tree;         /* as in struct totals_query */
    bool joins_functions; /* a key may have several */
    bool without_startup;
    bool weighted; /* a process counts as often as its weight says */
    bool recounts; /* the tallies have these calls under other keys, and so have their total */
};

/* Times are in the catalog's ticks.  */
struct tally {
    bool used; /* some process has time or calls in it */
    uint128 calls, bytes;
    struct spread time[FLAVOURS];
    uint128 wait[FLAVOURS];
    uint128 runtime; /* after start-up; only of a process, and of the total */
};

struct tallies {
    uint32_t total;   /* the key after the last, for all calls, those left out too */
    struct tally *of; /* by key */
    const GPtrArray *counters;
    double *growth; /* by key, counter and flavour; NAN where nothing was measured */
    uint64_t ticks_per_second;
    long double interval; /* the time that a row has on one process... */
    long double capacity; /* ...and on all of its processes */
    uint128 rank_time;    /* the run times of the ranks, added up */
    bool lacks_inclusive; /* statistics do not say which functions call each other */
};

/* Starts with nothing added up.  COUNTERS, which are interned names, must outlive TALLIES.  */
void tallies_init(struct tallies *tallies, const struct catalog *catalog, uint32_t key_count,
                  const GPtrArray *counters);
void tallies_clear(struct tallies *tallies);

/* Adds the selected processes of COUNT MEMBERS.  Those of different members stay apart.  */
void tallies_add(struct tallies *tallies, const struct catalog *catalog,
                 const struct member *members, unsigned count, const struct grouping *grouping);

/* The longest that a selected rank of MEMBER takes from MPI_Init to MPI_Finalize, in the catalog's
   ticks.  If no rank is selected, threads and devices count instead.  */
uint128 tally_runtime(const struct catalog *catalog, const struct member *member);

double tallies_growth(const struct tallies *tallies, uint32_t key, const char *counter,
                      enum flavour flavour);
