#include "otfprofile/html/timeline/links.h"

#include "util/idmap.h"

struct links *links_new(size_t limit)
{
    struct links *links = g_new0(struct links, 1);
    links->limit = limit;
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        links->of[kind].kept = g_array_new(FALSE, FALSE, sizeof(struct link));
    return links;
}

void links_free(struct links *links)
{
    for (enum link_kind kind = 0; links && kind < LINK_KINDS; kind++)
        g_array_unref(links->of[kind].kept);
    g_free(links);
}

/* A hash picks the same messages in every view, so arrows stay when the reader pans.  */
static uint64_t importance(const struct link *link, enum link_kind kind)
{
    return kind == LINK_MESSAGE
               ? idmap_hash(idmap_hash(link->begin) ^ idmap_pair(link->from, link->to))
               : link->end - link->begin;
}

static int compare_links(const void *left, const void *right, void *kind)
{
    uint64_t a = importance(left, *(enum link_kind *)kind);
    uint64_t b = importance(right, *(enum link_kind *)kind);
    return a != b ? COMPARE(b, a) : memcmp(left, right, sizeof(struct link));
}

static void keep_best(struct links *links, enum link_kind kind)
{
    struct link_set *set = &links->of[kind];
    g_array_sort_with_data(set->kept, compare_links, &kind);
    if (set->kept->len > links->limit) {
        set->dropped += set->kept->len - links->limit;
        g_array_set_size(set->kept, (guint)links->limit);
    }
}

static void add(struct links *links, enum link_kind kind, struct link link)
{
    struct link_set *set = &links->of[kind];
    if (set->dropped &&
        compare_links(&link, &g_array_index(set->kept, struct link, links->limit - 1), &kind) > 0) {
        set->dropped++;
        return;
    }
    g_array_append_val(set->kept, link);
    if (set->kept->len == 2 * links->limit)
        keep_best(links, kind);
}

static void add_message(void *links, const struct message_pair *pair)
{
    add(links, LINK_MESSAGE,
        (struct link){pair->send_time, pair->receive_time, pair->sender, pair->receiver, pair->tag,
                      (uint32_t)pair->bytes});
}

static void add_wait(void *links, const struct wait_state *wait)
{
    add(links, LINK_WAIT,
        (struct link){wait->begin, wait->end, wait->cause, wait->process, wait->pattern, 0});
}

static void add_critical(void *links, uint32_t process, uint64_t begin, uint64_t end)
{
    add(links, LINK_CRITICAL, (struct link){begin, end, process, process, 0, 0});
}

struct match_observer links_observer(struct links *links)
{
    return (struct match_observer){add_message, add_wait, add_critical, links};
}

/* Replaces the elements of ARRAY with those of all ranks on the root, and none elsewhere.  */
static void gather_array(struct ranks *ranks, GArray *array)
{
    size_t each = g_array_get_element_size(array), size = array->len * each;
    struct byte_buffer all =
        ranks_gather(ranks, (struct byte_buffer){g_memdup2(array->data, size), size});
    g_array_set_size(array, 0);
    g_array_append_vals(array, all.data, (guint)(all.size / each));
    g_free(all.data);
}

void links_gather(struct links *links, struct ranks *ranks)
{
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++) {
        struct link_set *set = &links->of[kind];
        keep_best(links, kind);
        if (ranks_count(ranks) == 1)
            continue;
        g_autoptr(GArray) dropped = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        g_array_append_val(dropped, set->dropped);
        gather_array(ranks, dropped);
        gather_array(ranks, set->kept);
        for (guint i = 1; i < dropped->len; i++)
            set->dropped += g_array_index(dropped, uint64_t, i);
        keep_best(links, kind);
    }
}
