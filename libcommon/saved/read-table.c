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

static const struct node *part_of(const struct loading *loading, enum table_id id, const char *key)
{
    return node_member(node_member(loading->document.root, saved_tables[id].key), key);
}

bool loading_count_rows(struct loading *loading, GError **error)
{
    for (enum table_id id = 0; id < SAVED_TABLES; id++) {
        const struct node *rows = part_of(loading, id, "rows");
        if (rows->type == NODE_ARRAY && part_of(loading, id, "columns")->type == NODE_ARRAY)
            loading->counts[id] = (uint32_t)node_length(rows);
        else if (!saved_tables[id].added ||
                 node_member(loading->document.root, saved_tables[id].key)->type != NODE_ABSENT)
            return fail(error, _("the saved profile is damaged: it lacks the table '%s'"),
                        saved_tables[id].key);
    }
    return true;
}

static bool read_below(const struct node *value, uint64_t limit, bool optional, uint32_t *result)
{
    *result = value->type == NODE_INTEGER ? (uint32_t)value->integer : NO_INDEX;
    return value->type == NODE_INTEGER ? value->integer < limit
                                       : value->type == NODE_NULL && optional;
}

static bool read_word(const struct field *field, const struct node *value, unsigned *result)
{
    for (*result = 0; field->word(*result); ++*result)
        if (g_strcmp0(field->word(*result), node_text(value)) == 0)
            return true;
    return false;
}

static bool read_members(struct loading *loading, const struct node *value,
                         struct communicator *communicator)
{
    communicator->member_count = (uint32_t)node_length(value);
    uint32_t *members =
        definitions_allocate(loading->definitions, communicator->member_count, sizeof *members);
    communicator->members = members;
    FOR_EACH_ELEMENT (member, value)
        if (!read_below(member, loading->counts[SAVED_PROCESSES], true, members++))
            return false;
    return value->type == NODE_ARRAY;
}

static bool read_field(struct loading *loading, const struct field *field, const struct node *value,
                       size_t row, void *result)
{
    switch (field->type) {
    case FIELD_UINT32:
        return read_below(value, UINT64_C(1) << 32, field->optional, result);
    case FIELD_INDEX:
    case FIELD_CALL:
        return read_below(value, loading->counts[field->target], field->optional, result);
    case FIELD_UINT64:
        *(uint64_t *)result = value->integer;
        return value->type == NODE_INTEGER;
    case FIELD_REAL:
        *(double *)result = node_number(value);
        return value->type == NODE_NULL || !isnan(node_number(value));
    case FIELD_BOOL:
    case FIELD_SELECTED:
        *(field->type == FIELD_BOOL ? (bool *)result : &loading->selected[row]) = value->integer;
        return value->type == NODE_BOOL;
    case FIELD_STRING:
        if (!node_text(value))
            return value->type == NODE_NULL && field->optional;
        *(const char **)result = definitions_keep(loading->definitions, value->text);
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

static void *place_of(const struct loading *loading, enum table_id id, void *rows, size_t row,
                      const struct field *field)
{
    return G_STRUCT_MEMBER_P(field->in_definitions ? loading->definitions : rows,
                             row * saved_tables[id].row_size + field->offset);
}

/* Puts FIELD at the place of its column among COLUMNS, or fills the rows with its default.  */
static bool find_column(struct loading *loading, enum table_id id, const struct field *field,
                        const struct field **columns, void *rows, GError **error)
{
    const struct node *names = part_of(loading, id, "columns");
    FOR_EACH_ELEMENT (name, names) {
        if (g_strcmp0(node_text(name), field->key) == 0) {
            *columns = field;
            return true;
        }
        columns++;
    }
    if (!field->added && names->type == NODE_ARRAY)
        return fail(error, _("the saved profile is damaged: '%s' lacks the column '%s'"),
                    saved_tables[id].key, field->key);
    for (size_t row = 0;
         (field->optional || field->type == FIELD_REAL) && row < loading->counts[id]; row++)
        read_field(loading, field, &(struct node){.type = NODE_NULL}, row,
                   place_of(loading, id, rows, row, field));
    return true;
}

/* ENTRY is [row, column, base64]: a string as it was before it was made valid UTF-8.  */
static bool restore_bytes(struct loading *loading, enum table_id id, void *rows,
                          const struct node *entry)
{
    uint32_t row = 0;
    if (entry->type != NODE_ARRAY || entry->descendants < 3 ||
        !read_below(&entry[1], loading->counts[id], false, &row))
        return false;
    const struct field *field = saved_tables[id].fields;
    while (field->key && g_strcmp0(field->key, node_text(&entry[2])) != 0)
        field++;
    if (!field->key)
        return true;
    if (field->type != FIELD_STRING || !node_text(&entry[3]))
        return false;
    gsize size = 0;
    g_autofree char *decoded = (char *)g_base64_decode(entry[3].text, &size);
    *(const char **)place_of(loading, id, rows, row, field) =
        g_string_chunk_insert_len(loading->definitions->strings, decoded, (gssize)size);
    return true;
}

bool loading_read_table(struct loading *loading, enum table_id id, void *rows, uint32_t *processes,
                        GError **error)
{
    const struct table_schema *table = &saved_tables[id];
    size_t width = node_length(part_of(loading, id, "columns")), row = 0;
    g_autofree const struct field **columns = g_new0(const struct field *, width);
    if (processes && !find_column(loading, id, &process_field, columns, rows, error))
        return false;
    for (const struct field *field = table->fields; field->key; field++)
        if (!find_column(loading, id, field, columns, rows, error))
            return false;

    const struct node *source = part_of(loading, id, "rows"),
                      *bytes = part_of(loading, id, "bytes");
    FOR_EACH_ELEMENT (cells, source) {
        if (cells->type != NODE_ARRAY || node_length(cells) != width)
            return fail(error,
                        _("the saved profile is damaged: row %zu of '%s' does not fit its columns"),
                        row, table->key);
        const struct node *cell = cells + 1;
        for (size_t i = 0; i < width; i++, cell = node_next(cell)) {
            const struct field *field = columns[i];
            if (field &&
                !read_field(loading, field, cell, row,
                            field == &process_field ? &processes[row]
                                                    : place_of(loading, id, rows, row, field)))
                return loading_fail(id, row, field->key, error);
        }
        row++;
    }
    FOR_EACH_ELEMENT (entry, bytes)
        if (!restore_bytes(loading, id, rows, entry))
            return fail(error, _("the saved profile is damaged: the 'bytes' of '%s' are invalid"),
                        table->key);
    return true;
}
