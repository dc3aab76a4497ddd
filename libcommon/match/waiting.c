#include "match/waiting.h"

#include "match/states.h"

struct profile *profile_with_waits(struct trace *trace, const struct scan_options *options,
                                   GError **error)
{
    struct collection records = match_collection(MATCH_FOR_WAITS);
    struct profile *profile = profile_from_events(trace, options, &records, 1, error);
    if (profile) {
        struct states states = states_find(options, profile, &records);
        states_clear(&states);
    }
    collection_clear(&records);
    return profile;
}
