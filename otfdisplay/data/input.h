/* A trace or a saved profile, and what has been read of it.  */
#pragma once

#include "analysis/analysis.h"
#include "phases/choice.h"
#include "saved/saved.h"

/* The time of a run that views cover.  All zero is the whole run.  */
struct window {
    struct interval interval;
    struct phase_choice choice; /* instead of the interval */
    const char *step;           /* interned: the function of an iteration; NULL: it is found */
};

/* Each includes those before it.  */
enum need {
    NEED_CALLS,
    NEED_WAITS,
    NEED_REPORT /* with all analyses that the input allows; so it does not insist on waits */
};

struct request {
    struct window window;
    enum need need;
    unsigned jobs;
    bool strict; /* the trace is read to its end, whatever the window */
};

struct input {
    char *name;              /* as it was typed */
    char *label;             /* short, and unlike the other inputs' */
    struct trace *trace;     /* NULL for a saved profile... */
    struct saved *saved;     /* ...and NULL for a trace */
    struct profile *profile; /* a trace has none until it is read */
    bool diagnosed;          /* its diagnostics have been printed */

    /* Of a trace.  */
    struct request request;    /* that the profile meets */
    struct report *reports[2]; /* in English and translated; only with NEED_REPORT */
};

/* How the reports of otfdisplay are made, before any results of analyses are added.  */
extern const struct analysis_options input_analysis_options;

static inline bool window_narrows(const struct window *window)
{
    return window->interval.has_from || window->interval.has_to ||
           phase_choice_is_made(&window->choice);
}

/* An array that owns COUNT inputs, or NULL.  Saved profiles are loaded, on JOBS threads; the events
   of traces are not read yet.  */
GPtrArray *inputs_open(const char *const *names, size_t count, unsigned jobs, GError **error);
void input_free(struct input *input);

const struct definitions *input_definitions(const struct input *input);

/* NULL if there is none.  That of a saved profile is never TRANSLATED.  */
const struct report *input_report(const struct input *input, bool translated);

/* How many ranks the run of PROFILE had, and of how many it has rows.  */
uint32_t input_run_ranks(const struct profile *profile);
uint32_t input_held_ranks(const struct profile *profile);

/* Whether otfutils 0.1.0 saved it.  */
bool input_is_of_first_release(const struct input *input);

/* Whether it did, and OTHER has waits of a kind that it did not look for.  Both have been read.  */
bool input_lacks_waits_of(const struct input *input, const struct input *other);

bool input_meets(const struct input *input, const struct request *request);

/* Whether reading could meet REQUEST.  */
bool input_check(const struct input *input, const struct request *request, GError **error);

/* Replaces the profile of a trace, and perhaps its definitions.  */
bool input_read(struct input *input, const struct request *request, GError **error);

/* Gives each of INPUTS its label.  */
void inputs_label(const GPtrArray *inputs);
