#include "util/read-ahead.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

enum {
    /* Waking a thread takes longer than filling a slot, so it tries this often before it sleeps. */
    TRIES_AWAKE = 4000,
    TRIES_A_YIELD = 200,
    CACHE_LINE = 64
};

/* One thread advances it, and the other waits for it.  */
struct count {
    atomic_size_t value;
    atomic_bool awaited;
    char apart[CACHE_LINE];
};

struct read_ahead {
    struct count filled, released;
    atomic_bool stopped;
    size_t slots;
    fill_function *fill;
    void *data;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t advanced;
    char apart[CACHE_LINE];
    size_t taken;
};

static void advance(struct read_ahead *ahead, struct count *count, size_t value)
{
    atomic_store(&count->value, value);
    if (!atomic_load(&count->awaited))
        return;
    pthread_mutex_lock(&ahead->mutex);
    pthread_cond_broadcast(&ahead->advanced);
    pthread_mutex_unlock(&ahead->mutex);
}

/* Spinning on "pause" leaves the core to its other hardware thread.  Yielding now and then helps
   where there are more threads than CPUs.  */
static void relax(unsigned tries)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if ((tries + 1) % TRIES_A_YIELD == 0)
        sched_yield();
}

static void await(struct read_ahead *ahead, struct count *count, size_t value)
{
    for (unsigned tries = 0; tries < TRIES_AWAKE; tries++) {
        if (atomic_load(&count->value) >= value)
            return;
        relax(tries);
    }
    pthread_mutex_lock(&ahead->mutex);
    atomic_store(&count->awaited, true);
    while (atomic_load(&count->value) < value)
        pthread_cond_wait(&ahead->advanced, &ahead->mutex);
    atomic_store(&count->awaited, false);
    pthread_mutex_unlock(&ahead->mutex);
}

static void *fill_slots(void *data)
{
    struct read_ahead *ahead = data;
    for (size_t count = 0, more = true; more; count++) {
        if (count >= ahead->slots)
            await(ahead, &ahead->released, count + 1 - ahead->slots);
        more = !atomic_load(&ahead->stopped) && ahead->fill(ahead->data, count % ahead->slots);
        advance(ahead, &ahead->filled, count + 1);
    }
    return NULL;
}

struct read_ahead *read_ahead_start(size_t slots, fill_function *fill, void *data)
{
    struct read_ahead *ahead = g_new(struct read_ahead, 1);
    *ahead = (struct read_ahead){.slots = slots,
                                 .fill = fill,
                                 .data = data,
                                 .mutex = PTHREAD_MUTEX_INITIALIZER,
                                 .advanced = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&ahead->thread, NULL, fill_slots, ahead) != 0)
        g_clear_pointer(&ahead, g_free);
    return ahead;
}

size_t read_ahead_next(struct read_ahead *ahead)
{
    advance(ahead, &ahead->released, ahead->taken);
    await(ahead, &ahead->filled, ahead->taken + 1);
    return ahead->taken++ % ahead->slots;
}

void read_ahead_stop(struct read_ahead *ahead)
{
    if (!ahead)
        return;
    atomic_store(&ahead->stopped, true);
    advance(ahead, &ahead->released, SIZE_MAX);
    pthread_join(ahead->thread, NULL);
    g_free(ahead);
}
