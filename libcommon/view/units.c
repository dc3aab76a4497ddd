#include "view/units.h"

#include <math.h>
#include <string.h>

#include "util/i18n.h"

#define LARGEST_PLAIN 1e21
#define SMALLEST_PLAIN 1e-5
/* Of columns that share a unit.  */
#define LARGEST_SHARED 1e5
#define MOST_SHARING 16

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

/* Of the sizes that are not 0.  */
struct spread {
    double smallest, typical, largest;
};

static struct spread spread_of(const struct table *table, size_t column, size_t rows)
{
    struct spread spread = {.smallest = INFINITY};
    double exponents = 0;
    double count = 0;
    for (size_t row = 0; row < rows; row++) {
        double size = fabs(table_cell(table, row, column)->number);
        if (size > 0) {
            spread.smallest = MIN(spread.smallest, size);
            spread.largest = MAX(spread.largest, size);
            exponents += ilogb(size);
            count++;
        }
    }
    spread.typical = count > 0 ? exp2(exponents / count) : 0;
    return spread;
}

static bool is_whole_column(const struct scale *scale, const struct table *table, size_t column,
                            size_t rows)
{
    enum kind kind = table_column_at(table, column)->kind;
    for (size_t row = 0; row < rows; row++) {
        double number = table_cell(table, row, column)->number;
        if (!isnan(number) && !is_whole(scale, kind, number))
            return false;
    }
    return true;
}

static struct scale unit_for_column(enum kind kind, struct spread spread)
{
    struct scale scale = scale_for(kind, spread.largest);
    /* One call of main that takes seconds must not hide a column of microseconds.  */
    if (ladders[kind].step > 1 && spread.typical < scale.size / 200) {
        choose_unit(&scale, kind, spread.typical);
        scale.decimals = 0;
    }
    return scale;
}

/* SCALE, with the decimals that the column needs in that unit.  */
static struct scale fit_to_column(struct scale scale, const struct table *table, size_t column,
                                  size_t rows, struct spread spread)
{
    enum kind kind = table_column_at(table, column)->kind;
    if (kind == KIND_NUMBER && table_column_at(table, column)->unit)
        scale.unit = table_column_at(table, column)->unit;

    if (is_whole_column(&scale, table, column, rows)) {
        scale.decimals = 0;
    } else if (kind == KIND_COUNT) {
        scale.decimals = MAX(scale.decimals, 1);
    } else if (kind != KIND_PERCENT && kind != KIND_INTEGER && kind != KIND_TICKS) {
        /* Up to two more digits, to give the smallest number two.  */
        int wanted = decimals_for(spread.smallest / scale.size) - 1;
        scale.decimals = CLAMP(wanted, scale.decimals, scale.decimals + 2);
        scale.decimals += table_column_at(table, column)->extra_digits;
    }
    return scale;
}

struct scale scale_for_column(const struct table *table, size_t column, size_t rows)
{
    struct spread spread = spread_of(table, column, rows);
    struct scale scale = unit_for_column(table_column_at(table, column)->kind, spread);
    return fit_to_column(scale, table, column, rows, spread);
}

/* Whether numbers with SPREAD lose no digit in units of SIZE, and stay short.  */
static bool suits(enum kind kind, struct spread spread, double size)
{
    double own = unit_for_column(kind, spread).size;
    return size == own || (size < own && spread.largest / size < LARGEST_SHARED);
}

struct scale scale_among_columns(const struct table *table, size_t column, size_t rows)
{
    enum kind kind = table_column_at(table, column)->kind;
    if (ladders[kind].step <= 1)
        return scale_for_column(table, column, rows);
    struct spread spreads[MOST_SHARING];
    size_t count = 0;
    for (size_t i = 0; i < table_column_count(table) && count < MOST_SHARING; i++)
        if (table_column_at(table, i)->kind == kind)
            spreads[count++] = spread_of(table, i, rows);

    struct scale shared = {0};
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        struct scale candidate = unit_for_column(kind, spreads[i]);
        size_t suited = 0;
        for (size_t j = 0; j < count; j++)
            suited += suits(kind, spreads[j], candidate.size);
        if (spreads[i].largest > 0 &&
            (suited > most || (suited == most && candidate.size > shared.size))) {
            most = suited;
            shared = candidate;
        }
    }
    struct spread spread = spread_of(table, column, rows);
    if (most == 0 || shared.size == unit_for_column(kind, spread).size ||
        !suits(kind, spread, shared.size))
        return scale_for_column(table, column, rows);
    shared.decimals = 0;
    return fit_to_column(shared, table, column, rows, spread);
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

struct quantity scale_quantity(const struct scale *scale, double number)
{
    struct quantity result = scale_number(scale, number);
    if (*scale->unit && *result.text) {
        g_strlcat(result.text, " ", sizeof result.text);
        g_strlcat(result.text, scale->unit, sizeof result.text);
    }
    return result;
}

struct quantity units_quantity(enum kind kind, double number)
{
    struct scale scale = scale_for(kind, number);
    if (is_whole(&scale, kind, number))
        scale.decimals = 0;
    return scale_quantity(&scale, number);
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

bool units_joined_at(const char *text, const char *space)
{
    if (space == text || !g_ascii_isdigit(space[-1]))
        return false;
    for (size_t kind = 0; kind < G_N_ELEMENTS(ladders); kind++)
        for (const char *const *unit = ladders[kind].units; *unit; unit++) {
            size_t length = strlen(*unit);
            if (strncmp(space + 1, *unit, length) == 0 && !g_ascii_isalnum(space[1 + length]))
                return true;
        }
    return false;
}
