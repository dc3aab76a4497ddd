#include "otfdisplay/data/metric.h"

#include <math.h>

#include "util/i18n.h"

const struct measure measures[MEASURE_COUNT] = {
    [MEASURE_TIME] = {"time",
                      "totalcpu",
                      /* TRANSLATORS: Headings: "Self" is exclusive, "Total" inclusive.  */
                      {N_("Self"), N_("Total")},
                      N_("time, summed over processes"),
                      KIND_SECONDS,
                      .adds = true},
    [MEASURE_CALLS] =
        {"calls", NULL, {N_("Calls")}, N_("number of calls"), KIND_COUNT, .adds = true},
    [MEASURE_PER_CALL] = {"percall",
                          "time/call",
                          {N_("Self/call"), N_("Total/call")},
                          N_("time per call"),
                          KIND_SECONDS,
                          .quotient = true},
    [MEASURE_PROCESSES] = {"processes",
                           "procs",
                           {N_("Processes")},
                           N_("number of processes with time or calls in it"),
                           .kind = KIND_COUNT},
    [MEASURE_PER_PROCESS] = {"perprocess",
                             "mean",
                             {N_("Self/process"), N_("Total/process")},
                             N_("mean time over those processes"),
                             .kind = KIND_SECONDS},
    [MEASURE_MINIMUM] = {"min",
                         "minimum",
                         {N_("Self min"), N_("Total min")},
                         N_("least time on one of them"),
                         .kind = KIND_SECONDS},
    [MEASURE_MAXIMUM] = {"max",
                         "maximum",
                         {N_("Self max"), N_("Total max")},
                         N_("most time on one of them"),
                         .kind = KIND_SECONDS},
    [MEASURE_IMBALANCE] = {"imbalance",
                           NULL,
                           {N_("Self imbalance"), N_("Total imbalance")},
                           N_("maximum / mean - 1"),
                           KIND_PERCENT,
                           .quotient = true},
    [MEASURE_WAIT] = {"wait",
                      NULL,
                      {N_("Self wait"), N_("Total wait")},
                      N_("time spent waiting for other processes, threads and devices"),
                      KIND_SECONDS,
                      .adds = true},
    [MEASURE_CPI] = {"CPI",
                     NULL,
                     {N_("Self CPI"), N_("Total CPI")},
                     N_("cycles per instruction"),
                     KIND_RATIO,
                     .quotient = true},
    [MEASURE_IPC] = {"IPC",
                     NULL,
                     {N_("Self IPC"), N_("Total IPC")},
                     N_("instructions per cycle"),
                     KIND_RATIO,
                     .quotient = true},
    [MEASURE_NAME] = {"name", NULL, {N_("Name")}, N_("what the row is about"), .kind = KIND_NAME},
    [MEASURE_RUNTIME] = {"runtime",
                         NULL,
                         {N_("Run time")},
                         N_("run time after start-up; for 'fail-if' and 'processes'"),
                         .kind = KIND_SECONDS},
    /* TRANSLATORS: %s is a counter, such as PAPI_TOT_CYC.  */
    [MEASURE_COUNTER] = {"counter",
                         NULL,
                         {N_("Self %s"), N_("Total %s")},
                         N_("growth of this counter"),
                         KIND_NUMBER,
                         .adds = true},
    [MEASURE_MESSAGES] = {"messages", NULL, {N_("Messages")}, NULL, KIND_COUNT, .adds = true},
    [MEASURE_BYTES] = {"bytes", NULL, {N_("Volume")}, NULL, KIND_BYTES, .adds = true},
    [MEASURE_MEAN_BYTES] =
        {"mean_bytes", NULL, {N_("Mean length")}, NULL, KIND_BYTES, .quotient = true},
};

bool metric_has_flavours(const struct metric *metric)
{
    return measures[metric->measure].titles[INCLUSIVE];
}

bool metric_equal(const struct metric *a, const struct metric *b)
{
    return a->measure == b->measure && a->flavour == b->flavour && a->percent == b->percent &&
           a->counter == b->counter;
}

char *metric_key(const struct metric *metric)
{
    bool flavoured = metric_has_flavours(metric);
    const char *visibility = metric->hidden ? "!" : metric->percent ? "%" : flavoured ? "." : "";
    return g_strconcat(
        !flavoured                     ? ""
        : metric->flavour == INCLUSIVE ? "i"
                                       : "e",
        visibility,
        metric->measure == MEASURE_COUNTER ? metric->counter : measures[metric->measure].key, NULL);
}

char *metric_title(const struct metric *metric)
{
    const char *format = _(measures[metric->measure].titles[metric->flavour]);
    g_autofree char *title = metric->measure == MEASURE_COUNTER
                                 ? g_strdup_printf(format, metric->counter)
                                 : g_strdup(format);
    /* TRANSLATORS: The heading of a share of the total; %s is such as "Self" or "Calls".  */
    return metric->percent ? g_strdup_printf(_("%s %%"), title) : g_steal_pointer(&title);
}

enum kind metric_kind(const struct metric *metric, enum unit unit)
{
    static const enum kind time_kinds[] = {
        [UNIT_SECONDS] = KIND_SECONDS, [UNIT_TICKS] = KIND_TICKS, [UNIT_PERCENT] = KIND_PERCENT};
    enum kind kind = measures[metric->measure].kind;
    return metric->percent ? KIND_PERCENT : kind == KIND_SECONDS ? time_kinds[unit] : kind;
}

static struct metric_value whole(uint128 integer)
{
    /* The conversion from 128 bits is slow.  */
    return (struct metric_value){integer <= UINT64_MAX ? (long double)(uint64_t)integer
                                                       : (long double)integer,
                                 true, integer};
}

static struct metric_value real(long double number)
{
    return (struct metric_value){.number = number};
}

static struct metric_value divide(long double dividend, long double divisor)
{
    return real(divisor != 0 ? dividend / divisor : NAN);
}

/* Times are in ticks.  */
static struct metric_value plain_value(const struct metric *metric, const struct tallies *tallies,
                                       uint32_t key)
{
    const struct tally *tally = &tallies->of[key];
    const struct spread *time = &tally->time[metric->flavour];
    if (metric->measure == MEASURE_RUNTIME)
        return tally->runtime ? whole(tally->runtime) : real(NAN);
    if (!tally->used || (metric->flavour == INCLUSIVE && tallies->lacks_inclusive))
        return real(NAN);
    switch (metric->measure) {
    case MEASURE_TIME:
        return whole(time->total);
    case MEASURE_CALLS:
    case MEASURE_MESSAGES:
        return whole(tally->calls);
    case MEASURE_PER_CALL:
        return divide(whole(time->total).number, whole(tally->calls).number);
    case MEASURE_PROCESSES:
        return whole(time->processes);
    case MEASURE_PER_PROCESS:
        return divide((long double)time->sum, time->processes);
    case MEASURE_MINIMUM:
        return time->processes ? whole(time->minimum) : real(NAN);
    case MEASURE_MAXIMUM:
        return time->processes ? whole(time->maximum) : real(NAN);
    case MEASURE_IMBALANCE:
        return time->processes ? real(spread_imbalance(time)) : real(NAN);
    case MEASURE_WAIT:
        return whole(tally->wait[metric->flavour]);
    case MEASURE_COUNTER:
        return real(tallies_growth(tallies, key, metric->counter, metric->flavour));
    case MEASURE_CPI:
    case MEASURE_IPC:
        return divide(tallies_growth(tallies, key, metric->counter, metric->flavour),
                      tallies_growth(tallies, key, metric->divisor, metric->flavour));
    case MEASURE_BYTES:
        return whole(tally->bytes);
    case MEASURE_MEAN_BYTES:
        return divide((long double)tally->bytes, (long double)tally->calls);
    default:
        return real(NAN);
    }
}

static struct metric_value convert(const struct metric *metric, enum unit unit,
                                   const struct tallies *tallies, struct metric_value value)
{
    const struct measure *measure = &measures[metric->measure];
    if (metric->percent || measure->kind != KIND_SECONDS || unit == UNIT_TICKS)
        return value;
    if (unit == UNIT_PERCENT)
        return divide(value.number, measure->adds ? tallies->capacity : tallies->interval);
    /* In double, so that it is rounded only once.  */
    return real((double)value.number / (double)tallies->ticks_per_second);
}

struct metric_value metric_value(const struct metric *metric, enum unit unit,
                                 const struct tallies *tallies, uint32_t key)
{
    struct metric_value value = plain_value(metric, tallies, key);
    if (metric->percent)
        return divide(value.number, plain_value(metric, tallies, tallies->total).number);
    return convert(metric, unit, tallies, value);
}

struct metric_value metric_in_unit(const struct metric *metric, enum unit unit,
                                   const struct tallies *tallies, long double number)
{
    enum kind kind = metric_kind(metric, UNIT_TICKS);
    bool is_whole = (kind == KIND_TICKS || kind == KIND_COUNT) && number >= 0 &&
                    number < 0x1p127L && number == floorl(number);
    return convert(metric, unit, tallies, is_whole ? whole((uint128)number) : real(number));
}
