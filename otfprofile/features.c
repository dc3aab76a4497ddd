#include "otfprofile/features.h"

const struct feature *const features[] = {&waits_feature, &cluster_feature, &irregular_feature,
                                          &json_feature,  &html_feature,    NULL};
