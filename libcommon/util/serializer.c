#include "util/serializer.h"

void pack_bytes(struct serializer *serializer, void *data, size_t size)
{
    if (!size)
        return;
    if (serializer_unpacks(serializer)) {
        memcpy(data, serializer->next, size);
        serializer->next += size;
    } else {
        g_string_append_len(serializer->packed, data, (gssize)size);
    }
}

void pack_block(struct serializer *serializer, void *data, size_t size)
{
    void **block = data;
    if (serializer_unpacks(serializer))
        *block = g_malloc(size);
    pack_bytes(serializer, *block, size);
}

void pack_string(struct serializer *serializer, char **text)
{
    size_t size = !serializer_unpacks(serializer) && *text ? strlen(*text) + 1 : 0;
    pack_value(serializer, &size);
    pack_block(serializer, text, size);
}

void pack_text(struct serializer *serializer, const char **text, GStringChunk *strings)
{
    size_t size = !serializer_unpacks(serializer) && *text ? strlen(*text) + 1 : 0;
    pack_value(serializer, &size);
    if (serializer_unpacks(serializer)) {
        /* Equal texts stay one, for those who compare them by address.  */
        *text = size ? g_string_chunk_insert_const(strings, serializer->next) : NULL;
        serializer->next += size;
    } else {
        pack_bytes(serializer, (char *)*text, size);
    }
}

void pack_array(struct serializer *serializer, GArray *array)
{
    guint length = array->len;
    pack_value(serializer, &length);
    g_array_set_size(array, length);
    pack_bytes(serializer, array->data, (size_t)length * g_array_get_element_size(array));
}

void pack_idmap(struct serializer *serializer, struct idmap *map)
{
    pack_value(serializer, map);
    pack_block(serializer, &map->slots, map->slots ? (map->mask + 1) * sizeof *map->slots : 0);
}
