/* The command line, which otfprofile and otfprofile-mpi share.  */
#pragma once

#include "util/team.h"

/* Does all that ARGV asks for, and returns the exit status.  Only the leader of TEAM prints, and
   only it has a status other than 0: a launcher ends all ranks at the first that fails.  */
int command_run(struct team *team, int argc, char **argv);
