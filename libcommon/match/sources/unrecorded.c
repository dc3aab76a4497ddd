/* Calls that may have waited, although no record says for whom.  They have no dependencies, and
   are counted as not searched.  */
#include "match/recorder.h"

static bool watches(G_GNUC_UNUSED void *state, struct recorder *recorder, uint32_t row)
{
    const struct mpi_call *call = recorder_mpi(recorder, row);
    const struct track_row *rows = recorder->track->rows;
    /* What MPI calls itself is part of the outer call.  */
    return call && call->flags & MPI_CALL_MAY_WAIT && !recorder_mpi(recorder, rows[row].parent);
}

static void leave(G_GNUC_UNUSED void *state, struct recorder *recorder, uint32_t row,
                  G_GNUC_UNUSED uint64_t time)
{
    if (!recorder_row(recorder, row)->has_call)
        recorder_skip_open_call(recorder, row);
}

/* Polling is counted as a whole, from the profile.  */
static void operation(G_GNUC_UNUSED void *state, struct recorder *recorder,
                      const struct operation *opaque)
{
    const struct mpi_call *call = recorder_mpi(recorder, opaque->row);
    if (call && call->action != MPI_CALL_TESTS && call->action != MPI_CALL_STARTS)
        recorder_skip_open_call(recorder, opaque->row);
}

const struct source unrecorded_source = {
    .operations = UINT64_C(1) << OPERATION_OPAQUE,
    .watches = watches,
    .leave = leave,
    .operation = operation,
};
