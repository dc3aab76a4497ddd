#include "otfprofile/features.h"

const struct feature cluster_feature = {.state_size = sizeof(struct job *)};
