/* Requests that one thread starts and another completes.  The survey takes each for two operations,
   of which only one names the channel.  Here they get one action.  */
#pragma once

#include "trace/cut/channels.h"

/* An operation that lacks its first or its last part in its own stream.  */
struct request_half {
    uint64_t match;
    uint32_t process;
    uint32_t stream, number; /* among the surveyed streams, and among that one's operations */
    struct spool *spool;
    uint64_t offset;
    bool completes;
};

struct handovers;

struct handovers *handovers_new(const struct definitions *definitions);
void handovers_free(struct handovers *handovers);

/* Any thread may call this.  */
void handovers_add(struct handovers *handovers, struct request_half half);

/* After the survey: tells the half with the channel what the other one has met.  Failures are left
   in the spools.  */
void handovers_join(struct handovers *handovers);

/* After channels_settle: gives the other half the level that was settled.  Returns an errno, or 0.
 */
int handovers_settle(const struct handovers *handovers, const struct channels *channels,
                     const struct spool_range *streams, size_t count);
