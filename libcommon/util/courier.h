/* Carries a structure with pointers from one member of a team to others.  One function describes
   the structure for both ends: on the sender each call packs its argument, and on a receiver the
   same call sets it.  Both ends are the same program, so nothing is checked or converted.  */
#pragma once

#include "util/idmap.h"
#include "util/team.h"

struct courier {
    GString *packed;  /* on the sender */
    const char *next; /* on a receiver */
};

static inline bool courier_delivers(const struct courier *courier)
{
    return !courier->packed;
}

void carry_bytes(struct courier *courier, void *data, size_t size);
#define carry_value(courier, pointer) carry_bytes(courier, pointer, sizeof *(pointer))

/* On a receiver, *DATA is replaced with a block to be freed with g_free.  It may be NULL.  */
void carry_block(struct courier *courier, void *data, size_t size);

/* *TEXT may be NULL.  A receiver frees its copy with g_free, or else it lives in STRINGS.  */
void carry_string(struct courier *courier, char **text);
void carry_text(struct courier *courier, const char **text, GStringChunk *strings);

/* On a receiver these fill an empty container.  Pointers in ARRAY's elements are still to carry. */
void carry_array(struct courier *courier, GArray *array);
void carry_idmap(struct courier *courier, struct idmap *map);
