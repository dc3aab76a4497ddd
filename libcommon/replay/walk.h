/* Private to replay/.  */
#pragma once

#include "replay/shares.h"

/* Sets the run time, the cycles and each scenario's saving.  Uses up the meetings of GRAPH.  */
void walk_graph(struct graph *graph, const struct sharing *sharings, struct replay *replay);
