/* The command line, which otfprofile and otfprofile-mpi share.  */
#pragma once

#include "util/ranks.h"

/* Does all that ARGV asks for, and returns the exit status.  Only the root of RANKS prints, and
   only it has a status other than 0: a launcher ends all ranks at the first that fails.  */
int command_run(struct ranks *ranks, int argc, char **argv);
