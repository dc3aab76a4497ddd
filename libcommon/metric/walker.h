/* Follows one process through its events: builds its call tree, and passes the events on to the
   collectors, tidied as metric/collector.h promises.  Private to the scan.  */
#pragma once

#include "metric/forks.h"
#include "metric/scan.h"

/* What all walkers of a scan share.  Each writes only its own process's rows.  */
struct walk {
    const struct definitions *definitions;
    struct collection *collections;
    size_t collection_count;
    struct scan_result *result;
    bool keeps_calls;
    const struct process_table *forks; /* struct fork_change; NULL until the ranks have been read */
};

struct walker;

struct walker *walker_new(const struct walk *walk, uint32_t process, const char *file,
                          struct diagnostics *diagnostics);

/* Takes the events of BATCH from FIRST up to END, and rewrites them.  Fails past a limit.  */
bool walker_feed(struct walker *walker, struct batch *batch, uint32_t first, uint32_t end,
                 GError **error);

/* Appends to CALLS the struct open_call of its process.  Not after the interval.  Fails if
   the walk depends on more than those, as it does within a task.  */
bool walker_list_open_calls(const struct walker *walker, GArray *calls);

/* Closes what is open, stores the results, and frees WALKER.  */
void walker_finish(struct walker *walker);
