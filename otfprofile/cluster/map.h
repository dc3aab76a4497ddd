/* PREFIX.map, which otfshrink -f reads.  */
#pragma once

#include <stdio.h>

#include "otfprofile/cluster/clustering.h"

/* A line for each process that stays: its id, then the ids that it stands for.  With
   BY_HARD_GROUPS, an empty line ends each hard group.  */
void map_write(FILE *out, const struct clustering *clustering, bool by_hard_groups);
