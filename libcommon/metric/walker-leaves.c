/* Leaves that do not match the innermost call.  */

#include "metric/walker-private.h"
#include "trace/tracers.h"
#include "util/i18n.h"

static const struct function *function_at(const struct walker *walker, uint32_t function)
{
    return &walker->walk->definitions->functions[function];
}

static struct place place_of(const struct walker *walker, uint64_t line)
{
    return (struct place){walker->tree.track.file, line};
}

static bool has_habit(struct walker *walker, enum habit habit)
{
    if (!walker->tracer)
        walker->tracer = tracer_of(walker->walk->definitions);
    return (walker->tracer->habits & habit) != 0;
}

/* That of the innermost open call of FUNCTION, of which there is one.  */
static uint32_t depth_of_call(const struct walker *walker, uint32_t function)
{
    const struct track_row *rows = walker->tree.track.rows;
    uint32_t row = walker->tree.top;
    while (rows[row].function != function)
        row = rows[row].parent;
    return rows[row].depth;
}

static void note_moved_task(const struct walker *walker)
{
    diagnostics_add(walker->tree.track.diagnostics, SEVERITY_NOTE,
                    ((struct place){walker->walk->definitions->path, 0}),
                    _("an untied task went on in another thread; there, each of its open calls is "
                      "shown only from the event before its leave"));
}

static void close_down_to(struct walker *walker, const struct event *leave, uint64_t line)
{
    const struct function *left = function_at(walker, leave->ref);
    const struct function *top = walker_top_function(walker);
    struct diagnostics *diagnostics = walker->tree.track.diagnostics;
    if (left->construct == CONSTRUCT_THREAD_ROOT && top->role == ROLE_STARTUP &&
        has_habit(walker, HABIT_CROSSED_LEAVES))
        tracer_note_habit(walker->walk->definitions->path, diagnostics);
    else
        diagnostics_add(diagnostics, SEVERITY_WARNING, place_of(walker, line),
                        _("'%s' is left while '%s' within it is still open; closed both"),
                        left->name, top->name);
    walker_unwind(walker, depth_of_call(walker, leave->ref), leave->time);
}

static void warn_of_stray(const struct walker *walker, uint64_t line)
{
    diagnostics_add(walker->tree.track.diagnostics, SEVERITY_WARNING, place_of(walker, line),
                    _("this leave matches no open call; ignored it"));
}

static void warn_of_renaming(const struct walker *walker, uint32_t function, uint64_t line)
{
    diagnostics_add(walker->tree.track.diagnostics, SEVERITY_WARNING, place_of(walker, line),
                    _("'%s' is entered, but '%s' is left; took that for one call, under the "
                      "first name"),
                    walker_top_function(walker)->name, function_at(walker, function)->name);
}

static void mend_stray(struct walker *walker, struct event *leave, uint64_t line)
{
    bool in_call = walker->tree.top != NO_INDEX;
    if (in_call && (walker->renames_calls || has_habit(walker, HABIT_RENAMED_CALLS))) {
        warn_of_renaming(walker, leave->ref, line);
        leave->ref = NO_INDEX;
        return;
    }
    if (leave->ref != NO_INDEX && function_at(walker, leave->ref)->role == ROLE_STARTUP &&
        has_habit(walker, HABIT_CROSSED_LEAVES))
        tracer_note_habit(walker->walk->definitions->path, walker->tree.track.diagnostics);
    else if (in_call)
        walker->doubt = (struct doubtful_leave){true, leave->ref, leave->time, line};
    else
        warn_of_stray(walker, line);
    leave->kind = EVENT_OTHER;
}

bool leaves_mend(struct walker *walker, struct event *leave, uint64_t line, GError **error)
{
    if (kernels_end(walker, leave)) {
        leave->kind = EVENT_OTHER;
    } else if (leave->ref != NO_INDEX && call_tree_is_open(&walker->tree, leave->ref)) {
        close_down_to(walker, leave, line);
    } else if (leave->ref != NO_INDEX && walker->tasks.running.is_explicit) {
        note_moved_task(walker);
        return walker_resume(walker, &leave->ref, 1, walker->now, error);
    } else {
        mend_stray(walker, leave, line);
    }
    return true;
}

/* The innermost call has ended if it is entered again, or if its caller is left.  */
static bool shows_renaming(const struct walker *walker, const struct event *next)
{
    const struct track_row *rows = walker->tree.track.rows;
    if (!next || walker->tree.top == NO_INDEX)
        return false;
    const struct track_row *top = &rows[walker->tree.top];
    if (next->kind != EVENT_LEAVE)
        return next->ref == top->function;
    return next->ref != top->function && top->parent != NO_INDEX &&
           next->ref == rows[top->parent].function;
}

void leaves_settle(struct walker *walker, const struct event *next)
{
    struct doubtful_leave *doubt = &walker->doubt;
    doubt->active = false;
    if (!shows_renaming(walker, next)) {
        warn_of_stray(walker, doubt->line);
        return;
    }
    walker->renames_calls = true;
    warn_of_renaming(walker, doubt->function, doubt->line);
    walker_unwind(walker, walker_depth(walker) - 1, MAX(doubt->time, walker->now));
}
