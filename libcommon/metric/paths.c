/* Joins the call trees of all processes into the profile's one table of paths.  */

#include "metric/profile.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/idmap.h"

/* A path under its provisional number, which is its order of first appearance.  */
struct draft {
    uint32_t parent, function;
    uint32_t number; /* its own, so that drafts can be sorted */
};

static void draft_process(struct profile *profile, uint32_t process, GArray *drafts,
                          struct idmap *known)
{
    struct call_row *rows = profile->calls.of[process].data;
    const struct call_row *of_rank =
        profile->calls.of[definitions_rank_of(profile->definitions, process)].data;
    for (size_t i = 0; i < profile->calls.of[process].count && drafts->len <= SCAN_MOST_PATHS;
         i++) {
        struct draft draft = {NO_INDEX, rows[i].function, drafts->len};
        if (rows[i].parent != NO_INDEX)
            draft.parent = rows[rows[i].parent].path;
        else if (rows[i].anchor && of_rank) /* not on a rank of the job that did not read it */
            draft.parent = of_rank[rows[i].anchor - 1].path;
        rows[i].path = idmap_get(known, idmap_pair(draft.parent, draft.function));
        if (rows[i].path == NO_INDEX) {
            rows[i].path = draft.number;
            idmap_set(known, idmap_pair(draft.parent, draft.function), draft.number);
            g_array_append_val(drafts, draft);
        }
    }
}

static bool draft_paths(struct profile *profile, GArray *drafts, GError **error)
{
    struct idmap known = {0};
    /* Ranks come first, since their threads' paths go on from theirs.  */
    for (int of_threads = 0; of_threads <= 1; of_threads++)
        for (uint32_t process = 0; process < profile->calls.process_count; process++)
            if (profile->calls.of[process].count &&
                (profile->definitions->processes[process].parent != NO_INDEX) == of_threads)
                draft_process(profile, process, drafts, &known);
    idmap_clear(&known);
    return drafts->len <= SCAN_MOST_PATHS ||
           fail(error, _("%s: there are more call paths than the limit of %d"),
                profile->definitions->path, SCAN_MOST_PATHS);
}

/* Parents come before their children, and siblings are together, by function.  */
static int compare_drafts(const void *left, const void *right)
{
    const struct draft *a = left, *b = right;
    return COMPARE(idmap_pair(a->parent + 1, a->function), idmap_pair(b->parent + 1, b->function));
}

/* Fills the paths depth first, and returns the place of each draft among them.  */
static uint32_t *place_paths(struct profile *profile, GArray *drafts)
{
    g_autofree uint32_t *sizes = g_new0(uint32_t, drafts->len);
    for (guint i = drafts->len; i-- > 0;) {
        uint32_t parent = g_array_index(drafts, struct draft, i).parent;
        sizes[i]++;
        if (parent != NO_INDEX)
            sizes[parent] += sizes[i];
    }
    g_array_sort(drafts, compare_drafts);

    uint32_t *places = g_new0(uint32_t, drafts->len);
    const struct draft *draft = (const struct draft *)drafts->data;
    for (uint32_t i = 0, next = 0; i < drafts->len; i++) {
        uint32_t parent = draft[i].parent == NO_INDEX ? NO_INDEX : places[draft[i].parent];
        struct call_path above =
            parent == NO_INDEX ? (struct call_path){0} : profile->paths[parent];
        if (i && draft[i].parent != draft[i - 1].parent)
            next = parent + 1;
        enum role role =
            role_of_call(above.role, profile->definitions->functions[draft[i].function].role);
        places[draft[i].number] = next;
        profile->paths[next] = (struct call_path){
            parent, draft[i].function, above.depth + 1, next + sizes[draft[i].number], role, false};
        next += sizes[draft[i].number];
    }
    return places;
}

static void mark_recursion(struct profile *profile)
{
    g_autofree uint32_t *open_until = g_new0(uint32_t, profile->definitions->function_count);
    for (uint32_t i = 0; i < profile->path_count; i++) {
        struct call_path *path = &profile->paths[i];
        path->recursive = i < open_until[path->function];
        open_until[path->function] = MAX(open_until[path->function], path->end);
    }
}

bool profile_link_paths(struct profile *profile, GError **error)
{
    g_autoptr(GArray) drafts = g_array_new(FALSE, FALSE, sizeof(struct draft));
    if (!draft_paths(profile, drafts, error))
        return false;
    profile->path_count = drafts->len;
    profile->paths = g_new0(struct call_path, drafts->len);
    g_autofree uint32_t *places = place_paths(profile, drafts);
    for (uint32_t process = 0; process < profile->calls.process_count; process++) {
        struct call_row *rows = profile->calls.of[process].data;
        for (size_t i = 0; i < profile->calls.of[process].count; i++)
            rows[i].path = places[rows[i].path];
    }
    mark_recursion(profile);
    return true;
}
