#include "otfdisplay/compare/condition.h"

#include <float.h>
#include <math.h>

#include "otfdisplay/compare/references.h"
#include "otfdisplay/data/spec.h"
#include "otfdisplay/views/naming.h"
#include "util/error.h"
#include "util/i18n.h"

bool condition_parse(const struct session *session, const char *text, struct condition *condition,
                     GError **error)
{
    g_autofree char *metric = g_strstrip(g_strdup(text));
    char *sign = strrchr(metric, '>');
    if (!sign)
        return fail(
            error, _("'%s' is not a condition such as 'runtime>10%%'; in a shell, it needs quotes"),
            text);
    bool has_percent = g_str_has_suffix(sign, "%");
    if (has_percent)
        sign[strlen(sign) - 1] = '\0';
    *sign = '\0';
    if (!parse_real(g_strstrip(sign + 1), 0, DBL_MAX, &condition->percent, NULL))
        return fail(error, _("'%s' is not a condition such as 'runtime>10%%'"), text);
    if (!has_percent)
        return fail(error,
                    _("the condition '%s' lacks the %% sign; growth is in percent, as in "
                      "'%s>%s%%'"),
                    text, metric, sign + 1);
    g_autoptr(GPtrArray) counters = spec_counters(session->inputs);
    return spec_parse_one(g_strstrip(metric), counters, &condition->metric, error) &&
           (condition->metric.measure != MEASURE_NAME || fail(error, _("a name cannot grow")));
}

bool condition_tests_total(const struct condition *condition)
{
    enum kind kind = metric_kind(&condition->metric, UNIT_SECONDS);
    return kind != KIND_PERCENT && kind != KIND_RATIO;
}

bool condition_tests_functions(const struct condition *condition)
{
    return condition->metric.measure != MEASURE_RUNTIME;
}

/* 0 where there is no value.  */
static long double number_of(struct metric metric, const struct tallies *tallies, uint32_t key)
{
    long double number = metric_value(&metric, UNIT_TICKS, tallies, key).number;
    return isnan(number) && !tallies->of[key].used ? 0 : number;
}

static struct growth measure(const struct listing *listing, struct metric metric,
                             const struct tallies *sides, unsigned side, uint32_t key)
{
    unsigned references = listing->session->settings.references;
    long double sum = 0, least = INFINITY, most = -INFINITY;
    for (unsigned i = 0; i < references; i++) {
        long double number = number_of(metric, &sides[i], key);
        sum += number;
        least = fminl(least, number);
        most = fmaxl(most, number);
    }
    long double now = number_of(metric, &sides[side], key);
    return (struct growth){.reference = sum / references,
                           .now = now,
                           .spread = most - least,
                           .cost = now - sum / references};
}

static long double reference_total(const struct listing *listing, struct metric metric)
{
    return fabsl(measure(listing, metric, listing->sides, 0, listing->sides->total).reference);
}

/* The time of all processes.  Where only MPI was traced, the functions hold little of it.  */
static long double whole_time(const struct listing *listing)
{
    return fmaxl(reference_total(listing, (struct metric){.measure = MEASURE_TIME}),
                 (long double)listing->sides->rank_time);
}

static double noise_share(const struct listing *listing, const struct metric *metric)
{
    const struct settings *settings = &listing->session->settings;
    return measures[metric->measure].kind == KIND_SECONDS ? references_time_noise(settings)
                                                          : settings->other_noise;
}

/* It is too much only if its cost is above SHARE of BASE.  */
static struct growth decide(const struct condition *condition, struct growth growth, double share,
                            long double base)
{
    long double amount = growth.now - growth.reference;
    /* In double, where 5 % of 1000 is 50 and no more.  */
    bool matters = (double)growth.cost > share * (double)base && amount > growth.spread;
    if (amount * 100 > condition->percent * fabsl(growth.reference))
        growth.verdict = matters ? GROWTH_TOO_MUCH : GROWTH_EXCUSED;
    return growth;
}

struct growth condition_test_function(const struct condition *condition,
                                      const struct listing *listing, unsigned side,
                                      uint32_t function)
{
    struct metric metric = condition->metric;
    const struct metric time = {.measure = MEASURE_TIME, .flavour = metric.flavour};
    const struct tally *tally = &listing->sides[side].of[function];
    double time_share = noise_share(listing, &time);
    struct growth growth = measure(listing, metric, listing->sides, side, function);
    switch (metric.measure) {
    case MEASURE_PER_CALL:
        growth.cost *= (long double)tally->calls;
        return decide(condition, growth, time_share, reference_total(listing, time));
    case MEASURE_IMBALANCE:
        /* The time by which the slowest process has fallen further behind the mean.  */
        growth.cost *= spread_mean(&tally->time[metric.flavour]);
        return decide(condition, growth, time_share,
                      reference_total(listing, (struct metric){.measure = MEASURE_RUNTIME}));
    case MEASURE_WAIT:
        /* A sound run hardly waits, so all of its waiting may be noise.  */
        metric.percent = false;
        growth.cost = measure(listing, metric, listing->sides, side, function).cost;
        return decide(condition, growth, time_share, whole_time(listing));
    case MEASURE_CPI:
    case MEASURE_IPC:
        if (number_of(time, &listing->sides[side], function) <=
            time_share * reference_total(listing, time))
            growth.cost = 0;
        break;
    default:
        break;
    }
    return decide(condition, growth, noise_share(listing, &metric),
                  reference_total(listing, metric));
}

/* The mean time of a call would rise merely because cheap calls went away.  So the reference is
   what the calls of SIDE would have taken before, and a function that is new is left out.  */
static struct growth measure_calls_alike(const struct listing *listing, unsigned side)
{
    struct metric per_call = {.measure = MEASURE_PER_CALL};
    struct growth total = {0};
    long double calls = 0;
    for (uint32_t i = 0; i < listing->sides->total; i++) {
        struct growth own = measure(listing, per_call, listing->sides, side, i);
        long double weight = (long double)listing->sides[side].of[i].calls;
        if (own.reference > 0 && weight > 0 && naming_is_wanted(listing->session, i)) {
            total.reference += own.reference * weight;
            total.now += own.now * weight;
            total.spread += own.spread * weight;
            calls += weight;
        }
    }
    calls = fmaxl(calls, 1);
    return (struct growth){.reference = total.reference / calls,
                           .now = total.now / calls,
                           .spread = total.spread / calls,
                           .cost = total.now - total.reference};
}

struct growth condition_test_total(const struct condition *condition, const struct listing *listing,
                                   const struct tallies *totals, unsigned side)
{
    const struct metric *metric = &condition->metric;
    const struct measure *kind = &measures[metric->measure];
    /* The assumed floor must not override the percentage that was asked for.  */
    double share = noise_share(listing, metric);
    if (!listing->session->settings.noise_chosen)
        share = fmin(share, condition->percent / 100);
    if (metric->measure == MEASURE_PER_CALL)
        return decide(condition, measure_calls_alike(listing, side), share, whole_time(listing));
    uint32_t key = metric->measure == MEASURE_RUNTIME ? totals->total : 0;
    struct metric base =
        kind->kind == KIND_SECONDS ? (struct metric){.measure = MEASURE_RUNTIME} : *metric;
    return decide(condition, measure(listing, *metric, totals, side, key), share,
                  kind->kind == KIND_SECONDS && kind->adds ? whole_time(listing)
                                                           : reference_total(listing, base));
}
