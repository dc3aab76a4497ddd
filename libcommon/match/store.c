#include "match/store.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/memory.h"

enum {
    /* These would waste most of a page in the file.  */
    TINY_BLOCK = 2 << 10,
    /* These may use more of the heap: most are short-lived, and a system call costs more.  */
    SMALL_BLOCK = 256 << 10,
    /* So many of the larger blocks are kept when they are freed, for the next that is wanted.
       Faults on new pages would take a tenth of the analysis's time.  */
    SPARE_BLOCKS = 3,
    /* Smaller blocks mostly get pages that were freed a moment ago, and those are cheaper.  */
    LEAST_FOR_HUGE_PAGES = 16 << 20,
    SEGMENT_SIZE = 64 << 20,
    /* A block in the file can grow by this factor before it must be copied.  */
    HEADROOM = 4,
    WATCH_MICROSECONDS = 1000,
    /* With fewer of the file's bytes resident, a step would do little but fetch pages.  */
    LEAST_RESIDENT = 4 << 20
};

/* A mapped part of the file.  Blocks are cut from it in turn.  */
struct segment {
    char *base;
    size_t size, used, blocks;
    off_t offset;
};

/* Stands before each block.  Sizes include it.  */
struct header {
    _Alignas(max_align_t) struct segment *segment; /* NULL on the heap */
    size_t size, reserved;
};

struct store {
    uint64_t limit;
    size_t page_size;
    atomic_uint_fast64_t on_heap;

    pthread_mutex_t lock;                /* for the rest */
    struct header *spares[SPARE_BLOCKS]; /* on the heap, and counted there; or NULL */
    int file, failure;                   /* the first errno */
    off_t file_size;
    GQueue segments; /* the last is being filled */
    pthread_t watcher;
    bool is_watched;
    atomic_bool closing;
};

struct store *store_new(uint64_t limit)
{
    struct store *store = g_new0(struct store, 1);
    store->limit = limit ? limit : memory_allowed() / 4;
    store->page_size = (size_t)sysconf(_SC_PAGESIZE);
    store->file = -1;
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

void store_free(struct store *store)
{
    if (!store)
        return;
    atomic_store(&store->closing, true);
    if (store->is_watched)
        pthread_join(store->watcher, NULL);
    if (store->file >= 0)
        close(store->file);
    for (size_t i = 0; i < SPARE_BLOCKS; i++)
        g_free(store->spares[i]);
    pthread_mutex_destroy(&store->lock);
    g_free(store);
}

/* The resident bytes of all files that this process has mapped; UINT64_MAX if unknown.  */
static uint64_t resident_in_files(const struct store *store, int statm)
{
    char text[128] = "", *at = text;
    if (pread(statm, text, sizeof text - 1, 0) <= 0)
        return UINT64_MAX;
    uint64_t pages = 0;
    for (int field = 0; field < 3; field++)
        pages = g_ascii_strtoull(at, &at, 10);
    return pages * store->page_size;
}

/* Dropping a shared mapping's pages loses nothing: the kernel writes them to the file.  */
static void *watch(void *data)
{
    struct store *store = data;
    int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    uint64_t most =
        add_saturating(resident_in_files(store, statm), MAX(store->limit / 4, LEAST_RESIDENT));
    for (; !atomic_load(&store->closing); g_usleep(WATCH_MICROSECONDS)) {
        if (resident_in_files(store, statm) < most)
            continue;
        pthread_mutex_lock(&store->lock);
        for (const GList *link = store->segments.head; link; link = link->next) {
            const struct segment *segment = link->data;
            (void)madvise(segment->base, segment->used, MADV_DONTNEED);
        }
        pthread_mutex_unlock(&store->lock);
    }
    if (statm >= 0)
        close(statm);
    return NULL;
}

/* The following run with the lock held.  */

static bool note_failure(struct store *store, int number)
{
    if (!store->failure)
        store->failure = number;
    return !number;
}

static bool open_file(struct store *store)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "otfutils-XXXXXX", NULL);
    store->file = open(g_get_tmp_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    /* Network file systems have no files without a name.  */
    if (store->file < 0 && (store->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600)) >= 0)
        unlink(path);
    if (store->file < 0)
        return note_failure(store, errno);
    store->is_watched = note_failure(store, pthread_create(&store->watcher, NULL, watch, store));
    return store->is_watched;
}

static struct segment *segment_with_room(struct store *store, size_t size)
{
    struct segment *segment = g_queue_peek_tail(&store->segments);
    if (segment && segment->size - segment->used >= size)
        return segment;
    size = MAX(size, SEGMENT_SIZE);
    char *base =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, store->file, store->file_size);
    if (base == MAP_FAILED) {
        note_failure(store, errno);
        return NULL;
    }
    segment = g_new(struct segment, 1);
    *segment = (struct segment){.base = base, .size = size, .offset = store->file_size};
    store->file_size += (off_t)size;
    g_queue_push_tail(&store->segments, segment);
    return segment;
}

static off_t offset_of(const struct segment *segment, const struct header *header)
{
    return segment->offset + ((const char *)header - segment->base);
}

/* Without this, a full disk would show as SIGBUS.  */
static bool take_disk(struct store *store, off_t offset, size_t size)
{
    return note_failure(store, posix_fallocate(store->file, offset, (off_t)size));
}

static void leave_segment(struct store *store, struct segment *segment)
{
    if (--segment->blocks)
        return;
    g_queue_remove(&store->segments, segment);
    munmap(segment->base, segment->size);
    g_free(segment);
}

static struct header *new_in_file(struct store *store, size_t size, bool will_grow)
{
    size_t reserved = (will_grow ? HEADROOM * size : size) + store->page_size - 1;
    reserved -= reserved % store->page_size;
    if (store->failure || (store->file < 0 && !open_file(store)))
        return NULL;
    struct segment *segment = segment_with_room(store, reserved);
    if (!segment)
        return NULL;
    struct header *header = (struct header *)(segment->base + segment->used);
    segment->used += reserved;
    segment->blocks++;
    if (!take_disk(store, offset_of(segment, header), size)) {
        leave_segment(store, segment);
        return NULL;
    }
    *header = (struct header){segment, size, reserved};
    return header;
}

/* The following take the lock if they need it.  */

static size_t size_of(const struct header *header)
{
    return header ? header->size : 0;
}

static void free_on_heap(struct store *store, struct header *header)
{
    atomic_fetch_sub(&store->on_heap, size_of(header));
    g_free(header);
}

/* Returns the smallest of HEADER and the spare blocks, and keeps the others.  */
static struct header *keep_spare(struct store *store, struct header *header)
{
    pthread_mutex_lock(&store->lock);
    for (size_t i = 0; i < SPARE_BLOCKS; i++) {
        struct header *spare = store->spares[i];
        if (size_of(spare) < size_of(header)) {
            store->spares[i] = header;
            header = spare;
        }
    }
    pthread_mutex_unlock(&store->lock);
    return header;
}

/* The smallest spare block of at least SIZE bytes, or else the largest.  NULL if there is none.  */
static struct header *take_spare(struct store *store, size_t size)
{
    pthread_mutex_lock(&store->lock);
    struct header **best = store->spares;
    for (struct header **each = best + 1; each < store->spares + SPARE_BLOCKS; each++)
        if (size_of(*each) < size_of(*best) ? size_of(*each) >= size : size_of(*best) < size)
            best = each;
    struct header *spare = g_steal_pointer(best);
    pthread_mutex_unlock(&store->lock);
    return spare;
}

static void release(struct store *store, struct header *header)
{
    struct segment *segment = header->segment;
    if (!segment) {
        free_on_heap(store, header->size > SMALL_BLOCK ? keep_spare(store, header) : header);
        return;
    }
    /* Where this fails, the disk space comes back only at the end.  */
    (void)fallocate(store->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                    offset_of(segment, header), (off_t)header->reserved);
    pthread_mutex_lock(&store->lock);
    leave_segment(store, segment);
    pthread_mutex_unlock(&store->lock);
}

static bool resize_in_file(struct store *store, struct header *header, size_t size)
{
    if (size > header->reserved)
        return false;
    pthread_mutex_lock(&store->lock);
    bool done = size <= header->size ||
                take_disk(store, offset_of(header->segment, header) + (off_t)header->size,
                          size - header->size);
    pthread_mutex_unlock(&store->lock);
    if (done)
        header->size = MAX(header->size, size);
    return done;
}

/* The heap has half of the limit.  The rest is for the file's pages and what is not in a store.  */
static bool fits_on_heap(struct store *store, size_t old_size, size_t size)
{
    uint64_t room = store->limit / 2 + (size <= SMALL_BLOCK ? store->limit / 8 : 0);
    return size <= MAX(TINY_BLOCK, old_size) ||
           atomic_load(&store->on_heap) + size - old_size <= room;
}

static struct header *resize_on_heap(struct store *store, struct header *header, size_t size)
{
    atomic_fetch_add(&store->on_heap, size - size_of(header));
    header = g_realloc(header, size);
    *header = (struct header){.size = size};
    /* Faults on small pages would take a quarter of the analysis's time.  */
    size_t into_page = (uintptr_t)header % store->page_size;
    if (size >= LEAST_FOR_HUGE_PAGES)
        (void)madvise((char *)header - into_page, size + into_page, MADV_HUGEPAGE);
    return header;
}

/* A block that grows keeps all of a spare one.  */
static struct header *new_block(struct store *store, size_t size, bool will_grow)
{
    struct header *new = size > SMALL_BLOCK ? take_spare(store, size) : NULL;
    if (will_grow && size <= size_of(new))
        return new;
    if (fits_on_heap(store, size_of(new), size))
        return resize_on_heap(store, new, size);
    free_on_heap(store, new);
    pthread_mutex_lock(&store->lock);
    new = new_in_file(store, size, will_grow);
    pthread_mutex_unlock(&store->lock);
    return new ? new : resize_on_heap(store, NULL, size);
}

/* NULL if a new block is needed.  */
static struct header *resize_block(struct store *store, struct header *header, size_t used,
                                   size_t size)
{
    if (header->segment)
        return resize_in_file(store, header, size) ? header : NULL;
    if (used + sizeof *header < size && size <= header->size)
        return header;
    bool becomes_large = header->size <= SMALL_BLOCK && size > SMALL_BLOCK;
    return !becomes_large && fits_on_heap(store, header->size, size)
               ? resize_on_heap(store, header, size)
               : NULL;
}

void *store_resize(struct store *store, void *block, size_t used, size_t size)
{
    struct header *old = block ? (struct header *)block - 1 : NULL, *new = NULL;
    if (size) {
        size += sizeof *old;
        if (old && (new = resize_block(store, old, used, size)))
            return new + 1;
        new = new_block(store, size, old);
        if (old)
            memcpy(new + 1, block, used);
    }
    if (old)
        release(store, old);
    return new ? new + 1 : NULL;
}

bool store_has_failed(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    bool failed = store->failure;
    pthread_mutex_unlock(&store->lock);
    return failed;
}

bool store_check(struct store *store, GError **error)
{
    return !store_has_failed(store) ||
           fail(error,
                _("%s: cannot write a temporary file: %s; set TMPDIR to a directory with "
                  "room, or allow more memory"),
                g_get_tmp_dir(), i18n_strerror(store->failure));
}
