#include "otfprofile/features.h"

const struct feature *const features[] = {NULL};
