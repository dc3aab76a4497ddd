#include "trace/otf2/lookup.h"

#include <inttypes.h>

const char *lookup_keep_name(const struct lookup *lookup, const char *name, const char *noun,
                             uint64_t id)
{
    g_autofree char *placeholder = *name ? NULL : g_strdup_printf("%s %" PRIu64, noun, id);
    return definitions_keep(lookup->definitions, placeholder ? placeholder : name);
}

GHashTable *numbering_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

bool numbering_add(GHashTable *numbering, char *key, uint32_t *count, uint32_t *number)
{
    const uint32_t *known = g_hash_table_lookup(numbering, key);
    if (known) {
        *number = *known;
        g_free(key);
        return false;
    }
    *number = (*count)++;
    g_hash_table_insert(numbering, key, g_memdup2(number, sizeof *number));
    return true;
}
