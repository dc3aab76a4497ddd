/* The ranks of an MPI job as a team.  No other code knows of MPI.  A failed transfer, like the
   death of a rank, makes MPI end the whole job.  */
#pragma once

#include "util/team.h"

/* Starts and ends MPI, from the main thread.  */
struct team *mpi_team_join(int *argc, char ***argv);
void mpi_team_leave(struct team *team);
