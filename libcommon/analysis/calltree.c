/* The call tree of all processes, with recursion folded and the light branches pruned.  */
#include "analysis/ranking.h"
#include "analysis/topic.h"
#include "util/idmap.h"

enum {
    MOST_NODES = 50
};

/* A tree that is too big for the table loses at least the branches below this share.  */
#define LIGHT_SHARE 0.002

/* A node comes after its parent.  */
struct node {
    uint32_t parent, function, depth;
    uint128 calls, inclusive, exclusive;
};

#define NODE(nodes, index) (&g_array_index(nodes, struct node, index))

/* Fills NODES, and returns each path's node; NO_INDEX for start-up.  */
static uint32_t *fold_paths(const struct profile *profile, GArray *nodes)
{
    uint32_t *node_of = g_new(uint32_t, profile->path_count);
    /* Paths are depth first, so this is the call above any recursive one.  */
    g_autofree uint32_t *outermost = g_new0(uint32_t, profile->definitions->function_count);
    struct idmap children = {0};
    for (uint32_t i = 0; i < profile->path_count; i++) {
        const struct call_path *path = &profile->paths[i];
        if (path->role == ROLE_STARTUP || path->recursive) {
            node_of[i] = path->role == ROLE_STARTUP ? NO_INDEX : outermost[path->function];
            continue;
        }
        uint32_t parent = path->parent == NO_INDEX ? NO_INDEX : node_of[path->parent];
        uint64_t key = idmap_pair(parent, path->function);
        node_of[i] = idmap_get(&children, key);
        if (node_of[i] == NO_INDEX) {
            struct node node = {.parent = parent, .function = path->function};
            node.depth = parent == NO_INDEX ? 0 : NODE(nodes, parent)->depth + 1;
            node_of[i] = nodes->len;
            idmap_set(&children, key, nodes->len);
            g_array_append_val(nodes, node);
        }
        outermost[path->function] = node_of[i];
    }
    idmap_clear(&children);
    return node_of;
}

static GArray *build_tree(const struct profile *profile)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(struct node));
    g_autofree uint32_t *node_of = fold_paths(profile, nodes);
    g_autofree struct total *totals = totals_over_processes(
        profile,
        &(struct totals_query){.keys = node_of, .key_count = nodes->len, .without_idling = true});
    /* A folded call is no longer within its real caller, so inclusive times follow the new tree. */
    for (uint32_t i = nodes->len; i-- > 0;) {
        struct node *node = NODE(nodes, i);
        node->calls = totals[i].calls.total;
        node->exclusive = totals[i].exclusive.total;
        node->inclusive += node->exclusive;
        if (node->parent != NO_INDEX)
            NODE(nodes, node->parent)->inclusive += node->inclusive;
    }
    return nodes;
}

static void add_row(const struct analysis *analysis, struct table *table, const struct node *node)
{
    table_row(table)->depth = node->depth;
    table_text(table, names_short(analysis->names, node->function));
    table_integer(table, node->calls);
    table_number(table, analysis_seconds(analysis, node->inclusive));
    table_number(table, analysis_share(analysis, node->inclusive));
    table_number(table, analysis_seconds(analysis, node->exclusive));
}

/* No node outweighs its parent, so the KEPT ones form a tree.  Lists it heaviest child first.  */
static void add_rows(const struct analysis *analysis, struct table *table, GArray *nodes,
                     const struct ranking *kept)
{
    uint32_t stack[MOST_NODES];
    size_t height = 0;
    for (uint32_t current = NO_INDEX;;) {
        for (size_t i = kept->count; i-- > 0;)
            if (NODE(nodes, kept->indexes[i])->parent == current)
                stack[height++] = kept->indexes[i];
        if (height == 0)
            return;
        current = stack[--height];
        add_row(analysis, table, NODE(nodes, current));
    }
}

void topic_call_tree(const struct analysis *analysis)
{
    if (analysis->profile->from_summaries)
        return;
    g_autoptr(GArray) nodes = build_tree(analysis->profile);
    struct ranking kept = {.limit = MOST_NODES};
    size_t used = 0;
    for (uint32_t i = 0; i < nodes->len; i++) {
        const struct node *node = NODE(nodes, i);
        bool light = node->depth > 0 && analysis_share(analysis, node->inclusive) < LIGHT_SHARE;
        if (node->inclusive == 0 && node->calls == 0)
            continue;
        used++;
        if (!light || nodes->len <= MOST_NODES)
            ranking_offer(&kept, i, (double)node->inclusive);
    }
    if (kept.count == 0)
        return;

    struct section *section = report_section(analysis->report, "call_tree", _("Call tree"));
    struct table *table = section_table(section, "call_tree", _("The heaviest call paths"));
    table->caption = _("Times are summed over processes. A recursive call, and what it calls, is "
                       "shown under the outermost call of its function.");
    table->chart = CHART_TREE;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "calls", _("Calls"), KIND_COUNT);
    table_column(table, "inclusive", _("Inclusive"), KIND_SECONDS)->plot = PLOT_VALUE;
    table_column(table, "share", _("Share"), KIND_PERCENT)->bar = true;
    table_column(table, "exclusive", _("Exclusive"), KIND_SECONDS);
    add_rows(analysis, table, nodes, &kept);
    table->omitted_rows = used - table_row_count(table);
}
