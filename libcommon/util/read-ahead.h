/* A thread that fills a ring of slots ahead of the thread that uses them.  The caller owns the
   slots, and knows them by number.  */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Returns false if SLOT is the last.  */
typedef bool fill_function(void *data, size_t slot);

struct read_ahead;

/* NULL if no thread can be started.  */
struct read_ahead *read_ahead_start(size_t slots, fill_function *fill, void *data);

/* Gives back the slot of the previous call, and waits for the next.  Never call it after the last
   slot.  */
size_t read_ahead_next(struct read_ahead *ahead);

/* Ends the thread, which may have filled slots that were never taken.  AHEAD may be NULL.  */
void read_ahead_stop(struct read_ahead *ahead);
