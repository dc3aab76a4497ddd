/* What a shrunk OTF2 archive would replace.  */
#pragma once

#include "trace/staging.h"

/* Claims the files under the output's name.  Fails if one belongs to the archive ANCHOR, or if they
   are not an earlier output.  */
bool replace_survey(const char *anchor, struct staging *staging, GError **error);
