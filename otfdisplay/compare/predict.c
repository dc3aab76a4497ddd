/* "predict": each function's time on more ranks, from a model of the runs that were made.  */
#include <math.h>

#include "otfdisplay/compare/model.h"
#include "otfdisplay/compare/parts.h"
#include "otfdisplay/compare/run.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/error.h"
#include "util/i18n.h"
#include "view/units.h"

/* Times that vary by less than this share of the shortest run are constant.  */
#define NEGLIGIBLE_SHARE 0.01
/* A model whose cross-validation misses by more than this gets a warning.  */
#define POOR_FIT 0.2

struct prediction {
    uint32_t function;
    const char *name;
    struct model model;
    double seconds;
    double measured; /* on the most ranks */
};

/* The runs, in order of their ranks.  Reruns on one number of ranks make one point.  */
struct study {
    const struct runs *runs;
    double *ranks;
    size_t count;
    uint32_t target;
};

static void find_points(struct study *study)
{
    const struct runs *runs = study->runs;
    for (const struct run_stats *run = runs->of; run < runs->of + runs->count; run++) {
        double ranks = run->figures[FIGURE_RANKS];
        if (!study->count || study->ranks[study->count - 1] != ranks)
            study->ranks[study->count++] = ranks;
    }
}

/* Fills TIMES, and returns the largest.  */
static double mean_times(const struct study *study, uint32_t function, double *times)
{
    const struct run_stats *run = study->runs->of, *end = run + study->runs->count;
    double largest = 0;
    for (size_t i = 0; i < study->count; i++) {
        double sum = 0;
        unsigned reruns = 0;
        for (; run < end && run->figures[FIGURE_RANKS] <= study->ranks[i]; run++, reruns++)
            sum += run->functions[function].mean_time;
        times[i] = sum / reruns;
        largest = fmax(largest, times[i]);
    }
    return largest;
}

static int compare_predictions(const void *left, const void *right)
{
    const struct prediction *a = left, *b = right;
    int order = COMPARE(b->seconds, a->seconds);
    return order ? order : strverscmp(a->name, b->name);
}

/* The largest first.  Unref the array.  */
static GArray *predict_all(const struct study *study)
{
    const struct runs *runs = study->runs;
    double negligible = INFINITY;
    for (const struct run_stats *run = runs->of; run < runs->of + runs->count; run++)
        negligible = fmin(negligible, NEGLIGIBLE_SHARE * run->figures[FIGURE_RUNTIME]);
    struct modeller *modeller = modeller_new(study->ranks, study->count, negligible);
    GArray *predictions = g_array_new(FALSE, FALSE, sizeof(struct prediction));
    g_autofree double *times = g_new0(double, study->count);
    for (uint32_t function = 0; function <= runs->outside; function++) {
        double largest = mean_times(study, function, times);
        if (largest <= (function == runs->outside ? negligible : 0) ||
            !runs_function_is_wanted(runs, function))
            continue;
        struct model model = modeller_fit(modeller, times);
        struct prediction prediction = {function, runs_function_name(runs, function), model,
                                        model_predict(&model, study->target),
                                        times[study->count - 1]};
        g_array_append_val(predictions, prediction);
    }
    modeller_free(modeller);
    g_array_sort(predictions, compare_predictions);
    return predictions;
}

static void name_leader(const struct study *study, const GArray *predictions,
                        struct section *section)
{
    const struct prediction *leader = &g_array_index(predictions, struct prediction, 0);
    const struct prediction *present = leader;
    for (guint i = 1; i < predictions->len; i++)
        if (leader[i].measured > present->measured)
            present = &leader[i];
    uint32_t most = (uint32_t)study->ranks[study->count - 1];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    P_("On %s rank, %s leads, with %s per process.",
                       "On %s ranks, %s leads, with %s per process.", study->target),
                    units_count(study->target).text, leader->name,
                    units_seconds(leader->seconds).text);
    if (present != leader)
        g_string_append_printf(g_string_append_c(text, ' '),
                               _("In the largest run, on %s ranks, it is %s."),
                               units_count(most).text, present->name);
    section_paragraph(section, "%s", text->str);
    if (leader->model.error > POOR_FIT)
        section_paragraph(section,
                          _("The model of %s misses the measured times by %s, so this is a rough "
                            "guess."),
                          leader->name, units_percent(leader->model.error).text);
}

static void state_limits(const struct study *study, struct section *section)
{
    double fewest = study->ranks[0], most = study->ranks[study->count - 1];
    section_paragraph(section,
                      study->count < MODEL_ADVISED_POINTS
                          ? _("The models rest on only %zu process counts, from %s to %s ranks; "
                              "five or more are better.")
                          : _("The models rest on %zu process counts, from %s to %s ranks."),
                      study->count, units_count((uint32_t)fewest).text,
                      units_count((uint32_t)most).text);
    if (study->target > most)
        section_paragraph(section,
                          _("%s lies outside them, at %s times the largest. No model knows of a "
                            "limit that the runs did not reach, such as that of a node or of the "
                            "network."),
                          units_count(study->target).text,
                          units_quantity(KIND_NUMBER, study->target / most).text);
    else if (study->target < fewest)
        section_paragraph(section, _("%s lies outside them: the smallest is %s times as large."),
                          units_count(study->target).text,
                          units_quantity(KIND_NUMBER, fewest / study->target).text);
    const struct runs *runs = study->runs;
    for (const struct run_stats *run = runs->of + 1; run < runs->of + runs->count; run++) {
        if (run->figures[FIGURE_CORES] * runs->of->figures[FIGURE_RANKS] !=
            runs->of->figures[FIGURE_CORES] * run->figures[FIGURE_RANKS]) {
            section_paragraph(section, "%s",
                              _("The runs differ in their threads per rank, which the models do "
                                "not know of."));
            break;
        }
    }
}

static void add_table(const struct session *session, const GArray *predictions,
                      struct section *section)
{
    struct table *table = section_table(section, "predict", "");
    table->caption =
        _("The models give the mean self time of a process in seconds, on p ranks. The "
          "error is that of predicting each run from the others.");
    table_column(table, "name", _("Name"), KIND_NAME);
    table_column(table, "model", _("Model"), KIND_TEXT);
    table_column(table, "predicted", _("Predicted"), KIND_SECONDS)->bar = true;
    table_column(table, "error", _("Error"), KIND_PERCENT);
    guint shown = output_limit(session, table, predictions->len);
    for (guint i = 0; i < shown; i++) {
        const struct prediction *prediction = &g_array_index(predictions, struct prediction, i);
        g_autofree char *model = model_format(&prediction->model);
        table_row(table);
        table_text(table, prediction->name);
        table_text(table, model);
        table_number(table, prediction->seconds);
        table_number(table, prediction->model.error);
    }
}

bool view_predict(struct session *session, char **arguments, GError **error)
{
    struct study study = {0};
    if (!parse_positive(arguments[0], UINT32_MAX, &study.target, NULL))
        return fail(error, _("'predict' takes a number of ranks, such as 1024, not '%s'"),
                    arguments[0]);
    LISTING(listing);
    RUNS(runs);
    if (!runs_read(&runs, &listing, session, NEED_CALLS, error) ||
        !parts_check_alike(listing.catalog, error) || !runs_check_times(&runs, error))
        return false;
    runs_sort(&runs, FIGURE_RANKS);
    g_autofree double *ranks = g_new0(double, runs.count);
    study.runs = &runs;
    study.ranks = ranks;
    find_points(&study);
    if (study.count < MODEL_FEWEST_POINTS)
        return fail(error,
                    _("'predict' needs runs on at least three different numbers of ranks, and five "
                      "are better; the inputs have %zu"),
                    study.count);

    OUTPUT(output, session);
    struct section *section = report_section(output.report, "predict", _("Prediction"));
    g_autoptr(GArray) predictions = predict_all(&study);
    if (predictions->len)
        name_leader(&study, predictions, section);
    else
        section_paragraph(section, "%s", _("There is nothing to show."));
    state_limits(&study, section);
    runs_note_overlap(&runs, runs.of, &runs.of[runs.count - 1], true, section);
    runs_note_gaps(&runs, section);
    section->summary_paragraphs = section->paragraphs->len;
    add_table(session, predictions, section);
    output_print(&output);
    return true;
}
