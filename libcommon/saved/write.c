#include "saved/saved.h"

#include "saved/schema.h"
#include "view/report-json.h"

struct writer {
    struct json json;
    const struct profile *profile;
    const struct names *names;
    uint32_t process;  /* of a per-process table's rows */
    uint32_t row;      /* how many the table has so far */
    struct json bytes; /* the table's strings that are not UTF-8 */
};

static void write_index(struct json *json, uint32_t index, bool optional)
{
    if (optional && index == NO_INDEX)
        json_null(json, NULL);
    else
        json_integer(json, NULL, index);
}

static void write_string(struct writer *writer, const struct field *field, const char *text)
{
    json_string(&writer->json, NULL, text);
    if (!text || g_utf8_validate(text, -1, NULL))
        return;
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    json_begin_array(&writer->bytes, NULL);
    json_integer(&writer->bytes, NULL, writer->row);
    json_string(&writer->bytes, NULL, field->key);
    json_string(&writer->bytes, NULL, encoded);
    json_end_array(&writer->bytes);
}

static void write_members(struct json *json, const struct communicator *communicator)
{
    json_begin_array(json, NULL);
    for (uint32_t i = 0; i < communicator->member_count; i++)
        write_index(json, communicator->members[i], true);
    json_end_array(json);
}

static uint32_t path_of_call(const struct writer *writer, uint32_t row)
{
    return ((const struct call_row *)writer->profile->calls.of[writer->process].data)[row].path;
}

static void write_field(struct writer *writer, const struct field *field, const char *row)
{
    struct json *json = &writer->json;
    const void *value =
        (field->in_definitions ? (const char *)writer->profile->definitions : row) + field->offset;
    switch (field->type) {
    case FIELD_UINT32:
    case FIELD_INDEX:
        write_index(json, *(const uint32_t *)value, field->optional);
        break;
    case FIELD_UINT64:
        json_integer(json, NULL, *(const uint64_t *)value);
        break;
    case FIELD_REAL:
        json_real(json, NULL, *(const double *)value);
        break;
    case FIELD_BOOL:
        json_bool(json, NULL, *(const bool *)value);
        break;
    case FIELD_STRING:
        write_string(writer, field, *(const char *const *)value);
        break;
    case FIELD_WORD:
        json_string(json, NULL, field->word(*(const unsigned *)value));
        break;
    case FIELD_CALL:
        json_integer(json, NULL, path_of_call(writer, *(const uint32_t *)value));
        break;
    case FIELD_MEMBERS:
        write_members(json, value);
        break;
    case FIELD_SELECTED:
        json_bool(json, NULL, writer->profile->selected[writer->row]);
        break;
    case FIELD_LABEL:
        json_string(json, NULL, names_short(writer->names, writer->row));
        break;
    }
}

static void write_rows(struct writer *writer, const struct table_schema *table, const void *rows,
                       size_t count)
{
    for (size_t i = 0; i < count; i++, writer->row++) {
        json_break_line(&writer->json);
        json_begin_array(&writer->json, NULL);
        if (table->home == HOME_PROCESS_TABLE)
            json_integer(&writer->json, NULL, writer->process);
        for (const struct field *field = table->fields; field->key; field++)
            write_field(writer, field, (const char *)rows + i * table->row_size);
        json_end_array(&writer->json);
    }
}

static void write_all_rows(struct writer *writer, enum table_id id)
{
    const struct table_schema *table = &saved_tables[id];
    const struct profile *profile = writer->profile;
    if (table->home == HOME_DEFINITIONS) {
        write_rows(writer, table,
                   G_STRUCT_MEMBER(const void *, profile->definitions, table->offset),
                   G_STRUCT_MEMBER(uint32_t, profile->definitions, table->count_offset));
    } else if (table->home == HOME_PROCESS_TABLE) {
        const struct process_table *rows = G_STRUCT_MEMBER_P(profile, table->offset);
        for (writer->process = 0; writer->process < rows->process_count; writer->process++)
            write_rows(writer, table, rows->of[writer->process].data,
                       rows->of[writer->process].count);
    } else if (id == SAVED_PATHS) {
        write_rows(writer, table, profile->paths, profile->path_count);
    } else if (id == SAVED_TRACE) {
        write_rows(writer, table, profile, 1);
    } else {
        g_autoptr(GPtrArray) sorted = diagnostics_sorted(profile->diagnostics);
        for (guint i = 0; i < sorted->len; i++)
            write_rows(writer, table, sorted->pdata[i], 1);
    }
}

static void write_table(struct writer *writer, enum table_id id)
{
    const struct table_schema *table = &saved_tables[id];
    struct json *json = &writer->json;
    g_autoptr(GString) bytes = g_string_new(NULL);
    writer->bytes = (struct json){.text = bytes};
    writer->row = 0;
    json_break_line(json);
    json_begin_object(json, table->key);
    json_begin_array(json, "columns");
    if (table->home == HOME_PROCESS_TABLE)
        json_string(json, NULL, "process");
    for (const struct field *field = table->fields; field->key; field++)
        json_string(json, NULL, field->key);
    json_end_array(json);
    json_begin_array(json, "rows");
    write_all_rows(writer, id);
    json_end_array(json);
    if (bytes->len) {
        json_break_line(json);
        json_begin_array(json, "bytes");
        json_verbatim(json, NULL, bytes->str);
        json_end_array(json);
    }
    json_end_object(json);
}

void saved_write(FILE *out, const struct profile *profile, const struct names *names,
                 const struct report *report)
{
    struct writer writer = {.json = json_to_stream(out), .profile = profile, .names = names};
    json_begin_object(&writer.json, NULL);
    json_string(&writer.json, "format", SAVED_FORMAT);
    json_integer(&writer.json, "version", SAVED_VERSION);
    json_string(&writer.json, "writer", PACKAGE_STRING);
    for (enum table_id id = 0; id < SAVED_TABLES; id++)
        write_table(&writer, id);
    json_break_line(&writer.json);
    report_write_json(&writer.json, "report", report, NULL);
    json_end_object(&writer.json);
    json_finish(&writer.json);
    (void)fputc('\n', out);
}
