#include "otfprofile/features.h"

/* The page comes last: its server starts when the others have finished.  */
const struct feature *const features[] = {&part_feature,      &waits_feature, &cluster_feature,
                                          &irregular_feature, &json_feature,  &phases_feature,
                                          &replay_feature,    &html_feature,  NULL};
