/* What the report says about the clusters.  */
#pragma once

#include "otfprofile/cluster/clustering.h"
#include "view/names.h"
#include "view/report.h"

struct cluster_report {
    struct report *report;
    struct section *section;
    const struct clustering *clustering;
    const struct method *method;
    const struct trace *trace;
    const struct names *names;
};

/* Who is in which cluster, and how the clusters differ.  */
void section_describe_clusters(const struct cluster_report *context);

/* What shrinking would save and lose; for other numbers of clusters too, if these serve badly.  */
void section_state_error(const struct cluster_report *context);

/* NULL unless more than half of several ranks would stay.  Free the result with g_free.  */
char *section_keeps_most_warning(const struct clustering *clustering);
