#include "util/team.h"

#include "util/error.h"

unsigned team_size(const struct team *team)
{
    return team ? team->size : 1;
}

unsigned team_member(const struct team *team)
{
    return team ? team->member : 0;
}

bool team_leads(const struct team *team)
{
    return team_member(team) == 0;
}

struct parcel parcel_from_array(GArray *array)
{
    size_t size = (size_t)array->len * g_array_get_element_size(array);
    return (struct parcel){g_array_free(array, FALSE), size};
}

/* In the tree, a member's children are it plus each power of two below this.  */
static unsigned reach(const struct team *team)
{
    return team->member ? team->member & -team->member : 1U << g_bit_storage(team->size);
}

struct parcel team_gather(struct team *team, struct parcel parcel)
{
    if (!team)
        return parcel;
    for (unsigned step = 1; step < reach(team) && team->member + step < team->size; step *= 2) {
        struct parcel more = team->swap(team, NO_MEMBER, (struct parcel){0}, team->member + step);
        if (more.size) {
            parcel.data = g_realloc(parcel.data, parcel.size + more.size);
            memcpy((char *)parcel.data + parcel.size, more.data, more.size);
            parcel.size += more.size;
        }
        g_free(more.data);
    }
    return team->member ? team->swap(team, team->member - reach(team), parcel, NO_MEMBER) : parcel;
}

void team_broadcast(struct team *team, struct parcel *parcel)
{
    if (!team)
        return;
    if (team->member)
        *parcel = team->swap(team, NO_MEMBER, *parcel, team->member - reach(team));
    for (unsigned step = reach(team) / 2; step; step /= 2)
        if (team->member + step < team->size)
            team->swap(team, team->member + step,
                       (struct parcel){g_memdup2(parcel->data, parcel->size), parcel->size},
                       NO_MEMBER);
}

void team_exchange(struct team *team, struct parcel *parcels)
{
    /* In each round the members pair off, so that what is sent is freed as the answer arrives.  */
    for (unsigned round = 0; team && round < team->size; round++) {
        unsigned partner = (team->size + round - team->member) % team->size;
        if (partner != team->member)
            parcels[partner] = team->swap(team, partner, parcels[partner], partner);
    }
}

bool team_agree(struct team *team, bool succeeded, GError **error)
{
    if (!team)
        return succeeded;
    const char *mine = succeeded ? NULL : (*error)->message;
    struct parcel messages =
        team_gather(team, (struct parcel){g_strdup(mine), mine ? strlen(mine) + 1 : 0});
    if (messages.size)
        messages.size = strlen(messages.data) + 1;
    team_broadcast(team, &messages);
    g_clear_error(error);
    bool agreed = !messages.size || fail(error, "%s", (const char *)messages.data);
    g_free(messages.data);
    return agreed;
}
