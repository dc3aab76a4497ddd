#include "otfprofile/features.h"

const struct feature html_feature = {.state_size = sizeof(struct job *)};
