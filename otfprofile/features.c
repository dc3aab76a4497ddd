#include "otfprofile/features.h"

const struct feature *const features[] = {
    &part_feature, &waits_feature, &cluster_feature, &irregular_feature,
    &json_feature, &html_feature,  &phases_feature,  NULL};
