/* otfprofile-mpi: otfprofile, with the reading shared among the ranks of an MPI job.  */

#include "otfprofile/command.h"
#include "otfprofile/mpi/mpi-team.h"

int main(int argc, char **argv)
{
    struct team *team = mpi_team_join(&argc, &argv);
    int status = command_run(team, argc, argv);
    mpi_team_leave(team);
    return status;
}
