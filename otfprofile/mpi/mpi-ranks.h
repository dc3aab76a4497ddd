/* struct ranks, implemented with MPI.  No other code knows of MPI.  A failed transfer, like the
   death of a rank, makes MPI end the whole job.  */
#pragma once

#include "util/ranks.h"

/* Starts and ends MPI, from the main thread.  */
struct ranks *mpi_ranks_join(int *argc, char ***argv);
void mpi_ranks_leave(struct ranks *ranks);
