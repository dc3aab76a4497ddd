/* The data that the page draws from.  page/types.d.ts describes it, and each function below adds
   one of its members.  */
#pragma once

#include "otfprofile/html/outliers.h"
#include "otfprofile/html/timeline/timeline.h"
#include "view/json.h"
#include "view/names.h"
#include "view/report.h"

enum page_kind {
    PAGE_FILE,
    PAGE_SERVED, /* it asks for the timeline's tiles */
    PAGE_UPDATE  /* a served page's new figures, for an interval or some processes */
};

/* What the data is made from.  */
struct page {
    const struct profile *profile;
    const struct names *names;
    const struct report *report;
    const struct collection *bins;   /* NULL if no events were read */
    const struct timeline *timeline; /* likewise */
    enum page_kind kind;

    struct ranking outliers; /* data_fit sets them */
};

/* How much the page holds.  */
struct detail {
    uint32_t parts; /* processes or groups of them */
    uint32_t calls; /* call paths, and functions besides theirs */
};

struct parts;

void data_add_report(struct json *json, const struct page *page);
void data_add_calls(struct json *json, const struct page *page, const struct parts *parts,
                    uint32_t limit);
void data_add_bins(struct json *json, const struct page *page);
/* Adds "moments" too.  JSON must write to a string, which stays within BUDGET bytes.  */
bool data_add_timeline(struct json *json, const struct page *page, size_t budget, GError **error);
void data_add_matrix(struct json *json, const struct page *page);

/* The JSON text of all the data, with as much detail as keeps a page below 10 MB.  It can stand in
   a script element.  Fails only if the trace cannot be read again.  */
GString *data_fit(struct page *page, GError **error);
