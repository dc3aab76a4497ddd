/* The definitions and markers as -q shows them: sorted, and without the unused.  */
#pragma once

#include "otfdump/flow/pipeline.h"

struct glossary;

struct glossary *glossary_new(const struct record_trace *trace);
void glossary_free(struct glossary *glossary);

/* A deliver_function for a struct glossary.  */
bool glossary_add(void *data, const struct page *page, GError **error);

/* Extends USED, by definition, to all that the used definitions and the markers name.  */
void glossary_spread_use(const struct glossary *glossary, bool *used);

/* The sorted lines of the MARKERS, or else of the definitions.  Unref the array.  */
GPtrArray *glossary_lines(const struct glossary *glossary, const bool *used, bool markers);
