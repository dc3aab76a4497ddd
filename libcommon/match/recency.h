/* Small numbers, listed from the one that was touched last.  Private to match/.  */
#pragma once

#include "match/vector.h"

struct recency_link {
    uint32_t newer, older;
    uint64_t stamp;
};

/* All zero is an empty list.  */
struct recency {
    struct vector links;
    uint32_t newest;
};

static inline struct recency_link *recency_link(const struct recency *list, uint32_t item)
{
    return &VECTOR_AT(&list->links, struct recency_link, item);
}

/* NO_INDEX if the list is empty.  Each link's "older" leads on, up to NO_INDEX.  */
static inline uint32_t recency_newest(const struct recency *list)
{
    return list->links.count ? list->newest : NO_INDEX;
}

/* Returns a new item, which is the newest.  Stamps must never decrease.  */
static inline uint32_t recency_add(struct recency *list, uint64_t stamp)
{
    uint32_t item = (uint32_t)list->links.count, older = recency_newest(list);
    *VECTOR_ADD(&list->links, struct recency_link) = (struct recency_link){NO_INDEX, older, stamp};
    if (older != NO_INDEX)
        recency_link(list, older)->newer = item;
    return list->newest = item;
}

static inline void recency_touch(struct recency *list, uint32_t item, uint64_t stamp)
{
    struct recency_link *link = recency_link(list, item);
    link->stamp = stamp;
    if (link->newer == NO_INDEX)
        return;
    recency_link(list, link->newer)->older = link->older;
    if (link->older != NO_INDEX)
        recency_link(list, link->older)->newer = link->newer;
    *link = (struct recency_link){NO_INDEX, list->newest, stamp};
    recency_link(list, list->newest)->newer = item;
    list->newest = item;
}
