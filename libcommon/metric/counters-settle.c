/* Some counters claim to accumulate and do not, such as a GPU's load in percent.  */

#include "metric/counters.h"
#include "trace/trace.h"
#include "util/i18n.h"

static void find_levels(struct definitions *definitions, const struct process_table *counters,
                        struct diagnostics *diagnostics)
{
    for (uint32_t process = 0; process < counters->process_count; process++) {
        FOR_EACH_ROW (struct counter_row, row, counters, process) {
            struct counter *counter = &definitions->counters[row->counter];
            if (!row->is_level || !counter->accumulates)
                continue;
            counter->accumulates = false;
            diagnostics_add(diagnostics, SEVERITY_NOTE, ((struct place){definitions->path, 0}),
                            _("the counter '%s' claims to accumulate, but keeps going down; showed "
                              "it as a level"),
                            counter->name);
        }
    }
}

static void drop_growth(const struct definitions *definitions, struct rows *counted)
{
    struct counted_row *rows = counted->data;
    size_t kept = 0;
    for (size_t i = 0; i < counted->count; i++)
        if (definitions->counters[rows[i].counter].accumulates)
            rows[kept++] = rows[i];
    counted->count = kept;
}

static void warn_of_falls(const struct trace *trace, uint32_t process,
                          const struct counter_row *row, bool part, struct diagnostics *diagnostics)
{
    const struct definitions *definitions = trace->definitions;
    struct place place = {trace->streams[definitions->processes[process].stream].path, 0};
    for (uint64_t i = 0; i < row->falls; i++)
        diagnostics_add(
            diagnostics, part ? SEVERITY_NOTE : SEVERITY_WARNING, place,
            part ? _("the counter '%s' claims to accumulate, but goes down; counted that as "
                     "negative growth, though the whole trace may show it to be a level")
                 : _("the accumulating counter '%s' goes down; counted that as negative growth"),
            definitions->counters[row->counter].name);
}

void counters_settle(struct trace *trace, struct process_table *tables, bool part,
                     struct diagnostics *diagnostics)
{
    struct process_table *counters = &tables[TABLE_COUNTERS];
    find_levels(trace->definitions, counters, diagnostics);
    for (uint32_t process = 0; process < counters->process_count; process++) {
        struct counter_row *rows = counters->of[process].data;
        for (size_t i = 0; i < counters->of[process].count; i++) {
            if (trace->definitions->counters[rows[i].counter].accumulates)
                warn_of_falls(trace, process, &rows[i], part, diagnostics);
            else
                rows[i].growth = 0;
        }
        drop_growth(trace->definitions, &tables[TABLE_COUNTED].of[process]);
    }
}
