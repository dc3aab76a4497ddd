/* Holds lines back, in a temporary file if they are many, to give them out process by process.  */
#pragma once

#include "otfdump/quiet/lines.h"

struct spool;

/* It sets *ERROR if its file fails, and does not use the file after any error.  */
struct spool *spool_new(GError **error);
void spool_free(struct spool *spool);

void spool_add(struct spool *spool, struct owner owner, const char *text, size_t length);

/* Gives all lines to TAKE, in order of process id, and forgets them.  */
void spool_drain(struct spool *spool, lines_function *take, void *data);
