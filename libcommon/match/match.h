/* Finds the dependencies of a run.  A scan records the arrivals of each process (match/source.h),
   and the matching follows it:

       struct match *match = match_new(&options, &(struct match_options){.for_records = true});
       struct collection arrivals = {0};
       if (match_prepare(match, trace, &arrivals, &error) &&
           scan_events(trace, &options, &arrivals, 1, &result, &error))
           faults = match_find_faults(match, trace, &result, &arrivals, &error);
       collection_clear(&arrivals);
       match_free(match);

   A match serves one such call.  For wait states, see match/waiting.h.  */
#pragma once

#include "match/clocks.h"
#include "metric/scan.h"
#include "metric/waits.h"

/* A send and its receive.  Times are corrected.  */
struct message_pair {
    uint32_t sender, receiver;
    uint32_t tag;
    uint64_t bytes; /* at most UINT32_MAX */
    uint64_t send_time, receive_time;
    uint64_t send_line, receive_line; /* in the files of their streams; only "for_records" */
};

/* PROCESS waited from BEGIN until CAUSE arrived at END.  Times are corrected.  */
struct wait_state {
    uint32_t process, cause;
    enum wait_pattern pattern; /* never WAIT_IDLE */
    uint64_t begin, end;
};

/* Sees what reaches into the interval, unclipped.  Each item comes once, on some rank, in no fixed
   order, and from one thread at a time.  Any function may be NULL.  */
struct match_observer {
    void (*message)(void *data, const struct message_pair *pair);
    void (*wait)(void *data, const struct wait_state *wait);
    void (*critical)(void *data, uint32_t process, uint64_t begin, uint64_t end);
    void *data;
};

struct match_options {
    uint64_t memory;         /* what the analysis may hold, in bytes; 0: see store_new */
    bool for_records;        /* for match_find_faults or match_list_pairs, on one rank */
    bool keeps_dependencies; /* see struct waiting */
    struct match_observer observer;
};

struct match;

/* SCAN are the options of the scan that the collection will take part in.  Both structures must
   outlive the match, and may change until it is prepared.  MATCH may be NULL when freed.  */
struct match *match_new(const struct scan_options *scan, const struct match_options *options);
void match_free(struct match *match);

/* Sets ARRIVALS, the match's part in the scan.  If that is of an interval, this first reads the
   whole run, since a partner outside the interval is still a partner; like any scan, that may
   replace the definitions.  */
bool match_prepare(struct match *match, struct trace *trace, struct collection *arrivals,
                   GError **error);

struct match_fault {
    enum match_fault_kind {
        FAULT_NEVER_RECEIVED, /* at the send */
        FAULT_NEVER_SENT,     /* at the receive */
        FAULT_RECEIVED_EARLY, /* at the receive: it is before the send */
        FAULT_LEFT_EARLY,     /* at the end of a collective: the peer that it needs enters later */
    } kind;
    uint32_t process; /* the record is in the file of its stream */
    uint32_t peer;    /* NO_INDEX if the trace does not say */
    uint32_t communicator, tag;
    uint64_t line, time;
    uint64_t early; /* by how many ticks */
};

/* The struct match_fault of the clocks as recorded, by process and line; unref the array.  A
   message whose peer was not selected, or was dropped from a shrunk trace, is no fault.  */
GArray *match_find_faults(struct match *match, const struct trace *trace,
                          const struct scan_result *result, struct collection *arrivals,
                          GError **error);

/* Corrects the clocks, and gives the observer each message.  Clear *CLOCKS, after a failure too. */
bool match_list_pairs(struct match *match, const struct trace *trace,
                      const struct scan_result *result, struct collection *arrivals,
                      struct clocks *clocks, GError **error);
