#include "trace/shrunk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/cut/cut.h"
#include "util/i18n.h"

enum {
    /* A fingerprint covers this many blocks, evenly spread from the first byte to the last.  Every
       block of events has time stamps, which no two recordings share.  */
    FINGERPRINT_BLOCKS = 4,
    FINGERPRINT_BLOCK = 2048,
};

/* NO_INDEX if nothing in the trace stands for PROCESS.  */
static uint32_t stand_in(const struct definitions *definitions, uint32_t process)
{
    const struct process *own = &definitions->processes[process];
    if (own->stream != NO_INDEX)
        return process;
    if (own->representative == NO_INDEX)
        return NO_INDEX;
    const struct process *other = &definitions->processes[own->representative];
    return other->stream != NO_INDEX && shrunk_may_stand_for(other, own) ? own->representative
                                                                         : NO_INDEX;
}

uint32_t *shrunk_weights(const struct definitions *definitions)
{
    uint32_t *weights = g_new0(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        uint32_t kept = stand_in(definitions, i);
        if (kept != NO_INDEX)
            weights[kept]++;
    }
    return weights;
}

bool shrunk_is_note(const char *text, size_t length)
{
    g_autofree char *comment = g_strndup(length ? text : "", length);
    return g_str_has_prefix(comment, SHRUNK_CUT " ") || g_str_has_prefix(comment, SHRUNK_LINKS " ");
}

static char *fingerprint_of(int descriptor, uint64_t size)
{
    guchar sample[FINGERPRINT_BLOCKS * FINGERPRINT_BLOCK];
    unsigned blocks = size <= sizeof sample ? 1 : FINGERPRINT_BLOCKS;
    size_t length = blocks == 1 ? size : FINGERPRINT_BLOCK;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    for (unsigned i = 0; i < blocks; i++) {
        ssize_t count = pread(descriptor, sample, length,
                              (off_t)((size - length) * i / (FINGERPRINT_BLOCKS - 1)));
        if (count < 0)
            return NULL;
        g_checksum_update(digest, sample, count);
    }
    return g_strdup_printf("%" PRIu64 ":%.12s", size, g_checksum_get_string(digest));
}

char *shrunk_fingerprint(const char *path)
{
    /* Opening a pipe would wait.  */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    char *text = fstat(descriptor, &status) == 0
                     ? fingerprint_of(descriptor, (uint64_t)status.st_size)
                     : NULL;
    int number = errno;
    close(descriptor);
    errno = number;
    return text;
}

void shrunk_check_links(const char *stem, const char *links, struct diagnostics *diagnostics)
{
    g_autofree char *copy = g_strdup(links);
    for (char *rest = copy, *recorded; (recorded = strsep(&rest, " "));) {
        g_autofree char *path = g_strconcat(stem, strsep(&recorded, ":"), NULL);
        /* Whoever reads a file reports that it is missing.  */
        g_autofree char *found = recorded ? shrunk_fingerprint(path) : NULL;
        if (found && strcmp(found, recorded) != 0)
            diagnostics_add(diagnostics, SEVERITY_DAMAGE, (struct place){path, 0},
                            _("has changed since otfshrink linked to it, and may not fit the "
                              "definitions any more; shrink the original again"));
    }
}

void shrunk_set_cut(struct definitions *definitions, const char *text)
{
    struct cut *cut = cut_parse(text);
    definitions->cut = definitions_keep(definitions, text);
    definitions->cut_origin = cut ? cut->origin : 0;
    cut_free(cut);
}

static void report_cut(const struct definitions *definitions, struct diagnostics *diagnostics)
{
    struct cut *cut = cut_parse(definitions->cut);
    if (cut)
        cut_describe(cut, definitions, diagnostics);
    else
        diagnostics_add(diagnostics, SEVERITY_DAMAGE, (struct place){definitions->path, 0},
                        _("was cut by otfshrink, but the note that says how cannot be read"));
    cut_free(cut);
}

void shrunk_take_notes(struct definitions *definitions, struct diagnostics *diagnostics)
{
    const char *suffix = strrchr(definitions->path, '.');
    g_autofree char *stem =
        g_strndup(definitions->path, suffix ? (size_t)(suffix - definitions->path) : 0);
    uint32_t others = 0;
    for (uint32_t i = 0; i < definitions->comment_count; i++) {
        const char *comment = definitions->comments[i];
        if (g_str_has_prefix(comment, SHRUNK_CUT " "))
            shrunk_set_cut(definitions, comment + sizeof SHRUNK_CUT);
        else if (!g_str_has_prefix(comment, SHRUNK_LINKS " "))
            definitions->comments[others++] = comment;
        else if (diagnostics)
            shrunk_check_links(stem, comment + sizeof SHRUNK_LINKS, diagnostics);
    }
    definitions->comment_count = others;
    if (definitions->cut && diagnostics)
        report_cut(definitions, diagnostics);
}
