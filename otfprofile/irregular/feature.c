#include "otfprofile/features.h"

const struct feature irregular_feature = {.state_size = sizeof(struct job *)};
