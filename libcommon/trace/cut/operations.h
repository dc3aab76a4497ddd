/* The operations of one stream, which a cut meets twice.  The survey notes each in a spool, in the
   order in which they begin.  The second pass reads them back, so it knows the action of an
   operation at its first record, long before it would learn of the partner.  */
#pragma once

#include "trace/cut/handovers.h"

struct operations {
    struct channels *channels; /* NULL without a survey: all operations stay */
    struct idmap pending;      /* by match: the operation's ticket */

    /* In the survey.  */
    struct spool *spool;
    uint64_t begin;
    uint32_t count;
    struct key_numbering numbering;
    GArray *ends; /* by that number: the channel, as uint32_t */
    struct handovers *handovers;
    uint32_t stream;    /* among those that are surveyed */
    uint32_t requester; /* the process of the last request, or NO_INDEX */

    struct survey_reader surveyed; /* in the second pass */
};

struct operations operations_for_survey(struct channels *channels, struct handovers *handovers,
                                        struct spool *spool, uint32_t stream);
struct operations operations_from_survey(struct channels *channels, struct spool_range surveyed);

/* Returns the errno of a failed read, or 0.  */
int operations_clear(struct operations *operations);

/* The ticket of the operation that ITEM is a part of: in the survey its number, and then its level.
   Both passes must ask for the same items.  */
uint32_t operations_ticket(struct operations *operations, const struct stored_item *item);

/* The level that TICKET gives; in the survey LEVEL_NEVER.  */
static inline unsigned operations_level(const struct operations *operations, uint32_t ticket)
{
    return operations->spool ? LEVEL_NEVER : ticket;
}

/* What the survey learns of an operation.  */
struct operation_news {
    const struct stored_item *item; /* one that may name the channel or cancel, or NULL */
    unsigned level;                 /* of a call that holds it */
    int outside;                    /* added to the count of parts that lie outside the windows */
};

/* Does nothing in the second pass.  */
void operations_tell(struct operations *operations, uint32_t ticket, struct operation_news news);
