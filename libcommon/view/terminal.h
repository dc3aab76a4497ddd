/* Tables and text for a terminal.  Strings arrive in UTF-8, or as any bytes from a trace, and leave
   in the locale's encoding without control characters.  The caller checks the stream for errors. */
#pragma once

#include <stdio.h>

#include "view/table.h"

struct terminal {
    FILE *stream;
    size_t width; /* 0: no limit */
    bool unicode; /* false: bars, trees and units are ASCII */
};

/* For STREAM in the current locale.  The width is $COLUMNS, or the terminal's, or has no limit.  */
struct terminal terminal_for(FILE *stream);

/* The headings, the rows, and the note on omitted rows; neither title nor caption.  To fit the
   width, bars shrink and texts lose their middle.  Numbers are never cut: those that do not fit
   follow in another table, with the same texts.  */
void terminal_table(const struct terminal *terminal, const struct table *table);

/* The same with only the rows and columns that are meant for a summary, and no note.  */
void terminal_summary_table(const struct terminal *terminal, const struct table *table);

/* TEXT, broken into lines between words.  LEAD starts the first line, and indents the others.  */
void terminal_paragraph(const struct terminal *terminal, const char *lead, const char *text);

/* TITLE, and a line that runs on to the right margin.  */
void terminal_heading(const struct terminal *terminal, const char *title);

/* How many columns TEXT takes.  */
size_t terminal_text_width(const struct terminal *terminal, const char *text);
