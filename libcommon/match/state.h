/* What the steps of a match share.  Private to match/.  */
#pragma once

#include <pthread.h>

#include "match/members.h"
#include "match/source.h"
#include "match/waiting.h"

/* Time that may be spent waiting.  */
struct call {
    uint64_t begin, end;
    uint32_t row;
    bool is_skipped;                /* it may wait for more than its arrivals show */
    bool is_searched;               /* although it may have no arrival */
    bool is_absence, is_retirement; /* see match/source.h */
};

/* Where an arrival stands in the trace.  */
struct origin {
    uint64_t line;
};

/* What is left open on one thread, and may have its other half on another.  */
struct request {
    uint64_t id, time;
    uint32_t queue, arrival; /* of a completion */
    uint32_t rank;
    enum request_kind {
        REQUEST_RECEIVE_POST,
        REQUEST_COLLECTIVE_POST,
        REQUEST_COMPLETION,
        REQUEST_SETTLED
    } kind;
};

/* What a scan keeps of one process.  */
struct recording {
    struct vector arrivals; /* struct arrival, queue after queue */
    struct vector origins;  /* struct origin, one for each; only "for_records" */
    struct vector queues;   /* struct queue */
    struct vector calls;    /* struct call */
    struct vector requests; /* struct request */
    struct vector lengths;  /* uint64_t: see ARRIVAL_LONG */
};

/* What the sources need to know of the definitions as a whole.  */
struct trace_traits {
    struct members members;
    uint64_t size;    /* of the definitions: it grows when a scan replaces them */
    bool has_threads; /* so the calls of one rank may be spread over several processes */
    bool names_mpi;
    bool has_one_group; /* no communicator holds only some of the ranks */
};

struct match {
    const struct scan_options *scan;
    const struct match_options *options;
    struct store *store;

    pthread_mutex_t lock; /* for the next three while a scan runs, and for the observer */
    struct trace_traits traits;
    GPtrArray *made;   /* owns every struct recording, those of an abandoned scan too */
    GArray *spare;     /* pairs of struct vector that a recorder is done with */
    bool has_interval; /* then the next two are of a scan of their own */
    struct scan_result whole;
    struct collection whole_arrivals;

    /* After the scan.  */
    const struct definitions *definitions;
    const bool *selected;
    const unsigned *readers;
    struct recording **recordings; /* by process; NULL if this rank has none */
    struct tick_range range;       /* of the interval, as recorded */
    uint64_t origin;
    uint64_t *work_begins; /* by process, in the whole run, as recorded */
    uint64_t *firsts, *lasts;
    struct clocks clocks;
    uint64_t largest_shift;
    uint64_t *violations; /* by process: the most by which an effect still precedes its cause */
    uint64_t counts[MATCH_COUNTS]; /* of this rank, until match_sum_counts */
    struct vector group_members;   /* struct group_member */
};

extern const struct collector recorder_collector;

void recording_clear(struct recording *recording);

/* Takes over from the scan, which gave RESULT and ARRIVALS.  Only the lifetimes, the selection, the
   readers and the origin of RESULT are used.  */
bool match_begin(struct match *match, const struct definitions *definitions,
                 const struct scan_result *result, struct collection *arrivals, GError **error);

/* Corrects the clocks, and answers every arrival.  */
bool match_arrivals(struct match *match, GError **error);

/* Whether no rank's store has failed.  */
bool match_agree(struct match *match, GError **error);

/* Joins the requests that one thread posts and another completes, and counts the rest.  */
void requests_join(struct match *match);

/* Says in PROFILE's diagnostics what the counts show to be missing or wrong.  */
void match_diagnose(const struct match *match, struct profile *profile);

/* Whether PEER has no records because the user or otfshrink left it out.  */
static inline bool match_leaves_out(const struct match *match, uint32_t peer)
{
    return peer != NO_INDEX && !match->selected[peer] &&
           (match->definitions->processes[peer].stream != NO_INDEX ||
            match->definitions->shrunk_from);
}

/* The interval on the corrected clock of PROCESS.  */
static inline struct tick_range match_range(const struct match *match, uint32_t process)
{
    struct tick_range range = match->range;
    return (struct tick_range){
        range.from ? clocks_correct(&match->clocks, process, range.from) : 0,
        range.to < UINT64_MAX ? clocks_correct(&match->clocks, process, range.to) : UINT64_MAX};
}
