#include "match/transfer.h"

enum {
    BUFFER_BYTES = 1 << 20
};

/* Precedes elements in a buffer.  */
struct piece {
    size_t target, count;
    size_t left; /* of its vector, these included */
};

struct outgoing {
    struct vector vector;
    size_t target; /* the index of the vector that gets its elements */
    size_t sent;
};

/* Takes elements from NEXT on, and frees each vector that is done.  Empty at the END.  */
static struct byte_buffer pack(struct outgoing **next, const struct outgoing *end, size_t size)
{
    GByteArray *bytes = g_byte_array_new();
    while (*next < end && bytes->len < BUFFER_BYTES) {
        struct outgoing *from = *next;
        size_t left = from->vector.count - from->sent;
        struct piece piece = {from->target, MIN(left, BUFFER_BYTES / size), left};
        g_byte_array_append(bytes, (const guint8 *)&piece, sizeof piece);
        g_byte_array_append(bytes, (const guint8 *)from->vector.data + from->sent * size,
                            (guint)(piece.count * size));
        from->sent += piece.count;
        if (piece.count == left)
            vector_clear(&(*next)++->vector);
    }
    size_t length = bytes->len;
    return (struct byte_buffer){g_byte_array_free(bytes, FALSE), length};
}

static void unpack(struct byte_buffer buffer, struct vector *vectors, size_t size)
{
    for (size_t at = 0; at < buffer.size;) {
        struct piece piece;
        memcpy(&piece, (char *)buffer.data + at, sizeof piece);
        struct vector *to = &vectors[piece.target];
        if (!to->capacity)
            vector_reserve(to, piece.left, size);
        vector_append(to, (char *)buffer.data + at + sizeof piece, piece.count, size);
        at += sizeof piece + piece.count * size;
    }
    g_free(buffer.data);
}

/* Leaves VECTOR empty.  */
static void send_later(GArray *outgoing, struct vector *vector, size_t target)
{
    if (!vector->count)
        return;
    g_array_append_vals(outgoing, &(struct outgoing){*vector, target, 0}, 1);
    *vector = (struct vector){.store = vector->store};
}

/* Leaves OUTGOING empty.  */
static void swap_with(struct ranks *ranks, unsigned partner, GArray *outgoing,
                      struct vector *vectors, size_t size)
{
    struct outgoing *next = (struct outgoing *)outgoing->data, *end = next + outgoing->len;
    for (bool more = true; more;) {
        struct byte_buffer buffer = pack(&next, end, size);
        more = buffer.size;
        buffer = ranks->swap(ranks, partner, buffer, partner);
        more |= buffer.size != 0;
        unpack(buffer, vectors, size);
    }
    g_array_set_size(outgoing, 0);
}

/* In each round the ranks pair off.  One may be its own partner.  */
static unsigned partner_in(const struct ranks *ranks, unsigned round)
{
    return (ranks->size + round - ranks->self) % ranks->size;
}

void transfer_vectors(struct ranks *ranks, struct vector *vectors, size_t count, size_t size,
                      const unsigned *owners)
{
    g_autoptr(GArray) outgoing = g_array_sized_new(FALSE, FALSE, sizeof(struct outgoing), 1);
    for (unsigned round = 0; ranks && round < ranks->size; round++) {
        unsigned partner = partner_in(ranks, round);
        if (partner == ranks->self)
            continue;
        for (size_t i = 0; i < count; i++)
            if ((owners ? owners[i] : 0) == partner)
                send_later(outgoing, &vectors[i], i);
        swap_with(ranks, partner, outgoing, vectors, size);
    }
}

void transfer_exchange(struct ranks *ranks, struct vector *vectors, size_t size)
{
    g_autoptr(GArray) outgoing = g_array_sized_new(FALSE, FALSE, sizeof(struct outgoing), 1);
    for (unsigned round = 0; ranks && round < ranks->size; round++) {
        unsigned partner = partner_in(ranks, round);
        if (partner == ranks->self)
            continue;
        send_later(outgoing, &vectors[partner], ranks->self);
        swap_with(ranks, partner, outgoing, vectors, size);
    }
}

static void combine(struct ranks *ranks, uint64_t *values, size_t count, bool adds)
{
    if (!ranks)
        return;
    struct byte_buffer buffer = {NULL, count * sizeof *values};
    for (unsigned step = 1; step < ranks->size; step *= 2) {
        if (ranks->self & step) {
            buffer.data = g_memdup2(values, buffer.size);
            ranks->swap(ranks, ranks->self - step, buffer, NO_RANK);
            break;
        }
        if (ranks->self + step >= ranks->size)
            continue;
        g_autofree uint64_t *more =
            ranks->swap(ranks, NO_RANK, (struct byte_buffer){0}, ranks->self + step).data;
        for (size_t i = 0; i < count; i++)
            values[i] = adds ? add_saturating(values[i], more[i]) : MAX(values[i], more[i]);
    }
    buffer.data = g_memdup2(values, buffer.size);
    ranks_broadcast(ranks, &buffer);
    if (count)
        memcpy(values, buffer.data, buffer.size);
    g_free(buffer.data);
}

void transfer_sums(struct ranks *ranks, uint64_t *values, size_t count)
{
    combine(ranks, values, count, true);
}

void transfer_maxima(struct ranks *ranks, uint64_t *values, size_t count)
{
    combine(ranks, values, count, false);
}
