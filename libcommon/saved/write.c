#include "saved/saved.h"

#include "saved/schema.h"
#include "view/json.h"

struct writer {
    FILE *out;
    const struct profile *profile;
    const struct names *names;
    uint32_t process; /* of a per-process table's rows */
    uint32_t row;     /* how many the table has so far */
    GString *bytes;   /* the table's strings that are not UTF-8 */
};

static void write_index(FILE *out, uint32_t index, bool optional)
{
    if (optional && index == NO_INDEX)
        (void)fputs_unlocked("null", out);
    else
        json_write_integer(out, index);
}

static void write_string(struct writer *writer, const struct field *field, const char *text)
{
    json_write_string(writer->out, text);
    if (!text || g_utf8_validate(text, -1, NULL))
        return;
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_string_append_printf(writer->bytes, "%s[%u,\"%s\",\"%s\"]", writer->bytes->len ? "," : "",
                           writer->row, field->key, encoded);
}

static void write_members(FILE *out, const struct communicator *communicator)
{
    (void)putc_unlocked('[', out);
    for (uint32_t i = 0; i < communicator->member_count; i++) {
        if (i)
            (void)putc_unlocked(',', out);
        write_index(out, communicator->members[i], true);
    }
    (void)putc_unlocked(']', out);
}

static uint32_t path_of_call(const struct writer *writer, uint32_t row)
{
    return ((const struct call_row *)writer->profile->calls.of[writer->process].data)[row].path;
}

static void write_field(struct writer *writer, const struct field *field, const char *row)
{
    FILE *out = writer->out;
    const void *value = row + field->offset;
    switch (field->type) {
    case FIELD_UINT32:
    case FIELD_INDEX:
        write_index(out, *(const uint32_t *)value, field->optional);
        break;
    case FIELD_UINT64:
        json_write_integer(out, *(const uint64_t *)value);
        break;
    case FIELD_REAL:
        json_write_real(out, *(const double *)value);
        break;
    case FIELD_BOOL:
        json_write_bool(out, *(const bool *)value);
        break;
    case FIELD_STRING:
        write_string(writer, field, *(const char *const *)value);
        break;
    case FIELD_WORD:
        json_write_string(out, field->word(*(const unsigned *)value));
        break;
    case FIELD_CALL:
        json_write_integer(out, path_of_call(writer, *(const uint32_t *)value));
        break;
    case FIELD_MEMBERS:
        write_members(out, value);
        break;
    case FIELD_SELECTED:
        json_write_bool(out, writer->profile->selected[writer->row]);
        break;
    case FIELD_LABEL:
        json_write_string(out, names_short(writer->names, writer->row));
        break;
    }
}

static void write_rows(struct writer *writer, const struct table_schema *table, const void *rows,
                       size_t count)
{
    for (size_t i = 0; i < count; i++, writer->row++) {
        (void)fputs_unlocked(writer->row ? ",\n[" : "\n[", writer->out);
        if (table->home == HOME_PROCESS_TABLE)
            json_write_integer(writer->out, writer->process);
        for (const struct field *field = table->fields; field->key; field++) {
            if (field > table->fields || table->home == HOME_PROCESS_TABLE)
                (void)putc_unlocked(',', writer->out);
            write_field(writer, field, (const char *)rows + i * table->row_size);
        }
        (void)putc_unlocked(']', writer->out);
    }
}

static void write_own_rows(struct writer *writer, enum table_id id)
{
    const struct profile *profile = writer->profile;
    const struct definitions *definitions = profile->definitions;
    if (id == SAVED_PATHS) {
        write_rows(writer, &saved_tables[id], profile->paths, profile->path_count);
    } else if (id == SAVED_TRACE) {
        struct trace_row row = {.path = definitions->path,
                                .format = definitions->format,
                                .creator = definitions->creator,
                                .ticks_per_second = definitions->ticks_per_second,
                                .resolution_assumed = definitions->resolution_assumed,
                                .origin = profile->origin,
                                .begin = profile->begin,
                                .end = profile->end,
                                .shrunk_from = definitions->shrunk_from,
                                .from_summaries = profile->from_summaries,
                                .has_waits = profile->has_waits};
        write_rows(writer, &saved_tables[id], &row, 1);
    } else {
        g_autoptr(GPtrArray) sorted = diagnostics_sorted(profile->diagnostics);
        for (guint i = 0; i < sorted->len; i++)
            write_rows(writer, &saved_tables[id], sorted->pdata[i], 1);
    }
}

static void write_table(struct writer *writer, enum table_id id)
{
    const struct table_schema *table = &saved_tables[id];
    const struct definitions *definitions = writer->profile->definitions;
    (void)fprintf(writer->out, "\"%s\":{\"columns\":[%s", table->key,
                  table->home == HOME_PROCESS_TABLE ? "\"process\"," : "");
    for (const struct field *field = table->fields; field->key; field++)
        (void)fprintf(writer->out, "\"%s\"%s", field->key, field[1].key ? "," : "],\"rows\":[");
    writer->row = 0;
    g_string_truncate(writer->bytes, 0);
    if (table->home == HOME_OWN) {
        write_own_rows(writer, id);
    } else if (table->home == HOME_DEFINITIONS) {
        write_rows(writer, table, G_STRUCT_MEMBER(const void *, definitions, table->offset),
                   G_STRUCT_MEMBER(uint32_t, definitions, table->count_offset));
    } else {
        const struct process_table *rows = G_STRUCT_MEMBER_P(writer->profile, table->offset);
        for (writer->process = 0; writer->process < rows->process_count; writer->process++)
            write_rows(writer, table, rows->of[writer->process].data,
                       rows->of[writer->process].count);
    }
    if (writer->bytes->len)
        (void)fprintf(writer->out, "],\n\"bytes\":[%s", writer->bytes->str);
    (void)fputs("]},\n", writer->out);
}

void saved_write(FILE *out, const struct profile *profile, const struct names *names,
                 const struct report *report)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    struct writer writer = {.out = out, .profile = profile, .names = names, .bytes = bytes};
    (void)fprintf(out, "{\"format\":\"%s\",\"version\":%d,\n", SAVED_FORMAT, SAVED_VERSION);
    for (enum table_id id = 0; id < SAVED_TABLES; id++)
        write_table(&writer, id);
    (void)fputs("\"report\":", out);
    saved_write_report(out, report);
    (void)fputs("}\n", out);
}
