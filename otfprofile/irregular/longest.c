#include "otfprofile/irregular/longest.h"

static bool gives_way_to(const struct call *a, const struct call *b)
{
    return a->exclusive != b->exclusive ? a->exclusive < b->exclusive : a->number > b->number;
}

/* Puts CALL at PLACE in a full heap, or as far below as it belongs.  */
static void sift_down(struct call *heap, size_t place, struct call call)
{
    for (size_t child; (child = 2 * place + 1) < TIMING_WORST_CALLS; place = child) {
        child += child + 1 < TIMING_WORST_CALLS && gives_way_to(&heap[child + 1], &heap[child]);
        if (!gives_way_to(&heap[child], &call))
            break;
        heap[place] = heap[child];
    }
    heap[place] = call;
}

void longest_add(struct longest *set, const struct call *call)
{
    if (!set->calls)
        set->calls = g_array_new(FALSE, FALSE, sizeof *call);
    if (set->calls->len == TIMING_WORST_CALLS) {
        sift_down((struct call *)set->calls->data, 0, *call);
    } else {
        g_array_append_vals(set->calls, call, 1);
        if (set->calls->len < TIMING_WORST_CALLS)
            return;
        struct call *heap = (struct call *)set->calls->data;
        for (size_t place = TIMING_WORST_CALLS / 2; place-- > 0;)
            sift_down(heap, place, heap[place]);
    }
    set->shortest = g_array_index(set->calls, struct call, 0).exclusive;
}
