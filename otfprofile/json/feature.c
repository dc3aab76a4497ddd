#include "otfprofile/features.h"

const struct feature json_feature = {.state_size = sizeof(struct job *)};
