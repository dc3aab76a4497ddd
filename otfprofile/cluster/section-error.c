#include <math.h>

#include "analysis/ranking.h"
#include "otfprofile/cluster/section.h"
#include "util/i18n.h"
#include "view/units.h"

enum {
    MOST_FUNCTIONS = 10,
    MOST_LOST_FUNCTIONS = 4
};

/* The mean overlap distance from the representatives above which they are a poor likeness.  */
#define LOOSE 0.1

static const uint32_t other_counts[] = {2, 4, 8, 16};

static struct table *start_table(const struct cluster_report *context, const char *key,
                                 const char *title)
{
    struct table *table = section_table(context->section, key, title);
    table->summary_rows = G_N_ELEMENTS(other_counts);
    table_column(table, "clusters", _("Clusters"), KIND_COUNT);
    /* TRANSLATORS: The bytes that shrinking would save.  */
    table_column(table, "saved_bytes", _("Saved"), KIND_BYTES);
    table_column(table, "saved_share", _("Of the trace"), KIND_PERCENT);
    table_column(table, "overall_error", _("Overall error"), KIND_PERCENT);
    table_column(table, "worst_function", _("Worst function"), KIND_NAME);
    table_column(table, "worst_error", _("Its error"), KIND_PERCENT);
    table_column(table, "total_error", _("Error of the sum"), KIND_PERCENT);
    return table;
}

static void add_loss(const struct cluster_report *context, struct table *table,
                     const struct loss *loss)
{
    table_row(table);
    table_integer(table, loss->clusters);
    table_integer(table, loss->saved_bytes);
    table_number(table, loss->bytes ? (double)loss->saved_bytes / (double)loss->bytes : NAN);
    table_number(table, loss->overall_error);
    table_text(table, loss->worst != NO_INDEX ? names_short(context->names, loss->worst) : NULL);
    table_number(table, loss->worst_error);
    table_number(table, loss->total_error);
}

static void add_functions(const struct cluster_report *context, const struct loss *loss)
{
    const struct definitions *definitions = context->trace->definitions;
    struct ranking top = {.limit = MOST_FUNCTIONS};
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (loss->actual[i].exclusive > 0)
            ranking_offer(&top, i, (double)loss->actual[i].exclusive);
    struct table *table = section_table(context->section, "cluster_estimates",
                                        _("Exclusive time, measured and estimated"));
    table->omitted_rows = top.omitted;
    table_column(table, "function", _("Function"), KIND_NAME);
    table_column(table, "measured", _("All processes"), KIND_SECONDS)->extra_digits = 1;
    table_column(table, "estimated", _("Estimate"), KIND_SECONDS)->extra_digits = 1;
    table_column(table, "error", _("Error"), KIND_PERCENT);
    for (size_t i = 0; i < top.count; i++) {
        double actual = definitions_seconds(definitions, loss->actual[top.indexes[i]].exclusive);
        double estimate =
            definitions_seconds(definitions, loss->estimated[top.indexes[i]].exclusive);
        table_row(table);
        table_text(table, names_short(context->names, top.indexes[i]));
        table_number(table, actual);
        table_number(table, estimate);
        table_number(table, fabs(estimate - actual) / actual);
    }
}

static void add_other_counts(const struct cluster_report *context)
{
    const struct rank_set *ranks = context->clustering->ranks;
    struct table *table = NULL;
    struct method method = *context->method;
    for (size_t i = 0; i < G_N_ELEMENTS(other_counts) && other_counts[i] < ranks->space->count;
         i++) {
        method.count = other_counts[i];
        struct clustering *other = clustering_new(ranks, &method);
        /* Hard groups may not allow so few.  */
        if (other->clusters.count == method.count) {
            if (!table)
                table = start_table(context, "cluster_alternatives",
                                    _("The same with other numbers of clusters (--clusters)"));
            struct loss loss = loss_measure(other, context->trace);
            add_loss(context, table, &loss);
            loss_clear(&loss);
        }
        clustering_free(other);
    }
}

char *section_keeps_most_warning(const struct clustering *clustering)
{
    uint32_t ranks = clustering->ranks->space->count;
    if (ranks < 2 || clustering->clusters.count <= ranks / 2)
        return NULL;
    return g_strdup_printf(_("More than half of the processes would stay in a shrunk trace: %s of "
                             "%s. Use --clusters to keep fewer."),
                           units_count(clustering->clusters.count).text, units_count(ranks).text);
}

char *section_large_error_warning(const struct loss *loss, const struct names *names)
{
    if (loss->overall_error <= LOSS_LARGE_ERROR || loss->worst == NO_INDEX)
        return NULL;
    return g_strdup_printf(_("The estimate from the representatives is off by %s overall, and by "
                             "%s in %s. Use --clusters to keep more."),
                           units_percent(loss->overall_error).text,
                           units_percent(loss->worst_error).text, names_short(names, loss->worst));
}

char *section_lost_functions(const struct loss *loss, const struct definitions *definitions,
                             const struct names *names)
{
    struct ranking top = {.limit = MOST_LOST_FUNCTIONS};
    uint128 ticks = 0;
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (loss->actual[i].calls && !loss->estimated[i].calls && !loss->estimated[i].inclusive &&
            definitions->functions[i].role != ROLE_TRACER) {
            ranking_offer(&top, i, (double)loss->actual[i].inclusive);
            ticks += loss->actual[i].exclusive;
        }
    if (!top.count)
        return NULL;
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < top.count; i++)
        g_string_append_printf(list, i ? ", %s" : "%s", names_short(names, top.indexes[i]));
    if (top.omitted)
        g_string_append(list, ", ...");
    size_t count = top.count + top.omitted;
    return g_strdup_printf(P_("The shrunk trace lacks %s function, which takes %s: %s.",
                              "The shrunk trace lacks %s functions, which take %s in all: %s.",
                              count),
                           units_count(count).text,
                           units_seconds(definitions_seconds(definitions, ticks)).text, list->str);
}

/* These are remarks on the method and not on the run, so they are no findings.  */
bool section_add_remarks(const struct cluster_report *context)
{
    const struct loss *loss = context->loss;
    g_autofree char *lost =
        section_lost_functions(loss, context->trace->definitions, context->names);
    g_autofree char *warning = section_keeps_most_warning(context->clustering);
    if (!warning)
        warning = section_large_error_warning(loss, context->names);
    double looseness = clustering_looseness(context->clustering);
    if (!warning && looseness > LOOSE)
        warning = g_strdup_printf(_("The clusters are loose: on average, a process differs from "
                                    "its representative in %s of their time. Use --clusters to "
                                    "keep more."),
                                  units_percent(looseness).text);
    if (warning)
        section_paragraph(context->section, "%s", warning);
    if (lost)
        section_paragraph(context->section, "%s", lost);
    context->section->summary_paragraphs = context->section->paragraphs->len;
    return warning;
}

void section_state_error(const struct cluster_report *context, bool serves_badly)
{
    section_paragraph(
        context->section, "%s",
        _("A shrunk trace keeps the representatives, and estimates each function's exclusive time "
          "by weighting them with the sizes of their clusters. The overall error adds up the "
          "errors of all functions; in the error of the sum, they may cancel. The worst function "
          "is among those with a hundredth of the time or more."));
    add_loss(context, start_table(context, "cluster_error", _("Shrinking to the representatives")),
             context->loss);
    if (serves_badly)
        add_other_counts(context);
    add_functions(context, context->loss);
}
