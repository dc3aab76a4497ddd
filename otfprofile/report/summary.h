/* A report on one screen.  */
#pragma once

#include <stdio.h>

#include "view/report.h"

/* FILES_WRITTEN ends with NULL, or is NULL.  The caller checks STREAM for errors.  */
void summary_write(FILE *stream, const struct report *report, const char *const *files_written);
