#include "util/idmap.h"

/* A small map stays sparse, because a second probe costs a mispredicted branch.  */
enum {
    FIRST_SLOTS = 16,
    SPARSE_UP_TO = 4096
};

static struct idmap_slot *find_slot(const struct idmap *map, uint64_t key)
{
    for (size_t i = idmap_hash(key);; i++) {
        struct idmap_slot *slot = &map->slots[i & map->mask];
        if (slot->value == NO_INDEX || slot->key == key)
            return slot;
    }
}

static void grow(struct idmap *map)
{
    struct idmap old = *map;
    size_t size = old.slots ? 2 * (old.mask + 1) : FIRST_SLOTS;
    map->slots = g_new(struct idmap_slot, size);
    map->mask = size - 1;
    memset(map->slots, 0xff, size * sizeof *map->slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].value != NO_INDEX)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    g_free(old.slots);
}

void idmap_set(struct idmap *map, uint64_t key, uint32_t value)
{
    if (!map->slots || map->count > map->mask / (map->mask < SPARSE_UP_TO ? 8 : 2))
        grow(map);
    struct idmap_slot *slot = find_slot(map, key);
    map->count += slot->value == NO_INDEX;
    *slot = (struct idmap_slot){key, value};
}

bool idmap_add(struct idmap *map, uint64_t key, uint32_t value)
{
    bool is_new = idmap_get(map, key) == NO_INDEX;
    if (is_new)
        idmap_set(map, key, value);
    return is_new;
}

void idmap_remove(struct idmap *map, uint64_t key)
{
    if (idmap_get(map, key) == NO_INDEX)
        return;
    size_t hole = (size_t)(find_slot(map, key) - map->slots);
    /* Entries that probed past the hole move back into it, so that no marker is needed.  */
    for (size_t i = (hole + 1) & map->mask; map->slots[i].value != NO_INDEX;
         i = (i + 1) & map->mask) {
        if (((i - idmap_hash(map->slots[i].key)) & map->mask) >= ((i - hole) & map->mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = NO_INDEX;
    map->count--;
}

void idmap_clear(struct idmap *map)
{
    g_free(map->slots);
    *map = (struct idmap){0};
}
