/* The format in a build without libotf2: an archive is recognised, so that the user learns why it
   cannot be read.  */

#include "trace/format.h"
#include "util/error.h"
#include "util/i18n.h"

static struct trace *refuse(const char *path, GError **error)
{
    fail(error,
         _("%s: is an OTF2 trace, but otfutils was built without OTF2; install libotf2 (Debian: "
           "libopen-trace-format2-dev) and build it again"),
         path);
    return NULL;
}

const struct trace_format otf2_format = {
    .id = FORMAT_OTF2,
    .suffix = ".otf2",
    .inner_suffix = ".evt",
    .open = refuse,
};
