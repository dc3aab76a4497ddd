/* From LaTeX to PDF, through pdflatex.  */
#pragma once

#include "util/outputs.h"

/* Compiles the file TEX_PATH and adds PREFIX.pdf to OUTPUTS.  If pdflatex or one of the packages is
   missing, fails with *MISSING_TOOLS set and an error that says what to install.  If LaTeX fails in
   any other way, its log is kept as PREFIX.log, whether or not OUTPUTS is committed.  */
bool pdf_make(struct outputs *outputs, const char *tex_path, const char *prefix,
              bool *missing_tools, GError **error);
