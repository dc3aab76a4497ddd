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

struct finding {
    const char *sentence;
    double seconds;      /* at stake: INFINITY ranks first, and 0 last */
    const char *section; /* the key of the section with the evidence, or NULL */
    bool leads;          /* see report_leading_finding */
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
    const char *subject; /* what it is about, such as the trace's name, or NULL */
    GArray *facts;       /* of struct fact */
    GArray *findings;    /* of struct finding, in the order of their rank */
    GPtrArray *health;   /* of char *: what was wrong with the trace */
    GPtrArray *sections; /* of struct section * */
    GStringChunk *strings;
};

struct report *report_new(const char *title, const char *subject);
void report_free(struct report *report);

void report_fact(struct report *report, const char *key, const char *label, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Findings with equal SECONDS keep their order.  */
void report_finding(struct report *report, double seconds, const char *section, const char *format,
                    ...) G_GNUC_PRINTF(4, 5);

/* One that explains others: it ranks before them whatever their seconds, short of INFINITY.  */
void report_leading_finding(struct report *report, double seconds, const char *section,
                            const char *format, ...) G_GNUC_PRINTF(4, 5);

void report_health(struct report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a section at the end.  Writers skip a section that stays empty.  */
struct section *report_section(struct report *report, const char *key, const char *title);

/* The same, but before the section with the key NEXT, if there is one.  */
struct section *report_section_before(struct report *report, const char *next, const char *key,
                                      const char *title);

/* NULL if there is none.  */
struct section *report_find_section(const struct report *report, const char *key);

void section_paragraph(struct section *section, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a new table at the end of SECTION.  */
struct table *section_table(struct section *section, const char *key, const char *title);
