/* Operations whose begin has been read, but not yet their end.  Private to trace/.  */
#pragma once

#include "trace/batch.h"
#include "util/serializer.h"

/* What ties an end to its begin.  FAMILY keeps apart ids that are counted separately.  */
struct pending_key {
    uint64_t match;
    uint32_t process, family;
};

struct pending_entry {
    struct pending_key key;
    struct operation operation;
};

/* All zero is an empty set.  */
struct pending {
    /* Most operations end before the next begins, and so never get into the table.  */
    struct pending_entry latest;
    bool has_latest;
    GHashTable *entries;
    GList *unfinished;
};

/* Returns false if KEY was pending already: the earlier begin is then forgotten.  */
bool pending_begin(struct pending *pending, struct pending_key key,
                   const struct operation *operation);

/* Moves the operation to *OPERATION.  Returns false if it has no begin.  */
bool pending_end(struct pending *pending, struct pending_key key, struct operation *operation);

/* At the end of a stream: takes out the earliest that is left, marked as unfinished.  */
bool pending_take_unfinished(struct pending *pending, uint32_t *process,
                             struct operation *operation);

/* The earliest begin, or UINT64_MAX.  It takes time for each operation.  */
uint64_t pending_since(const struct pending *pending);

/* A receiver's set must be empty.  */
void pending_pack(struct serializer *serializer, struct pending *pending);

void pending_clear(struct pending *pending);
