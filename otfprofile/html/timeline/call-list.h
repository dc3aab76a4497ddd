/* The calls of one process as a list of enters and leaves, bounded by leaving out the shortest.
   A caller is at least as long as its callee, so the calls that remain still nest.  */
#pragma once

#include "metric/collector.h"
#include "metric/interval.h"

enum edge_flag {
    /* With neither of these two, an edge only separates stretches.  */
    EDGE_ENTER = 1,
    EDGE_LEAVE = 2,
    EDGE_OMITS = 4,   /* calls are left out between this edge and the next */
    EDGE_STARTUP = 8, /* the call is part of start-up */
    EDGE_RESUMED = 16 /* the call began earlier */
};

enum {
    EDGE_SITE_SHIFT = 5,
    /* Class C holds the durations of C significant bits.  */
    DURATION_CLASSES = 65
};

struct edge {
    uint64_t time;
    uint32_t function; /* of an enter */
    uint32_t flags;    /* above EDGE_SITE_SHIFT: the source line of the call plus one, or 0 */
};

/* A list starts with an edge that is neither enter nor leave, unless it is empty.  */
struct call_list {
    struct edge *edges;
    size_t count;
    uint64_t shortest; /* all calls of at least this many ticks are in it */
};

/* Builds a list from the slices of a process.  Set the limits, and the rest to zero.  */
struct call_lister {
    struct call_list list;
    size_t limit;       /* the list is thinned when it has so many edges, */
    size_t later_limit; /* and from then on at this many */
    /* If "scanned" is not empty, it is the scan's interval, and only calls that overlap "window" or
       reach "outer_shortest" are wanted.  */
    struct tick_range scanned, window;
    uint64_t outer_shortest;

    size_t capacity;
    unsigned stretch;
};

void call_lister_consume(struct call_lister *lister, const struct slice *slice);
struct call_list call_lister_finish(struct call_lister *lister, const struct track *track);

/* Adds the calls of LIST to COUNTS, by the class of their duration.  */
void call_list_count(const struct call_list *list, uint64_t counts[DURATION_CLASSES]);

/* The least power of two, or 0, that at most LIMIT of the calls in COUNTS reach.  */
uint64_t call_list_threshold(const uint64_t counts[DURATION_CLASSES], uint64_t limit);

/* A copy of LIST with the calls that overlap RANGE and last at least SHORTEST.  Free its edges with
   g_free.  */
struct call_list call_list_extract(const struct call_list *list, struct tick_range range,
                                   uint64_t shortest);

/* Replaces the part of LIST in RANGE with DETAIL, which was read with that interval.  Calls that
   the interval cuts keep their times from LIST, or are left out if it lacks them.  */
void call_list_splice(struct call_list *list, const struct call_list *detail,
                      struct tick_range range);

struct call {
    uint32_t process;
    uint32_t depth; /* 0 at the top */
    uint64_t begin, end;
};

/* Passes each call of LIST to VISIT, in the order in which they end.  "process" is left 0.  */
typedef void call_visitor(void *data, const struct edge *enter, struct call call);
void call_list_visit(const struct call_list *list, call_visitor *visit, void *data);
