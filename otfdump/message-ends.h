/* The sends and receives of a trace, each joined to its partner.  */
#pragma once

#include "match/clocks.h"
#include "otfdump/dump.h"

/* A send or a receive.  Times are in ticks, as recorded.  */
struct message_end {
    uint64_t line, time, bytes;
    uint64_t before, after; /* the enters or leaves next to it */
    uint64_t call_begin;    /* of the call that it is in; without one, its own time */
    uint32_t peer, tag, communicator;
    uint32_t partner; /* the index of the other end among the peer's, or NO_INDEX */
    bool is_send;
    bool ends_call; /* "after" is the leave of its call */
};

/* All zero is empty.  */
struct message_ends {
    struct process_table table; /* struct message_end */
    struct clocks clocks;       /* the correction that lets receives follow their sends */
};

/* In place of dump_scan.  Clear ENDS after a failure too.  */
bool message_ends_read(struct message_ends *ends, struct dump *dump);
void message_ends_clear(struct message_ends *ends);

/* NULL if END has none.  */
static inline const struct message_end *message_ends_partner(const struct message_ends *ends,
                                                             const struct message_end *end)
{
    return end->partner == NO_INDEX
               ? NULL
               : (const struct message_end *)ends->table.of[end->peer].data + end->partner;
}
