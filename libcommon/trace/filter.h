/* The filter file of the tracer that writes a format: it says which calls not to record.  */
#pragma once

#include <stdio.h>

#include "trace/trace.h"

enum {
    FILTER_LARGEST_FILE = 16 << 20
};

struct filter;

struct filter_syntax {
    /* A rule names a call path, and also hides all below it.  Else it hides one function.  */
    bool by_path;
    uint32_t deepest; /* of the paths that a rule can name */
    size_t longest;   /* of the names in a rule together, in bytes */
    /* The rule's subject as the file spells it, from NAMES that end with NULL, the root first.  */
    char *(*spell)(const char *const *names);

    /* The rest is private to trace/.  */
    bool (*can_name)(const struct definitions *definitions, uint32_t function);
    bool (*parse)(struct filter *filter, GError **error);
    const char *opening, *before_rule, *after_rule, *closing;
};

extern const struct filter_syntax vampirtrace_filter_syntax, scorep_filter_syntax;

/* Plain names are kept apart, as a file may list many thousands.  */
struct name_set {
    GHashTable *names;
    GPtrArray *patterns;
};

void name_set_add(struct name_set *set, const char *pattern);

/* A file as it was read.  Only trace/ looks inside.  */
struct filter {
    const struct filter_syntax *syntax;
    char *path;
    char **lines;
    size_t insertion;                  /* the line before which new rules go */
    GHashTable *hidden;                /* the subjects of rules like ours */
    GHashTable *kept;                  /* the subjects that it wants recorded */
    struct name_set functions, groups; /* that it wants recorded */
};

const struct filter_syntax *filter_syntax_of(const struct trace *trace);

/* Whether a rule can match FUNCTION and nothing else of another name.  */
bool filter_can_name(const struct filter_syntax *syntax, const struct definitions *definitions,
                     uint32_t function);

/* PATH only names TEXT in messages.  An empty text is a filter without rules.  */
struct filter *filter_parse(const struct filter_syntax *syntax, const char *path, const char *text,
                            size_t size, GError **error);
struct filter *filter_read(const struct filter_syntax *syntax, const char *path, GError **error);
void filter_free(struct filter *filter);

/* Whether FILTER asks for FUNCTION, or for the spelled SUBJECT, to be recorded.  */
bool filter_keeps_function(const struct filter *filter, const struct definitions *definitions,
                           uint32_t function);
bool filter_keeps_subject(const struct filter *filter, const char *subject);

/* Writes FILTER, with a rule for each of the spelled SUBJECTS that it lacks, under COMMENT.  */
void filter_write(const struct filter *filter, const GPtrArray *subjects, const char *comment,
                  FILE *out);
