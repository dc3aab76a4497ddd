#include "view/json.h"

#include <math.h>

static bool needs_escape(const char *at)
{
    return (unsigned char)*at < ' ' || *at == 0x7f ||
           (*at == '<' && (at[1] == '/' || at[1] == '!'));
}

void json_write_string(FILE *out, const char *text)
{
    if (!text) {
        (void)fputs_unlocked("null", out);
        return;
    }
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    (void)putc_unlocked('"', out);
    for (const char *at = mended ? mended : text; *at; at++) {
        if (*at == '"' || *at == '\\')
            (void)putc_unlocked('\\', out);
        if (needs_escape(at))
            (void)fprintf(out, "\\u%04x", (unsigned)*at);
        else
            (void)putc_unlocked(*at, out);
    }
    (void)putc_unlocked('"', out);
}

void json_write_integer(FILE *out, uint128 value)
{
    (void)fputs_unlocked(number_decimal(value).text, out);
}

void json_write_real(FILE *out, double value)
{
    (void)fputs_unlocked(isfinite(value) ? number_real(value).text : "null", out);
}

void json_write_bool(FILE *out, bool value)
{
    (void)fputs_unlocked(value ? "true" : "false", out);
}

void json_write_cell(FILE *out, const struct cell *cell)
{
    if (cell->type == CELL_TEXT)
        json_write_string(out, cell->text);
    else if (cell->type == CELL_INTEGER)
        json_write_integer(out, cell->integer);
    else
        json_write_real(out, cell->number);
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
