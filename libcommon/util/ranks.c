#include "util/ranks.h"

#include "util/error.h"

unsigned ranks_count(const struct ranks *ranks)
{
    return ranks ? ranks->size : 1;
}

unsigned ranks_self(const struct ranks *ranks)
{
    return ranks ? ranks->self : 0;
}

bool ranks_is_root(const struct ranks *ranks)
{
    return ranks_self(ranks) == 0;
}

struct byte_buffer byte_buffer_from_array(GArray *array)
{
    size_t size = (size_t)array->len * g_array_get_element_size(array);
    return (struct byte_buffer){g_array_free(array, FALSE), size};
}

/* In the tree, a member's children are it plus each power of two below this.  */
static unsigned reach(const struct ranks *ranks)
{
    return ranks->self ? ranks->self & -ranks->self : 1U << g_bit_storage(ranks->size);
}

struct byte_buffer ranks_gather(struct ranks *ranks, struct byte_buffer buffer)
{
    if (!ranks)
        return buffer;
    for (unsigned step = 1; step < reach(ranks) && ranks->self + step < ranks->size; step *= 2) {
        struct byte_buffer more =
            ranks->swap(ranks, NO_RANK, (struct byte_buffer){0}, ranks->self + step);
        if (more.size) {
            buffer.data = g_realloc(buffer.data, buffer.size + more.size);
            memcpy((char *)buffer.data + buffer.size, more.data, more.size);
            buffer.size += more.size;
        }
        g_free(more.data);
    }
    return ranks->self ? ranks->swap(ranks, ranks->self - reach(ranks), buffer, NO_RANK) : buffer;
}

void ranks_broadcast(struct ranks *ranks, struct byte_buffer *buffer)
{
    if (!ranks)
        return;
    if (ranks->self)
        *buffer = ranks->swap(ranks, NO_RANK, *buffer, ranks->self - reach(ranks));
    for (unsigned step = reach(ranks) / 2; step; step /= 2)
        if (ranks->self + step < ranks->size)
            ranks->swap(ranks, ranks->self + step,
                        (struct byte_buffer){g_memdup2(buffer->data, buffer->size), buffer->size},
                        NO_RANK);
}

void ranks_exchange(struct ranks *ranks, struct byte_buffer *buffers)
{
    /* In each round the members pair off, so that what is sent is freed as the answer arrives.  */
    for (unsigned round = 0; ranks && round < ranks->size; round++) {
        unsigned partner = (ranks->size + round - ranks->self) % ranks->size;
        if (partner != ranks->self)
            buffers[partner] = ranks->swap(ranks, partner, buffers[partner], partner);
    }
}

bool ranks_agree(struct ranks *ranks, bool succeeded, GError **error)
{
    if (!ranks)
        return succeeded;
    const char *mine = succeeded ? NULL : (*error)->message;
    struct byte_buffer messages =
        ranks_gather(ranks, (struct byte_buffer){g_strdup(mine), mine ? strlen(mine) + 1 : 0});
    if (messages.size)
        messages.size = strlen(messages.data) + 1;
    ranks_broadcast(ranks, &messages);
    g_clear_error(error);
    bool agreed = !messages.size || fail(error, "%s", (const char *)messages.data);
    g_free(messages.data);
    return agreed;
}
