/* The causes of waits and the critical path are both the time of each function within some spans
   of a process's life.  A span is two marks, and a second scan measures them.  Private to match/.
 */
#pragma once

#include "match/states.h"

/* A mark's key is the index of a delay, or this.  */
#define KEY_CRITICAL_PATH NO_INDEX

/* Each kind comes nearly in order by itself, so it has its own lists.  */
enum span_kind {
    SPANS_CRITICAL,
    SPANS_LATE,
    SPANS_EARLY,
    SPAN_KINDS
};

struct spans {
    struct marks *of[SPAN_KINDS]; /* by process */
};

/* A span that goes on from the last one just lengthens it.  */
static inline void spans_add(struct marks *marks, uint64_t from, uint64_t to, uint32_t key,
                             int32_t weight)
{
    if (from >= to)
        return;
    if (marks->list.count > marks->tidy) {
        struct mark *last = &VECTOR_AT(&marks->list, struct mark, marks->list.count - 1);
        if (last->time == from && last->key == key && last->step == -weight) {
            last->time = to;
            return;
        }
    }
    marks_add(marks, from, key, weight);
    marks_add(marks, to, key, -weight);
}

/* Gives every member the struct delay array of the whole team, and the root all of AWAITED.  */
GArray *delays_total(const struct states *states, struct process_table *awaited);

/* The next two add to SPANS, on the member that read each.  */

/* The critical path, with weight 1.  */
void path_mark(const struct states *states, const GArray *delays, const struct spans *spans);

/* For each wait, the time since the two processes last met: with weight 1 on the late one until it
   comes, and -1 on the other until it starts to wait.  Uses up the waits of STATES.  */
void delays_mark(struct states *states, const GArray *delays, const struct spans *spans);

/* Reads the trace, uses up SPANS, and fills the causes and the critical path of WAITING.  */
bool spans_measure(struct trace *trace, const struct states *states, const struct spans *spans,
                   struct waiting *waiting, GError **error);

/* How much longer the late process of a delay spent in a function than those that waited.  */
struct excess {
    int128 ticks;
    uint64_t delay, function;
};

/* Shares each of DELAYS among its EXCESSES, which ascend by delay and function.  Returns the struct
   cause array.  */
GArray *causes_share(const GArray *delays, const GArray *excesses);
