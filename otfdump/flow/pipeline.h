/* Turns a feed into text on several threads.  Each in turn reads and filters a block; then it
   writes the block's text, while others do the same; then it waits for its turn to deliver it.  */
#pragma once

#include "otfdump/dump.h"
#include "otfdump/flow/feed.h"

struct text_block {
    struct record_block block;
    struct buffer text;
    size_t *starts; /* of each record's text, and then the end of the last */
};

/* Gets the blocks that have records, one at a time and in order, until dump->error is set.  */
typedef void deliver_function(void *data, const struct text_block *formatted);

/* One pass over the SECTIONS of DUMP's trace, through its filter.  Without DELIVER, it only
 * filters.  */
bool pipeline_run(struct dump *dump, unsigned sections, struct diagnostics *diagnostics,
                  deliver_function *deliver, void *data);
