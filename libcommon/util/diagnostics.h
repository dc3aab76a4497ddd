/* What was wrong with the input, and what was done about it.  Repeats are counted, not kept.
   A set belongs to one thread; sets merge to the same result in any order.  What is added to a NULL
   set is dropped.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "util/i18n.h"

enum severity {
    SEVERITY_NONE,
    SEVERITY_NOTE,    /* worth knowing, but no fault */
    SEVERITY_WARNING, /* what real tracers write: open calls, undefined ids */
    SEVERITY_DAMAGE,  /* missing, cut or unparsable input */
};

/* Where something stands in the input.  LINE is 0 for a whole file.  */
struct place {
    const char *file;
    uint64_t line;
};

struct diagnostic {
    enum severity severity;
    char *file;
    uint64_t line;  /* of the first occurrence */
    uint32_t topic; /* equal for all that were made from one format string */
    uint64_t count;
    char *text;        /* of the first occurrence, untranslated */
    char *translation; /* the same for people; in a set, never NULL */
};

struct diagnostics;

struct diagnostics *diagnostics_new(void);
void diagnostics_free(struct diagnostics *set);

/* A set that keeps repeats too, unless they are in the same line.  */
struct diagnostics *diagnostics_new_itemised(void);

/* diagnostics_add(SET, SEVERITY, PLACE, FORMAT, ...).  One with the FORMAT and file of an earlier
   one is a repeat.  The arguments are evaluated twice, untranslated and translated: they must have
   no side effects, and all their words must be made in the call, by _, P_ or i18n_strerror.  */
#define diagnostics_add(set, ...) diagnostics_add_variant(set, 0, 1, __VA_ARGS__)

/* The same for COUNT occurrences, which are repeats only of those with the same VARIANT.  */
#define diagnostics_add_variant(...)                                                               \
    do {                                                                                           \
        locale_t language_ = i18n_suspend();                                                       \
        struct diagnostic *added_ = diagnostics_word(NULL, __VA_ARGS__);                           \
        i18n_resume(language_);                                                                    \
        if (added_)                                                                                \
            diagnostics_word(added_, __VA_ARGS__);                                                 \
    } while (0)

/* For those macros.  Sets the translation of ADDED, if given.  Else adds a diagnostic, and returns
   it unless it was only counted.  */
struct diagnostic *diagnostics_word(struct diagnostic *added, struct diagnostics *set,
                                    uint32_t variant, uint64_t count, enum severity severity,
                                    struct place place, const char *format, ...)
    G_GNUC_PRINTF(7, 8);

/* Adds a copy of DIAGNOSTIC, or of all in FROM.  */
void diagnostics_insert(struct diagnostics *set, const struct diagnostic *diagnostic);
void diagnostics_merge(struct diagnostics *set, const struct diagnostics *from);

/* Counts records of the kind NAME that no analysis uses.  That is no fault, so only
   diagnostics_skipped lists them: by name, which is their text.  Unref the array.  */
void diagnostics_skip(struct diagnostics *set, const char *name, uint64_t count);
GPtrArray *diagnostics_skipped(const struct diagnostics *set);

enum severity diagnostics_worst(const struct diagnostics *set);

/* The struct diagnostic pointers, worst first, then by file and line.  Unref the array.  */
GPtrArray *diagnostics_sorted(const struct diagnostics *set);

/* One printable line, "file:line: LEAD text", for g_free.  */
char *diagnostic_describe(const struct diagnostic *entry, const char *lead);

/* Printable lines, "file:line: text", in that order.  What is wrong with many files is told for
   the first few and counted for the rest.  They heed i18n_suspend.  Free the result with
   g_strfreev.  */
char **diagnostics_describe(const struct diagnostics *set);

/* The same, but each kind of warning is told for one file only.  */
char **diagnostics_describe_briefly(const struct diagnostics *set);
