/* The processes as the page shows them: each on its own while they fit, else in runs of consecutive
   ones, from which the outliers stay apart.  */
#pragma once

#include "otfprofile/html/data.h"

struct part {
    const uint32_t *members;
    uint32_t size;
    bool outlier; /* it would have been in a run */
};

struct parts {
    GArray *list;    /* of struct part; no part mixes processes that count with others */
    GArray *members; /* of uint32_t: those of all parts */
};

/* Cuts MEMBERS, an ascending array of uint32_t, into at most LIMIT runs, and then takes the
   outliers out of those.  */
struct parts parts_cut(const struct page *page, const GArray *members, uint32_t limit);
void parts_clear(struct parts *parts);

static inline const struct part *parts_at(const struct parts *parts, guint index)
{
    return &g_array_index(parts->list, struct part, index);
}

/* Adds the members "parts" and "grouping", which tells people of any runs.  */
void parts_describe(struct json *json, const struct page *page, const struct parts *parts);
