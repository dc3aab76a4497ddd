/* Collectives as arrivals.  Private to match/.

   The Nth arrivals of the members on a channel belong together.  An arrival's time is when it was
   begun or posted, its stamp when it ended, its kind an enum collective_shape, and its tag the
   root.  Members that take part in the same collective have the same "bytes".  */
#pragma once

#include "match/state.h"

/* Each has an order of its own.  */
enum collective_channel {
    CHANNEL_BLOCKING, /* the key numbers blocks of them, so that ranks can share the work */
    CHANNEL_NONBLOCKING,
    CHANNEL_WINDOW,  /* the key is the window */
    CHANNEL_FILE,    /* the key is the file */
    CHANNEL_UNKNOWN, /* they are only counted */
    /* These have no records, and are taken to be of all ranks.  */
    CHANNEL_INFERRED,
    CHANNEL_INFERRED_NONBLOCKING,
};

void match_collectives(struct matching *matching, const struct queue *queues, size_t count);
