/* What joins the rows of the timeline: messages, waits and the critical path, as the matching finds
   them.  Of each kind, a bounded number are kept: the longest, or an even sample of messages.  */
#pragma once

#include "match/match.h"

enum link_kind {
    LINK_MESSAGE,  /* from the send to the receive */
    LINK_WAIT,     /* "to" waits from "begin" until "from" arrives at "end" */
    LINK_CRITICAL, /* a piece of the path on one process */
    LINK_KINDS
};

/* Times are corrected.  */
struct link {
    uint64_t begin, end;
    uint32_t from, to; /* processes */
    uint32_t detail;   /* a message's tag, or a wait's pattern */
    uint32_t bytes;
};

struct links {
    size_t limit;
    struct link_set {
        GArray *kept;     /* after links_gather, the most important first */
        uint64_t dropped; /* beyond the limit */
    } of[LINK_KINDS];
};

/* Keeps up to LIMIT of each kind.  */
struct links *links_new(size_t limit);
void links_free(struct links *links);

struct match_observer links_observer(struct links *links);

/* All ranks call this after the matching, and the root gets the links.  */
void links_gather(struct links *links, struct ranks *ranks);

static inline bool link_overlaps(const struct link *link, struct tick_range range)
{
    return MIN(link->begin, link->end) < range.to && MAX(link->begin, link->end) >= range.from;
}
