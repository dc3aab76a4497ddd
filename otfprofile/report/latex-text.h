/* Text and numbers in LaTeX source.  Widths are in points.  */
#pragma once

#include <stdio.h>

#include "view/units.h"

/* Of the text on a page.  */
#define LATEX_LINE_WIDTH 472.0

/* As fprintf.  Never give it a floating-point number, whose form depends on the locale.  */
void latex_printf(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NUMBER as TeX reads it.  */
struct quantity latex_real(double number);

/* Any bytes, so that they appear literally.  Lines can break inside long words.  */
void latex_text(FILE *stream, const char *text);

/* The same between two pieces of source.  */
void latex_text_between(FILE *stream, const char *before, const char *text, const char *after);

/* The same for a narrow column, where lines can break inside any word wider than WIDTH.  */
void latex_text_narrow(FILE *stream, const char *text, double font_size, double width);

/* The same in braces and without breaks.  If it is wider than WIDTH, its middle is left out.  */
void latex_label(FILE *stream, const char *text, double font_size, double width);

/* An estimate, for fonts of 8 to 10 points.  */
double latex_width(const char *text, double font_size);
