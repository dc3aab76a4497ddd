/* Messages as arrivals.  Private to match/.

   A channel's key is the sender's endpoint and the receiver's.  An arrival's time is when it was
   posted, and its stamp that of its record.  A send's stamp becomes the message's duration.  */
#pragma once

#include "match/state.h"

enum message_side {
    SIDE_SENDS,
    SIDE_RECEIVES
};

enum message_flag {
    ARRIVAL_NO_POST = ARRIVAL_FIRST_OWN_FLAG, /* a receive whose time is that of its completion */
    ARRIVAL_PROBE = ARRIVAL_FIRST_OWN_FLAG << 1, /* waits for the message of the next receive */
    /* A receive that follows one whose completion the tracer lost.  */
    ARRIVAL_AFTER_LOST = ARRIVAL_FIRST_OWN_FLAG << 2,
    ARRIVAL_TIMED = ARRIVAL_FIRST_OWN_FLAG << 3, /* a send whose duration the profile has */
    /* A send whose "bytes" are an index into the recording's lengths.  */
    ARRIVAL_LONG = ARRIVAL_FIRST_OWN_FLAG << 4,
};

void match_messages(struct matching *matching, const struct queue *queues, size_t count);

/* Adds the durations of the matched sends in QUEUE, which is any of RECORDING's, to PROFILE.  */
void messages_add_durations(struct profile *profile, const struct recording *recording,
                            const struct queue *queue);
