#include "otfdisplay/compare/figures.h"

#include <math.h>

#include "otfdisplay/views/output.h"
#include "util/i18n.h"

/* In place of the efficiency that a figure is a factor of.  */
#define TOP FIGURE_COUNT
/* A smaller change of an efficiency rounds to nothing.  */
#define SMALLEST_SHOWN 0.0005

static const struct {
    const char *key, *title;
    enum kind kind;
    enum figure product;
} figures[FIGURE_COUNT] = {
    [FIGURE_RANKS] = {"ranks", N_("Ranks"), KIND_COUNT, TOP},
    [FIGURE_CORES] = {"cores", N_("Cores"), KIND_COUNT, TOP},
    [FIGURE_RUNTIME] = {"runtime", N_("Run time"), KIND_SECONDS, TOP},
    [FIGURE_SPEEDUP] = {"speedup", N_("Speed-up"), KIND_RATIO, TOP},
    [FIGURE_GLOBAL] = {"global_efficiency", N_("Global efficiency"), KIND_PERCENT, TOP},
    [FIGURE_PARALLEL] = {"parallel_efficiency", N_("Parallel efficiency"), KIND_PERCENT,
                         FIGURE_GLOBAL},
    [FIGURE_MPI_PARALLEL] = {"mpi_parallel_efficiency", N_("MPI parallel efficiency"), KIND_PERCENT,
                             FIGURE_PARALLEL},
    [FIGURE_LOAD_BALANCE] = {"load_balance", N_("Load balance"), KIND_PERCENT, FIGURE_MPI_PARALLEL},
    [FIGURE_COMMUNICATION] = {"communication_efficiency", N_("Communication efficiency"),
                              KIND_PERCENT, FIGURE_MPI_PARALLEL},
    [FIGURE_SERIALISATION] = {"serialisation_efficiency", N_("Serialisation"), KIND_PERCENT,
                              FIGURE_COMMUNICATION},
    [FIGURE_TRANSFER] = {"transfer_efficiency", N_("Transfer"), KIND_PERCENT, FIGURE_COMMUNICATION},
    [FIGURE_THREAD] = {"thread_efficiency", N_("Thread efficiency"), KIND_PERCENT, FIGURE_PARALLEL},
    [FIGURE_THREAD_SERIAL] = {"thread_serial_efficiency", N_("Serial code"), KIND_PERCENT,
                              FIGURE_THREAD},
    [FIGURE_THREAD_BALANCE] = {"thread_balance_efficiency", N_("Thread balance"), KIND_PERCENT,
                               FIGURE_THREAD},
    [FIGURE_THREAD_OVERHEAD] = {"thread_overhead_efficiency", N_("Thread overhead"), KIND_PERCENT,
                                FIGURE_THREAD},
    [FIGURE_COMPUTATION] = {"computation_scaling", N_("Computation scaling"), KIND_PERCENT,
                            FIGURE_GLOBAL},
    [FIGURE_WAITING] = {"waiting", N_("Waiting per core"), KIND_SECONDS, TOP},
    [FIGURE_MESSAGES] = {"messages", N_("Messages"), KIND_COUNT, TOP},
    [FIGURE_MESSAGE_BYTES] = {"message_bytes", N_("Volume of messages"), KIND_BYTES, TOP},
    [FIGURE_COLLECTIVES] = {"collectives", N_("Collective calls"), KIND_COUNT, TOP},
    [FIGURE_ITERATIONS] = {"iterations", N_("Iterations"), KIND_COUNT, TOP},
    [FIGURE_ITERATION_TIME] = {"iteration_time", N_("Time per iteration"), KIND_SECONDS, TOP},
};

const char *figure_title(enum figure figure)
{
    return _(figures[figure].title);
}

enum figure figures_weakest(const struct run_stats *run)
{
    bool has_factors[FIGURE_COUNT + 1] = {0};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        for (enum figure above = figure; above != TOP && !isnan(run->figures[figure]);)
            has_factors[above = figures[above].product] = true;
    enum figure weakest = FIGURE_COUNT;
    double least = INFINITY;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (figures[figure].kind == KIND_PERCENT && !has_factors[figure] &&
            run->figures[figure] < least) {
            least = run->figures[figure];
            weakest = figure;
        }
    }
    return weakest;
}

static struct quantity with_sign(struct quantity shown, double change)
{
    struct quantity result;
    g_snprintf(result.text, sizeof result.text, "%s%s",
               change > 0 && g_ascii_isdigit(*shown.text) ? "+" : "", shown.text);
    return result;
}

struct quantity figures_growth(double share)
{
    return with_sign(units_percent(share), share);
}

static void fill_data(struct table *table, const struct run_stats *shown, unsigned count,
                      bool change)
{
    table_column(table, "input", "", KIND_NAME);
    bool left_out[FIGURE_COUNT] = {
        [FIGURE_SPEEDUP] = change, [FIGURE_GLOBAL] = change, [FIGURE_COMPUTATION] = change};
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (!left_out[figure])
            table_column(table, figures[figure].key, "", figures[figure].kind);
    for (const struct run_stats *run = shown; run < shown + count; run++) {
        table_row(table);
        table_text(table, run->label);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
            if (!left_out[figure])
                table_number(table, run->figures[figure]);
    }
}

/* People are spared rows of nothing, and cores that only repeat the ranks.  */
static bool is_shown(const struct run_stats *shown, unsigned count, enum figure figure)
{
    for (const struct run_stats *run = shown; run < shown + count; run++) {
        double trivial = figure == FIGURE_CORES ? run->figures[FIGURE_RANKS] : 0;
        if (!isnan(run->figures[figure]) &&
            (run->figures[figure] != trivial || figures[figure].kind == KIND_PERCENT))
            return true;
    }
    return false;
}

static void put_change(struct table *table, enum kind kind, double before, double after)
{
    struct scale points = scale_for(KIND_PERCENT, 1);
    if (before == after || !isfinite(after / before) ||
        (kind == KIND_PERCENT && fabs(after - before) < SMALLEST_SHOWN))
        table_blank(table);
    else if (kind == KIND_PERCENT)
        /* TRANSLATORS: The difference of two percentages.  */
        table_printf(table, _("%s points"),
                     with_sign(scale_number(&points, after - before), after - before).text);
    else
        table_text(table, figures_growth(after / before - 1).text);
}

/* A column holds figures of several kinds, so its cells are text.  */
static void fill_text(struct table *table, const struct run_stats *shown, unsigned count,
                      bool change)
{
    table_column(table, "figure", "", KIND_TEXT);
    for (const struct run_stats *run = shown; run < shown + count; run++)
        table_column(table, "value", run->label, KIND_NUMBER);
    if (change)
        table_column(table, "change", _("Change"), KIND_NUMBER);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (!is_shown(shown, count, figure))
            continue;
        struct row *row = table_row(table);
        for (enum figure above = figure; (above = figures[above].product) != TOP;)
            row->depth += is_shown(shown, count, above);
        table_text(table, figure_title(figure));
        for (const struct run_stats *run = shown; run < shown + count; run++)
            table_text(table, units_quantity(figures[figure].kind, run->figures[figure]).text);
        if (change)
            put_change(table, figures[figure].kind, shown->figures[figure],
                       shown[count - 1].figures[figure]);
    }
}

void figures_add_table(const struct session *session, struct section *section, const char *key,
                       const struct run_stats *shown, unsigned count, bool change)
{
    struct table *table = section_table(section, key, "");
    (output_is_text(session) ? fill_text : fill_data)(table, shown, count, change);
}
