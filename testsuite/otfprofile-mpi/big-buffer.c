/* Rank 1 sends the root more bytes than an int can count.  The root prints how many came, and
   how many words are wrong.  */

#include <stdio.h>

#include "otfprofile/mpi/mpi-ranks.h"

static const size_t words = ((size_t)1 << 28) + 5;
/* The sender numbers only every so many words, so that most of its pages need no memory.  */
static const size_t stride = (size_t)1 << 22;

static uint64_t expected(size_t i)
{
    return i % stride && i != words - 1 ? 0 : i;
}

int main(int argc, char **argv)
{
    struct ranks *ranks = mpi_ranks_join(&argc, &argv);
    if (ranks_is_root(ranks)) {
        struct byte_buffer buffer = ranks->swap(ranks, NO_RANK, (struct byte_buffer){0}, 1);
        size_t wrong = 0;
        for (size_t i = 0; i < buffer.size / sizeof(uint64_t); i++)
            wrong += ((const uint64_t *)buffer.data)[i] != expected(i);
        printf("%zu %zu\n", buffer.size, wrong);
        g_free(buffer.data);
    } else {
        uint64_t *data = g_new0(uint64_t, words);
        for (size_t i = 0; i < words; i += stride)
            data[i] = i;
        data[words - 1] = words - 1;
        ranks->swap(ranks, 0, (struct byte_buffer){data, words * sizeof *data}, NO_RANK);
    }
    mpi_ranks_leave(ranks);
    return 0;
}
