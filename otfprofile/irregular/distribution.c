#include "otfprofile/irregular/distribution.h"

enum {
    OCTAVE = 1 << DISTRIBUTION_BIN_BITS,
    FEW_VALUES = 12,
    /* The bytes of a packed number: seven bits each, and a flag that more follow.  */
    MORE = 0x80,
    LONGEST_NUMBER = 10
};

static unsigned bin_shift(uint32_t bin)
{
    return MAX(bin / OCTAVE, 1) - 1;
}

static uint64_t bin_start(uint32_t bin)
{
    return (uint64_t)(bin - bin_shift(bin) * OCTAVE) << bin_shift(bin);
}

static uint64_t bin_middle(uint32_t bin)
{
    return bin_start(bin) + (UINT64_C(1) << bin_shift(bin)) / 2;
}

uint64_t distribution_bin_end(uint64_t value)
{
    return value | ((UINT64_C(1) << bin_shift(distribution_bin(value))) - 1);
}

/* Makes room for the bins from the minimum to the maximum, in whole powers of two.  */
static void widen(struct distribution *distribution, size_t exact_count)
{
    uint32_t first = distribution_bin(distribution->minimum) / OCTAVE * OCTAVE;
    uint32_t width = (distribution_bin(distribution->maximum) / OCTAVE + 1) * OCTAVE - first;
    if (width == distribution->width)
        return;
    uint64_t *counts = g_new0(uint64_t, width);
    if (distribution->width)
        memcpy(counts + (distribution->first_bin - first), distribution->cells,
               distribution->width * sizeof *counts);
    else
        for (size_t i = 0; i < exact_count; i++)
            counts[distribution_bin(distribution->cells[i]) - first]++;
    g_free(distribution->cells);
    distribution->cells = counts;
    distribution->first_bin = first;
    distribution->width = width;
}

/* For COUNT exact values.  Most paths of a large call tree have very few calls.  */
static uint32_t room_for(uint64_t count)
{
    return count <= FEW_VALUES ? FEW_VALUES : DISTRIBUTION_EXACT;
}

/* Takes in the figures of MORE, and makes room for its values.  */
static void extend(struct distribution *distribution, const struct distribution *more)
{
    uint64_t before = distribution->count;
    distribution->minimum = before ? MIN(distribution->minimum, more->minimum) : more->minimum;
    distribution->maximum = MAX(distribution->maximum, more->maximum);
    distribution->count += more->count;
    distribution->sum += more->sum;
    if (distribution->count > DISTRIBUTION_EXACT) {
        widen(distribution, before);
    } else if (distribution->count > distribution->room) {
        distribution->room = room_for(distribution->count);
        distribution->cells = g_renew(uint64_t, distribution->cells, distribution->room);
    }
}

void distribution_add_slowly(struct distribution *distribution, uint64_t value)
{
    extend(distribution,
           &(struct distribution){.count = 1, .minimum = value, .maximum = value, .sum = value});
    if (distribution->width)
        distribution->cells[distribution_bin(value) - distribution->first_bin]++;
    else
        distribution->cells[distribution->count - 1] = value;
}

void distribution_clear(struct distribution *distribution)
{
    g_free(distribution->cells);
    *distribution = (struct distribution){0};
}

/* Shell's method: on so few values it takes a fraction of qsort's time, which a trace of many short
   processes would spend on most of its calls.  */
static void sort_values(struct tally *tallies, size_t count)
{
    static const size_t gaps[] = {23, 5, 1};
    for (const size_t *gap = gaps; gap < gaps + G_N_ELEMENTS(gaps); gap++)
        for (size_t i = *gap; i < count; i++) {
            uint64_t value = tallies[i].value;
            size_t place = i;
            for (; place >= *gap && tallies[place - *gap].value > value; place -= *gap)
                tallies[place].value = tallies[place - *gap].value;
            tallies[place].value = value;
        }
}

void distribution_list(const struct distribution *distribution, GArray *tallies)
{
    g_array_set_size(tallies, MAX(distribution->width, DISTRIBUTION_EXACT));
    struct tally *first = (struct tally *)tallies->data, *next = first;
    if (!distribution->width) {
        for (size_t i = 0; i < distribution->count; i++)
            *next++ = (struct tally){distribution->cells[i], 1};
        sort_values(first, distribution->count);
    }
    for (uint32_t i = 0; i < distribution->width; i++) {
        if (!distribution->cells[i])
            continue;
        uint64_t middle = bin_middle(distribution->first_bin + i);
        *next++ = (struct tally){CLAMP(middle, distribution->minimum, distribution->maximum),
                                 distribution->cells[i]};
    }
    g_array_set_size(tallies, (guint)(next - first));
}

uint64_t distribution_percentile(const struct distribution *distribution, const GArray *tallies,
                                 unsigned percent)
{
    uint64_t rank = (uint64_t)(((uint128)distribution->count * percent + 99) / 100);
    const struct tally *tally = (const struct tally *)tallies->data;
    for (uint64_t below = tally->count; below < rank; below += tally->count)
        tally++;
    return tally->value;
}

static uint8_t *put_number(uint8_t *next, uint64_t number)
{
    for (; number >= MORE; number /= MORE)
        *next++ = (uint8_t)(number | MORE);
    *next++ = (uint8_t)number;
    return next;
}

static uint64_t take_number(const uint8_t **next)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*next)++;
        number |= (uint64_t)(byte % MORE) << shift;
        if (byte < MORE)
            return number;
    }
}

/* After the figures comes the step to each value, or the step to each bin and its count.  */
void distribution_pack(const struct distribution *distribution, const GArray *tallies,
                       GArray *bytes)
{
    const uint64_t figures[] = {distribution->count, distribution->minimum, distribution->maximum,
                                (uint64_t)distribution->sum, (uint64_t)(distribution->sum >> 64)};
    guint start = bytes->len;
    g_array_set_size(bytes,
                     start + (2 * tallies->len + (guint)G_N_ELEMENTS(figures)) * LONGEST_NUMBER);
    uint8_t *next = (uint8_t *)bytes->data + start;
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        next = put_number(next, figures[i]);
    uint64_t previous = 0;
    for (guint i = 0; i < tallies->len; i++) {
        const struct tally *tally = &g_array_index(tallies, struct tally, i);
        uint64_t key = distribution->width ? distribution_bin(tally->value) : tally->value;
        next = put_number(next, key - previous);
        if (distribution->width)
            next = put_number(next, tally->count);
        previous = key;
    }
    g_array_set_size(bytes, (guint)(next - (uint8_t *)bytes->data));
}

const uint8_t *distribution_merge(struct distribution *distribution, const uint8_t *bytes)
{
    struct distribution more = {.count = take_number(&bytes)};
    more.minimum = take_number(&bytes);
    more.maximum = take_number(&bytes);
    more.sum = take_number(&bytes);
    more.sum |= (uint128)take_number(&bytes) << 64;
    extend(distribution, &more);

    bool binned = more.count > DISTRIBUTION_EXACT;
    for (uint64_t key = 0, left = more.count; left;) {
        key += take_number(&bytes);
        uint64_t count = binned ? take_number(&bytes) : 1;
        if (distribution->width)
            distribution->cells[(binned ? key : distribution_bin(key)) - distribution->first_bin] +=
                count;
        else
            distribution->cells[distribution->count - left] = key;
        left -= count;
    }
    return bytes;
}
