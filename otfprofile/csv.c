#include "otfprofile/csv.h"

#include "metric/totals.h"
#include "view/csv.h"

static void put(FILE *out, const char *text)
{
    (void)fputs(text, out);
}

static void start_row(FILE *out, const char *tag, const struct profile *profile, uint32_t process)
{
    put(out, tag);
    csv_name(out, profile->definitions->processes[process].name);
}

static void put_seconds(FILE *out, const struct profile *profile, uint128 ticks)
{
    csv_real(out, definitions_seconds(profile->definitions, ticks));
}

static void put_rate(FILE *out, double amount, double seconds)
{
    csv_real(out, seconds > 0 ? amount / seconds : 0);
}

static void write_functions(FILE *out, const struct profile *profile)
{
    put(out, "FUNCTION;Process;Function;Invocations;Excl. Time (s);Incl. Time (s)\n");
    struct subtotaller *subtotaller =
        subtotaller_new(profile, &(struct totals_query){.key = BY_FUNCTION});
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        size_t count = 0;
        const struct subtotal *rows = subtotaller_run(subtotaller, process, &count);
        for (size_t i = 0; i < count; i++) {
            start_row(out, "FUNCTION", profile, process);
            csv_name(out, profile->definitions->functions[rows[i].index].name);
            csv_integer(out, rows[i].calls);
            put_seconds(out, profile, rows[i].exclusive);
            put_seconds(out, profile, rows[i].inclusive);
            put(out, "\n");
        }
    }
    subtotaller_free(subtotaller);
}

static void write_counters(FILE *out, const struct profile *profile)
{
    const struct definitions *definitions = profile->definitions;
    put(out, "\nCOUNTER;Process;Function;Counter;Excl. Rate;Incl. Rate\n");
    for (uint32_t process = 0; process < definitions->process_count; process++) {
        g_autoptr(GArray) rows = totals_counted_functions(profile, process);
        for (guint i = 0; i < rows->len; i++) {
            const struct counted_function *row = &g_array_index(rows, struct counted_function, i);
            start_row(out, "COUNTER", profile, process);
            csv_name(out, definitions->functions[row->function].name);
            csv_name(out, definitions->counters[row->counter].name);
            put_rate(out, row->exclusive, definitions_seconds(definitions, row->exclusive_ticks));
            put_rate(out, row->inclusive, definitions_seconds(definitions, row->inclusive_ticks));
            put(out, "\n");
        }
    }
}

static void end_traffic_row(FILE *out, const struct profile *profile, const uint64_t counts[4],
                            uint64_t ticks)
{
    for (size_t i = 0; i < 4; i++)
        csv_integer(out, counts[i]);
    put_seconds(out, profile, ticks);
    put(out, "\n");
}

static bool has_messages(const struct profile *profile, uint32_t process)
{
    struct peer_row sum = totals_messages(profile, process);
    return sum.sends || sum.receives;
}

static void write_messages(FILE *out, const struct profile *profile)
{
    put(out,
        "\nP2P;Process;Send Invocations;Recv. Invocations;Send Bytes;Recv. Bytes;Duration (s)\n");
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        if (!has_messages(profile, process))
            continue;
        struct peer_row sum = totals_messages(profile, process);
        start_row(out, "P2P", profile, process);
        end_traffic_row(out, profile,
                        (const uint64_t[]){sum.sends, sum.receives, sum.sent, sum.received},
                        sum.ticks);
    }
}

/* Both the COLUMNS and the PEERS ascend.  */
static void put_matrix_cells(FILE *out, const GArray *columns, struct rows peers, bool bytes)
{
    const struct peer_row *row = peers.data;
    for (size_t i = 0, next = 0; i < columns->len; i++) {
        if (next < peers.count && row[next].peer == g_array_index(columns, uint32_t, i)) {
            csv_integer(out, bytes ? row[next].sent : row[next].sends);
            next++;
        } else {
            /* Nearly all of a large matrix.  */
            (void)putc_unlocked(';', out);
            (void)putc_unlocked('0', out);
        }
    }
    put(out, ";\n");
}

static void write_matrix(FILE *out, const struct profile *profile, const char *tag, bool bytes)
{
    g_autoptr(GArray) columns = totals_matrix_columns(profile);
    (void)fprintf(out, "\n%s;Process", tag);
    for (guint i = 0; i < columns->len; i++)
        csv_name(out, profile->definitions->processes[g_array_index(columns, uint32_t, i)].name);
    put(out, ";\n");

    bool empty = true;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        if (!has_messages(profile, process))
            continue;
        start_row(out, tag, profile, process);
        put_matrix_cells(out, columns, profile->peers.of[process], bytes);
        empty = false;
    }
    /* The old layout has this row, and scripts may count on it.  */
    if (empty) {
        (void)fprintf(out, "%s;", tag);
        put_matrix_cells(out, columns, (struct rows){0}, bytes);
    }
}

static void write_sizes(FILE *out, const struct profile *profile)
{
    put(out, "MSGSIZE;name;Counts;sumLen;sumTime;minTime;maxTime;avgTime;minRate;maxRate;avgRate;\n"
             "MSGSIZE;;;[B];[s];[s];[s];[s];[B/s];[B/s];[B/s]\n");
    g_autoptr(GArray) sizes = totals_message_sizes(profile);
    for (guint i = 0; i < sizes->len; i++) {
        const struct size_total *size = &g_array_index(sizes, struct size_total, i);
        double sum = definitions_seconds(profile->definitions, size->ticks);
        double shortest = definitions_seconds(profile->definitions, size->shortest);
        double longest = definitions_seconds(profile->definitions, size->longest);
        double mean = size->timed ? sum / (double)size->timed : 0;
        put(out, "MSGSIZE");
        csv_integer(out, size->bytes);
        csv_integer(out, size->count);
        csv_integer(out, (uint128)size->bytes * size->count);
        csv_real(out, sum);
        csv_real(out, shortest);
        csv_real(out, longest);
        csv_real(out, mean);
        put_rate(out, (double)size->bytes, longest);
        put_rate(out, (double)size->bytes, shortest);
        put_rate(out, (double)size->bytes, mean);
        put(out, "\n");
    }
}

static void write_collectives(FILE *out, const struct profile *profile)
{
    static const char *const class_names[COLLECTIVE_CLASS_COUNT] = {"BARRIER", "ONE2ALL", "ALL2ONE",
                                                                    "ALL2ALL", "UNKNOWN"};
    put(out, "\nCOLLOP;Process;Coll. Op;Send Invocations;Recv. Invocations;Send Bytes;Recv. "
             "Bytes;Duration (s)\n");
    for (uint32_t process = 0; process < profile->definitions->process_count; process++) {
        struct collective_row sums[COLLECTIVE_CLASS_COUNT];
        totals_collectives(profile, process, sums);
        for (size_t class = 0; class < COLLECTIVE_CLASS_COUNT; class ++) {
            const struct collective_row *sum = &sums[class];
            if (!sum->count && !sum->ticks)
                continue;
            start_row(out, "COLLOP", profile, process);
            csv_name(out, class_names[class]);
            end_traffic_row(out, profile,
                            (const uint64_t[]){sum->sends, sum->receives, sum->sent, sum->received},
                            sum->ticks);
        }
    }
}

void csv_write_profile(FILE *out, const struct profile *profile, bool matrices, bool sizes)
{
    write_functions(out, profile);
    write_counters(out, profile);
    write_messages(out, profile);
    if (matrices) {
        write_matrix(out, profile, "P2PCMC", false);
        write_matrix(out, profile, "P2PCMS", true);
    }
    if (sizes)
        write_sizes(out, profile);
    write_collectives(out, profile);
}
