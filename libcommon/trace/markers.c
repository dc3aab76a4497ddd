#include "trace/markers.h"

#include <sys/stat.h>

#include "trace/format.h"
#include "util/error.h"
#include "util/i18n.h"

static const struct marker_format *const formats[FORMAT_COUNT] = {
    [FORMAT_OTF1] = &otf1_marker_format,
#ifdef HAVE_OTF2
    [FORMAT_OTF2] = &otf2_marker_format,
#endif
};

char *markers_path(const struct trace *trace)
{
    return formats[trace->format->id]->path(trace);
}

bool markers_replace(const struct trace *trace, const struct marker_set *set,
                     struct outputs *outputs, GError **error)
{
    return formats[trace->format->id]->replace(trace, set, outputs, error);
}

void markers_keep_mode(const char *old, const char *new)
{
    struct stat status;
    if (lstat(old, &status) == 0 && S_ISREG(status.st_mode))
        (void)chmod(new, status.st_mode & ACCESSPERMS);
}

bool markers_fail_damaged(GError **error, const char *path)
{
    return fail(error,
                _("%s: is damaged or cannot be read, so adding markers would lose those in it; "
                  "repair or remove it"),
                path);
}

bool markers_fail_unwritten(GError **error, const char *path)
{
    return fail(error, _("%s: the markers could not be written in full; is the disk full?"), path);
}
