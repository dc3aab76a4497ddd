/* The functions, call paths and processes of all inputs, matched by name.  */
#pragma once

#include "otfdisplay/data/executable.h"
#include "otfdisplay/data/input.h"
#include "view/names.h"

/* An input, with the catalog's index of each of its functions, paths, processes and lines.  */
struct member {
    const struct input *input;
    const struct profile *profile;
    uint32_t *functions, *paths, *processes, *source_lines;
    /* By its own processes; the session sets them.  A weight is how many processes of the run a
       selected one stands for: more than 1 only in a shrunk trace, and only without a selection. */
    bool *selected;
    uint32_t *weights;
};

struct catalog {
    /* Each definition is taken from the first input that has it.  The clock is the inputs' own if
       they agree, else their finest, and then at least nanoseconds.  */
    struct definitions *definitions;
    struct names *names;
    struct call_path *paths;
    uint32_t path_count;
    const struct symbol **symbols; /* by function; NULL where there is none */
    bool *has_namesake;            /* by function: another has its long name */
    struct member *members;
    unsigned member_count;
};

/* The INPUTS have been read.  They and the EXECUTABLE, which may be NULL, outlive the result.  */
struct catalog *catalog_new(const GPtrArray *inputs, const struct executable *executable,
                            GError **error);
void catalog_free(struct catalog *catalog);

/* TICKS of MEMBER's clock on the catalog's.  */
uint128 catalog_ticks(const struct catalog *catalog, const struct member *member, uint64_t ticks);
