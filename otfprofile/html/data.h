/* The data that the page draws from.  page/types.d.ts describes it, and each function below adds
   one of its members.  */
#pragma once

#include "otfprofile/html/outliers.h"
#include "view/json.h"
#include "view/names.h"
#include "view/report.h"

/* What the data is made from.  */
struct page {
    const struct profile *profile;
    const struct names *names;
    const struct report *report;
    const struct collection *bins; /* NULL if no events were read */

    struct ranking outliers;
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
void data_add_timeline(struct json *json, const struct page *page, const struct parts *parts);
void data_add_matrix(struct json *json, const struct page *page);

/* The JSON text of all the data, with as much detail as fits in BUDGET bytes.  It can stand in a
   script element.  */
GString *data_fit(const struct profile *profile, const struct names *names,
                  const struct report *report, const struct collection *bins, size_t budget);
