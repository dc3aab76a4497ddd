/* Decides which records are shown.  It must see all of a file's records, in order.  */
#pragma once

#include "otfdump/flow/calls.h"
#include "otfdump/writers/style.h"

struct record_filter {
    const struct settings *settings;
    const struct record_trace *trace;
    uint8_t *verdicts;
    struct calls calls;
    bool *used; /* by definition: set for what the streams' records name; may be NULL */

    bool may_drop;
    bool has_range;
    struct tick_range range;
    bool *wanted_kinds;
    bool selected_any; /* of the streams' records, by time and process */
    bool kept;         /* any record at all */
    uint64_t number;   /* of the last record that --num counted */
    bool finished;     /* no later record can pass */
};

void record_filter_init(struct record_filter *filter, const struct style *style);
void record_filter_clear(struct record_filter *filter);

/* Gives the records of BLOCK their depth, and takes out those that are not shown.  */
bool record_filter_apply(struct record_filter *filter, struct record_block *block, GError **error);

/* Whether BLOCK, of a stream, is after the end of --time, so that the rest need not be read.  */
bool record_filter_is_past(const struct record_filter *filter, const struct record_block *block);

/* Calls NOTE for each definition that RECORD, of KIND, names in a field that -q shows.  */
void record_each_name(const struct record *record, const struct record_kind *kind,
                      void (*note)(void *data, uint32_t definition), void *data);
