/* Finds the loops in the sequence of calls that one call makes.  Private to phases/.  */
#pragma once

#include "util/number.h"

/* Calls of one function with the same partner and communicator have the same symbol.  */
struct symbol {
    uint32_t row;
    /* How much it suggests occasional work, such as output (above 0), or a step (below 0).  */
    int occasional;
    bool is_work, is_mpi;
};

struct listed_call {
    uint64_t after; /* when the call before it ended, or else its caller began */
    uint64_t enter, leave;
    uint32_t symbol;
    uint32_t ordinal; /* among the calls of its row, from 0 */
};

struct sequence {
    const struct listed_call *calls;
    uint32_t length;
    const struct symbol *symbols;
    uint32_t symbol_count;
};

/* The calls of one symbol, as the marks of a loop's iterations.  */
struct repetition {
    uint32_t symbol;
    GArray *marks;      /* uint32_t: indexes of calls, one in each iteration */
    uint64_t ticks;     /* that the loop takes, roughly */
    uint64_t own_ticks; /* of the symbol's calls */
    uint32_t votes;     /* how many symbols come once in each iteration */
    uint32_t *least;    /* by symbol: the fewest calls between two marks */
    uint32_t *most;
};

enum {
    FEWEST_ITERATIONS = 3
};

/* The struct repetition of each loop, one after the other in no order, that takes SHORTEST ticks or
   more.  Unref the array.  */
GArray *sequence_find_loops(const struct sequence *sequence, uint64_t shortest);

/* The indexes (uint32_t) of the first call of each iteration, and then that of the loop's last
   call.  Unref the array.  */
GArray *sequence_cut_iterations(const struct sequence *sequence, const struct repetition *loop);
