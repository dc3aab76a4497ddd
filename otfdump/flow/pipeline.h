/* Turns a feed into text on several threads.  Each in turn reads and filters a block; then it
   writes the block's text, while others do the same; then it waits for its turn to deliver it.  */
#pragma once

#include "otfdump/flow/feed.h"
#include "otfdump/flow/filter.h"

struct text_block {
    struct record_block block;
    struct buffer text;
    size_t *starts; /* of each record's text, and then the end of the last */
};

/* Gets the blocks that have records, one at a time and in order.  */
typedef bool deliver_function(void *data, const struct text_block *formatted, GError **error);

/* One pass over the SECTIONS of STYLE's trace.  Without DELIVER, it only filters.  */
bool pipeline_run(const struct style *style, struct record_filter *filter, unsigned sections,
                  struct diagnostics *diagnostics, deliver_function *deliver, void *data,
                  GError **error);
