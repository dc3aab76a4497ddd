/* Point-to-point messages.  */
#include "analysis/messages.h"

#include "analysis/charts.h"

static void measure_counts(const struct analysis *analysis, uint32_t process,
                           G_GNUC_UNUSED unsigned variant, double *values)
{
    struct peer_row sum = totals_messages(analysis->profile, process);
    values[0] = (double)sum.sends;
    values[1] = (double)sum.receives;
}

static void measure_bytes(const struct analysis *analysis, uint32_t process,
                          G_GNUC_UNUSED unsigned variant, double *values)
{
    struct peer_row sum = totals_messages(analysis->profile, process);
    values[0] = (double)sum.sent;
    values[1] = (double)sum.received;
}

static void measure_time(const struct analysis *analysis, uint32_t process,
                         G_GNUC_UNUSED unsigned variant, double *values)
{
    values[0] = analysis_seconds(analysis, totals_messages(analysis->profile, process).ticks);
}

static const struct group_chart charts[] = {
    {"message_counts",
     N_("Messages per process"),
     N_("Messages"),
     KIND_COUNT,
     {{"sent", N_("Sent")}, {"received", N_("Received")}},
     .measure = measure_counts},
    {"message_bytes",
     N_("Message volume per process"),
     N_("Volume"),
     KIND_BYTES,
     {{"sent", N_("Sent")}, {"received", N_("Received")}},
     .measure = measure_bytes},
    {"message_time",
     N_("Transfer time per sender"),
     N_("Time"),
     KIND_SECONDS,
     {{"sent", N_("Sent")}},
     .measure = measure_time},
};

void topic_messages(const struct analysis *analysis)
{
    uint128 sends = 0;
    uint128 receives = 0;
    double sent = 0;
    double received = 0;
    for (uint32_t process = 0; process < analysis->definitions->process_count; process++) {
        struct peer_row sum = totals_messages(analysis->profile, process);
        sends += sum.sends;
        receives += sum.receives;
        sent += (double)sum.sent;
        received += (double)sum.received;
    }
    if (sends + receives == 0)
        return;

    struct section *section =
        report_section(analysis->report, "messages", _("Point-to-point messages"));
    section_paragraph(
        section,
        P_("%s message was sent, with %s.", "%s messages were sent, with %s in all.", sends),
        units_count(sends).text, units_bytes(sent).text);
    if (receives != sends)
        section_paragraph(section,
                          P_("%s message was recorded as received, with %s.",
                             "%s messages were recorded as received, with %s in all.", receives),
                          units_count(receives).text, units_bytes(received).text);
    for (size_t i = 0; i < G_N_ELEMENTS(charts); i++)
        chart_groups(analysis, section, &charts[i], 0);
    messages_add_matrices(analysis, section);
    messages_add_sizes(analysis, section);
}
