/* What -s and -p print.  Scripts read both, so they keep the layout and the words of OTF 1.12's
   otfshrink, and are not translated.  */
#pragma once

#include "trace/definitions.h"

enum listing_style {
    LISTING_RANGE,
    LISTING_LIST,
    LISTING_TABLE
};

/* IDS ascend, and are those that are KEPT or those that are not.  */
void listing_print_choice(const GArray *ids, bool kept, enum listing_style style);

/* The processes that have records.  */
void listing_print_processes(const struct definitions *definitions);
