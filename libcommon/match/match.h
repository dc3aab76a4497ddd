/* Pairs sends with receives, and the calls of each collective.  A scan collects compact records of
   each process's communication, and the matching follows it:

       struct collection records = match_collection(MATCH_FOR_FAULTS);
       if (scan_events(trace, &options, &records, 1, &result, &error))
           faults = match_find_faults(trace->definitions, &options, &result, &records);
       collection_clear(&records);

   Messages pair in the order of their posting, per sender, receiver, communicator and tag.
   Collectives pair in their order per communicator.  For wait states, see match/waiting.h.  */
#pragma once

#include "metric/scan.h"

enum match_purpose {
    MATCH_FOR_WAITS,
    MATCH_FOR_FAULTS
};

struct collection match_collection(enum match_purpose purpose);

struct message_fault {
    enum message_fault_kind {
        FAULT_NEVER_RECEIVED, /* at the send */
        FAULT_NEVER_SENT,     /* at the receive */
        FAULT_RECEIVED_EARLY, /* at the receive: it is before the send */
    } kind;
    uint32_t process; /* the record is in the file of its stream */
    uint32_t peer;    /* NO_INDEX if the trace does not say */
    uint32_t communicator, tag;
    uint64_t line, time;
    uint64_t early; /* by how many ticks */
};

/* The struct message_fault of the processes that this member read, by process and line; unref the
   array.  A message whose peer was not selected, or was dropped from a shrunk trace, is no fault.
   RECORDS can be matched only once.  */
GArray *match_find_faults(const struct definitions *definitions, const struct scan_options *options,
                          const struct scan_result *result, struct collection *records);

struct message_pair {
    uint32_t sender, receiver;
    uint64_t send_line, receive_line; /* in the files of their streams */
};

/* In place of match_find_faults: gives TAKE each matched message that this member's processes
   receive.  */
void match_list_pairs(const struct definitions *definitions, const struct scan_options *options,
                      const struct scan_result *result, struct collection *records,
                      void (*take)(void *data, const struct message_pair *pair), void *data);
