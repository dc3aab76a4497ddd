/* What the anchor file of a shrunk OTF2 archive says.  */
#pragma once

#include "trace/otf2/writer.h"
#include "trace/shrinker.h"

/* Gives OUTPUT the texts and properties of INPUT, and those that tell how it was shrunk.  Call this
   when the locations' files have been staged.  */
bool describe_archive(OTF2_Archive *output, const struct otf2_anchor *input,
                      const struct shrink_job *job, GError **error);
