#include "util/progress.h"

#include <glib.h>
#include <pthread.h>

#include "util/i18n.h"

enum {
    BAR_WIDTH = 30,
    REDRAW_MICROSECONDS = 100000
};

struct progress {
    FILE *out;
    bool terminal;
    struct ranks *ranks;
    pthread_t owner; /* the one thread that may talk to the other ranks */
    pthread_mutex_t lock;
    uint64_t total, done; /* on other members, what the root has yet to hear of */
    int64_t started, drawn;
};

struct progress *progress_new(FILE *out, bool terminal, struct ranks *ranks)
{
    struct progress *progress = g_new0(struct progress, 1);
    progress->out = out;
    progress->terminal = terminal;
    progress->ranks = ranks;
    progress->owner = pthread_self();
    pthread_mutex_init(&progress->lock, NULL);
    return progress;
}

void progress_free(struct progress *progress)
{
    if (!progress)
        return;
    pthread_mutex_destroy(&progress->lock);
    g_free(progress);
}

static void draw_bar(const struct progress *progress, double share)
{
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < share * BAR_WIDTH ? '#' : '.';
    (void)fprintf(progress->out, "\r[%s] %3.0f %%  ", bar, 100 * share);
    double seconds = (double)(progress->drawn - progress->started) / G_USEC_PER_SEC;
    if (share > 0 && seconds > 0) {
        g_autofree char *rate = g_format_size((uint64_t)((double)progress->done / seconds));
        unsigned left = (unsigned)MIN(seconds / share - seconds + 0.5, 1e6);
        /* TRANSLATORS: As in "120 MiB/s, 1:05 left": minutes and seconds.  */
        (void)fprintf(progress->out, _("%s/s, %u:%02u left"), rate, left / 60, left % 60);
    }
    (void)fputs("\033[K", progress->out);
}

static void draw(struct progress *progress, double share)
{
    char percent[G_ASCII_DTOSTR_BUF_SIZE];
    progress->drawn = g_get_monotonic_time();
    if (!ranks_is_root(progress->ranks))
        return;
    if (progress->terminal)
        draw_bar(progress, share);
    else
        (void)fprintf(progress->out, "%s %%\r",
                      g_ascii_formatd(percent, sizeof percent, "%7.2f", 100 * share));
    (void)fflush(progress->out);
}

/* Returns false once no member has more to tell.  */
static bool update(struct progress *progress, bool last)
{
    struct ranks *ranks = progress->ranks;
    uint64_t news = ranks ? ranks->add_progress(ranks, progress->done, last) : 0;
    if (news == PROGRESS_ENDED || (last && !ranks))
        return false;
    progress->done = ranks_is_root(ranks) ? MIN(progress->done + news, progress->total) : 0;
    if (g_get_monotonic_time() - progress->drawn >= REDRAW_MICROSECONDS)
        draw(progress, (double)progress->done / (double)progress->total);
    return true;
}

void progress_start(struct progress *progress, uint64_t total_bytes)
{
    if (!progress)
        return;
    progress->total = MAX(total_bytes, 1);
    progress->done = 0;
    progress->started = g_get_monotonic_time();
    draw(progress, 0);
}

void progress_advance(struct progress *progress, uint64_t bytes)
{
    if (!progress || !bytes)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->done = MIN(progress->done + bytes, progress->total);
    if (g_get_monotonic_time() - progress->drawn >= REDRAW_MICROSECONDS &&
        (!progress->ranks || pthread_equal(pthread_self(), progress->owner)))
        update(progress, false);
    pthread_mutex_unlock(&progress->lock);
}

void progress_finish(struct progress *progress)
{
    if (!progress)
        return;
    while (update(progress, true))
        continue;
    if (!ranks_is_root(progress->ranks))
        return;
    draw(progress, 1);
    (void)fputc('\n', progress->out);
    (void)fflush(progress->out);
}
