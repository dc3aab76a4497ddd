#include "match/source.h"

extern const struct source message_source, collective_source, window_source, unrecorded_source;

const struct source *const sources[SOURCE_COUNT] = {
    [SOURCE_MESSAGES] = &message_source,
    [SOURCE_COLLECTIVES] = &collective_source,
    [SOURCE_WINDOWS] = &window_source,
    [SOURCE_UNRECORDED] = &unrecorded_source,
};
