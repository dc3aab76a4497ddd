/* What is cut out of a trace's events.  A cut trace carries this as a line of text.  */
#pragma once

#include "trace/definitions.h"
#include "util/diagnostics.h"

/* A stretch of time that stays, in ticks.  FROM is inside and TO is not.  */
struct cut_window {
    uint64_t from, to; /* 0 and UINT64_MAX are the ends of the run */
    double weight;     /* how many such stretches of the run it stands for */
};

struct cut {
    uint64_t origin; /* the time stamp of the original's second 0 */
    GArray *windows; /* struct cut_window, ascending and disjoint; with none, all time stays */
    uint64_t min_duration; /* in ticks */
    bool thins_counters;   /* a counter keeps one sample in each min_duration */
    bool thins_operations; /* those whose calls are all shorter than min_duration go too */
    GPtrArray *ignored;    /* shell patterns for the names of functions */
};

/* A cut that keeps everything.  */
struct cut *cut_new(void);
struct cut *cut_copy(const struct cut *cut);
void cut_free(struct cut *cut);

/* A cut without windows has one, which is the whole run.  */
static inline guint cut_window_count(const struct cut *cut)
{
    return MAX(cut->windows->len, 1);
}

const struct cut_window *cut_window_at(const struct cut *cut, guint index);

/* The index of the first window that ends after TIME, or their count.  */
guint cut_find_window(const struct cut *cut, uint64_t time);

/* The end of that window, or UINT64_MAX.  */
uint64_t cut_next_end(const struct cut *cut, uint64_t time);

bool cut_keeps_time(const struct cut *cut, uint64_t time);

/* Whether every message, collective and other operation stays.  */
bool cut_keeps_operations(const struct cut *cut);

/* Whether FUNCTION starts or ends a run.  Its outermost calls stay in any cut.  */
bool cut_is_startup(const struct function *function);

/* Makes windows that touch one, whatever their weights.  */
void cut_join_windows(struct cut *cut);

/* Such as "origin=5 window=10:20:1 min-duration=3 ignore=f*".  Free the result with g_free.  */
char *cut_format(const struct cut *cut);

/* NULL if TEXT is not what cut_format makes.  Words of later versions are skipped.  */
struct cut *cut_parse(const char *text);

/* What is left when LATER is cut out of what EARLIER left.  */
struct cut *cut_combine(const struct cut *earlier, const struct cut *later);

/* Whether some window stands for more time than its own.  */
bool cut_has_weights(const struct cut *cut);

/* The time that was cut out between the stretches that the trace of DEFINITIONS keeps, as struct
   cut_window.  Unref it.  */
GArray *cut_list_gaps(const struct definitions *definitions);
bool cut_left_gaps(const struct definitions *definitions);

/* Whether the cuts of two runs, whose clocks tick at these rates, keep the same seconds with the
   same weights, and the same calls.  */
bool cut_equal(const struct cut *a, uint64_t a_rate, const struct cut *b, uint64_t b_rate);

/* Adds notes that say what CUT took out of the trace of DEFINITIONS.  */
void cut_describe(const struct cut *cut, const struct definitions *definitions,
                  struct diagnostics *diagnostics);
