/* What lines of text that are not beads share with those that are.  */
#pragma once

#include "otfdump/writers/style.h"

/* The name of ENTITY; without one, its ID in angle brackets.  */
void text_put_name(struct buffer *out, const struct style *style, uint32_t entity, uint64_t id);
