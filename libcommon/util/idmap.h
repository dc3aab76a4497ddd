/* A hash table from 64-bit keys to indexes, for the paths where GHashTable is too slow.  */
#pragma once

#include "util/number.h"

struct idmap_slot {
    uint64_t key;
    uint32_t value; /* NO_INDEX in an empty slot */
};

/* All zero is an empty map.  */
struct idmap {
    struct idmap_slot *slots;
    size_t mask, count;
};

static inline uint64_t idmap_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline size_t idmap_hash(uint64_t key)
{
    /* The top bytes of the product depend on all of the key.  */
    return GUINT64_SWAP_LE_BE(key * 0x9e3779b97f4a7c15U);
}

/* The value of KEY, or NO_INDEX.  */
static inline uint32_t idmap_get(const struct idmap *map, uint64_t key)
{
    if (!map->slots)
        return NO_INDEX;
    for (size_t i = idmap_hash(key);; i++) {
        const struct idmap_slot *slot = &map->slots[i & map->mask];
        if (G_LIKELY(slot->key == key) || slot->value == NO_INDEX)
            return slot->value;
    }
}

void idmap_set(struct idmap *map, uint64_t key, uint32_t value);
/* The same, unless KEY has a value.  Returns whether it was new.  */
bool idmap_add(struct idmap *map, uint64_t key, uint32_t value);
void idmap_remove(struct idmap *map, uint64_t key);

/* Frees the slots, which leaves an empty map.  */
void idmap_clear(struct idmap *map);
