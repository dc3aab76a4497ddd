/* What the replay predicts, and how far it can be trusted.  */
#include <math.h>

#include "analysis/ranking.h"
#include "analysis/wording.h"
#include "explain/blind-spots.h"
#include "explain/explanation.h"

/* Time that was not searched for waits gets a remark with this part of the run.  */
#define NOTABLE_SHARE 0.02

/* The summary has this doubt from the waits, but repeats it beside predictions.  */
static void add_doubt(const struct analysis *analysis, struct section *section,
                      const char *sentence)
{
    section_paragraph(section, "%s", sentence);
    if (analysis->options->explanation->asked)
        section->summary_paragraphs = section->paragraphs->len;
}

static void add_doubts(const struct analysis *analysis, struct section *section)
{
    const struct explanation *explanation = analysis->options->explanation;
    const struct assumptions *assumptions = &explanation->assumptions;
    struct unsearched_time unsearched = unsearched_time_of(analysis->profile);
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
    if ((double)unsearched.most >= NOTABLE_SHARE * (double)explanation->run_ticks &&
        unsearched.most) {
        g_autofree char *sentence = g_strdup_printf(
            _("The replay cannot follow the waiting in calls that were not searched, such as %s. A "
              "change may therefore gain more or less than predicted."),
            names_short(analysis->names, unsearched.function));
        add_doubt(analysis, section, sentence);
    } else if (assumptions->lacks_partners) {
        add_doubt(analysis, section,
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
    if (explanation->causes.list && explanation->causes.list->len)
        add_causes(analysis, section);
    if (explanation->asked)
        add_changes(analysis, section);
}
