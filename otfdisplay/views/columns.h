/* Turns a listing into a table.  */
#pragma once

#include "otfdisplay/views/listing.h"

/* Makes listing->table, with the columns of the metrics, for the first SHOWN entries.  The view may
   add columns of its own.  */
struct table *columns_begin(struct listing *listing, const char *key, const char *title,
                            guint shown);

/* Starts the row of the entry at INDEX, and fills the columns of the metrics.  */
const struct entry *columns_fill(struct listing *listing, guint index);

/* How many entries "limit" allows.  */
guint columns_limit(const struct listing *listing);

/* Says in the table's caption what the rows cover, and how they are ordered.  */
void columns_describe(struct listing *listing);

/* All of these in turn, and the printing, for a view without columns of its own.  */
void columns_print(struct listing *listing, const char *key, const char *title);

void columns_put_value(struct table *table, struct metric_value value);
