#include "util/error.h"

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_errno(GError **error, const char *path, int number)
{
    return fail(error, "%s: %s", path, g_strerror(number));
}
