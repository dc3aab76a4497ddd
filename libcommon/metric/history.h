/* The operations before a checkpoint that a later interval still depends on: the latest forks and
   teams of a thread, whether it has ended, and the copies that a device has under way.  Private to
   the scan.  */
#pragma once

#include "metric/checkpoints.h"

/* Of the processes of one stream.  All zero is empty.  */
struct history {
    GHashTable *processes;
};

/* Takes note of the operations in BATCH.  */
void history_follow(struct history *history, const struct definitions *definitions,
                    const struct batch *batch);

/* Appends the struct past_operation of PROCESS to OPERATIONS.  Fails if they are too many.  */
bool history_list(const struct history *history, uint32_t process, GArray *operations);

void history_clear(struct history *history);
