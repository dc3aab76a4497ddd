/* Processes in a few parts, so that a chart stays readable however many there are.  */
#pragma once

#include "view/names.h"

struct partition {
    uint32_t count;
    uint32_t *part_of; /* by process; NO_INDEX for one that is in no part */
    char **labels;     /* by part */
    char **tags;       /* the same in a few characters, for a heat map's columns */
    bool merges;       /* some part has several processes */
};

/* What people call the processes from FIRST to LAST, which may be the same.  Free it with g_free.
 */
char *partition_run_label(const struct definitions *definitions, const struct names *names,
                          uint32_t first, uint32_t last);

/* Cuts MEMBERS, an ascending array of uint32_t, into at most LIMIT runs, the longer ones first.  */
struct partition *partition_runs(const struct definitions *definitions, const struct names *names,
                                 const GArray *members, uint32_t limit);

struct partition *partition_given(const struct definitions *definitions, const uint32_t *part_of,
                                  uint32_t count, const char *const *labels);

void partition_free(struct partition *partition);
