#include "otfprofile/cluster/loss.h"

#include <math.h>

/* A function with less of the time than this is often far off, and to no harm.  */
#define LEAST_SHARE 0.01

static void count_bytes(struct loss *loss, const struct clustering *clustering,
                        const struct trace *trace)
{
    for (const struct stream *stream = trace->streams;
         stream < trace->streams + trace->stream_count; stream++) {
        bool stays = false;
        for (uint32_t i = 0; i < stream->process_count; i++)
            stays |= clustering->stand_in[stream->processes[i]] == stream->processes[i];
        loss->bytes += stream->size;
        loss->saved_bytes += stays || stream->process_count == 0 ? 0 : stream->size;
    }
}

static double difference(uint128 a, uint128 b)
{
    return (double)(a > b ? a - b : b - a);
}

void loss_compare(struct loss *loss, uint32_t function_count)
{
    uint128 actual = 0, estimated = 0, largest = 0;
    for (uint32_t i = 0; i < function_count; i++) {
        actual += loss->actual[i].exclusive;
        estimated += loss->estimated[i].exclusive;
        largest = MAX(largest, loss->actual[i].exclusive);
    }
    if (actual == 0)
        return;
    loss->total_error = difference(actual, estimated) / (double)actual;
    /* In a flat profile, no function may have the share.  */
    double least = fmin(LEAST_SHARE * (double)actual, (double)largest / 2);
    for (uint32_t i = 0; i < function_count; i++) {
        uint128 own = loss->actual[i].exclusive, estimate = loss->estimated[i].exclusive;
        double error = difference(own, estimate);
        loss->overall_error += error / (double)actual;
        if (own > 0 && (double)MAX(own, estimate) >= least &&
            error / (double)own > loss->worst_error) {
            loss->worst = i;
            loss->worst_error = error / (double)own;
        }
    }
}

struct loss loss_measure(const struct clustering *clustering, const struct trace *trace)
{
    const struct rank_set *ranks = clustering->ranks;
    const struct definitions *definitions = ranks->profile->definitions;
    g_autofree uint32_t *weights = g_new0(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (ranks->profile->selected[i] &&
            shrunk_may_stand_for(&definitions->processes[clustering->stand_in[i]],
                                 &definitions->processes[i]))
            weights[clustering->stand_in[i]] += ranks->process_weights[i];
    struct loss loss = {
        .clusters = clustering->clusters.count,
        .actual = shrunk_totals(ranks->profile, ranks->process_weights),
        .estimated = shrunk_totals(ranks->profile, weights),
        .worst = NO_INDEX,
    };
    count_bytes(&loss, clustering, trace);
    loss_compare(&loss, definitions->function_count);
    return loss;
}

void loss_clear(struct loss *loss)
{
    g_free(loss->actual);
    g_free(loss->estimated);
}
