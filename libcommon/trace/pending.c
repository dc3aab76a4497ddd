#include "trace/pending.h"

#include "util/idmap.h"

static guint hash_key(const void *data)
{
    const struct pending_key *key = data;
    return (guint)idmap_hash(key->match ^ idmap_pair(key->process, key->family));
}

static gboolean equal_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct pending_key)) == 0;
}

static void store_latest(struct pending *pending)
{
    if (!pending->has_latest)
        return;
    if (!pending->entries)
        pending->entries = g_hash_table_new_full(hash_key, equal_keys, g_free, NULL);
    g_hash_table_add(pending->entries, g_memdup2(&pending->latest, sizeof pending->latest));
    pending->has_latest = false;
}

bool pending_begin(struct pending *pending, struct pending_key key,
                   const struct operation *operation)
{
    store_latest(pending);
    pending->latest = (struct pending_entry){key, *operation};
    pending->has_latest = true;
    return !pending->entries || !g_hash_table_remove(pending->entries, &key);
}

bool pending_end(struct pending *pending, struct pending_key key, struct operation *operation)
{
    if (pending->has_latest && equal_keys(&key, &pending->latest.key)) {
        *operation = pending->latest.operation;
        pending->has_latest = false;
        return true;
    }
    g_autofree void *entry = NULL;
    if (!pending->entries || !g_hash_table_steal_extended(pending->entries, &key, &entry, NULL))
        return false;
    *operation = ((const struct pending_entry *)entry)->operation;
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
    store_latest(pending);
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
    uint64_t earliest = pending->has_latest ? pending->latest.operation.begin : UINT64_MAX;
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
    store_latest(pending);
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
    *pending = (struct pending){0};
}
