/* What the terminal's tables and paragraphs share.  */
#pragma once

#include "view/terminal.h"

/* Appends TEXT to SHOWN, as UTF-8 that the terminal can show.  */
void shown_append(GString *shown, const struct terminal *terminal, const char *text);

/* How many columns such a string takes.  */
size_t shown_width(const char *shown);

/* Takes out the middle of SHOWN, if it is wider than WIDTH.  */
void shown_cut(GString *shown, const struct terminal *terminal, size_t width);
