#include "replay/replay.h"

#include "replay/walk.h"

bool replay_run(struct replay *replay, struct trace *trace, const struct scan_options *options,
                GError **error)
{
    struct store *store = replay->waiting->store;
    uint32_t count = replay->profile->definitions->process_count;
    bool is_root = ranks_is_root(options->ranks);
    struct graph graph = {.process_count = count,
                          .nodes = vectors_new(store, count),
                          .work = vectors_new(store, count),
                          .meetings.store = store};
    if (is_root)
        graph_build(&graph, replay);
    bool done = ranks_agree(options->ranks, store_check(store, error), error) &&
                graph_measure(&graph, replay, trace, options, error);
    if (done && is_root) {
        struct sharing sharings[REPLAY_MOST_TARGETS];
        sharings_find(sharings, &graph, replay);
        walk_graph(&graph, sharings, replay);
        sharings_clear(sharings, replay->targets.count);
    }
    vectors_free(graph.nodes, count);
    vectors_free(graph.work, count);
    vector_clear(&graph.meetings);
    return done && ranks_agree(options->ranks, store_check(store, error), error);
}
