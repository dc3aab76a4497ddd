/* Everything that options can add to a run.  */
#pragma once

#include "otfprofile/job.h"

extern const struct feature waits_feature, cluster_feature, irregular_feature, json_feature,
    html_feature, part_feature, phases_feature, replay_feature;

/* In the order in which their hooks are called, up to NULL.  */
extern const struct feature *const features[];
