#include "saved/read-table.h"

#include <math.h>

#include "util/error.h"
#include "util/i18n.h"

static const struct field process_field = {
    .key = "process", .type = FIELD_INDEX, .target = SAVED_PROCESSES};

bool loading_fail(enum table_id id, size_t row, const char *column, GError **error)
{
    return fail(error, _("the saved profile is damaged: row %zu of '%s' has an impossible '%s'"),
                row, saved_tables[id].key, column);
}

/* The array KEY of a table, or NULL.  */
static struct json_object *part_of(const struct loading *loading, enum table_id id, const char *key)
{
    struct json_object *part = json_object_object_get(
        json_object_object_get(loading->document.root, saved_tables[id].key), key);
    return json_object_is_type(part, json_type_array) ? part : NULL;
}

bool loading_count_rows(struct loading *loading, GError **error)
{
    for (enum table_id id = 0; id < SAVED_TABLES; id++) {
        struct json_object *rows = part_of(loading, id, "rows");
        if (!rows || !part_of(loading, id, "columns"))
            return fail(error, _("the saved profile is damaged: it lacks the table '%s'"),
                        saved_tables[id].key);
        loading->counts[id] =
            (uint32_t)(loading->document.plain[id].count + json_object_array_length(rows));
    }
    return true;
}

/* NULL unless VALUE is a string.  */
static const char *string_of(struct json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

static bool read_integer(struct json_object *value, uint64_t *integer)
{
    if (!json_object_is_type(value, json_type_int) || json_object_get_int64(value) < 0)
        return false;
    *integer = json_object_get_uint64(value);
    return true;
}

static bool read_below(struct json_object *value, uint64_t limit, bool optional, uint32_t *result)
{
    uint64_t integer = NO_INDEX;
    bool valid = value ? read_integer(value, &integer) && integer < limit : optional;
    *result = (uint32_t)integer;
    return valid;
}

static bool read_word(const struct field *field, struct json_object *value, unsigned *result)
{
    for (*result = 0; field->word(*result); ++*result)
        if (g_strcmp0(field->word(*result), string_of(value)) == 0)
            return true;
    return false;
}

static bool read_members(struct loading *loading, struct json_object *value,
                         struct communicator *communicator)
{
    if (!json_object_is_type(value, json_type_array))
        return false;
    communicator->member_count = (uint32_t)json_object_array_length(value);
    uint32_t *members =
        definitions_allocate(loading->definitions, communicator->member_count, sizeof *members);
    communicator->members = members;
    for (uint32_t i = 0; i < communicator->member_count; i++)
        if (!read_below(json_object_array_get_idx(value, i), loading->counts[SAVED_PROCESSES], true,
                        &members[i]))
            return false;
    return true;
}

static bool read_field(struct loading *loading, const struct field *field,
                       struct json_object *value, size_t row, void *result)
{
    switch (field->type) {
    case FIELD_UINT32:
        return read_below(value, UINT64_C(1) << 32, field->optional, result);
    case FIELD_INDEX:
    case FIELD_CALL:
        return read_below(value, loading->counts[field->target], field->optional, result);
    case FIELD_UINT64:
        return read_integer(value, result);
    case FIELD_REAL:
        *(double *)result = value ? json_object_get_double(value) : NAN;
        return !value || json_object_is_type(value, json_type_double) ||
               json_object_is_type(value, json_type_int);
    case FIELD_BOOL:
    case FIELD_SELECTED:
        *(field->type == FIELD_BOOL ? (bool *)result : &loading->selected[row]) =
            json_object_get_boolean(value);
        return json_object_is_type(value, json_type_boolean);
    case FIELD_STRING:
        if (!string_of(value))
            return !value && field->optional;
        *(const char **)result = definitions_keep(loading->definitions, string_of(value));
        return true;
    case FIELD_WORD:
        return read_word(field, value, result);
    case FIELD_MEMBERS:
        return read_members(loading, value, result);
    case FIELD_LABEL:
        break;
    }
    return true;
}

/* Where the file has each of the FIELDS.  */
static bool find_columns(const struct loading *loading, enum table_id id, const GPtrArray *fields,
                         size_t *places, GError **error)
{
    struct json_object *columns = part_of(loading, id, "columns");
    size_t count = json_object_array_length(columns);
    for (guint i = 0; i < fields->len; i++) {
        const char *key = ((const struct field *)fields->pdata[i])->key;
        while (places[i] < count &&
               g_strcmp0(string_of(json_object_array_get_idx(columns, places[i])), key) != 0)
            places[i]++;
        if (places[i] == count)
            return fail(error, _("the saved profile is damaged: '%s' lacks the column '%s'"),
                        saved_tables[id].key, key);
    }
    return true;
}

/* ENTRY is [row, column, base64]: a string as it was before it was made valid UTF-8.  */
static bool restore_bytes(struct loading *loading, enum table_id id, char *rows,
                          struct json_object *entry)
{
    uint32_t row = 0;
    if (!json_object_is_type(entry, json_type_array) ||
        !read_below(json_object_array_get_idx(entry, 0), loading->counts[id], false, &row))
        return false;
    const char *key = string_of(json_object_array_get_idx(entry, 1));
    const char *encoded = string_of(json_object_array_get_idx(entry, 2));
    const struct field *field = saved_tables[id].fields;
    while (field->key && g_strcmp0(field->key, key) != 0)
        field++;
    if (!field->key)
        return true;
    if (field->type != FIELD_STRING || !encoded)
        return false;
    gsize size = 0;
    g_autofree char *decoded = (char *)g_base64_decode(encoded, &size);
    G_STRUCT_MEMBER(const char *, rows, row *saved_tables[id].row_size + field->offset) =
        g_string_chunk_insert_len(loading->definitions->strings, decoded, (gssize)size);
    return true;
}

bool loading_read_table(struct loading *loading, enum table_id id, void *rows, uint32_t *processes,
                        GError **error)
{
    const struct table_schema *table = &saved_tables[id];
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    if (processes)
        g_ptr_array_add(fields, (void *)&process_field);
    for (const struct field *field = table->fields; field->key; field++)
        g_ptr_array_add(fields, (void *)field);
    g_autofree size_t *places = g_new0(size_t, fields->len);
    if (!find_columns(loading, id, fields, places, error))
        return false;

    struct json_object *source = part_of(loading, id, "rows");
    size_t width = json_object_array_length(part_of(loading, id, "columns"));
    const struct plain_rows *plain = &loading->document.plain[id];
    for (size_t row = 0; row < loading->counts[id]; row++) {
        struct json_object *cells =
            row < plain->count ? NULL : json_object_array_get_idx(source, row - plain->count);
        if (row < plain->count ? plain->width != width
                               : !json_object_is_type(cells, json_type_array) ||
                                     json_object_array_length(cells) != width)
            return fail(error,
                        _("the saved profile is damaged: row %zu of '%s' does not fit its columns"),
                        row, table->key);
        for (guint i = 0; i < fields->len; i++) {
            const struct field *field = fields->pdata[i];
            void *result = processes && i == 0
                               ? (void *)&processes[row]
                               : (char *)rows + row * table->row_size + field->offset;
            struct json_object *value =
                cells ? json_object_array_get_idx(cells, places[i]) : loading->integer;
            if (!cells)
                json_object_set_uint64(
                    value, g_array_index(plain->cells, uint64_t, row * width + places[i]));
            if (!read_field(loading, field, value, row, result))
                return loading_fail(id, row, field->key, error);
        }
    }
    struct json_object *bytes = part_of(loading, id, "bytes");
    for (size_t i = 0; bytes && i < json_object_array_length(bytes); i++)
        if (!restore_bytes(loading, id, rows, json_object_array_get_idx(bytes, i)))
            return fail(error, _("the saved profile is damaged: the 'bytes' of '%s' are invalid"),
                        table->key);
    return true;
}
