#include "otfdump/flow/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "util/workers.h"

enum {
    /* A thread alone is fastest within its cache; several lose less by taking turns seldom.  */
    RECORDS_ALONE = 1024,
    RECORDS_TOGETHER = 4096,
    /* Waking a thread can take as long as a turn, so it tries this often before it sleeps.  */
    TRIES_AWAKE = 2000
};

struct pipeline {
    struct dump *dump;
    deliver_function *deliver;
    void *data;
    size_t block_size;

    pthread_mutex_t reading;
    struct feed feed;
    uint64_t taken; /* blocks */
    bool unreadable;

    pthread_mutex_t delivering;
    pthread_cond_t turn_passed;
    _Atomic uint64_t delivered;
    atomic_bool undeliverable;
};

struct turn {
    uint64_t number;
    const char *title;
};

static void lock_eagerly(pthread_mutex_t *mutex)
{
    for (unsigned tries = 0; tries < TRIES_AWAKE; tries++) {
        if (pthread_mutex_trylock(mutex) == 0)
            return;
        sched_yield();
    }
    pthread_mutex_lock(mutex);
}

static bool read_block(struct pipeline *line, struct record_block *block, GError **error)
{
    if (!feed_read(&line->feed, block, error))
        return false;
    if (record_filter_is_past(&line->dump->filter, block))
        feed_end_part(&line->feed);
    return record_filter_apply(&line->dump->filter, block, error);
}

/* Returns false at the end, and after any failure.  */
static bool take(struct pipeline *line, struct text_block *formatted, struct turn *turn,
                 GError **error)
{
    lock_eagerly(&line->reading);
    formatted->block.count = 0;
    while (!formatted->block.count && !line->unreadable && !atomic_load(&line->undeliverable) &&
           !line->dump->filter.finished && feed_has_more(&line->feed))
        line->unreadable = !read_block(line, &formatted->block, error);
    bool taken = formatted->block.count && !line->unreadable;
    if (taken)
        *turn = (struct turn){line->taken++, g_steal_pointer(&line->feed.title)};
    pthread_mutex_unlock(&line->reading);
    return taken;
}

static void write_text(const struct style *style, struct text_block *formatted, const char *title)
{
    struct buffer *text = &formatted->text;
    text->length = 0;
    if (title && style->writer->heading && !style->settings->quiet)
        style->writer->heading(text, style, title);
    formatted->starts[0] = text->length;
    style->writer->records(text, style, formatted->block.records, formatted->block.count,
                           formatted->starts + 1);
}

static void deliver_in_turn(struct pipeline *line, const struct text_block *formatted,
                            uint64_t number)
{
    for (unsigned tries = 0; tries < TRIES_AWAKE && line->delivered != number; tries++)
        sched_yield();
    lock_eagerly(&line->delivering);
    while (line->delivered != number)
        pthread_cond_wait(&line->turn_passed, &line->delivering);
    if (!line->dump->error)
        line->deliver(line->data, formatted);
    atomic_store(&line->undeliverable, line->dump->error != NULL);
    line->delivered++;
    pthread_cond_broadcast(&line->turn_passed);
    pthread_mutex_unlock(&line->delivering);
}

static bool work(void *data, size_t job, unsigned worker, GError **error)
{
    (void)job, (void)worker;
    struct pipeline *line = data;
    struct text_block formatted = {.starts = g_new(size_t, line->block_size + 1)};
    record_block_init(&formatted.block, line->block_size);
    for (struct turn turn = {0}; take(line, &formatted, &turn, error);) {
        if (!line->deliver)
            continue;
        write_text(line->dump->style, &formatted, turn.title);
        deliver_in_turn(line, &formatted, turn.number);
    }
    record_block_clear(&formatted.block);
    buffer_clear(&formatted.text);
    g_free(formatted.starts);
    return !*error;
}

bool pipeline_run(struct dump *dump, unsigned sections, struct diagnostics *diagnostics,
                  deliver_function *deliver, void *data)
{
    const struct settings *settings = dump->settings;
    unsigned jobs = deliver ? settings->jobs : 1;
    /* What is read past the end of --num or --time may be damaged, so it must not depend on -j.  */
    bool may_stop = settings->has_numbers || dump->filter.range.to != UINT64_MAX;
    struct pipeline line = {.dump = dump,
                            .deliver = deliver,
                            .data = data,
                            .block_size = jobs > 1 && !may_stop ? RECORDS_TOGETHER : RECORDS_ALONE,
                            .reading = PTHREAD_MUTEX_INITIALIZER,
                            .delivering = PTHREAD_MUTEX_INITIALIZER,
                            .turn_passed = PTHREAD_COND_INITIALIZER};
    feed_init(&line.feed, settings, dump->trace, sections, diagnostics);
    GError *error = NULL;
    workers_run(jobs, jobs, work, &line, &error);
    feed_clear(&line.feed);
    return dump_note_error(dump, error);
}
