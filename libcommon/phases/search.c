/* The outline of a run, from the first of a few processes that has a loop.  */
#include "phases/clip.h"

#include "metric/selection.h"
#include "trace/cut/cut.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/serializer.h"

/* The ids of the first, middle and last of the selected processes of KIND.  */
static void add_samples(GArray *ids, const struct definitions *definitions, const bool *selected,
                        enum process_kind kind)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (selected[i] && definitions->processes[i].kind == kind)
            g_array_append_val(all, definitions->processes[i].id);
    guint count = MIN(all->len, 3);
    for (guint i = 0; i < count; i++)
        g_array_append_val(ids,
                           g_array_index(all, uint32_t, i * (all->len - 1) / MAX(count - 1, 1)));
}

static void take_outline(struct phase_search *search, const struct definitions *definitions,
                         const struct scan_result *result, struct collection *outline)
{
    for (uint32_t process = 0; process < result->lifetimes.process_count; process++) {
        const struct lifetime *life = result->lifetimes.of[process].data;
        struct rows *loops = &outline->tables[OUTLINE_LOOPS].of[process];
        struct rows *cuts = &outline->tables[OUTLINE_CUTS].of[process];
        if (life && !search->bin_ticks) {
            search->bins_begin = life->work_begin;
            search->bin_ticks = (life->work_end - life->work_begin) / PHASE_TIME_BINS + 1;
        }
        if (!loops->count || search->loop_count || search->scope == PHASES_UNKNOWN)
            continue;
        search->process_id = definitions->processes[process].id;
        search->loops = g_steal_pointer(&loops->data);
        search->cuts = g_steal_pointer(&cuts->data);
        search->loop_count = (uint32_t)loops->count;
        search->cut_count = (uint32_t)cuts->count;
    }
}

static void pack_search(struct serializer *serializer, struct phase_search *search)
{
    pack_value(serializer, &search->scope);
    pack_value(serializer, &search->loop_count);
    pack_value(serializer, &search->cut_count);
    pack_value(serializer, &search->bins_begin);
    pack_value(serializer, &search->bin_ticks);
    pack_block(serializer, &search->loops, search->loop_count * sizeof *search->loops);
    pack_block(serializer, &search->cuts, search->cut_count * sizeof *search->cuts);
}

static void share_search(struct ranks *ranks, struct phase_search *search)
{
    struct byte_buffer buffer = {0};
    if (ranks_is_root(ranks)) {
        struct serializer sender = {.packed = g_string_new(NULL)};
        pack_search(&sender, search);
        buffer.size = sender.packed->len;
        buffer.data = g_string_free(sender.packed, FALSE);
    }
    ranks_broadcast(ranks, &buffer);
    if (!ranks_is_root(ranks))
        pack_search(&(struct serializer){.next = buffer.data}, search);
    g_free(buffer.data);
}

/* Reads the processes of LIST, or with NULL all.  */
static bool read_outline(struct phase_search *search, struct trace *trace,
                         struct scan_options options, const struct idlist *list, GError **error)
{
    struct collection outline = {.collector = search->step ? &step_collector : &outline_collector,
                                 .settings = search->step};
    struct scan_result result;
    options.processes = list;
    options.progress = NULL;
    bool read = scan_events(trace, &options, &outline, 1, &result, error);
    if (read && ranks_is_root(options.ranks))
        take_outline(search, trace->definitions, &result, &outline);
    if (read)
        share_search(options.ranks, search);
    scan_result_clear(&result);
    collection_clear(&outline);
    return read;
}

static bool find_outline(struct phase_search *search, struct trace *trace,
                         const struct scan_options *options, GError **error)
{
    g_autofree bool *selected = selection_of_processes(trace->definitions, options->processes);
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    add_samples(samples, trace->definitions, selected, PROCESS_RANK);
    add_samples(samples, trace->definitions, selected, PROCESS_THREAD);
    bool read = true;
    for (guint i = 0; i < samples->len && read && !search->loop_count; i++) {
        if (search->scope == PHASES_UNKNOWN && search->bin_ticks)
            break;
        struct idlist *one = idlist_new();
        uint32_t id = g_array_index(samples, uint32_t, i);
        idlist_add(one, &(struct id_range){id, id}, 1);
        read = read_outline(search, trace, *options, one, error);
        idlist_free(one);
    }
    if (read && search->step && !search->loop_count)
        read = read_outline(search, trace, *options, options->processes, error);
    return read;
}

struct phase_search *phase_search_new(struct trace *trace, const struct scan_options *options,
                                      const GArray *step, const struct phases *whole,
                                      GError **error)
{
    struct phase_search *search = g_new0(struct phase_search, 1);
    search->step = step ? g_array_copy((GArray *)step) : NULL;
    for (uint32_t i = 0; i < trace->definitions->function_count; i++)
        search->has_teams |= trace->definitions->functions[i].construct == CONSTRUCT_PARALLEL;
    /* Each stretch enters the open calls again, which would pass for a loop.  */
    if (!step && cut_left_gaps(trace->definitions)) {
        search->scope = PHASES_UNKNOWN;
    } else if (options->interval.has_from || options->interval.has_to) {
        if (!whole)
            search->scope = PHASES_UNKNOWN;
        else if (whole->main_loop && ranks_is_root(options->ranks))
            clip_outline(
                search, whole,
                interval_ticks(&options->interval, whole->origin, whole->ticks_per_second));
        share_search(options->ranks, search);
    }
    if (search->scope != PHASES_CLIPPED && !find_outline(search, trace, options, error))
        g_clear_pointer(&search, phase_search_free);
    return search;
}

void phase_search_free(struct phase_search *search)
{
    if (!search)
        return;
    g_clear_pointer(&search->step, g_array_unref);
    g_free(search->loops);
    g_free(search->cuts);
    g_free(search->sources);
    g_free(search);
}

struct collection phase_search_collection(const struct phase_search *search)
{
    return (struct collection){.collector = &measure_collector, .settings = search};
}

struct phases *phases_find(struct trace *trace, const struct scan_options *options,
                           const GArray *step, const struct phases *whole, GError **error)
{
    struct phase_search *search = phase_search_new(trace, options, step, whole, error);
    if (!search)
        return NULL;
    struct collection collection = phase_search_collection(search);
    struct profile *profile = profile_from_events(trace, options, &collection, 1, error);
    struct phases *phases = profile ? phase_search_finish(search, profile, &collection) : NULL;
    profile_free(profile);
    collection_clear(&collection);
    phase_search_free(search);
    return phases;
}

struct phases *phases_of_whole_run(struct trace *trace, const struct scan_options *options,
                                   const GArray *step, GError **error)
{
    if (!trace->has_events) {
        fail(error, _("%s: has statistics but no events, so it has no phases"),
             trace->definitions->path);
        return NULL;
    }
    struct scan_options whole = *options;
    whole.interval = (struct interval){0};
    return phases_find(trace, &whole, step, NULL, error);
}
