#include "view/json.h"

#include <math.h>

enum {
    FLUSH_SIZE = 1 << 16
};

struct json json_to_stream(FILE *out)
{
    return (struct json){.text = g_string_new(NULL), .out = out};
}

static void flush(struct json *json)
{
    (void)fwrite(json->text->str, 1, json->text->len, json->out);
    g_string_truncate(json->text, 0);
}

void json_finish(struct json *json)
{
    flush(json);
    g_string_free(g_steal_pointer(&json->text), TRUE);
}

static bool needs_escape(const char *at, gunichar character, enum json_escapes escapes)
{
    if (character < ' ' || character == 0x7f)
        return true;
    return escapes == JSON_FOR_HTML ? character == '<' && (at[1] == '/' || at[1] == '!')
                                    : character >= 0x80 && character < 0xa0;
}

void json_quote(GString *out, const char *text, size_t length, enum json_escapes escapes)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    g_string_append_c(out, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(out, '\\');
        if (needs_escape(at, character, escapes))
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_len(out, at, g_utf8_next_char(at) - at);
    }
    g_string_append_c(out, '"');
}

/* Writes what comes before a value, and returns the text to append the value to.  */
static GString *begin_value(struct json *json, const char *key)
{
    if (json->out && json->text->len >= FLUSH_SIZE)
        flush(json);
    if (json->needs_comma)
        g_string_append_c(json->text, ',');
    if (json->needs_break)
        g_string_append_c(json->text, '\n');
    json->needs_comma = true;
    json->needs_break = false;
    if (key) {
        json_quote(json->text, key, strlen(key), json->escapes);
        g_string_append_c(json->text, ':');
    }
    return json->text;
}

static void end_container(struct json *json, char bracket)
{
    g_string_append_c(json->text, bracket);
    json->needs_comma = true;
}

void json_begin_object(struct json *json, const char *key)
{
    json_verbatim(json, key, "{");
    json->needs_comma = false;
}

void json_end_object(struct json *json)
{
    end_container(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
    json_verbatim(json, key, "[");
    json->needs_comma = false;
}

void json_end_array(struct json *json)
{
    end_container(json, ']');
}

void json_break_line(struct json *json)
{
    json->needs_break = true;
}

void json_verbatim(struct json *json, const char *key, const char *value)
{
    GString *text = begin_value(json, key);
    g_string_append(text, value);
}

void json_string(struct json *json, const char *key, const char *text)
{
    if (text)
        json_quote(begin_value(json, key), text, strlen(text), json->escapes);
    else
        json_null(json, key);
}

void json_integer(struct json *json, const char *key, uint128 value)
{
    json_verbatim(json, key, number_decimal(value).text);
}

void json_bool(struct json *json, const char *key, bool value)
{
    json_verbatim(json, key, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
    json_verbatim(json, key, "null");
}

void json_real(struct json *json, const char *key, double value)
{
    json_verbatim(json, key, isfinite(value) ? number_real(value).text : "null");
}

void json_rounded(struct json *json, const char *key, double value, int digits)
{
    char format[16], text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    json_verbatim(json, key,
                  isfinite(value) ? g_ascii_formatd(text, sizeof text, format, value) : "null");
}

void json_cell(struct json *json, const char *key, const struct cell *cell)
{
    if (cell->type == CELL_TEXT)
        json_string(json, key, cell->text);
    else if (cell->type == CELL_INTEGER)
        json_integer(json, key, cell->integer);
    else
        json_real(json, key, cell->number);
}

const char *json_kind_key(enum kind kind)
{
    static const char *const keys[] = {
        [KIND_TEXT] = "text",           [KIND_NAME] = "name",       [KIND_INTEGER] = "integer",
        [KIND_COUNT] = "count",         [KIND_SECONDS] = "seconds", [KIND_TICKS] = "ticks",
        [KIND_BYTES] = "bytes",         [KIND_PERCENT] = "share",   [KIND_RATIO] = "ratio",
        [KIND_BYTE_RATE] = "byte_rate", [KIND_NUMBER] = "number",
    };
    return keys[kind];
}
