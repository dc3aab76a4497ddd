#include "phases/sequence.h"

#include <string.h>

enum {
    MOST_CANDIDATES = 24,
    /* With fewer iterations than this, one that takes nearly all the time disproves the loop.  */
    FEW_ITERATIONS = 6,
    OCCASIONAL_VOTES = 2,
};

#define DOMINANT_SHARE 0.8
/* An iteration makes this part of the calls that most iterations make.  */
#define REGULAR_SHARE 0.75
/* Calls that no other iteration makes may take this part of the first or the last.  */
#define FOREIGN_EDGE_SHARE 0.25
/* Repetitions are levels of one loop nest if they take this part of the longest's time.  */
#define SAME_NEST_SHARE 0.7
/* The next level has this many times the iterations.  */
#define LEVEL_RATIO 1.5

static uint32_t mark_at(const struct repetition *loop, guint index)
{
    return g_array_index(loop->marks, uint32_t, index);
}

static uint32_t last_mark(const struct repetition *loop)
{
    return mark_at(loop, loop->marks->len - 1);
}

static void clear_repetition(void *data)
{
    struct repetition *loop = data;
    g_clear_pointer(&loop->marks, g_array_unref);
    g_clear_pointer(&loop->least, g_free);
    g_clear_pointer(&loop->most, g_free);
}

static GArray *repetitions_new(void)
{
    GArray *array = g_array_new(FALSE, FALSE, sizeof(struct repetition));
    g_array_set_clear_func(array, clear_repetition);
    return array;
}

/* Sets "least" and "most", and returns in how many stretches between marks each symbol is.  */
static uint32_t *count_symbols(const struct sequence *sequence, struct repetition *loop)
{
    uint32_t *present = g_new0(uint32_t, sequence->symbol_count);
    g_autofree uint32_t *counts = g_new0(uint32_t, sequence->symbol_count);
    memset(loop->most, 0, sequence->symbol_count * sizeof *loop->most);
    memset(loop->least, 0, sequence->symbol_count * sizeof *loop->least);
    for (guint mark = 0; mark + 1 < loop->marks->len; mark++) {
        for (uint32_t i = mark_at(loop, mark); i < mark_at(loop, mark + 1); i++)
            counts[sequence->calls[i].symbol]++;
        for (uint32_t i = mark_at(loop, mark); i < mark_at(loop, mark + 1); i++) {
            uint32_t symbol = sequence->calls[i].symbol, count = counts[symbol];
            if (!count)
                continue;
            loop->least[symbol] = present[symbol]++ ? MIN(loop->least[symbol], count) : count;
            loop->most[symbol] = MAX(loop->most[symbol], count);
            counts[symbol] = 0;
        }
    }
    for (uint32_t symbol = 0; symbol < sequence->symbol_count; symbol++)
        if (present[symbol] + 1 < loop->marks->len)
            loop->least[symbol] = 0;
    return present;
}

/* The calls from one mark up to the next.  */
struct stretch {
    uint64_t ticks, foreign_ticks; /* the latter in symbols that no other stretch has */
    bool regular;
};

static struct stretch *judge_stretches(const struct sequence *sequence, struct repetition *loop)
{
    g_autofree uint32_t *present = count_symbols(sequence, loop);
    g_autofree uint32_t *seen_in = g_new0(uint32_t, sequence->symbol_count);
    guint count = loop->marks->len - 1;
    uint32_t usual = MAX((count + 1) / 2, 2), common = 0;
    for (uint32_t symbol = 0; symbol < sequence->symbol_count; symbol++)
        common += present[symbol] >= usual;
    struct stretch *stretches = g_new0(struct stretch, count);
    for (guint mark = 0; mark < count; mark++) {
        uint32_t from = mark_at(loop, mark), to = mark_at(loop, mark + 1), found = 0;
        for (const struct listed_call *call = &sequence->calls[from]; call < &sequence->calls[to];
             call++) {
            if (present[call->symbol] == 1)
                stretches[mark].foreign_ticks += call->leave - call->after;
            found += present[call->symbol] >= usual && seen_in[call->symbol] != mark + 1;
            seen_in[call->symbol] = mark + 1;
        }
        stretches[mark].ticks = sequence->calls[to].enter - sequence->calls[from].enter;
        stretches[mark].regular = found >= REGULAR_SHARE * common;
    }
    return stretches;
}

static bool fits_edge(const struct stretch *stretch)
{
    return stretch->regular &&
           (double)stretch->foreign_ticks <= FOREIGN_EDGE_SHARE * (double)stretch->ticks;
}

/* Sets *FIRST and *END to the longest run of STRETCHES without two irregular ones in a row, and
   without one that mostly does something else, as between a warm-up and the loop.  */
static void longest_run(const struct stretch *stretches, guint count, guint *first, guint *end)
{
    uint64_t longest = 0, ticks = 0;
    for (guint i = 0, start = 0; i < count; i++) {
        if (!stretches[i].regular && (i + 1 == count || !stretches[i + 1].regular ||
                                      stretches[i].foreign_ticks > stretches[i].ticks / 2)) {
            start = i + 1;
            ticks = 0;
        } else if ((ticks += stretches[i].ticks) >= longest) {
            longest = ticks;
            *first = start;
            *end = i + 1;
        }
    }
    while (*first < *end && !fits_edge(&stretches[*first]))
        ++*first;
    while (*first < *end && !fits_edge(&stretches[*end - 1]))
        --*end;
}

/* Narrows the marks of LOOP to those that repeat alike.  False if that is no loop.  */
static bool trim(const struct sequence *sequence, struct repetition *loop)
{
    g_autofree struct stretch *stretches = judge_stretches(sequence, loop);
    guint first = 0, end = 0;
    longest_run(stretches, loop->marks->len - 1, &first, &end);
    guint iterations = end - first + 1;
    uint64_t ticks = 0, foreign = 0, longest = 0;
    for (guint i = first; i < end; i++) {
        ticks += stretches[i].ticks;
        foreign += stretches[i].foreign_ticks;
        longest = MAX(longest, stretches[i].ticks);
    }
    if (iterations < FEWEST_ITERATIONS || foreign > ticks / 2 ||
        (iterations < FEW_ITERATIONS && (double)longest > DOMINANT_SHARE * (double)ticks))
        return false;
    if (iterations < loop->marks->len) {
        g_array_set_size(loop->marks, end + 1);
        g_array_remove_range(loop->marks, 0, first);
        g_free(count_symbols(sequence, loop));
    }
    loop->ticks = add_saturating(ticks, ticks / (iterations - 1));
    return true;
}

struct symbol_total {
    uint32_t symbol, calls, first, last;
    uint64_t ticks;
};

static int compare_ticks(const void *left, const void *right)
{
    const struct symbol_total *a = left, *b = right;
    return a->ticks != b->ticks ? COMPARE(b->ticks, a->ticks) : COMPARE(a->symbol, b->symbol);
}

static struct symbol_total *total_symbols(const struct sequence *sequence)
{
    struct symbol_total *totals = g_new0(struct symbol_total, sequence->symbol_count);
    for (uint32_t i = 0; i < sequence->length; i++) {
        const struct listed_call *call = &sequence->calls[i];
        struct symbol_total *total = &totals[call->symbol];
        total->symbol = call->symbol;
        total->first = total->calls++ ? total->first : i;
        total->last = i;
        total->ticks += call->leave - call->after;
    }
    qsort(totals, sequence->symbol_count, sizeof *totals, compare_ticks);
    return totals;
}

static struct repetition repetition_of(const struct sequence *sequence,
                                       const struct symbol_total *total)
{
    struct repetition loop = {.symbol = total->symbol,
                              .marks =
                                  g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), total->calls),
                              .least = g_new(uint32_t, sequence->symbol_count),
                              .most = g_new(uint32_t, sequence->symbol_count)};
    for (uint32_t i = total->first; i <= total->last; i++)
        if (sequence->calls[i].symbol == total->symbol)
            g_array_append_val(loop.marks, i);
    return loop;
}

/* Symbols that are called equally often, and in turn, would mark the same loop.  */
static bool is_alike(const struct symbol_total *a, const struct symbol_total *b)
{
    return a->calls == b->calls && a->first < b->last && b->first < a->last;
}

static GArray *find_candidates(const struct sequence *sequence, uint64_t shortest)
{
    GArray *candidates = repetitions_new();
    g_autofree struct symbol_total *totals = total_symbols(sequence);
    const struct symbol_total *tried[MOST_CANDIDATES];
    unsigned tries = 0;
    for (uint32_t i = 0; i < sequence->symbol_count && tries < MOST_CANDIDATES; i++) {
        const struct symbol_total *total = &totals[i];
        bool skip =
            total->calls < FEWEST_ITERATIONS ||
            sequence->calls[total->last].leave - sequence->calls[total->first].after < shortest / 2;
        for (unsigned earlier = 0; earlier < tries && !skip; earlier++)
            skip = is_alike(total, tried[earlier]);
        if (skip)
            continue;
        tried[tries++] = total;
        struct repetition loop = repetition_of(sequence, total);
        if (!trim(sequence, &loop) || loop.ticks < shortest) {
            clear_repetition(&loop);
            continue;
        }
        loop.own_ticks = total->ticks;
        for (uint32_t other = 0; other < sequence->symbol_count; other++)
            loop.votes += totals[other].calls == loop.marks->len &&
                          loop.most[totals[other].symbol] == 1 &&
                          totals[other].first + mark_at(&loop, 1) >= 2 * mark_at(&loop, 0);
        g_array_append_val(candidates, loop);
    }
    return candidates;
}

/* Whether the marks of OUTER are work that every Nth iteration of INNER adds, such as a checkpoint,
   rather than a loop around it.  The two look alike, so this weighs the signs.  */
static bool is_occasional(const struct sequence *sequence, const struct repetition *outer,
                          const struct repetition *inner, bool inner_has_rounds)
{
    uint32_t period = outer->most[inner->symbol], before = 0, after = 0;
    for (guint i = 0; i < inner->marks->len; i++) {
        before += mark_at(inner, i) < mark_at(outer, 0);
        after += mark_at(inner, i) > last_mark(outer);
    }
    if (MAX(before, after) > 2 * period)
        return true;
    if (outer->least[inner->symbol] != period)
        return sequence->symbols[outer->symbol].occasional >= OCCASIONAL_VOTES;
    /* Whole iterations of the inner loop lie before the first mark, or after the last.  */
    bool partial = before % period > 1 && before < period;
    int votes = sequence->symbols[outer->symbol].occasional + (before >= period) + partial +
                (outer->marks->len <= 2 * period) + inner_has_rounds - (outer->votes > 2);
    return votes >= OCCASIONAL_VOTES;
}

static int compare_iterations(const void *left, const void *right)
{
    const struct repetition *a = *(struct repetition *const *)left;
    const struct repetition *b = *(struct repetition *const *)right;
    return a->marks->len != b->marks->len ? COMPARE(b->marks->len, a->marks->len)
                                          : COMPARE(a->symbol, b->symbol);
}

/* The outermost loop of NEST, whose members all span about the same time.  */
static struct repetition *outer_loop(const struct sequence *sequence, GPtrArray *nest)
{
    g_ptr_array_sort(nest, compare_iterations);
    struct repetition *chosen = NULL;
    bool has_rounds = false;
    for (guint i = 0; i < nest->len;) {
        struct repetition *level = nest->pdata[i];
        guint most = level->marks->len;
        for (; i < nest->len; i++) {
            struct repetition *loop = nest->pdata[i];
            if (loop->marks->len * LEVEL_RATIO <= most)
                break;
            if (loop->votes != level->votes ? loop->votes > level->votes
                                            : loop->own_ticks > level->own_ticks)
                level = loop;
        }
        if (chosen &&
            (!level->most[chosen->symbol] || is_occasional(sequence, level, chosen, has_rounds)))
            continue;
        has_rounds = chosen && level->least[chosen->symbol] != level->most[chosen->symbol];
        chosen = level;
    }
    return chosen;
}

static bool overlap(const struct repetition *a, const struct repetition *b)
{
    return mark_at(a, 0) < last_mark(b) && mark_at(b, 0) < last_mark(a);
}

/* A fence or barrier often precedes a loop and also ends each iteration.  Then all else that the
   iterations call lies between its calls, and the first of them is no iteration.  */
static void drop_opening_mark(const struct sequence *sequence, struct repetition *loop)
{
    bool has_body = false;
    if (!sequence->symbols[loop->symbol].is_mpi || loop->marks->len <= FEWEST_ITERATIONS)
        return;
    for (uint32_t i = 0; i < sequence->length; i++) {
        uint32_t symbol = sequence->calls[i].symbol;
        if (symbol == loop->symbol || !loop->least[symbol])
            continue;
        if (i < mark_at(loop, 0) || i > last_mark(loop))
            return;
        has_body = true;
    }
    if (has_body)
        g_array_remove_index(loop->marks, 0);
}

/* Moves the loop of the longest nest from CANDIDATES to LOOPS, and drops those within it.  */
static void take_longest(const struct sequence *sequence, GArray *candidates, GArray *loops)
{
    struct repetition *all = (struct repetition *)(void *)candidates->data, *longest = all;
    for (guint i = 1; i < candidates->len; i++)
        longest = all[i].ticks > longest->ticks ? &all[i] : longest;
    g_autoptr(GPtrArray) nest = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++)
        if (overlap(&all[i], longest) &&
            (double)all[i].ticks >= SAME_NEST_SHARE * (double)longest->ticks)
            g_ptr_array_add(nest, &all[i]);
    struct repetition *chosen = outer_loop(sequence, nest), loop = *chosen;
    drop_opening_mark(sequence, &loop);
    g_array_append_val(loops, loop);
    *chosen = (struct repetition){0};
    for (guint i = candidates->len; i-- > 0;)
        if (!all[i].marks || overlap(&all[i], &loop))
            g_array_remove_index(candidates, i);
}

GArray *sequence_find_loops(const struct sequence *sequence, uint64_t shortest)
{
    GArray *loops = repetitions_new();
    g_autoptr(GArray) candidates = find_candidates(sequence, shortest);
    while (candidates->len)
        take_longest(sequence, candidates, loops);
    return loops;
}

/* The last call of LOOP.  Counts in TAIL each symbol's calls from the last mark to there.  */
static uint32_t find_last_call(const struct sequence *sequence, const struct repetition *loop,
                               uint32_t *tail)
{
    uint32_t next = last_mark(loop);
    for (; next < sequence->length; next++) {
        uint32_t symbol = sequence->calls[next].symbol;
        /* The last iteration may have more rounds than any before it.  */
        bool varies = loop->most[symbol] > 1 && loop->least[symbol] != loop->most[symbol];
        if (tail[symbol] >= loop->most[symbol] * (varies ? 2 : 1))
            break;
        tail[symbol]++;
    }
    return next - 1;
}

/* The first call of LOOP.  Counts in HEAD each symbol's calls from there up to the first mark.  */
static uint32_t find_first_call(const struct sequence *sequence, const struct repetition *loop,
                                const uint32_t *tail, uint32_t *head)
{
    uint32_t first = mark_at(loop, 0);
    for (uint32_t i = first; i-- > 0;) {
        uint32_t symbol = sequence->calls[i].symbol;
        bool steady = loop->least[symbol] == loop->most[symbol];
        uint32_t room = !tail[symbol] ? loop->most[symbol] * (steady ? 1 : 2)
                        : steady      ? loop->most[symbol] - tail[symbol]
                                      : 0;
        if (head[symbol] >= room)
            break;
        head[symbol]++;
        first = loop->least[symbol] ? i : first;
    }
    return first;
}

GArray *sequence_cut_iterations(const struct sequence *sequence, const struct repetition *loop)
{
    g_autofree uint32_t *head = g_new0(uint32_t, sequence->symbol_count);
    g_autofree uint32_t *tail = g_new0(uint32_t, sequence->symbol_count);
    uint32_t last = find_last_call(sequence, loop, tail);
    uint32_t first = find_first_call(sequence, loop, tail, head);
    uint32_t opener = sequence->calls[first].symbol;
    uint32_t calls_before_mark = tail[opener] ? head[opener] : UINT32_MAX;
    GArray *cuts = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), loop->marks->len + 1);
    g_array_append_val(cuts, first);
    for (guint mark = 1; mark < loop->marks->len; mark++) {
        uint32_t start = mark_at(loop, mark), found = 0;
        for (uint32_t i = start - 1; i > mark_at(loop, mark - 1) && found < calls_before_mark; i--)
            if (sequence->calls[i].symbol == opener) {
                start = i;
                found++;
            }
        g_array_append_val(cuts, start);
    }
    g_array_append_val(cuts, last);
    return cuts;
}
