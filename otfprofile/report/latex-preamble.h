/* The packages, colours and macros of every LaTeX report.  */
#pragma once

/* The error with which the document stops if pgfplots is too old.  */
#define LATEX_PGFPLOTS_NEEDED "pgfplots >= 1.5"

extern const char latex_preamble[];
