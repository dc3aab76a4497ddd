#include "otfprofile/features.h"

const struct feature waits_feature = {.state_size = sizeof(struct job *)};
