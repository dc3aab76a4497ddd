#include "trace/otf1/prefetch.h"

#include <glib.h>
#include <pthread.h>
#include <unistd.h>

#include "trace/otf1/z-format.h"

enum {
    SLOTS = 4,
    INPUT_STEP = 64 << 10,
    TEXT_STEP = 256 << 10,
    /* libotf's blocks have 1 MiB of text, unless the tracer asks for more.  */
    LARGEST_CHUNK = 16 << 20
};

struct slot {
    GByteArray *input, *text;
    uint64_t end;
    bool done, sound;
};

struct prefetch {
    int descriptor;
    struct inflater *inflater; /* the caller's */
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t mutex; /* guards the rest, but for the data of a slot that has been begun */
    pthread_cond_t changed;
    uint64_t offset;               /* of the next chunk to begin */
    size_t begun, taken, released; /* counts of chunks */
    bool stopped;
    struct slot slots[SLOTS];
};

static bool read_chunk(int descriptor, uint64_t offset, GByteArray *input)
{
    for (guint size = 0, searched = Z_LEAST_CHUNK; size < LARGEST_CHUNK;) {
        g_byte_array_set_size(input, size + INPUT_STEP);
        ssize_t count = pread(descriptor, input->data + size, INPUT_STEP, (off_t)(offset + size));
        if (count <= 0 || (size += (guint)count) < searched + sizeof z_block_end)
            return false;
        const uint8_t *end = z_find_block_end(input->data + searched, size - searched);
        if (end) {
            g_byte_array_set_size(input, (guint)(end - input->data));
            return true;
        }
        searched = size - ((guint)sizeof z_block_end - 1);
    }
    return false;
}

static bool inflate_chunk(struct inflater *inflater, const GByteArray *input, GByteArray *text)
{
    struct span in = {input->data, input->len}, out = {0};
    inflater_reset(inflater);
    for (guint size = 0; !out.size && size < LARGEST_CHUNK; size += TEXT_STEP) {
        g_byte_array_set_size(text, size + TEXT_STEP);
        out = (struct span){text->data + size, TEXT_STEP};
        if (inflater_run(inflater, &in, &out) != INFLATE_MORE)
            return false;
        if (!in.size && inflater_is_between_blocks(inflater)) {
            g_byte_array_set_size(text, text->len - out.size);
            /* With a whole window of text, it is all that the next chunk could refer to.  */
            return text->len >= Z_WINDOW;
        }
    }
    return false;
}

/* Inflates a chunk if there is a slot for it, or else waits for a change.  Needs the mutex.  */
static void work_or_wait(struct prefetch *prefetch, struct inflater *inflater)
{
    if (prefetch->stopped || prefetch->begun == prefetch->released + SLOTS) {
        pthread_cond_wait(&prefetch->changed, &prefetch->mutex);
        return;
    }
    struct slot *slot = &prefetch->slots[prefetch->begun++ % SLOTS];
    bool found = read_chunk(prefetch->descriptor, prefetch->offset, slot->input);
    slot->end = prefetch->offset += slot->input->len;
    prefetch->stopped |= !found;
    pthread_mutex_unlock(&prefetch->mutex);
    slot->sound = found && inflate_chunk(inflater, slot->input, slot->text);
    pthread_mutex_lock(&prefetch->mutex);
    slot->done = true;
    pthread_cond_broadcast(&prefetch->changed);
}

static void *work(void *data)
{
    struct prefetch *prefetch = data;
    struct inflater *inflater = inflater_new();
    pthread_mutex_lock(&prefetch->mutex);
    while (!prefetch->stopped)
        work_or_wait(prefetch, inflater);
    pthread_mutex_unlock(&prefetch->mutex);
    inflater_free(inflater);
    return NULL;
}

struct prefetch *prefetch_start(int descriptor, uint64_t offset)
{
    struct prefetch *prefetch = g_new(struct prefetch, 1);
    *prefetch = (struct prefetch){.descriptor = descriptor,
                                  .inflater = inflater_new(),
                                  .mutex = PTHREAD_MUTEX_INITIALIZER,
                                  .changed = PTHREAD_COND_INITIALIZER,
                                  .offset = offset};
    for (struct slot *slot = prefetch->slots; slot < prefetch->slots + SLOTS; slot++)
        *slot = (struct slot){.input = g_byte_array_new(), .text = g_byte_array_new()};
    prefetch->has_thread = pthread_create(&prefetch->thread, NULL, work, prefetch) == 0;
    return prefetch;
}

bool prefetch_next(struct prefetch *prefetch, struct span *text, uint64_t *end)
{
    pthread_mutex_lock(&prefetch->mutex);
    prefetch->released = prefetch->taken;
    pthread_cond_broadcast(&prefetch->changed);
    struct slot *slot = &prefetch->slots[prefetch->taken++ % SLOTS];
    while (!slot->done)
        work_or_wait(prefetch, prefetch->inflater);
    slot->done = false;
    pthread_mutex_unlock(&prefetch->mutex);
    if (slot->sound) {
        *text = (struct span){slot->text->data, slot->text->len};
        *end = slot->end;
    }
    return slot->sound;
}

void prefetch_stop(struct prefetch *prefetch)
{
    if (!prefetch)
        return;
    pthread_mutex_lock(&prefetch->mutex);
    prefetch->stopped = true;
    pthread_cond_broadcast(&prefetch->changed);
    pthread_mutex_unlock(&prefetch->mutex);
    if (prefetch->has_thread)
        pthread_join(prefetch->thread, NULL);
    for (struct slot *slot = prefetch->slots; slot < prefetch->slots + SLOTS; slot++) {
        g_byte_array_unref(slot->input);
        g_byte_array_unref(slot->text);
    }
    inflater_free(prefetch->inflater);
    g_free(prefetch);
}
