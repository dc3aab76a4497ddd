/* What the inputs are, and what can be asked of them.  */
#include "otfdisplay/data/spec.h"
#include "otfdisplay/views/output.h"
#include "otfdisplay/views/views.h"
#include "util/i18n.h"
#include "util/text.h"
#include "view/date.h"

enum figure {
    RANKS,
    THREADS,
    DEVICES,
    EVENTS,
    CALLS,
    TIME,
    STARTUP_TIME,
    MPI_TIME,
    MESSAGES,
    MESSAGE_BYTES,
    COLLECTIVES,
    BYTES_READ,
    BYTES_WRITTEN,
    FIGURE_COUNT
};

static const struct {
    const char *key, *title;
    enum kind kind;
} figures[FIGURE_COUNT] = {
    [RANKS] = {"processes", N_("Processes"), KIND_COUNT},
    [THREADS] = {"threads", N_("Further threads"), KIND_COUNT},
    [DEVICES] = {"devices", N_("Device and metric locations"), KIND_COUNT},
    [EVENTS] = {"events", N_("Events"), KIND_COUNT},
    [CALLS] = {"calls", N_("Calls"), KIND_COUNT},
    [TIME] = {"time", N_("Time in functions"), KIND_SECONDS},
    [STARTUP_TIME] = {"startup_time", N_("Time in start-up"), KIND_SECONDS},
    [MPI_TIME] = {"mpi_time", N_("Time in MPI after start-up"), KIND_SECONDS},
    [MESSAGES] = {"messages", N_("Messages"), KIND_COUNT},
    [MESSAGE_BYTES] = {"message_bytes", N_("Volume of messages"), KIND_BYTES},
    [COLLECTIVES] = {"collectives", N_("Collective calls"), KIND_COUNT},
    [BYTES_READ] = {"bytes_read", N_("Read from files"), KIND_BYTES},
    [BYTES_WRITTEN] = {"bytes_written", N_("Written to files"), KIND_BYTES},
};

/* USED is by the catalog's functions.  */
static void add_process(const struct catalog *catalog, const struct member *member,
                        uint32_t process, uint128 *sums, bool *used)
{
    const struct profile *profile = member->profile;
    sums[MIN(RANKS + profile->definitions->processes[process].kind, DEVICES)]++;
    FOR_EACH_ROW (struct lifetime, life, &profile->lifetimes, process)
        sums[EVENTS] += life->events;
    uint64_t ticks[ROLE_COUNT] = {0}, all = 0;
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process) {
        sums[CALLS] += row->calls;
        all += row->exclusive;
        ticks[profile->paths[row->path].role] += row->exclusive;
        used[member->functions[row->function]] |= row->calls || row->inclusive;
    }
    sums[TIME] += catalog_ticks(catalog, member, all);
    sums[STARTUP_TIME] += catalog_ticks(catalog, member, ticks[ROLE_STARTUP]);
    sums[MPI_TIME] += catalog_ticks(catalog, member, ticks[ROLE_MPI] + ticks[ROLE_POLLING]);
    FOR_EACH_ROW (struct peer_row, row, &profile->peers, process) {
        sums[MESSAGES] += row->sends;
        sums[MESSAGE_BYTES] += row->sent;
    }
    FOR_EACH_ROW (struct collective_row, row, &profile->collectives, process)
        sums[COLLECTIVES] += row->count;
    FOR_EACH_ROW (struct file_row, row, &profile->files, process) {
        sums[BYTES_READ] += row->read;
        sums[BYTES_WRITTEN] += row->written;
    }
}

static void put_totals(const struct session *session, struct table *table,
                       const struct member *members, unsigned count)
{
    const struct catalog *catalog = session->catalog;
    uint128 sums[FIGURE_COUNT] = {0};
    g_autofree bool *used = g_new0(bool, catalog->definitions->function_count);
    for (const struct member *member = members; member < members + count; member++)
        for (uint32_t i = 0; i < member->profile->definitions->process_count; i++)
            if (member->selected[i])
                add_process(catalog, member, i, sums, used);
    uint32_t functions = 0;
    for (uint32_t i = 0; i < catalog->definitions->function_count; i++)
        functions += used[i];
    for (enum figure i = 0; i < FIGURE_COUNT; i++) {
        if (!sums[i] && i != RANKS && output_is_text(session))
            table_blank(table);
        else if (figures[i].kind == KIND_SECONDS)
            table_number(table, definitions_seconds(catalog->definitions, sums[i]));
        else
            table_integer(table, sums[i]);
    }
    table_integer(table, functions);
}

static void put_health(const struct session *session, struct table *table,
                       const struct profile *profile)
{
    locale_t language = output_is_text(session) ? NULL : i18n_suspend();
    g_auto(GStrv) lines = diagnostics_describe(profile->diagnostics);
    if (language)
        i18n_resume(language);
    g_autofree char *diagnostics = g_strjoinv("\n", lines);
    g_autoptr(GString) health = g_string_new(diagnostics);
    for (uint32_t i = 0; i < profile->definitions->comment_count; i++) {
        const char *comment = profile->definitions->comments[i];
        g_autofree char *printable =
            definitions_is_warning(comment) ? text_printable(comment) : NULL;
        if (printable)
            g_string_append_printf(health, "%s%s", health->len ? "\n" : "", g_strstrip(printable));
    }
    if (profile->read_until && output_is_text(session))
        g_string_append_printf(health, "%s%s", health->len ? "\n" : "",
                               _("The trace was read only up to the end of the interval; 'strict' "
                                 "reads all of it."));
    table_text(table, health->len || !output_is_text(session)
                          ? health->str
                          : _("No problems were found in the trace."));
}

static void add_input(const struct session *session, struct table *table,
                      const struct member *member)
{
    const struct profile *profile = member->profile;
    const struct definitions *definitions = profile->definitions;
    table_row(table);
    table_text(table, definitions->path);
    table_text(table, definitions->format);
    table_text(table, *definitions->creator ? definitions->creator : NULL);
    table_integer(table, definitions->ticks_per_second);
    if (definitions->shrunk_from)
        table_integer(table, definitions->shrunk_from);
    else
        table_blank(table);
    table_number(table, definitions_seconds(definitions,
                                            profile->begin - MIN(profile->begin, profile->origin)));
    table_number(table, definitions_seconds(definitions, profile->end - profile->begin));
    put_totals(session, table, member, 1);
    put_health(session, table, profile);
    g_autofree char *date = date_of_run(definitions->date);
    table_text(table, date);
}

bool view_overview(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    if (!output_check(session, error) || !session_load(session, NEED_CALLS, error))
        return false;
    const struct catalog *catalog = session->catalog;
    struct table *table = table_new("overview", _("Overview"));
    table_column(table, "trace", _("Trace"), KIND_NAME);
    table_column(table, "format", _("Format"), KIND_NAME);
    table_column(table, "creator", _("Creator"), KIND_NAME);
    table_column(table, "ticks_per_second", _("Ticks a second"), KIND_COUNT);
    table_column(table, "shrunk_from", _("Processes before shrinking"), KIND_COUNT);
    table_column(table, "begin", _("Interval begins at"), KIND_SECONDS);
    table_column(table, "duration", _("Duration"), KIND_SECONDS);
    size_t facts = table_column_count(table);
    for (enum figure i = 0; i < FIGURE_COUNT; i++)
        table_column(table, figures[i].key, _(figures[i].title), figures[i].kind);
    table_column(table, "functions", _("Functions"), KIND_COUNT);
    table_column(table, "health", _("Trace health"), KIND_TEXT);
    table_column(table, "date", _("Date"), KIND_NAME);
    for (unsigned i = 0; i < catalog->member_count; i++)
        add_input(session, table, &catalog->members[i]);
    if (catalog->member_count > 1 && session->settings.comparison == COMPARE_OFF) {
        table_row(table);
        table_text(table, output_is_text(session) ? _("the sum of all inputs") : NULL);
        for (size_t i = 1; i < facts; i++)
            table_blank(table);
        put_totals(session, table, catalog->members, catalog->member_count);
    }
    output_records(session, table);
    table_free(table);
    return true;
}

/* Whether a saved profile or bare statistics rule the metric "wait" out.  */
static bool lacks_waits(const struct session *session)
{
    for (guint i = 0; i < session->inputs->len; i++)
        if (!input_check(session->inputs->pdata[i], &(struct request){.need = NEED_WAITS}, NULL))
            return true;
    return false;
}

static void add_metric(const struct session *session, struct table *table, const char *name,
                       bool has_flavours, bool adds, const char *help)
{
    table_row(table);
    table_text(table, name);
    table_printf(table, "%s.%s", has_flavours ? "ei" : "", adds ? "%" : "");
    table_text(table, output_is_text(session) ? _(help) : help);
}

bool view_metric_list(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    if (!output_check(session, error))
        return false;
    const struct settings *settings = &session->settings;
    g_autofree char *chosen = spec_format(settings->metrics);
    g_autofree char *order = metric_key(&settings->order.metric);
    struct table *table = table_new("metrics", _("Selected metrics"));
    table_column(table, "metrics", _("Metrics"), KIND_NAME);
    table_column(table, "sort", _("Sort"), KIND_NAME);
    table_row(table);
    table_text(table, chosen);
    table_printf(table, "%s%s", settings->order.reversed ? "-" : "", order);
    output_records(session, table);
    table_free(table);

    g_autoptr(GPtrArray) counters = spec_counters(session->inputs);
    g_autoptr(GArray) available = spec_available(counters);
    table = table_new("metric_list", _("Available metrics"));
    table_column(table, "metric", _("Metric"), KIND_NAME);
    /* TRANSLATORS: Whether a metric is exclusive (e) or inclusive (i).  */
    table_column(table, "flavours", _("Flavours"), KIND_TEXT);
    table_column(table, "meaning", _("Meaning"), KIND_TEXT);
    for (guint i = 0; i < available->len; i++) {
        const struct metric *metric = &g_array_index(available, struct metric, i);
        const struct measure *measure = &measures[metric->measure];
        if (metric->measure == MEASURE_WAIT && lacks_waits(session))
            table->caption = _("The metric 'wait' needs events, or a profile saved with --waits.");
        else
            add_metric(session, table,
                       metric->measure == MEASURE_COUNTER ? metric->counter : measure->key,
                       metric_has_flavours(metric), measure->adds, measure->help);
    }
    guint hardware = 0;
    while (hardware < counters->len && !spec_is_hardware(counters->pdata[hardware]))
        hardware++;
    if (hardware < counters->len)
        add_metric(session, table, "hwc", true, true, N_("all hardware counters"));
    output_table(session, table);
    table_free(table);
    return true;
}
