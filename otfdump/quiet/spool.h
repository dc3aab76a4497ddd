/* Holds lines back, in a temporary file if they are many, to give them out process by process.  */
#pragma once

#include "otfdump/quiet/lines.h"

struct spool;

struct spool *spool_new(void);
void spool_free(struct spool *spool);

bool spool_add(struct spool *spool, struct owner owner, const char *text, size_t length,
               GError **error);

/* Gives all lines to TAKE, in order of process id, and forgets them.  */
bool spool_drain(struct spool *spool, lines_function *take, void *data, GError **error);
