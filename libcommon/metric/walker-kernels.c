/* Kernels that overlap on one queue do not call each other.  Collectors see only the latest that
   runs, but the profile gives each its whole duration.  */

#include "metric/walker-private.h"

/* No device runs more at once.  The rest nest, so that no search is longer than this.  */
enum {
    MOST_OVERLAPPED = 1024
};

struct overlapped {
    uint32_t function;
    uint64_t since;
};

static bool runs_on_device(const struct function *function)
{
    return function && (function->construct == CONSTRUCT_KERNEL ||
                        function->construct == CONSTRUCT_DEVICE_TRANSFER);
}

bool kernels_would_overlap(const struct walker *walker, const struct event *enter)
{
    const struct track *track = &walker->tree.track;
    return track->definitions->processes[track->process].kind == PROCESS_DEVICE &&
           runs_on_device(&track->definitions->functions[enter->ref]) &&
           runs_on_device(walker_top_function(walker)) &&
           (!walker->overlapped || walker->overlapped->len < MOST_OVERLAPPED);
}

void kernels_make_way(struct walker *walker, const struct event *enter)
{
    if (!walker->overlapped)
        walker->overlapped = g_array_new(FALSE, FALSE, sizeof(struct overlapped));
    struct overlapped kernel = {walker->tree.track.rows[walker->tree.top].function, enter->time};
    g_array_append_val(walker->overlapped, kernel);
    walker_unwind(walker, walker_depth(walker) - 1, enter->time);
}

/* Takes the kernel at INDEX off the list at TIME, and returns its function.  */
static uint32_t release(struct walker *walker, guint index, uint64_t time)
{
    struct overlapped kernel = g_array_index(walker->overlapped, struct overlapped, index);
    g_array_remove_index(walker->overlapped, index);
    uint64_t since = MAX(kernel.since, walker->range.from);
    uint32_t caller = walker->tree.top;
    if (runs_on_device(walker_top_function(walker)))
        caller = walker->tree.track.rows[caller].parent;
    if (walker->phase == IN_INTERVAL && time > since)
        call_tree_add_overlap(&walker->tree, caller, kernel.function, time - since);
    return kernel.function;
}

bool kernels_end(struct walker *walker, const struct event *leave)
{
    for (guint i = 0; kernels_overlap(walker) && i < walker->overlapped->len; i++) {
        if (g_array_index(walker->overlapped, struct overlapped, i).function == leave->ref) {
            release(walker, i, leave->time);
            return true;
        }
    }
    return false;
}

bool kernels_go_on(struct walker *walker, GError **error)
{
    if (runs_on_device(walker_top_function(walker)))
        return true;
    uint32_t function = release(walker, walker->overlapped->len - 1, walker->now);
    return walker_resume(walker, &function, 1, walker->now, error);
}

void kernels_end_all(struct walker *walker, uint64_t time)
{
    while (kernels_overlap(walker))
        release(walker, walker->overlapped->len - 1, time);
}
