#include "otfprofile/cluster/kinds.h"

#include <math.h>

/* The noise, as a part of a mean's length, that is assumed until some cell has two members; and
   how many members' worth of evidence that guess is.  */
#define GUESSED_NOISE 0.06
#define GUESS_WEIGHT 0.25
/* A small cell says little about its own noise, and borrows this many members' worth from all.  */
#define BORROWED_WEIGHT 2.0
/* In radii.  The halves of an even spread are 1.73 times the sum of their radii apart.  */
#define HALVES_APART 2.0
#define LEAST_TAIL 3.0
/* A difference below this part of the length must also be this many standard errors.  */
#define SMALL_DIFFERENCE 0.15
#define STANDARD_ERRORS 6.0

struct cell {
    uint32_t size; /* 0 once it is merged into another */
    uint32_t merged_into;
    struct point mean;
    double scale;
    double scatter; /* the sum of the members' squared distances from the mean */
    double radius;  /* the root of their mean, as estimated */
    double log_size;
};

struct cells {
    struct space *space;
    double least_scale;
    struct cell *at;
    uint32_t count;
    double *distances; /* between means, at [higher * count + lower] */
};

static void set_mean(struct cells *cells, uint32_t index, struct point mean, uint32_t size)
{
    struct cell *cell = &cells->at[index];
    point_clear(&cell->mean);
    cell->mean = mean;
    cell->size = size;
    cell->log_size = log(size);
    cell->scale = MAX(mean.length, cells->least_scale);
    for (uint32_t i = 0; i < cells->count; i++)
        if (cells->at[i].size > 0)
            cells->distances[MAX(i, index) * cells->count + MIN(i, index)] =
                point_euclidean_distance(&mean, &cells->at[i].mean);
}

static void estimate_radii(struct cells *cells)
{
    double scatter = GUESS_WEIGHT * GUESSED_NOISE * GUESSED_NOISE, evidence = GUESS_WEIGHT;
    for (const struct cell *cell = cells->at; cell < cells->at + cells->count; cell++)
        if (cell->size > 0) {
            scatter += cell->scatter / (cell->scale * cell->scale);
            evidence += cell->size - 1;
        }
    for (struct cell *cell = cells->at; cell < cells->at + cells->count; cell++) {
        double borrowed = BORROWED_WEIGHT * scatter / evidence * cell->scale * cell->scale;
        if (cell->size > 0)
            cell->radius = sqrt((cell->scatter + borrowed) / (cell->size - 1 + BORROWED_WEIGHT));
    }
}

/* How far from A the mean of B can lie if B is only its tail: the farthest of N normal deviates is
   near sqrt(2 ln N).  */
static double tail_reach(const struct cell *a, const struct cell *b)
{
    double tail = 1 + sqrt(2 * MAX(a->log_size - b->log_size, 0));
    return MAX(tail, LEAST_TAIL) * a->radius;
}

/* The greatest distance that noise explains.  */
static double reach(const struct cell *a, const struct cell *b)
{
    double tails = fmax(tail_reach(a, b), tail_reach(b, a));
    double halves = HALVES_APART * (a->radius + b->radius);
    double chance =
        STANDARD_ERRORS * MAX(a->radius, b->radius) * sqrt(1.0 / a->size + 1.0 / b->size);
    double scale = MAX(a->scale, b->scale);
    return fmax(fmax(tails, halves),
                CLAMP(chance, KINDS_LEAST_DIFFERENCE * scale, SMALL_DIFFERENCE * scale));
}

static void merge(struct cells *cells, uint32_t lower, uint32_t higher)
{
    struct cell *kept = &cells->at[lower], *gone = &cells->at[higher];
    uint32_t size = kept->size + gone->size;
    double distance = cells->distances[higher * cells->count + lower];
    kept->scatter += gone->scatter + distance * distance * kept->size * gone->size / size;
    space_add_point(cells->space, &kept->mean, kept->size);
    space_add_point(cells->space, &gone->mean, gone->size);
    gone->size = 0;
    gone->merged_into = lower;
    struct point mean = space_take(cells->space, size);
    mean.hard_group = kept->mean.hard_group;
    set_mean(cells, lower, mean, size);
}

static bool merge_least_distinct(struct cells *cells)
{
    estimate_radii(cells);
    double least = 1;
    uint32_t lower = 0, higher = 0;
    for (uint32_t i = 0; i < cells->count; i++)
        for (uint32_t j = 0; j < i && cells->at[i].size > 0; j++) {
            if (cells->at[j].size == 0)
                continue;
            double distinctness =
                cells->distances[i * cells->count + j] / reach(&cells->at[i], &cells->at[j]);
            if (distinctness < least) {
                least = distinctness;
                lower = j;
                higher = i;
            }
        }
    if (higher > 0)
        merge(cells, lower, higher);
    return higher > 0;
}

void kinds_merge(struct space *space, double least_scale, uint32_t *labels)
{
    struct grouping grouping = grouping_of_labels(labels, space->count);
    struct cells cells = {space, least_scale, g_new0(struct cell, grouping.count), grouping.count,
                          g_new0(double, (size_t)grouping.count *grouping.count)};
    for (uint32_t i = 0; i < cells.count; i++) {
        struct subset group = grouping.groups[i];
        set_mean(&cells, i, space_mean(space, group, NULL), group.count);
        for (uint32_t j = 0; j < group.count; j++) {
            double distance =
                point_euclidean_distance(&space->points[group.members[j]], &cells.at[i].mean);
            cells.at[i].scatter += distance * distance;
        }
    }
    for (bool merged = true; merged;)
        merged = merge_least_distinct(&cells);

    for (uint32_t i = 0; i < space->count; i++)
        for (labels[i] = grouping.group_of[i]; cells.at[labels[i]].size == 0;)
            labels[i] = cells.at[labels[i]].merged_into;
    for (uint32_t i = 0; i < cells.count; i++)
        point_clear(&cells.at[i].mean);
    g_free(cells.at);
    g_free(cells.distances);
    grouping_clear(&grouping);
}
