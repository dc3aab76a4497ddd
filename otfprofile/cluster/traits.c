#include "otfprofile/cluster/traits.h"

#include <math.h>

#include "analysis/ranking.h"
#include "util/i18n.h"
#include "view/units.h"

/* As a part of the largest difference: what is worth telling.  */
#define NOTABLE 0.05
/* The same for work, as a part of the time.  */
#define NOTABLE_WORK 0.005

/* The struct trait of each function in which the two differ.  */
static GArray *list_differences(const struct point *own, const struct point *other)
{
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(struct trait));
    for (uint32_t i = 0, j = 0; i < own->count || j < other->count;) {
        uint32_t in_own = i < own->count ? own->functions[i] : NO_INDEX;
        uint32_t in_other = j < other->count ? other->functions[j] : NO_INDEX;
        struct trait trait = {.function = MIN(in_own, in_other)};
        trait.own = in_own == trait.function ? own->ticks[i++] : 0;
        trait.other = in_other == trait.function ? other->ticks[j++] : 0;
        if (trait.own != trait.other)
            g_array_append_val(differences, trait);
    }
    return differences;
}

size_t traits_find(const struct definitions *definitions, const struct point *own,
                   const struct point *other, struct trait traits[MOST_TRAITS])
{
    g_autoptr(GArray) differences = list_differences(own, other);
    const struct trait *all = (const struct trait *)differences->data;
    double largest = 0, least_work = NOTABLE_WORK * MAX(own->total, other->total);
    struct ranking excess = {.limit = 1}, lack = {.limit = 1};
    for (guint i = 0; i < differences->len; i++) {
        double size = fabs(all[i].own - all[i].other);
        largest = fmax(largest, size);
        if (definitions->functions[all[i].function].role == ROLE_WORK && size >= least_work)
            ranking_offer(all[i].own > all[i].other ? &excess : &lack, i, size);
    }
    size_t cause = excess.count ? excess.indexes[0] : lack.count ? lack.indexes[0] : SIZE_MAX;
    struct ranking top = {.limit = MOST_TRAITS};
    for (guint i = 0; i < differences->len; i++) {
        double size = fabs(all[i].own - all[i].other);
        if (size >= NOTABLE * largest || i == cause)
            ranking_offer(&top, i, i == cause ? INFINITY : size);
    }
    for (size_t i = 0; i < top.count; i++)
        traits[i] = all[top.indexes[i]];
    return top.count;
}

char *trait_describe(const struct trait *trait, const struct definitions *definitions,
                     const struct names *names)
{
    const char *name = names_short(names, trait->function);
    if (trait->own == 0)
        /* TRANSLATORS: What sets a cluster of processes apart.  %s is a function.  */
        return g_strdup_printf(_("no time in %s"), name);
    if (trait->other == 0)
        /* TRANSLATORS: As in "61 ms in write_block, against none".  */
        return g_strdup_printf(
            _("%s in %s, against none"),
            units_seconds(trait->own / (double)definitions->ticks_per_second).text, name);
    double factor = trait->own / trait->other;
    struct scale scale = scale_for(KIND_RATIO, factor);
    if (factor >= 1.5 && factor < 100)
        scale.decimals = 1;
    /* TRANSLATORS: As in "3.0 times as long in compute".  */
    return g_strdup_printf(_("%s times as long in %s"), scale_number(&scale, factor).text, name);
}
