/* Turns a feed into text on several threads.  Each in turn reads and sifts a block; then it writes
   the block's text, while others do the same; then it waits for its turn to deliver it.  */
#pragma once

#include "otfdump/flow/feed.h"
#include "otfdump/flow/sieve.h"

struct page {
    struct record_block block;
    struct buffer text;
    size_t *starts; /* of each record's text, and then the end of the last */
};

/* Gets the pages that have records, one at a time and in order.  */
typedef bool deliver_function(void *data, const struct page *page, GError **error);

/* One pass over the SECTIONS of STYLE's trace.  Without DELIVER, it only sifts.  */
bool pipeline_run(const struct style *style, struct sieve *sieve, unsigned sections,
                  struct diagnostics *diagnostics, deliver_function *deliver, void *data,
                  GError **error);
