/* File I/O: by kind of operation, by file and by process.  */
#include <math.h>
#include <string.h>

#include "analysis/charts.h"
#include "analysis/ranking.h"

enum {
    MOST_FILES = 25
};

#define NOTABLE_SHARE 0.05

static const char *const action_names[FILE_ACTION_COUNT] = {
    /* TRANSLATORS: Operations on a file.  */
    [FILE_OPEN] = N_("Open"),   [FILE_CLOSE] = N_("Close"), [FILE_READ] = N_("Read"),
    [FILE_WRITE] = N_("Write"), [FILE_SEEK] = N_("Seek"),   [FILE_OTHER] = N_("Other"),
};

struct io_total {
    uint128 count, ticks, read, written, failures;
};

struct io_totals {
    struct io_total startup; /* it is in none of the others */
    struct io_total all, actions[FILE_ACTION_COUNT];
    struct io_total *files;
    uint128 waited, waited_in[FILE_ACTION_COUNT]; /* for other members of a collective call */
    struct ranking top;                           /* files by time */
};

static void add_row(struct io_total *total, const struct file_row *row)
{
    for (size_t action = 0; action < FILE_ACTION_COUNT; action++) {
        total->count += row->count[action];
        total->ticks += row->ticks[action];
    }
    total->read += row->read;
    total->written += row->written;
    total->failures += row->failures;
}

static void gather(const struct analysis *analysis, struct io_totals *totals)
{
    const struct definitions *definitions = analysis->definitions;
    for (uint32_t process = 0; process < definitions->process_count; process++)
        FOR_EACH_ROW (struct file_row, row, &analysis->profile->files, process) {
            if (row->in_startup) {
                add_row(&totals->startup, row);
                continue;
            }
            add_row(&totals->all, row);
            if (row->file != NO_INDEX)
                add_row(&totals->files[row->file], row);
            for (size_t action = 0; action < FILE_ACTION_COUNT; action++) {
                totals->actions[action].count += row->count[action];
                totals->actions[action].ticks += row->ticks[action];
            }
        }
    totals->actions[FILE_READ].read = totals->all.read;
    totals->actions[FILE_WRITE].written = totals->all.written;
    for (uint32_t i = 0; i < definitions->file_count; i++)
        if (totals->files[i].count > 0)
            ranking_offer(&totals->top, i, (double)totals->files[i].ticks);
}

static bool name_has(const char *name, const char *word)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, word);
}

static void gather_waits(const struct profile *profile, struct io_totals *totals)
{
    static const char *const words[] = {
        [FILE_OPEN] = "open", [FILE_CLOSE] = "close", [FILE_READ] = "read", [FILE_WRITE] = "write"};
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        const struct call_row *calls = profile->calls.of[process].data;
        FOR_EACH_ROW (struct wait_row, wait, &profile->waits, process) {
            if (wait->pattern != WAIT_FILE)
                continue;
            const char *name = profile->definitions->functions[calls[wait->row].function].name;
            totals->waited += wait->ticks;
            for (size_t action = 0; action < G_N_ELEMENTS(words); action++)
                totals->waited_in[action] += name_has(name, words[action]) ? wait->ticks : 0;
        }
    }
}

static bool is_collective_io(const struct function *function)
{
    return function_is_mpi_io(function) && strstr(function->name, "_all");
}

/* Whether the time of I/O may include waiting that was not looked for or could not be found.  */
static bool may_hide_waits(const struct analysis *analysis, const struct io_totals *totals)
{
    for (uint32_t i = 0; !totals->waited && i < analysis->definitions->function_count; i++)
        if (analysis->functions[i].inclusive.total &&
            is_collective_io(&analysis->definitions->functions[i]))
            return true;
    return false;
}

/* How much longer the processes are in collective file calls than the quickest of them.  */
static uint128 likely_waiting(const struct analysis *analysis)
{
    uint128 ticks = 0;
    for (uint32_t i = 0; i < analysis->definitions->function_count; i++) {
        const struct spread *time = &analysis->functions[i].inclusive;
        if (is_collective_io(&analysis->definitions->functions[i]))
            ticks += time->sum - (uint128)time->minimum * time->processes;
    }
    return ticks;
}

static void add_actions(const struct analysis *analysis, struct section *section,
                        const struct io_totals *totals)
{
    struct table *table = section_table(section, "io_operations", _("I/O by operation"));
    table->caption = _("Summed over processes. The rate is that of one process while it reads or "
                       "writes.");
    table_column(table, "operation", _("Operation"), KIND_TEXT);
    table_column(table, "count", _("Calls"), KIND_COUNT);
    table_column(table, "time", _("Time"), KIND_SECONDS)->bar = true;
    table_column(table, "volume", _("Volume"), KIND_BYTES);
    table_column(table, "per_call", _("Per call"), KIND_BYTES);
    table_column(table, "rate", _("Rate"), KIND_BYTE_RATE);
    for (size_t action = 0; action < FILE_ACTION_COUNT; action++) {
        const struct io_total *total = &totals->actions[action];
        if (total->count == 0)
            continue;
        double seconds = analysis_seconds(analysis, total->ticks);
        uint128 bytes = total->read + total->written;
        table_row(table);
        table_text(table, _(action_names[action]));
        table_integer(table, total->count);
        table_number(table, seconds);
        if (action != FILE_READ && action != FILE_WRITE)
            continue;
        table_integer(table, bytes);
        table_number(table, (double)bytes / (double)total->count);
        seconds -= analysis_seconds(analysis, MIN(totals->waited_in[action], total->ticks));
        table_number(table, seconds > 0 ? (double)bytes / seconds : NAN);
    }
}

static void add_files(const struct analysis *analysis, struct section *section,
                      const struct io_totals *totals)
{
    struct table *table = section_table(section, "files", _("I/O by file"));
    table->omitted_rows = totals->top.omitted;
    table_column(table, "file", _("File"), KIND_NAME);
    table_column(table, "group", _("Group"), KIND_NAME);
    table_column(table, "count", _("Calls"), KIND_COUNT);
    table_column(table, "failures", _("Failed"), KIND_COUNT);
    table_column(table, "read", _("Bytes read"), KIND_BYTES);
    table_column(table, "written", _("Bytes written"), KIND_BYTES);
    table_column(table, "time", _("Time"), KIND_SECONDS)->bar = true;
    for (size_t i = 0; i < totals->top.count; i++) {
        const struct io_total *total = &totals->files[totals->top.indexes[i]];
        table_row(table);
        table_text(table, analysis->definitions->files[totals->top.indexes[i]].name);
        table_text(table, analysis->definitions->files[totals->top.indexes[i]].group);
        table_integer(table, total->count);
        table_integer(table, total->failures);
        table_integer(table, total->read);
        table_integer(table, total->written);
        table_number(table, analysis_seconds(analysis, total->ticks));
    }
}

static void measure_bytes(const struct analysis *analysis, uint32_t process,
                          G_GNUC_UNUSED unsigned variant, double *values)
{
    FOR_EACH_ROW (struct file_row, row, &analysis->profile->files, process) {
        if (row->in_startup)
            continue;
        values[0] += (double)row->read;
        values[1] += (double)row->written;
    }
}

static const struct group_chart bytes_chart = {
    "io_bytes",
    N_("I/O volume per process"),
    N_("Volume"),
    KIND_BYTES,
    {{"read", N_("Bytes read")}, {"written", N_("Bytes written")}},
    .measure = measure_bytes,
};

static bool is_io_function(const struct definitions *definitions, const struct function *function)
{
    return g_str_has_prefix(function->name, "MPI_File_") ||
           strstr(definitions->groups[function->group].name, "I/O");
}

/* The greater of two lower bounds: the time of the I/O records, and that of the I/O functions.
   Statistics do not tell start-up's I/O from the program's, so there only the excess counts.  */
static uint128 ticks_outside_startup(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    uint128 in_records = 0;
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        struct io_total total = {0};
        FOR_EACH_ROW (struct file_row, row, &analysis->profile->files, process)
            if (!row->in_startup)
                add_row(&total, row);
        const struct process_time *time = &analysis->times[process];
        uint64_t doubtful = analysis->profile->from_summaries ? time->roles[ROLE_STARTUP] : 0;
        if (total.ticks > doubtful)
            in_records += MIN(total.ticks - doubtful, time->working);
    }
    /* MPI-IO and the POSIX calls within it have records of the same time.  */
    uint128 in_functions = 0, nested = 0;
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (is_io_function(definitions, &definitions->functions[i])) {
            const struct total *total = &analysis->functions[i];
            in_functions += total->exclusive.total;
            nested += total->inclusive.total - MIN(total->inclusive.total, total->exclusive.total);
        }
    return MAX(in_records - MIN(in_records, nested), in_functions);
}

static uint32_t costliest_io_function(const struct analysis *analysis)
{
    const struct definitions *definitions = analysis->definitions;
    struct ranking top = {.limit = 1};
    for (uint32_t i = 0; i < definitions->function_count; i++)
        if (is_io_function(definitions, &definitions->functions[i]))
            ranking_offer(&top, i, (double)analysis->functions[i].exclusive.total);
    return top.count ? top.indexes[0] : NO_INDEX;
}

static void find_slow_io(const struct analysis *analysis, const struct io_totals *totals)
{
    uint128 ticks = ticks_outside_startup(analysis);
    ticks -= MIN(totals->waited, ticks);
    double share = analysis_share(analysis, ticks);
    struct finding *finding = NULL;
    /* Faster I/O would not end the waiting, so that does not count for the finding's rank.  */
    if (share >= NOTABLE_SHARE && may_hide_waits(analysis, totals))
        finding = report_finding(
            analysis->report,
            analysis_stake(analysis, ticks - MIN(likely_waiting(analysis), ticks)), "files",
            _("File I/O takes %s of the time, including any waiting for other processes "
              "in collective calls. The run reads %s and writes %s."),
            units_percent(share).text, units_bytes((double)totals->all.read).text,
            units_bytes((double)totals->all.written).text);
    else if (share >= NOTABLE_SHARE && !totals->all.read && !totals->all.written)
        finding = report_finding(
            analysis->report, analysis_stake(analysis, ticks), "files",
            _("File I/O takes at least %s of the time. The trace records no bytes for it."),
            units_percent(share).text);
    else if (share >= NOTABLE_SHARE)
        finding = report_finding(
            analysis->report, analysis_stake(analysis, ticks), "files",
            _("File I/O takes at least %s of the time. The run reads %s and writes %s."),
            units_percent(share).text, units_bytes((double)totals->all.read).text,
            units_bytes((double)totals->all.written).text);
    if (finding)
        finding->worst.function = costliest_io_function(analysis);
}

void topic_files(const struct analysis *analysis)
{
    g_autofree struct io_total *files = g_new0(struct io_total, analysis->definitions->file_count);
    struct io_totals totals = {.files = files, .top.limit = MOST_FILES};
    gather(analysis, &totals);
    gather_waits(analysis->profile, &totals);
    if (totals.all.count == 0 && totals.startup.count == 0)
        return;
    struct section *section = report_section(analysis->report, "files", _("File I/O"));
    if (totals.startup.count > 0)
        section_paragraph(section, _("The I/O of start-up is left out. It reads %s and writes %s."),
                          units_bytes((double)totals.startup.read).text,
                          units_bytes((double)totals.startup.written).text);
    if (analysis->profile->from_summaries && analysis->roles[ROLE_STARTUP].total > 0)
        section_paragraph(section, "%s", _("These figures include the I/O of start-up."));
    if (totals.waited)
        section_paragraph(section,
                          _("Of the time in collective file calls, %s is waiting for another "
                            "process. The rates leave that out."),
                          units_seconds(analysis_seconds(analysis, totals.waited)).text);
    add_actions(analysis, section, &totals);
    if (totals.top.count > 0)
        add_files(analysis, section, &totals);
    chart_groups(analysis, section, &bytes_chart, 0);
    find_slow_io(analysis, &totals);
}
