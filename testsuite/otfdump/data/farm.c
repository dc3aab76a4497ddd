/* The program behind the traces ez-fixed-* (no argument) and ez-racy-* (a seed as its argument).
   With a seed, delays decide in which order the messages arrive and how often a rank polls.

       mpicc -o farm farm.c && mpirun -np 3 eztrace -t openmpi ./farm [SEED]  */

#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ROUNDS = 3,
    WORKERS = 2
};

static void collect(int racy)
{
    int values[WORKERS];
    MPI_Request requests[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        MPI_Recv(&values[i], 1, MPI_INT, racy ? MPI_ANY_SOURCE : i + 1, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = 0; i < WORKERS; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, i + 1, 2, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0, index = 0; i < WORKERS; i++) {
        if (racy)
            MPI_Waitany(WORKERS, requests, &index, MPI_STATUS_IGNORE);
        else
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < WORKERS; i++)
        MPI_Send(&values[i], 1, MPI_INT, i + 1, 3, MPI_COMM_WORLD);
}

static void work(int rank, unsigned seed)
{
    MPI_Request request;
    usleep(seed ? 5000 * (1 + (seed + (unsigned)rank) % WORKERS * seed) : 0);
    MPI_Send(&rank, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, 0, 2, MPI_COMM_WORLD);
    MPI_Irecv(&rank, 1, MPI_INT, 0, 3, MPI_COMM_WORLD, &request);
    for (int done = !seed; !done; usleep(2000))
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (!seed)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    unsigned seed = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (rank == 0)
            collect(seed != 0);
        else
            work(rank, seed);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
