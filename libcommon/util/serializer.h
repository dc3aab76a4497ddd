/* Packs a structure with pointers on one rank, and unpacks it on others.  One function describes
   the structure for both ends: on the sender each call packs its argument, and on a receiver the
   same call sets it.  Both ends are the same program, so nothing is checked or converted.  */
#pragma once

#include "util/idmap.h"
#include "util/ranks.h"

struct serializer {
    GString *packed;  /* on the sender */
    const char *next; /* on a receiver */
};

static inline bool serializer_unpacks(const struct serializer *serializer)
{
    return !serializer->packed;
}

void pack_bytes(struct serializer *serializer, void *data, size_t size);
#define pack_value(serializer, pointer) pack_bytes(serializer, pointer, sizeof *(pointer))

/* On a receiver, *DATA is replaced with a block to be freed with g_free.  It may be NULL.  */
void pack_block(struct serializer *serializer, void *data, size_t size);

/* *TEXT may be NULL.  A receiver frees its copy with g_free, or else it lives in STRINGS.  */
void pack_string(struct serializer *serializer, char **text);
void pack_text(struct serializer *serializer, const char **text, GStringChunk *strings);

/* On a receiver these fill an empty container.  Pointers in ARRAY's elements are still to carry. */
void pack_array(struct serializer *serializer, GArray *array);
void pack_idmap(struct serializer *serializer, struct idmap *map);
