/* Decides which records are shown.  It must see all of a file's records, in order.  */
#pragma once

#include "otfdump/flow/calls.h"
#include "otfdump/writers/style.h"

struct sieve {
    const struct settings *settings;
    const struct record_trace *trace;
    uint8_t *verdicts;
    struct calls calls;
    bool *used; /* by definition: set for what the streams' records name; may be NULL */

    bool filters; /* anything may be dropped */
    bool has_range;
    struct tick_range range;
    bool *wanted_kinds;
    uint64_t number; /* of the last record that --num counted */
    bool finished;   /* no later record can pass */
};

void sieve_init(struct sieve *sieve, const struct style *style);
void sieve_clear(struct sieve *sieve);

/* Gives the records of BLOCK their depth, and takes out those that are not shown.  */
bool sieve_block(struct sieve *sieve, struct record_block *block, GError **error);

/* Calls NOTE for each definition that RECORD, of KIND, names in a field that -q shows.  */
void sieve_each_name(const struct record *record, const struct record_kind *kind,
                     void (*note)(void *data, uint32_t definition), void *data);
