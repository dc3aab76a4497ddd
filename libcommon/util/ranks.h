/* The ranks that share one job of otfprofile-mpi.  A NULL struct ranks is one process on its own.
   Except for the first three, every rank must call these functions in the same order, from its
   main thread.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bytes without pointers.  Whoever holds a buffer frees its data with g_free.  */
struct byte_buffer {
    void *data;
    size_t size;
};

struct ranks {
    unsigned self, size;
    bool allows_threads; /* beside the one that calls MPI */
    /* Sends BUFFER and frees it, while receiving another.  NO_RANK skips a direction.  */
    struct byte_buffer (*swap)(struct ranks *ranks, unsigned to, struct byte_buffer buffer,
                               unsigned from);
    /* The others send DONE to the root, who gets the sum of what has come since it last asked.
       With LAST, the root waits for news, and all get PROGRESS_ENDED when they have none left.  */
    uint64_t (*add_progress)(struct ranks *ranks, uint64_t done, bool last);
};

#define NO_RANK UINT_MAX
#define PROGRESS_ENDED UINT64_MAX

unsigned ranks_count(const struct ranks *ranks);
unsigned ranks_self(const struct ranks *ranks);
/* Rank 0 is the root: it has the whole profile, and writes.  */
bool ranks_is_root(const struct ranks *ranks);

/* Whether all ranks pass true.  If not, each gets the error of the first that failed.  Call it
   after anything that may fail on one rank alone, so that none is left waiting.  */
bool ranks_agree(struct ranks *ranks, bool succeeded, GError **error);

/* Replaces the others' *BUFFER with a copy of the root's.  */
void ranks_broadcast(struct ranks *ranks, struct byte_buffer *buffer);

/* Sends BUFFERS[M] to each rank M, itself included, and replaces it with what M sent here.  */
void ranks_exchange(struct ranks *ranks, struct byte_buffer *buffers);

/* Takes each rank's BUFFER up a tree, and gives the root them all, joined in the order of the
   ranks.  The others get an empty one.  */
struct byte_buffer ranks_gather(struct ranks *ranks, struct byte_buffer buffer);

/* Frees ARRAY, and returns its elements.  */
struct byte_buffer byte_buffer_from_array(GArray *array);
