#include "otfprofile/mpi/mpi-ranks.h"

#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "util/outputs.h"

enum tag {
    TAG_SIZE,
    TAG_PIECE,
    TAG_PROGRESS
};

/* MPI counts in an int, so a buffer travels in pieces.  */
enum {
    PIECE_SIZE = 1 << 30
};

struct mpi_ranks {
    struct ranks common;
    unsigned ranks_ended; /* how many ranks have sent their last */
};

static int rank_of(unsigned rank)
{
    return rank == NO_RANK ? MPI_PROC_NULL : (int)rank;
}

struct piece {
    char *data;
    int size, partner;
};

static struct piece piece_at(struct byte_buffer buffer, size_t offset, unsigned partner)
{
    if (offset >= buffer.size)
        return (struct piece){NULL, 0, MPI_PROC_NULL};
    return (struct piece){(char *)buffer.data + offset, (int)MIN(buffer.size - offset, PIECE_SIZE),
                          rank_of(partner)};
}

static struct byte_buffer swap(struct ranks *ranks, unsigned to, struct byte_buffer sent,
                               unsigned from)
{
    (void)ranks;
    uint64_t sent_size = sent.size, received_size = 0;
    MPI_Sendrecv(&sent_size, 1, MPI_UINT64_T, rank_of(to), TAG_SIZE, &received_size, 1,
                 MPI_UINT64_T, rank_of(from), TAG_SIZE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    struct byte_buffer received = {g_malloc(received_size), received_size};
    for (size_t offset = 0; offset < MAX(sent.size, received.size); offset += PIECE_SIZE) {
        struct piece out = piece_at(sent, offset, to), in = piece_at(received, offset, from);
        MPI_Sendrecv(out.data, out.size, MPI_BYTE, out.partner, TAG_PIECE, in.data, in.size,
                     MPI_BYTE, in.partner, TAG_PIECE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    g_free(sent.data);
    return received;
}

static bool progress_has_come(void)
{
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, TAG_PROGRESS, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    return found;
}

static uint64_t add_progress(struct ranks *common, uint64_t done, bool last)
{
    struct mpi_ranks *ranks = (struct mpi_ranks *)common;
    struct {
        uint64_t done, last;
    } news = {done, last};
    if (!ranks_is_root(common)) {
        MPI_Send(&news, 2, MPI_UINT64_T, 0, TAG_PROGRESS, MPI_COMM_WORLD);
        return last ? PROGRESS_ENDED : 0;
    }
    if (last && ranks->ranks_ended == common->size - 1) {
        ranks->ranks_ended = 0;
        return PROGRESS_ENDED;
    }
    uint64_t sum = 0;
    for (bool waiting = last; waiting || progress_has_come(); waiting = false) {
        MPI_Recv(&news, 2, MPI_UINT64_T, MPI_ANY_SOURCE, TAG_PROGRESS, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        sum += news.done;
        ranks->ranks_ended += (unsigned)news.last;
    }
    return sum;
}

static const int fatal_signals[] = {OUTPUTS_FATAL_SIGNALS};

static void die_slowly(int number)
{
    sleep(1);
    (void)raise(number);
}

/* Once one rank has died of mpirun's signal, it kills the rest outright.  The root needs a moment
   to remove its temporary files.  */
static void outlive_root(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        struct sigaction action;
        if (sigaction(fatal_signals[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action.sa_handler = die_slowly;
        action.sa_flags = (int)SA_RESETHAND;
        sigaction(fatal_signals[i], &action, NULL);
    }
}

struct ranks *mpi_ranks_join(int *argc, char ***argv)
{
    /* MPI's own threads inherit this mask, and so leave signals to the guard of the outputs.  */
    sigset_t fatal, before;
    sigemptyset(&fatal);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        sigaddset(&fatal, fatal_signals[i]);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    int provided = 0, rank = 0, size = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank)
        outlive_root();
    struct mpi_ranks *ranks = g_new0(struct mpi_ranks, 1);
    ranks->common = (struct ranks){(unsigned)rank, (unsigned)size, provided >= MPI_THREAD_FUNNELED,
                                   swap, add_progress};
    return &ranks->common;
}

void mpi_ranks_leave(struct ranks *ranks)
{
    g_free(ranks);
    MPI_Finalize();
}
