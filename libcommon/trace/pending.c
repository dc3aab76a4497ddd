#include "trace/pending.h"

#include "util/idmap.h"

struct pending_entry {
    struct pending_key key;
    struct operation operation;
};

static guint hash_key(const void *data)
{
    const struct pending_key *key = data;
    return (guint)idmap_hash(key->match ^ idmap_pair(key->process, key->family));
}

static gboolean equal_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct pending_key)) == 0;
}

bool pending_begin(struct pending *pending, struct pending_key key,
                   const struct operation *operation)
{
    if (!pending->entries)
        pending->entries = g_hash_table_new_full(hash_key, equal_keys, g_free, NULL);
    struct pending_entry *entry =
        pending->spare ? g_steal_pointer(&pending->spare) : g_new(struct pending_entry, 1);
    *entry = (struct pending_entry){key, *operation};
    return g_hash_table_add(pending->entries, entry);
}

bool pending_end(struct pending *pending, struct pending_key key, struct operation *operation)
{
    void *entry = NULL;
    if (!pending->entries || !g_hash_table_steal_extended(pending->entries, &key, &entry, NULL))
        return false;
    g_free(pending->spare);
    pending->spare = entry;
    *operation = pending->spare->operation;
    return true;
}

static int compare_entries(const void *left, const void *right)
{
    const struct pending_entry *a = left, *b = right;
    int order = COMPARE(a->operation.begin, b->operation.begin);
    return order ? order : memcmp(&a->key, &b->key, sizeof a->key);
}

bool pending_take_unfinished(struct pending *pending, uint32_t *process,
                             struct operation *operation)
{
    if (!pending->unfinished && pending->entries)
        pending->unfinished = g_list_sort(g_hash_table_get_keys(pending->entries), compare_entries);
    if (!pending->unfinished)
        return false;
    struct pending_key key = ((const struct pending_entry *)pending->unfinished->data)->key;
    pending->unfinished = g_list_delete_link(pending->unfinished, pending->unfinished);
    *process = key.process;
    pending_end(pending, key, operation);
    operation->flags |= OPERATION_UNFINISHED;
    return true;
}

uint64_t pending_since(const struct pending *pending)
{
    uint64_t earliest = UINT64_MAX;
    if (!pending->entries)
        return earliest;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, pending->entries);
    for (void *entry; g_hash_table_iter_next(&entries, &entry, NULL);)
        earliest = MIN(earliest, ((const struct pending_entry *)entry)->operation.begin);
    return earliest;
}

void pending_pack(struct serializer *serializer, struct pending *pending)
{
    guint count = pending->entries ? g_hash_table_size(pending->entries) : 0;
    g_autofree void **entries =
        count ? g_hash_table_get_keys_as_array(pending->entries, NULL) : NULL;
    pack_value(serializer, &count);
    for (guint i = 0; i < count; i++) {
        struct pending_entry entry;
        pack_value(serializer, entries ? (struct pending_entry *)entries[i] : &entry);
        if (!entries)
            pending_begin(pending, entry.key, &entry.operation);
    }
}

void pending_clear(struct pending *pending)
{
    g_list_free(pending->unfinished);
    g_clear_pointer(&pending->entries, g_hash_table_unref);
    g_free(pending->spare);
    *pending = (struct pending){0};
}
