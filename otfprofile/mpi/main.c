/* otfprofile-mpi: otfprofile, with the reading shared among the ranks of an MPI job.  */

#include "otfprofile/command.h"
#include "otfprofile/mpi/mpi-ranks.h"

int main(int argc, char **argv)
{
    struct ranks *ranks = mpi_ranks_join(&argc, &argv);
    int status = command_run(ranks, argc, argv);
    mpi_ranks_leave(ranks);
    return status;
}
