#include "util/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/paths.h"
#include "util/program.h"

/* As many as Linux follows.  */
enum {
    MOST_LINKS = 40
};

struct temporary {
    char *path;
    char *target; /* NULL for a scratch directory */
    FILE *stream;
    bool renamed;
};

struct outputs {
    /* Held while the list or the files change, so that the guard never sees half a step.  */
    pthread_mutex_t lock;
    GPtrArray *temporaries, *retired;
    GPid child;
    bool guarded;
    pthread_t guard;
    sigset_t signals;
    guint fatal_handler;
    bool (*is_protected)(const char *path); /* NULL: links are replaced */
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    (void)remove(path);
    return 0;
}

static void remove_temporaries(const struct outputs *outputs)
{
    for (guint i = 0; i < outputs->temporaries->len; i++) {
        const struct temporary *temporary = outputs->temporaries->pdata[i];
        if (temporary->renamed)
            continue;
        /* Under another name, a scratch directory gets no new files from a thread still at work. */
        g_autofree char *hidden =
            temporary->target ? NULL : g_strconcat(temporary->path, "~", NULL);
        bool moved = hidden && rename(temporary->path, hidden) == 0;
        nftw(moved ? hidden : temporary->path, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    }
}

static void free_temporary(void *data)
{
    struct temporary *temporary = data;
    if (temporary->stream)
        (void)fclose(temporary->stream);
    g_free(temporary->path);
    g_free(temporary->target);
    g_free(temporary);
}

struct outputs *outputs_new(void)
{
    struct outputs *outputs = g_new0(struct outputs, 1);
    pthread_mutex_init(&outputs->lock, NULL);
    outputs->temporaries = g_ptr_array_new_with_free_func(free_temporary);
    outputs->retired = g_ptr_array_new_with_free_func(g_free);
    sigemptyset(&outputs->signals);
    return outputs;
}

void outputs_free(struct outputs *outputs)
{
    if (!outputs)
        return;
    pthread_mutex_lock(&outputs->lock);
    remove_temporaries(outputs);
    pthread_mutex_unlock(&outputs->lock);
    if (outputs->fatal_handler)
        g_log_remove_handler("GLib", outputs->fatal_handler);
    if (outputs->guarded) {
        pthread_cancel(outputs->guard);
        pthread_join(outputs->guard, NULL);
        pthread_sigmask(SIG_UNBLOCK, &outputs->signals, NULL);
    }
    g_ptr_array_unref(outputs->temporaries);
    g_ptr_array_unref(outputs->retired);
    pthread_mutex_destroy(&outputs->lock);
    g_free(outputs);
}

static void *wait_for_signal(void *data)
{
    struct outputs *outputs = data;
    int number = 0;
    sigwait(&outputs->signals, &number);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_mutex_lock(&outputs->lock);
    if (outputs->child) {
        kill(outputs->child, SIGTERM);
        waitpid(outputs->child, NULL, 0);
    }
    remove_temporaries(outputs);
    pthread_sigmask(SIG_UNBLOCK, &outputs->signals, NULL);
    (void)raise(number);
    return NULL;
}

static void clean_up_and_end(const char *domain, GLogLevelFlags level, const char *message,
                             void *data)
{
    struct outputs *outputs = data;
    /* This very thread may hold the lock.  */
    (void)pthread_mutex_trylock(&outputs->lock);
    remove_temporaries(outputs);
    program_end_fatally(domain, level, message, NULL);
}

void outputs_guard_signals(struct outputs *outputs)
{
    outputs->fatal_handler =
        g_log_set_handler("GLib", PROGRAM_FATAL_LEVELS, clean_up_and_end, outputs);
    /* A closed pipe signals only the thread that writes, so that signal waits for outputs_free.  */
    static const int fatal[] = {SIGPIPE, OUTPUTS_FATAL_SIGNALS};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction action;
        /* What nohup or a shell told us to ignore stays ignored.  */
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaddset(&outputs->signals, fatal[i]);
    }
    if (sigisemptyset(&outputs->signals))
        return;
    pthread_sigmask(SIG_BLOCK, &outputs->signals, NULL);
    outputs->guarded = pthread_create(&outputs->guard, NULL, wait_for_signal, outputs) == 0;
    if (!outputs->guarded)
        pthread_sigmask(SIG_UNBLOCK, &outputs->signals, NULL);
}

void outputs_write_through(struct outputs *outputs, bool (*is_protected)(const char *path))
{
    outputs->is_protected = is_protected;
}

/* The file that is replaced when TARGET is written.  */
static char *destination_of(const struct outputs *outputs, const char *target)
{
    g_autofree char *path = g_strdup(target);
    for (int step = 0; outputs->is_protected && step < MOST_LINKS; step++) {
        if (outputs->is_protected(path))
            break;
        char *next = path_follow_link(path);
        if (!next)
            return g_steal_pointer(&path);
        g_free(path);
        path = next;
    }
    return g_strdup(target);
}

/* Gives PATH the mode of the file DESTINATION, which it will replace.  */
static void keep_mode(const struct outputs *outputs, const char *path, const char *destination)
{
    struct stat status;
    if (outputs->is_protected && lstat(destination, &status) == 0 && S_ISREG(status.st_mode))
        (void)chmod(path, status.st_mode & ACCESSPERMS);
}

static char *template_beside(const char *neighbour)
{
    g_autofree char *directory = g_path_get_dirname(neighbour);
    return g_build_filename(directory, "." PACKAGE "-XXXXXX", NULL);
}

/* Call with the lock held.  */
static struct temporary *add_temporary(struct outputs *outputs, const char *path,
                                       const char *target)
{
    struct temporary *temporary = g_new0(struct temporary, 1);
    temporary->path = g_strdup(path);
    temporary->target = g_strdup(target);
    g_ptr_array_add(outputs->temporaries, temporary);
    return temporary;
}

/* A rename must not fail after others have worked, nor take the place of a device.  */
static bool check_replaceable(const char *target, GError **error)
{
    struct stat status;
    if (lstat(target, &status) != 0)
        return errno == ENOENT || fail_errno(error, target, errno);
    return S_ISREG(status.st_mode) || S_ISLNK(status.st_mode) ||
           fail(error, _("%s: exists and is not a regular file"), target);
}

FILE *outputs_create(struct outputs *outputs, const char *name, GError **error)
{
    g_autofree char *target = destination_of(outputs, name);
    if (!check_replaceable(target, error))
        return NULL;
    g_autofree char *path = template_beside(target);
    pthread_mutex_lock(&outputs->lock);
    int descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream)
        fail_errno(error, target, errno);
    if (descriptor >= 0) {
        keep_mode(outputs, path, target);
        add_temporary(outputs, path, target)->stream = stream;
    }
    pthread_mutex_unlock(&outputs->lock);
    return stream;
}

bool outputs_close_stream(FILE *stream, const char *name, GError **error)
{
    /* stdio forgets why a write failed.  The file is lost anyway: one more write asks again.  */
    bool failed = ferror(stream);
    if (failed)
        (void)fputc('\n', stream);
    if (fclose(stream) != 0)
        return fail_errno(error, name, errno);
    return !failed || fail_errno(error, name, EIO);
}

static bool close_temporary(struct temporary *temporary, GError **error)
{
    FILE *stream = g_steal_pointer(&temporary->stream);
    return !stream || outputs_close_stream(stream, temporary->target, error);
}

const char *outputs_close(struct outputs *outputs, FILE *stream, GError **error)
{
    for (guint i = outputs->temporaries->len; i-- > 0;) {
        struct temporary *temporary = outputs->temporaries->pdata[i];
        if (temporary->stream == stream)
            return close_temporary(temporary, error) ? temporary->path : NULL;
    }
    g_return_val_if_reached(NULL);
}

const char *outputs_scratch_directory(struct outputs *outputs, const char *neighbour,
                                      GError **error)
{
    g_autofree char *destination = destination_of(outputs, neighbour);
    g_autofree char *path = template_beside(destination);
    const char *made = NULL;
    pthread_mutex_lock(&outputs->lock);
    if (g_mkdtemp(path))
        made = add_temporary(outputs, path, NULL)->path;
    else
        fail_errno(error, neighbour, errno);
    pthread_mutex_unlock(&outputs->lock);
    return made;
}

bool outputs_adopt(struct outputs *outputs, const char *path, const char *name, GError **error)
{
    g_autofree char *target = destination_of(outputs, name);
    if (!check_replaceable(target, error))
        return false;
    keep_mode(outputs, path, target);
    pthread_mutex_lock(&outputs->lock);
    add_temporary(outputs, path, target);
    pthread_mutex_unlock(&outputs->lock);
    return true;
}

void outputs_retire(struct outputs *outputs, const char *target)
{
    g_ptr_array_add(outputs->retired, g_strdup(target));
}

/* A rename of a commit, kept so that it can be undone.  */
struct move {
    const char *from, *to;
};

static bool move_file(GArray *moves, const char *from, const char *to)
{
    struct move move = {from, to};
    if (rename(from, to) != 0)
        return false;
    g_array_append_val(moves, move);
    return true;
}

/* Gives the file TARGET, if there is one, a hidden name, which it adds to ASIDE.  One that is to be
   REPLACED keeps its own name too, where the file system allows, so that it is never absent.  */
static bool set_aside(GArray *moves, GPtrArray *aside, const char *target, bool replaced,
                      GError **error)
{
    if (!check_replaceable(target, error))
        return false;
    g_autofree char *template = template_beside(target);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *hidden = g_strconcat(template, unique, NULL);
    if (replaced && linkat(AT_FDCWD, target, AT_FDCWD, hidden, 0) == 0)
        g_array_append_vals(moves, &(struct move){target, hidden}, 1);
    else if (!move_file(moves, target, hidden))
        return errno == ENOENT || fail_errno(error, target, errno);
    g_ptr_array_add(aside, g_steal_pointer(&hidden));
    return true;
}

static bool move_all(const struct outputs *outputs, GArray *moves, GPtrArray *aside, GError **error)
{
    for (guint i = 0; i < outputs->temporaries->len; i++) {
        const struct temporary *temporary = outputs->temporaries->pdata[i];
        if (!temporary->target || temporary->renamed)
            continue;
        if (!set_aside(moves, aside, temporary->target, true, error))
            return false;
        if (!move_file(moves, temporary->path, temporary->target))
            return fail_errno(error, temporary->target, errno);
    }
    for (guint i = 0; i < outputs->retired->len; i++)
        if (!set_aside(moves, aside, outputs->retired->pdata[i], false, error))
            return false;
    return true;
}

bool outputs_commit(struct outputs *outputs, GError **error)
{
    for (guint i = 0; i < outputs->temporaries->len; i++)
        if (!close_temporary(outputs->temporaries->pdata[i], error))
            return false;
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(struct move));
    g_autoptr(GPtrArray) aside = g_ptr_array_new_with_free_func(g_free);
    pthread_mutex_lock(&outputs->lock);
    bool done = move_all(outputs, moves, aside, error);
    for (guint i = moves->len; !done && i-- > 0;) {
        const struct move *move = &g_array_index(moves, struct move, i);
        /* Renaming one link to a file onto another leaves both.  */
        if (rename(move->to, move->from) == 0)
            (void)unlink(move->to);
    }
    for (guint i = 0; done && i < aside->len; i++)
        (void)unlink(aside->pdata[i]);
    for (guint i = 0; done && i < outputs->temporaries->len; i++) {
        struct temporary *temporary = outputs->temporaries->pdata[i];
        temporary->renamed = temporary->target != NULL;
    }
    pthread_mutex_unlock(&outputs->lock);
    return done;
}

static void unblock_signals(void *signals)
{
    sigprocmask(SIG_UNBLOCK, signals, NULL);
}

bool outputs_run_program(struct outputs *outputs, const char *const *argv, const char *directory,
                         char **environment, bool quiet, int *wait_status, GError **error)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
    if (quiet)
        flags |= G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    GPid child = 0;
    pthread_mutex_lock(&outputs->lock);
    bool started = g_spawn_async(directory, (char **)argv, environment, flags, unblock_signals,
                                 &outputs->signals, &child, error);
    outputs->child = child;
    pthread_mutex_unlock(&outputs->lock);
    if (!started)
        return false;

    pid_t ended = waitpid(child, wait_status, 0);
    int number = errno;
    pthread_mutex_lock(&outputs->lock);
    outputs->child = 0;
    pthread_mutex_unlock(&outputs->lock);
    return ended == child || fail_errno(error, argv[0], number);
}
