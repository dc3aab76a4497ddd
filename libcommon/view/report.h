/* A report: all that the analyses have to say, in the form that every writer renders.  Keys are
   stable and never translated; all other strings are translated plain text, and may hold any bytes
   from a trace.  The report copies its strings and owns its parts.  */
#pragma once

#include "view/table.h"

/* Such as "Run time" and "1.28 s".  */
struct fact {
    const char *key;
    const char *label;
    const char *value;
};

/* Where a timeline shows a finding best.  */
struct moment {
    uint32_t process;  /* an index; NO_INDEX if the finding has no such moment */
    uint32_t function; /* the call to select there, or NO_INDEX */
    double begin, end; /* in seconds from the first event; both 0 if only the process is known */
};

enum {
    FINDING_FUNCTIONS = 4
};

struct finding {
    const char *sentence;
    /* The run time that removing its cause would save.  INFINITY, for a doubt that undermines the
       other findings, ranks first, and 0 last.  */
    double seconds;
    const char *section; /* the key of the section with the evidence, or NULL */
    struct moment worst;
    uint32_t functions[FINDING_FUNCTIONS]; /* those that it names, the culprit first */
    unsigned function_count;
};

struct section {
    const char *key;
    const char *title;
    GPtrArray *paragraphs; /* of char *; they stand before the tables */
    GPtrArray *tables;     /* of struct table * */
    /* The summary has this many of the first paragraphs, under the title.  */
    size_t summary_paragraphs;
};

struct report {
    const char *title;
    const char *subject;    /* what it is about, such as the trace's name, or NULL */
    const char *verdict;    /* the outcome in a sentence or two, or NULL */
    const char *suggestion; /* what to run next; it ends the summary.  May be NULL */
    GArray *facts;          /* of struct fact */
    GArray *findings;       /* of struct finding, in the order of their rank */
    GPtrArray *health;      /* of char *: what was wrong with the trace */
    GPtrArray *sections;    /* of struct section * */
    GStringChunk *strings;
};

struct report *report_new(const char *title, const char *subject);
void report_free(struct report *report);

void report_fact(struct report *report, const char *key, const char *label, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

void report_verdict(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Findings with equal SECONDS keep their order.  The result is valid until the next finding.  */
struct finding *report_finding(struct report *report, double seconds, const char *section,
                               const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Records that FINDING names FUNCTION, which may be NO_INDEX.  Returns FINDING.  */
struct finding *finding_names(struct finding *finding, uint32_t function);

bool report_names_function(const struct report *report, uint32_t function);

void report_health(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a section at the end.  Writers skip a section that stays empty.  */
struct section *report_section(struct report *report, const char *key, const char *title);

/* The same, but before the section with the key NEXT, if there is one.  */
struct section *report_section_before(struct report *report, const char *next, const char *key,
                                      const char *title);

/* NULL if there is none.  */
struct section *report_find_section(const struct report *report, const char *key);
const struct table *section_find_table(const struct section *section, const char *key);

void section_paragraph(struct section *section, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a new table at the end of SECTION.  */
struct table *section_table(struct section *section, const char *key, const char *title);
