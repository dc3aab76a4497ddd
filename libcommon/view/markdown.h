/* Tables and text in GitHub's markdown, as for a comment on a pull request.  Strings arrive as
   plain text or as any bytes from a trace, and never become markup, links or mentions.  The caller
   parts the blocks with empty lines, and checks the stream for errors.  */
#pragma once

#include <stdio.h>

#include "view/table.h"

void markdown_heading(FILE *out, unsigned level, const char *title);
void markdown_paragraph(FILE *out, const char *text);

/* The headings, the rows, and the note on omitted rows; neither title nor caption.  */
void markdown_table(FILE *out, const struct table *table);
