/* What the server offers.  Times are in ticks from the first event, and lists are of process ids.

   /                                       the page
   /data?time=A:B&processes=LIST           its figures for an interval (as --time) and processes
   /tile?rows=LIST&from=&to=&pixels=       a window of the timeline; optionally &counter=INDEX
   /search?text=&goal=&id=&time=&depth=    the next, previous or longest call; optionally
   &processes=
 */
#pragma once

#include "otfprofile/html/timeline/timeline.h"
#include "otfprofile/job.h"
#include "otfprofile/serve/server.h"

/* The data of the routes.  Nothing in it changes while they run.  */
struct site {
    const struct job *job;
    const struct timeline *timeline;
    GString *document;
};

extern const struct route site_routes[];

/* The JSON of the page's figures for INTERVAL and the ROWS, an array of uint32_t.  */
GString *site_narrow(const struct site *site, const struct interval *interval, const GArray *rows,
                     const struct scan_watch *watch, GError **error);
