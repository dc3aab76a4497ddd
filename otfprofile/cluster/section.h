/* What the report says about the clusters.  */
#pragma once

#include "otfprofile/cluster/loss.h"
#include "view/names.h"
#include "view/report.h"

struct cluster_report {
    struct report *report;
    struct section *section;
    const struct clustering *clustering;
    const struct loss *loss;
    const struct method *method;
    const struct trace *trace;
    const struct names *names;
};

/* A sentence on the kinds of process that the numbers of peers make, if there are any.  */
void section_tell_peers(const struct cluster_report *context);

/* Opens the section with what a user must know.  Returns whether the clusters serve badly.  */
bool section_add_remarks(const struct cluster_report *context);

/* Who is in which cluster, and how the clusters differ.  */
void section_describe_clusters(const struct cluster_report *context);

/* What shrinking would save and lose; with SERVES_BADLY, for other numbers of clusters too.  */
void section_state_error(const struct cluster_report *context, bool serves_badly);

/* Sentences, to be freed with g_free.  Each is NULL if there is nothing to say: unless more than
   half of several ranks would stay, the error is large, or only dropped ranks call a function.  */
char *section_keeps_most_warning(const struct clustering *clustering);
char *section_large_error_warning(const struct loss *loss, const struct names *names);
char *section_lost_functions(const struct loss *loss, const struct definitions *definitions,
                             const struct names *names);
