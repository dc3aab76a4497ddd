/* The call tree of one process, which is also its stack: the open calls are the top row and its
   ancestors.  Private to the scan.  */
#pragma once

#include "metric/scan.h"
#include "util/idmap.h"

struct call_tree {
    /* An enter takes its time from a row's "inclusive", and a leave adds its own.  */
    struct track track;
    uint32_t capacity;
    uint32_t top;
    struct idmap children; /* by parent and function */

    struct idmap anchors; /* by function: for an outermost call, as in struct call_row */
    struct idmap row_anchors;

    /* How often each function is among "marked" and its ancestors.  */
    struct idmap open_counts;
    uint32_t marked;

    /* For the span between MPI_Init and MPI_Finalize.  */
    uint32_t init_row;
    uint64_t init_time, before_init[ROLE_COUNT];
    bool span_closed;
    struct lifetime lifetime;
};

/* Empties TREE, whose track is set, or frees what it holds.  */
void call_tree_reset(struct call_tree *tree);

/* Adds the row for a first call of FUNCTION from the top row at TIME.  NO_INDEX past a limit.  */
uint32_t call_tree_add(struct call_tree *tree, uint32_t function, uint64_t time, GError **error);

/* Gives FUNCTION, called from the row CALLER, TICKS in which it ran beside the open call.  */
void call_tree_add_overlap(struct call_tree *tree, uint32_t caller, uint32_t function,
                           uint64_t ticks);

/* In constant time on average, however deep the stack.  */
bool call_tree_is_open(struct call_tree *tree, uint32_t function);

/* With no call open, and "first" and "last" set in the lifetime: completes that, and returns the
   struct call_row results.  */
struct rows call_tree_finish(struct call_tree *tree);
