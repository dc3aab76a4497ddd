/* --unordered: how often each process did each thing at each call path.  */
#pragma once

#include "otfdump/flow/pipeline.h"
#include "otfdump/quiet/lines.h"

struct line_counts;

struct line_counts *line_counts_new(const struct style *style);
void line_counts_free(struct line_counts *counts);

/* A deliver_function for a struct line_counts.  The lines must lack their process.  */
void line_counts_add(void *data, const struct text_block *formatted);

/* Gives TAKE each process's sorted lines.  PATHS are the struct path that the records referred to.
 */
void line_counts_write(const struct line_counts *counts, const GArray *paths, lines_function *take,
                       void *data);
