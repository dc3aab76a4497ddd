/* The changes that --what-if names.  */
#pragma once

#include "replay/replay.h"

enum {
    MOST_CHANGES = 32
};

enum change_kind {
    CHANGE_BALANCE,
    CHANGE_SPEED,
    CHANGE_NETWORK
};

struct change {
    enum change_kind kind;
    double speed;      /* how many times as fast */
    char *label;       /* "balance", "2x" or "ideal-network" */
    char *name;        /* of the function, as it was given; NULL for the network */
    GArray *ids;       /* of the functions with that name */
    uint32_t function; /* the first of them that ran; NO_INDEX if none did */
    double saving;     /* in ticks; negative if the run gets longer */
};

/* An array of struct change.  Unref it.  */
GArray *changes_new(void);

/* Adds TEXT: "balance=NAME", "FACTORx=NAME" or "ideal-network".  */
bool changes_parse(GArray *changes, const char *text, GError **error);

/* Sets the ids.  Fails if a name is unknown.  */
bool changes_look_up(GArray *changes, const struct definitions *definitions, GError **error);

/* Gives the paths of CHANGE the bit TARGET in MASKS, sets its function, and returns its scenario.
 */
struct scenario change_scenario(struct change *change, const struct profile *profile,
                                uint64_t *masks, unsigned target);

/* Whether PATH is time in MPI other than polling and file I/O.  */
bool change_is_transfer(const struct profile *profile, uint32_t path);
