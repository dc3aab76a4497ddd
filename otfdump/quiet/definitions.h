/* The definitions and markers as -q shows them: sorted, and without the unused.  */
#pragma once

#include "otfdump/flow/pipeline.h"

struct sorted_definitions;

struct sorted_definitions *sorted_definitions_new(const struct record_trace *trace);
void sorted_definitions_free(struct sorted_definitions *sorted);

/* A deliver_function for a struct sorted_definitions.  */
void sorted_definitions_add(void *data, const struct text_block *formatted);

/* Extends USED, by definition, to all that the used definitions and the markers name.  */
void sorted_definitions_spread_use(const struct sorted_definitions *sorted, bool *used);

/* The sorted lines of the MARKERS, or else of the definitions.  Unref the array.  */
GPtrArray *sorted_definitions_lines(const struct sorted_definitions *sorted, const bool *used,
                                    bool markers);
