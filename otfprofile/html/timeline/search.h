/* Finding calls in the timeline.  A call that was not found has NO_INDEX as its process.  */
#pragma once

#include "otfprofile/html/timeline/timeline.h"

struct call_search {
    const bool *functions; /* by function */
    const GArray *rows;    /* the processes to search */
    enum search_goal {
        SEARCH_NEXT, /* calls are in order of begin, process and depth */
        SEARCH_PREVIOUS,
        SEARCH_LONGEST /* among those that the first scan kept */
    } goal;
    struct call from; /* where to go on from; the process NO_INDEX is before all others */
};

bool search_call(const struct timeline *timeline, const struct call_search *search,
                 const struct scan_watch *watch, struct call *found, GError **error);

/* A struct call for each finding of REPORT: its worst moment, with the depth NO_INDEX if that is no
   call.  REPORT is that of PROFILE, which may cover less than the timeline.  Unref the array.  */
GArray *search_moments(const struct timeline *timeline, const struct profile *profile,
                       const struct report *report);

void search_write_call(struct json *json, const char *key, const struct timeline *timeline,
                       struct call call);
