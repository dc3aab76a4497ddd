/* A line is fitted with medians, since any process may be held up as it leaves a collective.  Where
   one line breaks bounds or strays from the points, each half gets its own.  */
#include "match/clock-fit.h"

#include <math.h>

#include "match/sort.h"

enum {
    /* A line of its own needs so many targets, or one stray time stamp would bend the clock.  */
    FEWEST_TARGETS = 3,
    FEWEST_BOUNDS = 8,
    DEEPEST_SPLIT = 12,
    SLOPE_STEPS = 48,
    /* A line strays if it is so many times the noise from one target in so many.  */
    STRAY_FACTOR = 3,
    STRAY_PARTS = 8
};

/* No clock runs this much faster or slower than another.  */
#define STEEPEST_SLOPE 0.25

struct points {
    const struct clock_point *first, *end;
};

/* Times and offsets count from those of an origin, so that doubles hold them exactly.  */
struct line {
    const struct clock_point *origin;
    double offset, slope;
    size_t broken; /* bounds */
    bool strays;
    bool misses; /* its targets are few, and the line through them breaks bounds */
};

struct fit {
    bool has_ends;         /* else the targets are the bounds that the recorded clock breaks */
    struct vector targets; /* const struct clock_point *: of the points in hand */
    struct vector values;  /* double */
    struct vector edges;   /* struct edge */
};

/* Where a bound begins or ceases to be broken, as a line is raised.  */
struct edge {
    double offset;
    int step;
};

static double elapsed(const struct line *line, const struct clock_point *point)
{
    return (double)(point->time - line->origin->time);
}

/* The offset of the line with this slope that passes through POINT.  */
static double through(const struct line *line, const struct clock_point *point)
{
    return (double)(point->offset - line->origin->offset) - line->slope * elapsed(line, point);
}

static int compare_reals(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Uses up the values.  */
static double quantile(struct fit *fit, double fraction)
{
    size_t count = fit->values.count;
    if (!count)
        return 0;
    qsort(fit->values.data, count, sizeof(double), compare_reals);
    fit->values.count = 0;
    return VECTOR_AT(&fit->values, double, (size_t)(fraction * (double)(count - 1) + 0.5));
}

static const struct clock_point *target_at(const struct fit *fit, size_t index)
{
    return VECTOR_AT(&fit->targets, const struct clock_point *, index);
}

static bool is_target(const struct fit *fit, const struct clock_point *point)
{
    if (fit->has_ends)
        return point->kind == POINT_ABOUT;
    return point->kind == POINT_AT_LEAST ? point->offset > 0 : point->offset < 0;
}

/* Lays LINE through the middle of the targets, and returns their median distance from it.  */
static double centre(struct fit *fit, struct line *line)
{
    for (size_t i = 0; i < fit->targets.count; i++)
        *VECTOR_ADD(&fit->values, double) = through(line, target_at(fit, i));
    line->offset = fit->targets.count ? quantile(fit, 0.5) : (double)-line->origin->offset;
    for (size_t i = 0; i < fit->targets.count; i++)
        *VECTOR_ADD(&fit->values, double) = fabs(through(line, target_at(fit, i)) - line->offset);
    return quantile(fit, 0.5);
}

static double median_slope(struct fit *fit)
{
    size_t half = fit->targets.count / 2;
    for (size_t i = 0; i + half < fit->targets.count; i++) {
        const struct clock_point *a = target_at(fit, i), *b = target_at(fit, i + half);
        if (b->time > a->time)
            *VECTOR_ADD(&fit->values, double) =
                (double)(b->offset - a->offset) / (double)(b->time - a->time);
    }
    double slope = quantile(fit, 0.5);
    return CLAMP(slope, -STEEPEST_SLOPE, STEEPEST_SLOPE);
}

static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;
    return a->offset != b->offset ? COMPARE(a->offset, b->offset) : COMPARE(a->step, b->step);
}

/* Where LINE should lie between LOW and HIGH.  A message takes time in either direction, so a
   narrow gap is best halved.  Otherwise it moves no further than it must.  */
static double place_between(const struct fit *fit, const struct line *line, double low, double high)
{
    double shift = fabs(line->offset + (double)line->origin->offset);
    if (high - low <= 2 || (!fit->has_ends && high - low <= shift / 4))
        return (low + high) / 2;
    /* A tick is left for rounding.  */
    return line->offset >= low && line->offset <= high && line->slope == 0
               ? line->offset
               : CLAMP(line->offset, low + (line->slope != 0), high - (line->slope != 0));
}

/* Moves LINE to the nearest place where it breaks the fewest bounds.  */
static void obey_bounds(struct fit *fit, struct points points, struct line *line)
{
    size_t broken = 0;
    fit->edges.count = 0;
    for (const struct clock_point *point = points.first; point < points.end; point++) {
        broken += point->kind == POINT_AT_LEAST;
        if (point->kind != POINT_ABOUT)
            *VECTOR_ADD(&fit->edges, struct edge) =
                (struct edge){through(line, point), point->kind == POINT_AT_LEAST ? -1 : 1};
    }
    *VECTOR_ADD(&fit->edges, struct edge) = (struct edge){INFINITY, 0};
    qsort(fit->edges.data, fit->edges.count, sizeof(struct edge), compare_edges);
    double low = -INFINITY, best = line->offset;
    line->broken = SIZE_MAX;
    VECTOR_FOR_EACH (struct edge, edge, &fit->edges) {
        double place = place_between(fit, line, low, edge->offset);
        if (broken < line->broken ||
            (broken == line->broken && fabs(place - line->offset) < fabs(best - line->offset))) {
            line->broken = broken;
            best = place;
        }
        low = edge->offset;
        broken += (size_t)edge->step;
    }
    line->offset = best;
}

/* The slope that leaves the widest gap between the bounds.  The gap is concave in it.  */
static double roomiest_slope(struct points points, struct line line)
{
    double low = -STEEPEST_SLOPE, high = STEEPEST_SLOPE;
    for (unsigned step = 0; step < SLOPE_STEPS; step++) {
        const struct clock_point *floor = NULL, *ceiling = NULL;
        line.slope = (low + high) / 2;
        for (const struct clock_point *point = points.first; point < points.end; point++) {
            if (point->kind == POINT_AT_LEAST &&
                (!floor || through(&line, point) > through(&line, floor)))
                floor = point;
            if (point->kind == POINT_AT_MOST &&
                (!ceiling || through(&line, point) < through(&line, ceiling)))
                ceiling = point;
        }
        if (!floor || !ceiling)
            return 0;
        *(floor->time > ceiling->time ? &low : &high) = line.slope;
    }
    return line.slope;
}

static double median_of_three(double a, double b, double c)
{
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* Second differences measure the noise, since a bend or a jump hardly adds to them.  */
static bool strays(struct fit *fit, const struct line *line)
{
    size_t count = fit->targets.count, astray = 0;
    for (size_t i = 2; i < count; i++)
        *VECTOR_ADD(&fit->values, double) =
            fabs(through(line, target_at(fit, i)) - 2 * through(line, target_at(fit, i - 1)) +
                 through(line, target_at(fit, i - 2)));
    double allowed = STRAY_FACTOR * (quantile(fit, 0.75) + 1);
    for (size_t i = 2; i < count; i++)
        astray += fabs(median_of_three(through(line, target_at(fit, i - 2)),
                                       through(line, target_at(fit, i - 1)),
                                       through(line, target_at(fit, i))) -
                       line->offset) > allowed;
    return astray >= MAX(FEWEST_TARGETS, count / STRAY_PARTS);
}

static struct line fit_line(struct fit *fit, struct points points)
{
    fit->targets.count = 0;
    for (const struct clock_point *point = points.first; point < points.end; point++)
        if (is_target(fit, point))
            *VECTOR_ADD(&fit->targets, const struct clock_point *) = point;
    struct line level = {.origin = points.first}, sloped = level, roomy = level;
    double level_distance = centre(fit, &level);
    sloped.slope = fit->targets.count >= FEWEST_TARGETS ? median_slope(fit) : 0;
    bool is_closer = 2 * centre(fit, &sloped) < level_distance;
    struct line line = is_closer ? sloped : level;
    double centred = line.offset;
    bool is_bent = strays(fit, &line);
    obey_bounds(fit, points, &line);
    /* A few bounds beyond a bend may have pushed the line off all its targets.  */
    line.strays = is_bent || (fit->has_ends && strays(fit, &line));
    bool was_moved = line.broken || fabs(line.offset - centred) > 2;
    line.misses = was_moved && fit->targets.count < 2 * (size_t)FEWEST_TARGETS;
    if (!line.broken)
        return line;
    /* Few bounds may be broken by chance, so another slope must mend them all or most.  */
    struct line *others[] = {is_closer ? &level : &sloped, &roomy};
    roomy.slope = points.end - points.first >= FEWEST_BOUNDS ? roomiest_slope(points, roomy) : 0;
    centre(fit, &roomy);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        obey_bounds(fit, points, others[i]);
        others[i]->strays = line.strays;
        others[i]->misses = line.misses;
        if (2 * others[i]->broken + 1 < line.broken)
            line = *others[i];
    }
    return line;
}

/* Where the targets of LINE jump, if they do; else the middle.  NULL if there are too few.  */
static const struct clock_point *find_split(const struct fit *fit, struct points points,
                                            const struct line *line)
{
    size_t count = fit->targets.count, split = count / 2;
    if (count < 2 * (size_t)FEWEST_TARGETS)
        return !fit->has_ends && points.end - points.first >= 2 * (ptrdiff_t)FEWEST_BOUNDS
                   ? points.first + (points.end - points.first) / 2
                   : NULL;
    double jump = 0, lowest = INFINITY, highest = -INFINITY;
    for (size_t i = FEWEST_TARGETS; i + FEWEST_TARGETS <= count; i++) {
        double y[2 * FEWEST_TARGETS];
        for (size_t k = 0; k < G_N_ELEMENTS(y); k++)
            y[k] = through(line, target_at(fit, i - FEWEST_TARGETS + k));
        double before = median_of_three(y[0], y[1], y[2]),
               after = median_of_three(y[3], y[4], y[5]);
        double step = MIN(fabs(after - before), fabs(y[3] - y[2]));
        lowest = MIN(lowest, MIN(before, after));
        highest = MAX(highest, MAX(before, after));
        if (step > jump) {
            jump = step;
            split = i;
        }
    }
    if (2 * jump < highest - lowest)
        split = count / 2;
    /* The bounds just before a target are of the same collective.  */
    const struct clock_point *next = target_at(fit, split - 1);
    while (next < target_at(fit, split) && next->time == target_at(fit, split - 1)->time)
        next++;
    return next;
}

/* A clock is never turned back: at most it stands still.  */
static void add_knot(struct vector *knots, uint64_t time, double offset)
{
    struct clock_knot knot = {time, (int64_t)llround(CLAMP(offset, -0x1p61, 0x1p61))};
    if (knots->count) {
        const struct clock_knot *last = &VECTOR_AT(knots, struct clock_knot, knots->count - 1);
        if (time <= last->time)
            return;
        knot.offset = (int64_t)MAX((int128)knot.offset, (int128)last->offset - (time - last->time));
    }
    *VECTOR_ADD(knots, struct clock_knot) = knot;
}

/* A part of the points, and its line.  */
struct piece {
    struct points points;
    struct line line;
    unsigned depth;
};

static void add_piece(struct vector *knots, const struct piece *piece, uint64_t from, uint64_t to)
{
    const struct line *line = &piece->line;
    double base = line->offset + (double)line->origin->offset;
    add_knot(knots, from, base - line->slope * (double)(line->origin->time - from));
    add_knot(knots, to, base + line->slope * (double)(to - line->origin->time));
}

/* For a short piece of a clock that is known to bend: the bend may lie within it.  */
static void add_targets(struct vector *knots, struct points points, uint64_t from, uint64_t to)
{
    const struct clock_point *last = NULL;
    for (const struct clock_point *point = points.first; point < points.end; point++) {
        if (point->kind != POINT_ABOUT)
            continue;
        if (!last && !knots->count)
            add_knot(knots, from, (double)point->offset);
        add_knot(knots, point->time, (double)point->offset);
        last = point;
    }
    if (last)
        add_knot(knots, to, (double)last->offset);
}

/* Fills HALVES, and returns whether they are better than PIECE.  */
static bool split_piece(struct fit *fit, const struct piece *piece, struct piece *halves)
{
    if (piece->depth == DEEPEST_SPLIT || (!piece->line.broken && !piece->line.strays))
        return false;
    fit_line(fit, piece->points);
    const struct clock_point *split = find_split(fit, piece->points, &piece->line);
    if (!split)
        return false;
    struct points parts[] = {{piece->points.first, split}, {split, piece->points.end}};
    for (size_t i = 0; i < 2; i++)
        halves[i] = (struct piece){parts[i], fit_line(fit, parts[i]), piece->depth + 1};
    /* With many broken, the gain may only show at a finer scale.  */
    return piece->line.strays || piece->line.broken >= FEWEST_BOUNDS ||
           halves[0].line.broken + halves[1].line.broken < piece->line.broken;
}

static inline bool point_precedes(const void *a, const void *b)
{
    return ((const struct clock_point *)a)->time < ((const struct clock_point *)b)->time;
}

void clock_fit(struct vector *points, uint64_t first, uint64_t last, struct vector *knots)
{
    knots->count = 0;
    if (!points->count)
        return;
    vector_sort(points, sizeof(struct clock_point), point_precedes);
    struct points all = {points->data, (const struct clock_point *)points->data + points->count};
    struct fit fit = {0};
    for (const struct clock_point *point = all.first; point < all.end; point++)
        fit.has_ends |= point->kind == POINT_ABOUT;
    struct piece stack[DEEPEST_SPLIT + 1] = {{all, fit_line(&fit, all), 0}}, halves[2];
    for (size_t count = 1; count;) {
        struct piece piece = stack[--count];
        if (split_piece(&fit, &piece, halves)) {
            stack[count++] = halves[1];
            stack[count++] = halves[0];
            continue;
        }
        uint64_t from = piece.points.first->time, to = piece.points.end[-1].time;
        from = piece.points.first == all.first ? MIN(first, from) : from;
        to = count ? to : MAX(last, to);
        if (piece.depth && fit.has_ends && piece.line.misses)
            add_targets(knots, piece.points, from, to);
        else
            add_piece(knots, &piece, from, to);
    }
    vector_clear(&fit.targets);
    vector_clear(&fit.values);
    vector_clear(&fit.edges);
}
