/* Definitions that later versions of OTF2 extended.  Private to trace/.  */
#pragma once

#include "trace/otf2/record-table.h"

struct otf2_layout {
    /* The order in which a row's arguments are stored, or NULL if it is their own.  A digit is an
       argument; 'b' and 'w' are a byte and a compressed number that only old readers use; and old
       writers stop at '|'.  */
    const char *order;
    uint64_t absent; /* the value of the first argument after '|', if it is not stored */
};

extern const struct otf2_layout otf2_layouts[ROW_COUNT];

/* Sets the arguments that an old writer left out, as libotf2 does.  OBSOLETE is the 'b' or 'w'.  */
void otf2_upgrade(struct otf2_record *record, uint64_t obsolete);
