/* What the replay predicts, and how far it can be trusted.  */
#include <math.h>

#include "analysis/ranking.h"
#include "analysis/wording.h"
#include "explain/explanation.h"

/* Waiting that was not searched gets a remark, or undermines the findings, with this part of the
   run.  */
#define NOTABLE_SHARE 0.02
#define GRAVE_SHARE 0.25

/* A doubt that is GRAVE is also the first finding.  The summary has the others from the waits, but
   repeats them beside predictions.  */
static void add_doubt(const struct analysis *analysis, struct section *section, bool is_grave,
                      const char *sentence)
{
    section_paragraph(section, "%s", sentence);
    if (is_grave && analysis->options->explanation->causes.list)
        report_finding(analysis->report, INFINITY, section->key, "%s", sentence);
    else if (analysis->options->explanation->asked)
        section->summary_paragraphs = section->paragraphs->len;
}

static void add_doubts(const struct analysis *analysis, struct section *section)
{
    const struct explanation *explanation = analysis->options->explanation;
    const struct assumptions *assumptions = &explanation->assumptions;
    double unsearched = (double)assumptions->unsearched_ticks / (double)explanation->run_ticks;
    if (assumptions->master != NO_INDEX)
        section_paragraph(section,
                          _("%s seems to be a master that serves its workers as they come, with "
                            "wildcard receives. The replay keeps the recorded order and share of "
                            "work, so its predictions may be far off."),
                          names_process(analysis->names, assumptions->master));
    if (assumptions->has_tasks)
        section_paragraph(section, "%s",
                          _("The replay keeps each task on the thread that ran it, whereas the "
                            "runtime would deal them out anew."));
    if (assumptions->cycles)
        section_paragraph(section,
                          P_("%s wait contradicts the order of the others, and keeps its length in "
                             "the replay.",
                             "%s waits contradict the order of the others, and keep their length "
                             "in the replay.",
                             assumptions->cycles),
                          units_count(assumptions->cycles).text);
    section->summary_paragraphs = section->paragraphs->len;
    if (unsearched >= NOTABLE_SHARE) {
        g_autofree char *sentence =
            g_strdup_printf(_("A process spends up to %s of the run in calls such as %s, where the "
                              "trace does not say whom it waits for. That waiting cannot be told "
                              "from transfer, and its causes are missing here."),
                            units_percent(fmin(unsearched, 1)).text,
                            names_short(analysis->names, assumptions->unsearched_function));
        add_doubt(analysis, section, unsearched >= GRAVE_SHARE, sentence);
    } else if (assumptions->lacks_partners) {
        add_doubt(analysis, section, false,
                  _("Some communication has no partner in what was read. The replay cannot shorten "
                    "the waiting there."));
    }
}

static void add_columns(struct table *table)
{
    table_column(table, "run_time", _("Run time"), KIND_SECONDS);
    table_column(table, "predicted", _("Predicted"), KIND_SECONDS);
    table_column(table, "saving", _("Saving"), KIND_SECONDS);
    table_column(table, "share", _("Share"), KIND_PERCENT);
}

static void add_prediction(const struct analysis *analysis, struct table *table, double saving)
{
    double run = (double)analysis->options->explanation->run_ticks;
    double tick = analysis_seconds(analysis, 1);
    table_number(table, run * tick);
    table_number(table, (run - saving) * tick);
    table_number(table, saving * tick);
    table_number(table, saving / run);
}

static void add_changes(const struct analysis *analysis, struct section *section)
{
    const struct explanation *explanation = analysis->options->explanation;
    struct table *table = section_table(section, "what_if", _("What if"));
    table->caption = _("Times are without start-up. A negative saving makes the run longer.");
    table->summary_rows = explanation->asked;
    table_column(table, "change", _("Change"), KIND_TEXT);
    table_column(table, "function", _("Function"), KIND_NAME);
    add_columns(table);
    for (guint i = 0; i < explanation->changes->len; i++) {
        const struct change *change = &g_array_index(explanation->changes, struct change, i);
        table_row(table);
        table_text(table, change->label);
        table_text(table, change->name ? names_short(analysis->names, change->function) : NULL);
        add_prediction(analysis, table, change->saving);
    }
}

static void add_causes(const struct analysis *analysis, struct section *section)
{
    const struct root_causes *causes = &analysis->options->explanation->causes;
    struct ranking order = {.limit = RANKING_CAPACITY};
    for (guint i = 0; i < causes->list->len; i++)
        if (root_cause_at(causes, i)->is_replayed)
            ranking_offer(&order, i, root_cause_at(causes, i)->saving);
    struct table *table = section_table(section, "tried", _("Changes that were tried"));
    table->caption = _("Each is tried alone, so the savings do not add up. An imbalance is removed "
                       "by cutting what lies above the mean; the last column is the saving if that "
                       "work moves to the other processes.");
    table_column(table, "change", _("Change"), KIND_NAME);
    add_columns(table);
    table_column(table, "moved", _("If moved"), KIND_SECONDS);
    for (size_t i = 0; i < order.count; i++) {
        const struct root_cause *cause = root_cause_at(causes, order.indexes[i]);
        g_autofree char *remedy = wording_of_remedy(analysis, cause);
        table_row(table);
        table_text(table, remedy);
        add_prediction(analysis, table, cause->saving);
        if (cause->kind == ROOT_WORK)
            table_number(table, cause->balanced_saving * analysis_seconds(analysis, 1));
    }
}

void topic_what_if(const struct analysis *analysis)
{
    const struct explanation *explanation = analysis->options->explanation;
    if (!explanation)
        return;
    struct section *section = report_section(analysis->report, "what_if", _("Predictions"));
    add_doubts(analysis, section);
    section_paragraph(section, "%s",
                      _("A prediction replays who waited for whom, with the work changed. It "
                        "assumes that messages match and locks are taken in the recorded order, "
                        "that all other work and each transfer take as long as before, and that "
                        "moving work costs nothing."));
    if (explanation->causes.list)
        add_causes(analysis, section);
    if (explanation->asked)
        add_changes(analysis, section);
}
