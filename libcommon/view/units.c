#include "view/units.h"

#include <math.h>
#include <string.h>

#include "util/i18n.h"

#define LARGEST_PLAIN 1e21
#define SMALLEST_PLAIN 1e-5

/* Units that grow by a constant factor.  */
static const struct ladder {
    double first;
    double step;
    const char *units[8];
} ladders[KIND_NUMBER + 1] = {
    [KIND_SECONDS] = {1e-9, 1000, {"ns", "\u00b5s", "ms", "s"}},
    [KIND_BYTES] = {1, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}},
    [KIND_BYTE_RATE] = {1, 1024, {"B/s", "KiB/s", "MiB/s", "GiB/s", "TiB/s", "PiB/s", "EiB/s"}},
    [KIND_PERCENT] = {0.01, 1, {"%"}},
};

static void choose_unit(struct scale *scale, enum kind kind, double largest)
{
    const struct ladder *ladder = &ladders[kind];
    if (!ladder->units[0])
        return;
    if (largest == 0 && kind == KIND_SECONDS)
        largest = 1;
    size_t rung = 0;
    scale->size = ladder->first;
    /* 999.7 ms would be rounded to 1,000 ms.  */
    for (; ladder->units[rung + 1] && largest / scale->size >= ladder->step - 0.5; rung++)
        scale->size *= ladder->step;
    scale->unit = ladder->units[rung];
}

/* So that NUMBER has three significant digits.  */
static int decimals_for(double number)
{
    return number > 0 ? (int)fmax(0, 2 - floor(log10(number / 0.9995))) : 0;
}

static const char *mark(const char *translated, const char *message, const char *english)
{
    return strcmp(translated, message) == 0 || strlen(translated) > 3 ? english : translated;
}

struct scale scale_for(enum kind kind, double largest)
{
    /* TRANSLATORS: Give the character alone: "," in German.  */
    const char *point = N_("decimal mark");
    /* TRANSLATORS: Give the character alone: "." in German.  */
    const char *separator = N_("thousands separator");
    struct scale scale = {
        .unit = "",
        .size = 1,
        .point = mark(_(point), point, "."),
        .separator = kind == KIND_INTEGER ? "" : mark(_(separator), separator, ","),
    };
    largest = isfinite(largest) ? fabs(largest) : 0;
    choose_unit(&scale, kind, largest);
    largest /= scale.size;
    if (kind == KIND_PERCENT)
        scale.decimals = 1;
    else if (kind == KIND_RATIO)
        scale.decimals = MIN(decimals_for(largest), 2);
    else if (largest > 0 && largest < SMALLEST_PLAIN)
        scale.scientific = true;
    else if (kind != KIND_INTEGER && kind != KIND_TICKS)
        scale.decimals = decimals_for(largest);
    return scale;
}

static bool is_whole(const struct scale *scale, enum kind kind, double number)
{
    bool measured = kind == KIND_SECONDS || kind == KIND_PERCENT || kind == KIND_RATIO;
    return !measured && number / scale->size == floor(number / scale->size);
}

struct scale scale_for_column(const struct table *table, size_t index, size_t rows)
{
    const struct column *column = table_column_at(table, index);
    double largest = 0;
    double smallest = INFINITY;
    for (size_t row = 0; row < rows; row++) {
        double number = fabs(table_cell(table, row, index)->number);
        largest = fmax(largest, number);
        if (number > 0)
            smallest = fmin(smallest, number);
    }
    struct scale scale = scale_for(column->kind, largest);
    if (column->kind == KIND_NUMBER && column->unit)
        scale.unit = column->unit;

    bool whole = true;
    for (size_t row = 0; whole && row < rows; row++) {
        double number = table_cell(table, row, index)->number;
        whole = isnan(number) || is_whole(&scale, column->kind, number);
    }
    if (whole)
        scale.decimals = 0;
    else if (column->kind == KIND_COUNT)
        scale.decimals = MAX(scale.decimals, 1);
    else if (column->kind != KIND_PERCENT && column->kind != KIND_INTEGER &&
             column->kind != KIND_TICKS) {
        /* Up to two more digits, to give the smallest number two.  */
        int wanted = decimals_for(smallest / scale.size) - 1;
        scale.decimals = CLAMP(wanted, scale.decimals, scale.decimals + 2);
    }
    return scale;
}

/* PLAIN, a number as the C locale writes it, with the language's marks.  */
static struct quantity punctuate(const struct scale *scale, const char *sign, const char *plain)
{
    struct quantity result;
    char *end = g_stpcpy(result.text, sign);
    size_t digits = strspn(plain, "0123456789");
    for (size_t i = 0; plain[i]; i++) {
        if (i > 0 && i < digits && (digits - i) % 3 == 0)
            end = g_stpcpy(end, scale->separator);
        if (plain[i] == '.')
            end = g_stpcpy(end, scale->point);
        else
            *end++ = plain[i];
    }
    *end = '\0';
    return result;
}

/* UNITS counts the last decimal place.  */
static struct quantity fixed_point(const struct scale *scale, const char *sign, uint128 units)
{
    char plain[48];
    char *start = plain + sizeof plain;
    *--start = '\0';
    for (int place = 0; units > 0 || place <= scale->decimals; place++, units /= 10) {
        if (place > 0 && place == scale->decimals)
            *--start = '.';
        *--start = (char)('0' + (int)(units % 10));
    }
    return punctuate(scale, sign, start);
}

struct quantity scale_number(const struct scale *scale, double number)
{
    if (!isfinite(number))
        return (struct quantity){""};
    const char *sign = number < 0 ? "-" : "";
    double size = fabs(number) / scale->size;
    if (size >= LARGEST_PLAIN || (scale->scientific && size > 0)) {
        char plain[G_ASCII_DTOSTR_BUF_SIZE];
        return punctuate(scale, sign, g_ascii_formatd(plain, sizeof plain, "%.2e", size));
    }
    double units = round(size * pow(10, scale->decimals));
    if (units == 0 && number != 0)
        return fixed_point(scale, number < 0 ? ">-" : "<", 1);
    return fixed_point(scale, sign, (uint128)units);
}

struct quantity scale_cell(const struct scale *scale, const struct cell *cell)
{
    if (cell->type == CELL_INTEGER && scale->size == 1 && scale->decimals == 0)
        return fixed_point(scale, "", cell->integer);
    return scale_number(scale, cell->number);
}

struct quantity units_quantity(enum kind kind, double number)
{
    struct scale scale = scale_for(kind, number);
    if (is_whole(&scale, kind, number))
        scale.decimals = 0;
    struct quantity result = scale_number(&scale, number);
    if (*scale.unit && *result.text) {
        g_strlcat(result.text, " ", sizeof result.text);
        g_strlcat(result.text, scale.unit, sizeof result.text);
    }
    return result;
}

struct quantity units_seconds(double seconds)
{
    return units_quantity(KIND_SECONDS, seconds);
}

struct quantity units_bytes(double bytes)
{
    return units_quantity(KIND_BYTES, bytes);
}

struct quantity units_byte_rate(double bytes_a_second)
{
    return units_quantity(KIND_BYTE_RATE, bytes_a_second);
}

struct quantity units_count(uint128 count)
{
    struct scale scale = scale_for(KIND_COUNT, 0);
    return fixed_point(&scale, "", count);
}

struct quantity units_percent(double fraction)
{
    return units_quantity(KIND_PERCENT, fraction);
}

struct quantity units_number(double number)
{
    return units_quantity(KIND_NUMBER, number);
}
