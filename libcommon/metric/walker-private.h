/* What the parts of the walker share.  walker.c follows calls that nest, and asks the others about
   all that does not.  */
#pragma once

#include "metric/calltree.h"
#include "metric/walker.h"

enum phase {
    BEFORE_INTERVAL,
    IN_INTERVAL,
    AFTER_INTERVAL
};

enum {
    GUESSES = 512
};

/* The explicit task that a thread runs, if any.  Its calls are those deeper than "base".  */
struct running_task {
    uint64_t id;
    uint32_t base;
    bool is_explicit;
};

struct task_stacks {
    struct running_task running;
    GArray *outer;         /* struct running_task, of the teams around the present one */
    GHashTable *suspended; /* the open calls of the tasks that do not run */
};

/* A leave that matches no open call.  The next enter or leave shows what it was.  */
struct doubtful_leave {
    bool active;
    uint32_t function;
    uint64_t time, line;
};

/* A worker's outermost calls have a row for each call path that forks them.  */
struct fork_cursor {
    const struct fork_change *next, *end;
    struct idmap rows; /* by anchor and function */
};

struct walker {
    const struct walk *walk;
    struct tick_range range;
    struct call_tree tree;
    enum phase phase;
    bool has_events;           /* in any phase */
    bool alive;                /* within the interval */
    uint64_t clock, line;      /* of the last event that was fed */
    uint64_t now;              /* of the last that was walked */
    uint32_t guesses[GUESSES]; /* rows, by the last two functions entered */

    const struct tracer *tracer;         /* NULL until it is needed */
    const struct operation *task_switch; /* just walked, and still to be carried out */
    struct task_stacks tasks;
    GArray *overlapped; /* the kernels that still run, although a later one has begun */
    struct doubtful_leave doubt;
    bool renames_calls;
    struct fork_cursor forks;
    void *states[];
};

/* Closes calls at TIME until DEPTH are open.  */
void walker_unwind(struct walker *walker, uint32_t depth, uint64_t time);

/* Opens calls of the COUNT FUNCTIONS at TIME, outermost first, without counting them.  */
bool walker_resume(struct walker *walker, const uint32_t *functions, uint32_t count, uint64_t time,
                   GError **error);

static inline uint32_t walker_depth(const struct walker *walker)
{
    return walker->tree.top == NO_INDEX ? 0 : walker->tree.track.rows[walker->tree.top].depth;
}

/* Of the innermost call; NULL if none is open.  */
static inline const struct function *walker_top_function(const struct walker *walker)
{
    const struct track *track = &walker->tree.track;
    return walker->tree.top == NO_INDEX
               ? NULL
               : &track->definitions->functions[track->rows[walker->tree.top].function];
}

/* walker-leaves.c.  */

/* Deals with a LEAVE that does not close the innermost call, so that walking can go on from it.  */
bool leaves_mend(struct walker *walker, struct event *leave, uint64_t line, GError **error);

/* Ends the doubt.  NEXT is the enter or leave that follows it, or NULL if there is none.  */
void leaves_settle(struct walker *walker, const struct event *next);

/* walker-tasks.c.  */

/* Sees the begin or end of a team.  */
void tasks_note_team(struct task_stacks *tasks, const struct operation *operation);
bool tasks_switch(struct walker *walker, const struct operation *operation, GError **error);
void tasks_clear(struct task_stacks *tasks);

/* walker-kernels.c.  */

/* Whether ENTER and the innermost call are both kernels.  */
bool kernels_would_overlap(const struct walker *walker, const struct event *enter);

/* Closes that call, and remembers that it runs on.  */
void kernels_make_way(struct walker *walker, const struct event *enter);

/* Whether LEAVE ends an overlapped kernel, which then has its time.  */
bool kernels_end(struct walker *walker, const struct event *leave);

/* Opens the latest overlapped kernel again, unless another is open.  */
bool kernels_go_on(struct walker *walker, GError **error);

void kernels_end_all(struct walker *walker, uint64_t time);

static inline bool kernels_overlap(const struct walker *walker)
{
    return walker->overlapped && walker->overlapped->len;
}
