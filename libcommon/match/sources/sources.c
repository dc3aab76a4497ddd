#include "match/source.h"

extern const struct source message_source, collective_source, window_source, unrecorded_source;
extern const struct source region_source, team_source, life_source, lock_source, device_source;

const struct source *const sources[SOURCE_COUNT] = {
    [SOURCE_MESSAGES] = &message_source,
    [SOURCE_COLLECTIVES] = &collective_source,
    [SOURCE_WINDOWS] = &window_source,
    [SOURCE_REGIONS] = &region_source,
    [SOURCE_TEAMS] = &team_source,
    [SOURCE_LIVES] = &life_source,
    [SOURCE_LOCKS] = &lock_source,
    [SOURCE_DEVICES] = &device_source,
    [SOURCE_UNRECORDED] = &unrecorded_source,
};
