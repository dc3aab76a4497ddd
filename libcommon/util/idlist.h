/* Lists of ids as people type them: "1-4,7 9".  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct id_range {
    uint32_t first, last;
};

struct idlist {
    GArray *items;  /* struct id_range, as written */
    GArray *merged; /* the same ids as ascending, disjoint ranges */
    bool has_colon; /* as in "2:5", which is two ids but may be meant as a range */
};

struct idlist *idlist_new(void);
void idlist_free(struct idlist *list);

/* Adds the items of TEXT: decimal ids from 1, ranges A-B, and -B for 1-B, separated by white space
   or any of ",:;{}".  */
bool idlist_parse(struct idlist *list, const char *text, GError **error);

/* The same for an option that selects: *LIST is NULL until its first use, and must not stay empty.
 */
bool idlist_parse_option(struct idlist **list, const char *text, GError **error);

/* The same for MPI ranks, which count from 0.  The list gets their ids: each rank plus one.  */
bool idlist_parse_ranks(struct idlist **list, const char *text, GError **error);

void idlist_add(struct idlist *list, const struct id_range *ranges, size_t count);

bool idlist_contains(const struct idlist *list, uint32_t id);

/* Ascending IDS as "1-4,7".  Free the result with g_free.  */
char *idlist_format(const uint32_t *ids, size_t count);
