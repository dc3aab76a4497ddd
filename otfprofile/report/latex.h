/* A report as a LaTeX document.  */
#pragma once

#include <stdio.h>

#include "view/report.h"

/* The caller checks STREAM for errors.  */
void latex_write(FILE *stream, const struct report *report);
