/* Inputs that lack some of their run's time or calls: traces that otfshrink cut, and profiles that
   were saved of a part.  */
#pragma once

#include "otfdisplay/views/listing.h"

/* Fails unless all inputs hold the same part of their runs.  */
bool parts_check_alike(const struct catalog *catalog, GError **error);

/* Adds to SECTION what inputs that are alike leave out.  */
void parts_note(const struct catalog *catalog, struct section *section);
