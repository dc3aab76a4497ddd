/* Errors that stop a job.  They are GErrors whose text names the file and the cause.  */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Both set *ERROR and return false, so that a caller can write "return fail(...)".  */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_errno(GError **error, const char *path, int number);
