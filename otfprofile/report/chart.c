#include "otfprofile/report/chart.h"

#include <math.h>

#include "util/i18n.h"

/* So that rounding never adds a tick.  */
#define SLACK 1e-9
#define LARGEST_PLAIN_LABEL 1e10
/* Beyond these, the arithmetic of an axis would overflow.  */
#define LARGEST 1e200
#define SMALLEST 1e-200

struct chart_data chart_data_of(const struct table *table, size_t most_rows, size_t most_series)
{
    struct chart_data data = {.table = table, .unit = ""};
    data.rows = MIN(table_row_count(table), most_rows);
    if (table->chart_rows)
        data.rows = MIN(data.rows, table->chart_rows);
    for (size_t i = 0; i < table_column_count(table); i++) {
        const struct column *column = table_column_at(table, i);
        if (column->plot == PLOT_NONE)
            continue;
        size_t *count = &data.role_counts[column->plot];
        if (*count < MIN(most_series, CHART_MOST_SERIES))
            data.columns[column->plot][(*count)++] = i;
        else
            data.omitted_series += column->plot == PLOT_VALUE;
        data.kind = column->kind;
        if (column->kind == KIND_NUMBER && column->unit)
            data.unit = column->unit;
    }
    data.series_count = data.role_counts[PLOT_VALUE];
    return data;
}

double chart_number(const struct chart_data *data, size_t row, size_t series, enum plot role)
{
    if (series >= data->role_counts[role])
        return NAN;
    return table_cell(data->table, row, data->columns[role][series])->number;
}

const char *chart_series_name(const struct chart_data *data, size_t series)
{
    const struct column *column = table_column_at(data->table, data->columns[PLOT_VALUE][series]);
    return column->series ? column->series : column->title;
}

char *chart_row_label(const struct chart_data *data, size_t row)
{
    const struct cell *cell = table_cell(data->table, row, 0);
    if (cell->type == CELL_TEXT)
        return g_strdup(cell->text);
    return g_strdup(units_quantity(table_column_at(data->table, 0)->kind, cell->number).text);
}

char *chart_axis_title(const struct chart_data *data, const struct axis *axis)
{
    const char *label = data->table->value_label;
    if (!label)
        label = data->series_count == 1 ? chart_series_name(data, 0) : data->table->title;
    g_autofree char *title =
        *axis->unit ? g_strdup_printf("%s (%s)", label, axis->unit) : g_strdup(label);
    return axis->logarithmic ? g_strdup_printf(_("%s, logarithmic scale"), title)
                             : g_steal_pointer(&title);
}

double axis_position(const struct axis *axis, double number)
{
    if (axis->logarithmic)
        number = number > 0 ? log2(number) : axis->low;
    return fmin(fmax((number - axis->low) / (axis->high - axis->low), 0), 1);
}

struct range {
    double least, most; /* with 0 */
    double least_positive;
    bool whole;
};

static struct range range_of(const struct chart_data *data)
{
    struct range range = {.least_positive = LARGEST, .whole = true};
    for (size_t row = 0; row < data->rows; row++)
        for (enum plot role = PLOT_VALUE; role < PLOT_ROLES; role++)
            for (size_t series = 0; series < data->role_counts[role]; series++) {
                double number = chart_number(data, row, series, role);
                if (isnan(number) || fabs(number) < SMALLEST)
                    continue;
                range.least = fmin(range.least, fmax(number, -LARGEST));
                range.most = fmax(range.most, fmin(number, LARGEST));
                range.whole &= number == floor(number);
                if (number > 0)
                    range.least_positive = fmin(range.least_positive, number);
            }
    return range;
}

static void add_tick(struct axis *axis, double number, struct quantity label)
{
    axis->ticks[axis->tick_count].position = axis_position(axis, number);
    axis->ticks[axis->tick_count++].label = label;
}

/* The Nth of ..., 0.5, 1, 2, 5, 10, ..., where the 0th is 1.  */
static double round_number(int n)
{
    static const double leading[] = {1, 2, 5};
    int digit = (n % 3 + 3) % 3;
    int exponent = (n - digit) / 3;
    return leading[digit] * pow(10, exponent);
}

static struct axis linear_axis(const struct chart_data *data, struct range range, size_t most_ticks)
{
    if (range.least == range.most)
        range.most = 1;
    struct scale scale = scale_for(data->kind, fmax(range.most, -range.least));
    double least = range.least / scale.size;
    double most = range.most / scale.size;
    int n = 3 * ((int)floor(log10(most - least)) - 1);
    if (range.whole && scale.size == 1 && data->kind != KIND_SECONDS)
        n = MAX(n, 0);
    double step = 0;
    double first = 0;
    double last = 0;
    do {
        step = round_number(n++);
        first = floor(least / step + SLACK);
        last = ceil(most / step - SLACK);
    } while (last - first >= (double)most_ticks);

    scale.decimals = (int)fmax(0, -floor(log10(step) + SLACK));
    scale.scientific |= fmax(most, -least) >= LARGEST_PLAIN_LABEL;
    if (scale.scientific)
        scale.decimals = 0;
    struct axis axis = {.low = first * step * scale.size,
                        .high = last * step * scale.size,
                        .unit = *data->unit ? data->unit : scale.unit};
    for (int tick = (int)first; tick <= (int)last; tick++) {
        double number = tick * step * scale.size;
        add_tick(&axis, number, scale_number(&scale, number));
    }
    return axis;
}

/* Round numbers need no zeros after the point.  */
static struct quantity round_label(enum kind kind, double number)
{
    struct scale scale = scale_for(kind, number);
    double shown = number / scale.size;
    struct scale plain = scale_for(KIND_NUMBER, shown);
    for (scale.decimals = 0; scale.decimals < plain.decimals; scale.decimals++) {
        double digits = shown * pow(10, scale.decimals);
        if (fabs(digits - round(digits)) < digits * SLACK)
            break;
    }
    scale.scientific = plain.scientific || shown >= LARGEST_PLAIN_LABEL;
    return scale_quantity(&scale, number);
}

/* Powers of 2 make no round durations, so those get powers of 10.  */
static struct axis log_axis(const struct chart_data *data, struct range range, size_t most_ticks)
{
    double base = data->kind == KIND_SECONDS || data->kind == KIND_PERCENT ? 10 : 2;
    /* The axis starts below the smallest number, so that its bar has a length.  */
    int first = (int)ceil(log2(range.least_positive) / log2(base) - 0.1) - 1;
    int last = (int)ceil(log2(range.most) / log2(base) - SLACK);
    int gaps = (int)most_ticks - 1;
    int step = (last - first + gaps - 1) / gaps;
    /* Numbers from 1 up get no tick at a half.  */
    int start = first == -1 && last >= step ? 0 : first;
    last = start + (last - start + step - 1) / step * step;
    struct axis axis = {.logarithmic = true,
                        .low = first * log2(base),
                        .high = last * log2(base),
                        .unit = data->unit};
    for (int tick = start; tick <= last; tick += step)
        add_tick(&axis, pow(base, tick), round_label(data->kind, pow(base, tick)));
    return axis;
}

struct axis chart_axis(const struct chart_data *data, size_t most_ticks)
{
    struct range range = range_of(data);
    most_ticks = CLAMP(most_ticks, 3, CHART_MOST_TICKS);
    return data->table->log_axis && range.most > 0 && range.least == 0
               ? log_axis(data, range, most_ticks)
               : linear_axis(data, range, most_ticks);
}
