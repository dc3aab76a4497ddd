/* Rank 1 sends the leader more bytes than an int can count.  The leader prints how many came, and
   how many words are wrong.  */

#include <stdio.h>

#include "otfprofile/mpi/mpi-team.h"

static const size_t words = ((size_t)1 << 28) + 5;
/* The sender numbers only every so many words, so that most of its pages need no memory.  */
static const size_t stride = (size_t)1 << 22;

static uint64_t expected(size_t i)
{
    return i % stride && i != words - 1 ? 0 : i;
}

int main(int argc, char **argv)
{
    struct team *team = mpi_team_join(&argc, &argv);
    if (team_leads(team)) {
        struct parcel parcel = team->swap(team, NO_MEMBER, (struct parcel){0}, 1);
        size_t wrong = 0;
        for (size_t i = 0; i < parcel.size / sizeof(uint64_t); i++)
            wrong += ((const uint64_t *)parcel.data)[i] != expected(i);
        printf("%zu %zu\n", parcel.size, wrong);
        g_free(parcel.data);
    } else {
        uint64_t *data = g_new0(uint64_t, words);
        for (size_t i = 0; i < words; i += stride)
            data[i] = i;
        data[words - 1] = words - 1;
        team->swap(team, 0, (struct parcel){data, words * sizeof *data}, NO_MEMBER);
    }
    mpi_team_leave(team);
    return 0;
}
