#include "util/courier.h"

void carry_bytes(struct courier *courier, void *data, size_t size)
{
    if (!size)
        return;
    if (courier_delivers(courier)) {
        memcpy(data, courier->next, size);
        courier->next += size;
    } else {
        g_string_append_len(courier->packed, data, (gssize)size);
    }
}

void carry_block(struct courier *courier, void *data, size_t size)
{
    void **block = data;
    if (courier_delivers(courier))
        *block = g_malloc(size);
    carry_bytes(courier, *block, size);
}

void carry_string(struct courier *courier, char **text)
{
    size_t size = !courier_delivers(courier) && *text ? strlen(*text) + 1 : 0;
    carry_value(courier, &size);
    carry_block(courier, text, size);
}

void carry_text(struct courier *courier, const char **text, GStringChunk *strings)
{
    size_t size = !courier_delivers(courier) && *text ? strlen(*text) + 1 : 0;
    carry_value(courier, &size);
    if (courier_delivers(courier)) {
        /* Equal texts stay one, for those who compare them by address.  */
        *text = size ? g_string_chunk_insert_const(strings, courier->next) : NULL;
        courier->next += size;
    } else {
        carry_bytes(courier, (char *)*text, size);
    }
}

void carry_array(struct courier *courier, GArray *array)
{
    guint length = array->len;
    carry_value(courier, &length);
    g_array_set_size(array, length);
    carry_bytes(courier, array->data, (size_t)length * g_array_get_element_size(array));
}

void carry_idmap(struct courier *courier, struct idmap *map)
{
    carry_value(courier, map);
    carry_block(courier, &map->slots, map->slots ? (map->mask + 1) * sizeof *map->slots : 0);
}
