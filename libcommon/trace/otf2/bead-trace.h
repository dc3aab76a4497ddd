/* An OTF2 archive that is open for beads.  Private to trace/.  */
#pragma once

#include "trace/bead-format.h"
#include "trace/otf2/bead-records.h"
#include "trace/otf2/otf2.h"

struct otf2_bead_trace {
    struct bead_trace common;
    /* It is common.trace, or for a part one of our own.  A file's stream is its process's index. */
    const struct otf2_trace *archive;
    OTF2_EvtReaderCallbacks *callbacks;

    struct bead_kind *kinds; /* by row */
    GArray *entities, *files;
    struct idmap entity_of[OF_NOTHING]; /* by id */
    GStringChunk *strings;
};

struct otf2_bead_cursor {
    struct bead_cursor common;
    struct recipient recipient;
    const struct otf2_bead_trace *trace;
    const struct bead_file *file;
    const struct process *process; /* NULL for a global file */
    struct otf2_archive archive;
    struct bead next;

    struct bead_block *block; /* that gets the values */
    struct otf2_events events;
    bool resting;

    /* Any other file is read at once.  */
    struct bead_block held_values;
    GArray *held; /* struct bead */
    guint held_taken;
};

void otf2_bead_cursor_start(struct bead_cursor *common);
bool otf2_bead_cursor_read(struct bead_cursor *common, struct bead_block *block, GError **error);
void otf2_bead_cursor_rest(struct bead_cursor *common);
void otf2_bead_cursor_clear(struct bead_cursor *common);

/* Sets the values and keys of BEAD.  */
void otf2_bead_fill(struct otf2_bead_cursor *cursor, struct bead *bead,
                    const struct arrival *arrival);
