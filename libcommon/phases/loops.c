#include "phases/loops.h"

#include <string.h>

#include "phases/median.h"

/* The main loop takes this part of the run, and any other this part of the main loop's time.  */
#define MAIN_SHARE 0.1
#define FURTHER_SHARE 0.3
/* A landmark comes within this part of an iteration from its begin.  */
#define LANDMARK_SHARE 0.02
#define WHOLE_SHARE 0.95
/* Of the work before an iteration's first call.  */
#define BRIEF_SHARE 0.02

struct loop {
    GArray *cuts; /* struct outline_cut */
    uint32_t step_row, landmark_rows[LANDMARKS];
    bool starts_late;
    GArray *steady_rows; /* uint32_t: what each iteration calls */
};

static struct outline_cut *cut_at(const struct loop *loop, guint index)
{
    return &g_array_index(loop->cuts, struct outline_cut, index);
}

static uint64_t begin_of(const struct loop *loop)
{
    return cut_at(loop, 0)->time;
}

static uint64_t end_of(const struct loop *loop)
{
    return cut_at(loop, loop->cuts->len - 1)->time;
}

static uint64_t ticks_of(const struct loop *loop)
{
    return end_of(loop) - begin_of(loop);
}

static void clear_loop(void *loop)
{
    g_array_unref(((struct loop *)loop)->cuts);
    g_array_unref(((struct loop *)loop)->steady_rows);
}

GArray *loops_new(void)
{
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(struct loop));
    g_array_set_clear_func(loops, clear_loop);
    return loops;
}

/* The work before an iteration's first call is part of it.  Before the first iteration, that may be
   set-up too, so it gets no more than the others have.  */
static uint64_t first_begin(const struct sequence *sequence, const uint32_t *starts, guint count)
{
    g_autofree double *leads = g_new(double, count);
    for (guint i = 1; i < count; i++)
        leads[i - 1] =
            (double)(sequence->calls[starts[i]].enter - sequence->calls[starts[i]].after);
    uint64_t usual = (uint64_t)median_of(leads, count - 1);
    const struct listed_call *first = &sequence->calls[starts[0]];
    uint64_t after = first->after, brief = 0;
    /* Brief calls may interrupt that work only the first time, as to start the threads.  */
    for (uint32_t i = starts[0]; i-- > 0 && first->enter - after < usual / 2;) {
        const struct listed_call *call = &sequence->calls[i];
        brief += call->leave - call->enter;
        if (sequence->symbols[call->symbol].is_mpi || (double)brief > BRIEF_SHARE * (double)usual)
            break;
        if (first->enter - call->after >= usual / 2)
            after = call->after;
    }
    return (first->enter - after) / 2 <= usual ? after : first->enter - usual;
}

/* Makes the calls of SYMBOL a landmark, if each iteration has one.  */
static bool add_landmark(struct loop *loop, unsigned landmark, const struct sequence *sequence,
                         const uint32_t *starts, uint32_t symbol)
{
    for (guint i = 0; i + 1 < loop->cuts->len; i++) {
        uint32_t call = starts[i];
        while (call < starts[i + 1] && sequence->calls[call].symbol != symbol)
            call++;
        if (sequence->calls[call].symbol != symbol ||
            (call == starts[i + 1] && i + 2 < loop->cuts->len))
            return false;
        cut_at(loop, i)->ordinals[landmark] = sequence->calls[call].ordinal;
    }
    loop->landmark_rows[landmark] = sequence->symbols[symbol].row;
    return true;
}

static void add_landmarks(struct loop *loop, const struct sequence *sequence,
                          const uint32_t *starts)
{
    enum {
        MOST_TRIES = 8
    };
    guint count = loop->cuts->len - 1, middle = count / 2;
    uint64_t begin = cut_at(loop, middle)->time;
    double reach = LANDMARK_SHARE * (double)(cut_at(loop, middle + 1)->time - begin);
    unsigned found = 0;
    for (uint32_t i = starts[middle];
         i < MIN(starts[middle + 1], starts[middle] + MOST_TRIES) && found < LANDMARK_END &&
         (double)(sequence->calls[i].after - begin) <= reach;
         i++)
        found += add_landmark(loop, found, sequence, starts, sequence->calls[i].symbol);
    const struct listed_call *last = &sequence->calls[starts[count]];
    cut_at(loop, count)->ordinals[LANDMARK_END] = last->ordinal;
    loop->landmark_rows[LANDMARK_END] = sequence->symbols[last->symbol].row;
}

/* The row of the program's function that takes most of the loop, in one call a step.  */
static uint32_t find_step(const struct sequence *sequence, const struct repetition *repetition,
                          uint32_t first, uint32_t last)
{
    g_autofree uint64_t *ticks = g_new0(uint64_t, sequence->symbol_count);
    uint64_t half = (sequence->calls[last].leave - sequence->calls[first].enter) / 2;
    for (const struct listed_call *call = &sequence->calls[first]; call <= &sequence->calls[last];
         call++)
        if ((ticks[call->symbol] += call->leave - call->enter) > half &&
            sequence->symbols[call->symbol].is_work && repetition->least[call->symbol] == 1 &&
            repetition->most[call->symbol] == 1)
            return sequence->symbols[call->symbol].row;
    return NO_INDEX;
}

/* What leads up to the first call of a step may take far longer than it does in any later
   iteration, as when it reads more input.  That is set-up.  */
static void leave_set_up_out(struct loop *loop, const struct sequence *sequence,
                             const uint32_t *starts)
{
    guint count = loop->cuts->len - 1;
    uint64_t first = 0, longest = 0;
    for (guint i = 0; i < count; i++) {
        uint32_t call = starts[i];
        while (call < starts[i + 1] &&
               sequence->symbols[sequence->calls[call].symbol].row != loop->step_row)
            call++;
        uint64_t lead = sequence->calls[call].enter - cut_at(loop, i)->time;
        if (i == 0)
            first = lead;
        else
            longest = MAX(longest, lead);
    }
    loop->starts_late = first / 4 > longest && first > ticks_of(loop) / count / 4 &&
                        begin_of(loop) + first < cut_at(loop, 1)->time;
    if (loop->starts_late)
        cut_at(loop, 0)->time += first - longest;
}

int loops_occasional_by_name(const char *name)
{
    static const struct {
        const char *part;
        int weight;
    } hints[] = {
        {"allreduce", -1}, {"barrier", 1}, {"gather", 1}, {"mpi_reduce", 1}, {"checkpoint", 2},
        {"restart", 2},    {"output", 2},  {"write", 2},  {"dump", 2},       {"save", 2},
        {"print", 2},      {"plot", 2},    {"flush", 2},  {"mpi_file", 2},   {"snapshot", 2},
    };
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        if (strstr(lower, hints[i].part))
            return hints[i].weight;
    return 0;
}

static GArray *list_steady_rows(const struct sequence *sequence,
                                const struct repetition *repetition)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < sequence->symbol_count; i++)
        if (repetition->least[i])
            g_array_append_val(rows, sequence->symbols[i].row);
    return rows;
}

static struct loop loop_of(const struct sequence *sequence, const struct repetition *repetition)
{
    g_autoptr(GArray) indexes = sequence_cut_iterations(sequence, repetition);
    const uint32_t *starts = &g_array_index(indexes, uint32_t, 0);
    guint count = indexes->len - 1;
    struct loop loop = {g_array_new(FALSE, TRUE, sizeof(struct outline_cut)),
                        find_step(sequence, repetition, starts[0], starts[count]),
                        {NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX},
                        false,
                        list_steady_rows(sequence, repetition)};
    g_array_set_size(loop.cuts, count + 1);
    cut_at(&loop, 0)->time = first_begin(sequence, starts, count);
    for (guint i = 1; i < count; i++)
        cut_at(&loop, i)->time = sequence->calls[starts[i]].after;
    cut_at(&loop, count)->time = sequence->calls[starts[count]].leave;
    add_landmarks(&loop, sequence, starts);
    if (loop.step_row != NO_INDEX)
        leave_set_up_out(&loop, sequence, starts);
    return loop;
}

void loops_add(GArray *loops, const struct sequence *sequence, uint64_t elapsed)
{
    uint64_t shortest = (uint64_t)(MAIN_SHARE * FURTHER_SHARE * (double)elapsed) + 1;
    if (sequence->length < FEWEST_ITERATIONS ||
        sequence->calls[sequence->length - 1].leave - sequence->calls[0].after < shortest)
        return;
    for (guint i = loops->len; i-- > 0;)
        if (ticks_of(&g_array_index(loops, struct loop, i)) < shortest)
            g_array_remove_index(loops, i);
    g_autoptr(GArray) found = sequence_find_loops(sequence, shortest);
    for (guint i = 0; i < found->len; i++) {
        struct loop loop = loop_of(sequence, &g_array_index(found, struct repetition, i));
        g_array_append_val(loops, loop);
    }
}

static int compare_ticks(const void *a, const void *b)
{
    return COMPARE(ticks_of(b), ticks_of(a));
}

static int compare_begins(const void *a, const void *b)
{
    return COMPARE(begin_of(a), begin_of(b));
}

/* Loops in turn may share a call at their edges: the shorter one gives it up.  */
static bool fits_beside(struct loop *loop, const struct loop *longer)
{
    guint count = loop->cuts->len - 1;
    if (begin_of(loop) < end_of(longer) && cut_at(loop, 1)->time > end_of(longer))
        cut_at(loop, 0)->time = end_of(longer);
    if (end_of(loop) > begin_of(longer) && cut_at(loop, count - 1)->time < begin_of(longer))
        cut_at(loop, count)->time = begin_of(longer);
    return end_of(loop) <= begin_of(longer) || begin_of(loop) >= end_of(longer);
}

/* Whether each iteration communicates, and none writes output.  The loop's own calls decide that;
   if they include no MPI, it is also judged by what they call in turn.  */
static bool is_solver(const struct loop *loop, const struct track *track, const uint32_t *calls)
{
    enum {
        OUTSIDE,
        OWN,
        NESTED,
        LEVELS
    };
    g_autofree uint8_t *levels = g_new0(uint8_t, track->row_count);
    bool communicates[LEVELS] = {0}, writes[LEVELS] = {0};
    for (guint i = 0; i < loop->steady_rows->len; i++)
        levels[g_array_index(loop->steady_rows, uint32_t, i)] = OWN;
    for (uint32_t i = 0; i < track->row_count; i++) {
        const struct track_row *row = &track->rows[i];
        if (row->parent != NO_INDEX && levels[row->parent] != OUTSIDE &&
            calls[i] >= loop->cuts->len - 1)
            levels[i] = NESTED;
        if (levels[i] == OUTSIDE)
            continue;
        communicates[levels[i]] |= row->role == ROLE_MPI;
        writes[levels[i]] |=
            loops_occasional_by_name(track->definitions->functions[row->function].name) > 1;
    }
    return !writes[OWN] && (communicates[OWN] || (communicates[NESTED] && !writes[NESTED]));
}

/* A run that is made for tracing may have few steps, so its set-up does not count against a loop
   that looks like a solver's.  */
static double least_main_ticks(const struct loop *loop, const struct track *track,
                               const uint32_t *calls, uint64_t begin, uint64_t end)
{
    double ticks = (double)(end - begin), rest = (double)(end - MIN(begin_of(loop), end));
    return MAIN_SHARE * (is_solver(loop, track, calls) ? MAX(rest, FURTHER_SHARE * ticks) : ticks);
}

static void keep_main_loops(GArray *loops, const struct track *track, const uint32_t *calls,
                            uint64_t begin, uint64_t end)
{
    g_array_sort(loops, compare_ticks);
    for (guint i = 0; i < loops->len;) {
        struct loop *all = &g_array_index(loops, struct loop, 0);
        bool keep =
            (double)ticks_of(&all[i]) >= (i ? FURTHER_SHARE * (double)ticks_of(all)
                                            : least_main_ticks(all, track, calls, begin, end));
        for (guint longer = 0; keep && longer < i; longer++)
            keep = fits_beside(&all[i], &all[longer]);
        if (keep)
            i++;
        else
            g_array_remove_index(loops, i);
    }
    g_array_sort(loops, compare_begins);
}

/* The row of ROW's callee that has nearly all of its time in as many calls, or NO_INDEX.  Sets
 *CALLS_ANY.  */
static uint32_t wrapped_by(const struct track *track, const uint32_t *calls, uint32_t row,
                           bool *calls_any)
{
    const struct track_row *rows = track->rows;
    *calls_any = false;
    for (uint32_t callee = row + 1; callee < track->row_count; callee++) {
        if (rows[callee].parent != row)
            continue;
        *calls_any = true;
        if (rows[callee].role == ROLE_WORK && calls[callee] == calls[row] &&
            (double)rows[callee].inclusive >= WHOLE_SHARE * (double)rows[row].inclusive)
            return callee;
    }
    return NO_INDEX;
}

/* A step is what its wrappers call.  A function that calls nothing is only a part of the step,
   unless it is nearly all of it.  */
static uint32_t name_step(const struct track *track, const uint32_t *calls, const struct loop *loop)
{
    uint32_t step = NO_INDEX;
    for (uint32_t row = loop->step_row; row != NO_INDEX;) {
        bool calls_any = false;
        uint32_t wrapped = wrapped_by(track, calls, row, &calls_any);
        step = calls_any ? row : step;
        row = wrapped;
    }
    return step == NO_INDEX && loop->step_row != NO_INDEX &&
                   (double)track->rows[loop->step_row].inclusive >=
                       WHOLE_SHARE * (double)ticks_of(loop)
               ? loop->step_row
               : step;
}

static uint64_t path_of_row(const struct track *track, uint32_t row)
{
    uint32_t depth = track->rows[row].depth;
    g_autofree uint32_t *functions = g_new0(uint32_t, depth);
    for (; row != NO_INDEX; row = track->rows[row].parent)
        functions[track->rows[row].depth - 1] = track->rows[row].function;
    uint64_t path = 0;
    for (uint32_t i = 0; i < depth; i++)
        path = outline_path(path, &track->definitions->functions[functions[i]]);
    return path;
}

void loops_choose(GArray *loops, const struct track *track, const uint32_t *calls, uint64_t begin,
                  uint64_t end, struct rows *results)
{
    keep_main_loops(loops, track, calls, begin, end);
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(struct outline_loop));
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(struct outline_cut));
    for (guint i = 0; i < loops->len; i++) {
        const struct loop *loop = &g_array_index(loops, struct loop, i);
        uint32_t step = name_step(track, calls, loop);
        struct outline_loop out = {.first_cut = cuts->len,
                                   .iterations = loop->cuts->len - 1,
                                   .has_function = step != NO_INDEX,
                                   .starts_late = loop->starts_late};
        if (out.has_function)
            out.function_id = track->definitions->functions[track->rows[step].function].id;
        for (unsigned landmark = 0; landmark < LANDMARKS; landmark++) {
            uint32_t row = loop->landmark_rows[landmark];
            if (row != NO_INDEX)
                out.landmarks[landmark] = (struct landmark){path_of_row(track, row), calls[row]};
        }
        g_array_append_val(chosen, out);
        g_array_append_vals(cuts, loop->cuts->data, loop->cuts->len);
    }
    results[OUTLINE_LOOPS] = rows_take(chosen);
    results[OUTLINE_CUTS] = rows_take(cuts);
}
