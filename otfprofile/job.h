/* One run of otfprofile: what it has read and made so far, and the features that add to it.  */
#pragma once

#include "otfprofile/settings.h"
#include "util/outputs.h"

struct job {
    struct settings settings;
    struct outputs *outputs;
    GPtrArray *written; /* the names of the output files, for the summary */
    bool wants_report;  /* a feature needs the report, whether or not it is printed */
    bool wants_data_report;
    /* A feature that builds on another sets these in its check.  */
    bool wants_phases, wants_waits, wants_dependencies;
    bool writes_phases;         /* in the CSV, which changes only with their own options */
    const char *step;           /* the argument of --step, or NULL */
    const char *part;           /* --phase or --iterations, as in struct profile; or NULL */
    struct match_options match; /* for the waits */
    /* The first line on stdout is a server's address, and there may be no file to write.  */
    bool serves;
    int64_t phase_start;

    /* Each is NULL until its phase.  */
    struct trace *trace;
    const struct phases *whole_run; /* only with an interval, and if the phases are asked for */
    struct profile *profile;
    struct names *names;
    struct report *report;
    struct report *data_report; /* untranslated */
};

/* Something that options can add to a run.  Its state is STATE_SIZE bytes that start as zeros,
   except that the first member is a struct job pointer, which is set.  Every hook may be NULL, and
   is called whether or not the feature was asked for.  They are listed in the order of a run.  */
struct feature {
    const char *title;                  /* in the help, untranslated */
    const struct option_entry *options; /* they apply to the state */
    size_t state_size;

    /* Checks that the options fit together.  */
    bool (*check)(void *state, GError **error);
    /* With the trace open: may set a collector, whose tables are then filled with the profile.
       COLLECTION stays valid, and is cleared for the feature.  */
    bool (*prepare)(void *state, struct collection *collection, GError **error);
    /* With the profile, on every rank: the place to scan again, or to
       exchange data.  All ranks must give the same result: see ranks_agree.  */
    bool (*after_scan)(void *state, struct collection *collection, GError **error);
    /* From here on, only on the root rank.  With the names: may add to the profile and its
       diagnostics.  */
    bool (*analyse)(void *state, const struct collection *collection, GError **error);
    /* These two are called for each report, as one for people and one for data may be made.  The
       first may choose its process groups, and the second adds to job->report.  */
    void (*group)(void *state);
    void (*report)(void *state);
    /* Adds sections after the old ones, if the CSV is written.  */
    void (*write_csv)(void *state, FILE *csv);
    /* Writes files of its own, through job_create.  */
    bool (*write)(void *state, GError **error);
    /* After all files have got their names.  */
    bool (*finish)(void *state, GError **error);
    /* After the summary: may take as long as the user wishes.  */
    void (*linger)(void *state);
    void (*clear)(void *state);
};

/* A stream that becomes the file PREFIX.EXTENSION if the run succeeds.  */
FILE *job_create(struct job *job, const char *extension, GError **error);

/* Where -v and -p print.  */
static inline FILE *job_log(const struct job *job)
{
    return job->serves ? stderr : stdout;
}

/* Prints a line if -v was given at least VERBOSITY times.  */
void job_tell(const struct job *job, unsigned verbosity, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* With -v, prints that the phase TITLE is over, and how long it took.  */
void job_end_phase(struct job *job, const char *title);
