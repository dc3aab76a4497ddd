/* What each tracer writes oddly or wrongly.  doc/tracers.md says what is done about it.  */
#pragma once

#include "trace/definitions.h"

/* What would be a fault, or mean something else, in another tracer's trace.  */
enum habit {
    HABIT_LOOSE_CLOCK_RECORD = 1, /* the clock record does not fit the events */
    HABIT_CROSSED_LEAVES = 2,     /* the root frame is left within the tracer's finalisation */
    HABIT_LOST_RECEIVES = 4,      /* non-blocking receives are posted, and never completed */
    HABIT_RENAMED_CALLS = 8,      /* a leave may name another function than its enter */
    HABIT_UNWIND_MARKS = 16,      /* a sample's unwind distance counts more than its new calls */
    HABIT_LOCAL_DEFINITIONS = 32, /* each location has a file of definitions, and needs it */
};

/* A final '*' in NAME stands for anything.  A row without a name ends a list.  */
struct name_rule {
    const char *name;
    enum construct construct;
    enum role role; /* if there is no construct */
};

struct tracer {
    const char *creator;   /* how the creator of its traces starts, or NULL */
    const char *signature; /* a function that only it defines, or NULL */
    const char *root;      /* its frame around each thread's life, or NULL */
    const char *team;      /* its name for teams, if they take ids that are in use; else NULL */
    const char *self;      /* likewise for its files' communicator */
    /* Its names of functions and of groups, or NULL.  They mean the same in any trace.  */
    const struct name_rule *functions, *groups;
    unsigned habits;
    const char *collective_bytes; /* untranslated: how it counts them; NULL if that is not known */
};

extern const struct tracer tracers[];
extern const size_t tracer_count;

/* Never NULL: an unknown tracer has no habits.  It may look at every function.  */
const struct tracer *tracer_of(const struct definitions *definitions);

static inline bool tracer_has(const struct definitions *definitions, enum habit habit)
{
    return (tracer_of(definitions)->habits & habit) != 0;
}

/* Gives the tracer's root frame its construct.  Call it once the functions are defined.  */
void tracer_mark_root(struct definitions *definitions);

/* Translated sentences, to stand wherever the bytes of collectives are shown.  */
const char *tracer_bytes_caveat(const struct definitions *definitions);

/* Whether NAME is some tracer's "self".  If a trace HAS_SELF, nameless definitions come with it. */
bool tracer_is_self_name(const char *name);
/* Whether a definition is only a tracer's placeholder, whose id may be in use.  */
bool tracer_made_up_group(const char *name, uint32_t member_count, bool has_self);
bool tracer_made_up_communicator(const char *name, bool has_self);

struct diagnostics;

/* Adds the one note that stands for all harmless habits, when the trace at PATH shows one.  */
void tracer_note_habit(const char *path, struct diagnostics *diagnostics);
