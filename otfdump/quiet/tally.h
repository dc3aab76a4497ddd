/* --unordered: how often each process did each thing at each call path.  */
#pragma once

#include "otfdump/flow/pipeline.h"
#include "otfdump/quiet/lines.h"

struct tally;

struct tally *tally_new(const struct style *style);
void tally_free(struct tally *tally);

/* A deliver_function for a struct tally.  The lines must lack their process.  */
bool tally_add(void *data, const struct page *page, GError **error);

/* Gives TAKE each process's sorted lines.  PATHS are the struct path that the records referred to.
 */
bool tally_write(const struct tally *tally, const GArray *paths, lines_function *take, void *data,
                 GError **error);
