#include "match/clock-evidence.h"

#include "match/sort.h"
#include "match/transfer.h"
#include "util/idmap.h"

enum {
    /* The run is cut into as many parts as give about so many samples.  */
    SAMPLES = 1 << 17,
    FEWEST_PARTS = 16,
    MOST_PARTS = 1 << 12
};

struct clock_evidence {
    const struct match *match;
    uint64_t parts;
    struct idmap indexes; /* by a hash of the ranks, the kind and the part */
    struct vector samples;
};

struct clock_evidence *clock_evidence_new(const struct match *match)
{
    uint64_t queues = 0;
    for (uint32_t process = 0; process < match->definitions->process_count; process++)
        queues += match->recordings[process] ? MIN(match->recordings[process]->queues.count,
                                                   match->definitions->process_count)
                                             : 0;
    transfer_sums(match->scan->ranks, &queues, 1);
    return clock_evidence_fork(&(struct clock_evidence){
        match, CLAMP(SAMPLES / MAX(queues, 1), FEWEST_PARTS, MOST_PARTS), .indexes = {0}});
}

struct clock_evidence *clock_evidence_fork(const struct clock_evidence *evidence)
{
    struct clock_evidence *part = g_new(struct clock_evidence, 1);
    *part = (struct clock_evidence){evidence->match, evidence->parts,
                                    .samples = {.store = evidence->match->store}};
    return part;
}

void clock_evidence_free(struct clock_evidence *evidence)
{
    idmap_clear(&evidence->indexes);
    vector_clear(&evidence->samples);
    g_free(evidence);
}

static bool is_better(const struct clock_sample *a, const struct clock_sample *b)
{
    int128 a_gap = (int128)a->times[1] - a->times[0], b_gap = (int128)b->times[1] - b->times[0];
    if (a->kind == SAMPLE_ORDER && a_gap != b_gap)
        return a_gap < b_gap;
    return a->times[1] != b->times[1] ? a->times[1] < b->times[1] : a->times[0] < b->times[0];
}

static void add_sample(struct clock_evidence *evidence, const struct clock_sample *sample)
{
    uint64_t first = evidence->match->firsts[sample->ranks[1]];
    uint64_t length = (evidence->match->lasts[sample->ranks[1]] - first) / evidence->parts + 1;
    uint64_t part =
        MIN((sample->times[1] - MIN(sample->times[1], first)) / length, evidence->parts);
    uint64_t key = idmap_hash(idmap_pair(sample->ranks[0], sample->ranks[1])) +
                   part * SAMPLE_KINDS + sample->kind;
    uint32_t index = idmap_get(&evidence->indexes, key);
    if (index == NO_INDEX) {
        idmap_set(&evidence->indexes, key, (uint32_t)evidence->samples.count);
        *VECTOR_ADD(&evidence->samples, struct clock_sample) = *sample;
    } else if (is_better(sample, &VECTOR_AT(&evidence->samples, struct clock_sample, index))) {
        VECTOR_AT(&evidence->samples, struct clock_sample, index) = *sample;
    }
}

void clock_evidence_add(struct clock_evidence *evidence, enum sample_kind kind, struct moment first,
                        struct moment second)
{
    const struct definitions *definitions = evidence->match->definitions;
    struct clock_sample sample = {{first.time, second.time},
                                  {definitions_rank_of(definitions, first.process),
                                   definitions_rank_of(definitions, second.process)},
                                  kind};
    if (sample.ranks[0] != sample.ranks[1])
        add_sample(evidence, &sample);
}

void clock_evidence_merge(struct clock_evidence *evidence, struct clock_evidence *part)
{
    VECTOR_FOR_EACH (struct clock_sample, sample, &part->samples)
        add_sample(evidence, sample);
    clock_evidence_free(part);
}

static inline bool sample_precedes(const void *left, const void *right)
{
    const struct clock_sample *a = left, *b = right;
    uint64_t a_ranks = idmap_pair(a->ranks[0], a->ranks[1]);
    uint64_t b_ranks = idmap_pair(b->ranks[0], b->ranks[1]);
    if (a_ranks != b_ranks || a->kind != b->kind)
        return a_ranks != b_ranks ? a_ranks < b_ranks : a->kind < b->kind;
    return a->times[1] < b->times[1];
}

struct vector clock_evidence_gather(struct clock_evidence *evidence)
{
    struct vector all = evidence->samples;
    evidence->samples = (struct vector){.store = all.store};
    idmap_clear(&evidence->indexes);
    transfer_vectors(evidence->match->scan->ranks, &all, 1, sizeof(struct clock_sample), NULL);
    VECTOR_FOR_EACH (struct clock_sample, sample, &all)
        add_sample(evidence, sample);
    all.count = 0;
    vector_append(&all, evidence->samples.data, evidence->samples.count,
                  sizeof(struct clock_sample));
    vector_sort(&all, sizeof(struct clock_sample), sample_precedes);
    return all;
}
