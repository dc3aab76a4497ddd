#include "view/csv.h"

static bool needs_quotes(const char *name, char separator)
{
    return strchr(name, separator) || strpbrk(name, "\"\r\n");
}

static bool looks_like_formula(const char *name)
{
    return *name && strchr("=+-@", *name);
}

char *csv_quote_for(const char *name, char separator)
{
    GString *field = g_string_new(looks_like_formula(name) ? "'" : "");
    g_string_append(field, name);
    if (needs_quotes(name, separator)) {
        g_string_replace(field, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(field, '"'), '"');
    }
    return g_string_free(field, FALSE);
}

char *csv_quote(const char *name)
{
    return csv_quote_for(name, ';');
}

static void write_field(FILE *out, const char *text)
{
    (void)putc_unlocked(';', out);
    (void)fputs(text, out);
}

void csv_name(FILE *out, const char *name)
{
    g_autofree char *quoted =
        needs_quotes(name, ';') || looks_like_formula(name) ? csv_quote(name) : NULL;
    write_field(out, quoted ? quoted : name);
}

void csv_integer(FILE *out, uint128 value)
{
    write_field(out, number_decimal(value).text);
}

void csv_real(FILE *out, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    write_field(out, g_ascii_formatd(text, sizeof text, "%.9g", value));
}
