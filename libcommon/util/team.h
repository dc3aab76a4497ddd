/* The processes that share one job: a single one, or the ranks of an MPI run.  A NULL team is one
   process on its own.  Except for the first three, every member must call these functions in the
   same order, from its main thread.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bytes without pointers.  Whoever holds a parcel frees its data with g_free.  */
struct parcel {
    void *data;
    size_t size;
};

struct team {
    unsigned member, size;
    /* Sends PARCEL and frees it, while receiving another.  NO_MEMBER skips a direction.  */
    struct parcel (*swap)(struct team *team, unsigned to, struct parcel parcel, unsigned from);
    /* The others send DONE to the leader, who gets the sum of what has come since it last asked.
       With LAST, the leader waits for news, and all get TALLY_ENDED when they have none left.  */
    uint64_t (*tally)(struct team *team, uint64_t done, bool last);
};

#define NO_MEMBER UINT_MAX
#define TALLY_ENDED UINT64_MAX

unsigned team_size(const struct team *team);
unsigned team_member(const struct team *team);
/* Member 0 is the leader: it has the whole profile, and writes.  */
bool team_leads(const struct team *team);

/* Whether all members pass true.  If not, each gets the error of the first that failed.  Call it
   after anything that may fail on one member alone, so that none is left waiting.  */
bool team_agree(struct team *team, bool succeeded, GError **error);

/* Replaces the others' *PARCEL with a copy of the leader's.  */
void team_broadcast(struct team *team, struct parcel *parcel);

/* Sends PARCELS[M] to each member M, itself included, and replaces it with what M sent here.  */
void team_exchange(struct team *team, struct parcel *parcels);

/* Takes each member's PARCEL up a tree, and gives the leader them all, joined in the order of the
   members.  The others get an empty one.  */
struct parcel team_gather(struct team *team, struct parcel parcel);

/* Frees ARRAY, and returns its elements.  */
struct parcel parcel_from_array(GArray *array);
