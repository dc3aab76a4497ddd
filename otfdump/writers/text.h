/* What lines of text that are not records share with those that are.  */
#pragma once

#include "otfdump/writers/style.h"

/* The name of DEFINITION; without one, its ID in angle brackets.  */
void text_put_name(struct buffer *out, const struct style *style, uint32_t definition, uint64_t id);
