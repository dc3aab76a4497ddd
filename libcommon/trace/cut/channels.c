#include "trace/cut/channels.h"

#include <pthread.h>

enum {
    FEWEST_RANGES = 1024
};

struct channel {
    /* Where several threads of a rank take turns, their numbers are not their partner's.  All
       operations of such a channel then share one action.  */
    bool shared;
    bool any_outside;
    uint16_t highest_level;
};

/* Operations, as idmap_pair of channel and sequence number.  */
struct range {
    uint64_t first, last;
};

struct channels {
    const struct definitions *definitions;
    pthread_mutex_t lock;
    struct key_numbering numbering;
    GArray *list;        /* struct channel */
    struct idmap users;  /* the process, by channel and side or rank */
    GArray *outside;     /* struct range, ascending and disjoint */
    struct idmap levels; /* by channel and sequence number */
};

uint32_t key_number(struct key_numbering *numbering, const uint32_t *words, size_t count)
{
    uint32_t number = words[0];
    for (size_t i = 1; i < count; i++) {
        struct idmap *map = i + 1 < count ? &numbering->prefixes : &numbering->numbers;
        /* The first word is marked, so that it is never taken for the number of a prefix.  */
        uint64_t key = idmap_pair(i == 1 ? ~number : number, words[i]);
        number = idmap_get(map, key);
        if (number == NO_INDEX) {
            number = (uint32_t)map->count;
            idmap_set(map, key, number);
        }
    }
    return number;
}

void key_numbering_clear(struct key_numbering *numbering)
{
    idmap_clear(&numbering->prefixes);
    idmap_clear(&numbering->numbers);
}

struct survey_reader survey_read(struct spool_range surveyed)
{
    return (struct survey_reader){spool_read(surveyed),
                                  .counts = g_array_new(FALSE, TRUE, sizeof(uint32_t))};
}

bool survey_next(struct survey_reader *reader)
{
    struct surveyed_operation *operation = &reader->operation;
    const uint8_t *bytes = spool_take(&reader->spool, sizeof *operation);
    if (!bytes)
        return false;
    memcpy(operation, bytes, sizeof *operation);
    if (operation->channel == NO_INDEX)
        return true;
    if (operation->end >= reader->counts->len)
        g_array_set_size(reader->counts, operation->end + 1);
    reader->key =
        idmap_pair(operation->channel, g_array_index(reader->counts, uint32_t, operation->end)++);
    return true;
}

int survey_stop_reading(struct survey_reader *reader)
{
    g_clear_pointer(&reader->counts, g_array_unref);
    return spool_stop_reading(&reader->spool);
}

struct channels *channels_new(const struct definitions *definitions)
{
    struct channels *channels = g_new0(struct channels, 1);
    channels->definitions = definitions;
    pthread_mutex_init(&channels->lock, NULL);
    channels->list = g_array_new(FALSE, TRUE, sizeof(struct channel));
    channels->outside = g_array_new(FALSE, FALSE, sizeof(struct range));
    return channels;
}

void channels_free(struct channels *channels)
{
    if (!channels)
        return;
    pthread_mutex_destroy(&channels->lock);
    key_numbering_clear(&channels->numbering);
    g_array_unref(channels->list);
    idmap_clear(&channels->users);
    g_array_unref(channels->outside);
    idmap_clear(&channels->levels);
    g_free(channels);
}

static struct channel *channel_at(const struct channels *channels, uint32_t index)
{
    return &g_array_index(channels->list, struct channel, index);
}

uint32_t channels_join(struct channels *channels, const struct channel_key *key, uint32_t process)
{
    const struct definitions *definitions = channels->definitions;
    if (key->kind != CHANNEL_MESSAGES && key->communicator != NO_INDEX &&
        definitions->communicators[key->communicator].is_self)
        return NO_INDEX;
    uint32_t side = key->kind == CHANNEL_MESSAGES ? key->receives
                    : key->kind == CHANNEL_TEAM   ? process
                                                  : definitions_rank_of(definitions, process);
    const uint32_t words[] = {key->kind, key->communicator, key->sender, key->receiver, key->tag};
    pthread_mutex_lock(&channels->lock);
    uint32_t index = key_number(&channels->numbering, words, G_N_ELEMENTS(words));
    if (index == channels->list->len)
        g_array_set_size(channels->list, index + 1);
    if (idmap_get(&channels->users, idmap_pair(index, side)) != NO_INDEX)
        channel_at(channels, index)->shared = true;
    idmap_set(&channels->users, idmap_pair(index, side), process);
    pthread_mutex_unlock(&channels->lock);
    return index;
}

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const struct range *)left)->first, ((const struct range *)right)->first);
}

static void merge_ranges(GArray *array)
{
    g_array_sort(array, compare_ranges);
    struct range *ranges = (struct range *)array->data;
    guint count = 0;
    for (guint i = 0; i < array->len; i++) {
        if (count && ranges[i].first <= ranges[count - 1].last + 1)
            ranges[count - 1].last = MAX(ranges[count - 1].last, ranges[i].last);
        else
            ranges[count++] = ranges[i];
    }
    g_array_set_size(array, count);
}

struct settling {
    struct channels *channels;
    unsigned floor;
    guint merged;  /* the number of ranges after the last merge */
    guint *latest; /* by channel: the range that its next operation probably extends */
};

static void add_outside(struct settling *settling, uint32_t channel, uint64_t key)
{
    GArray *outside = settling->channels->outside;
    guint latest = settling->latest[channel];
    if (latest < outside->len && g_array_index(outside, struct range, latest).last + 1 == key) {
        g_array_index(outside, struct range, latest).last = key;
        return;
    }
    if (outside->len > 2 * settling->merged + FEWEST_RANGES) {
        merge_ranges(outside);
        settling->merged = outside->len;
    }
    settling->latest[channel] = outside->len;
    g_array_append_vals(outside, &(struct range){key, key}, 1);
}

static void add_operation(struct settling *settling, const struct surveyed_operation *operation,
                          uint64_t key)
{
    struct channels *channels = settling->channels;
    struct channel *channel = channel_at(channels, operation->channel);
    channel->any_outside |= operation->outside != 0;
    channel->highest_level = MAX(channel->highest_level, operation->level);
    if (operation->outside) {
        add_outside(settling, operation->channel, key);
    } else if (operation->level >= settling->floor) {
        uint32_t known = idmap_get(&channels->levels, key);
        if (known == NO_INDEX || known < operation->level)
            idmap_set(&channels->levels, key, operation->level);
    }
}

int channels_settle(struct channels *channels, const struct spool_range *streams, size_t count,
                    unsigned floor)
{
    g_autofree guint *latest = g_new0(guint, channels->list->len);
    struct settling settling = {channels, floor, 0, latest};
    int number = 0;
    for (size_t i = 0; i < count && !number; i++) {
        struct survey_reader reader = survey_read(streams[i]);
        while (survey_next(&reader))
            if (reader.operation.channel != NO_INDEX)
                add_operation(&settling, &reader.operation, reader.key);
        number = survey_stop_reading(&reader);
    }
    merge_ranges(channels->outside);
    return number;
}

static int compare_with_range(const void *key, const void *element)
{
    uint64_t operation = *(const uint64_t *)key;
    const struct range *range = element;
    return operation < range->first ? -1 : operation > range->last;
}

unsigned channels_level(const struct channels *channels, const struct survey_reader *reader)
{
    const struct surveyed_operation *operation = &reader->operation;
    if (operation->outside)
        return LEVEL_NEVER;
    if (operation->channel == NO_INDEX)
        return MAX(operation->level, LEVEL_LOWEST);
    const struct channel *channel = channel_at(channels, operation->channel);
    if (channel->shared)
        return channel->any_outside ? LEVEL_NEVER : MAX(channel->highest_level, LEVEL_LOWEST);
    uint64_t key = reader->key;
    if (channel->any_outside && bsearch(&key, channels->outside->data, channels->outside->len,
                                        sizeof(struct range), compare_with_range))
        return LEVEL_NEVER;
    /* Below the floor the partners' levels may differ, as no threshold lies there.  */
    uint32_t level = idmap_get(&channels->levels, key);
    return level == NO_INDEX ? MAX(operation->level, LEVEL_LOWEST) : level;
}

uint32_t channels_count_lost(const struct channels *channels)
{
    uint32_t count = 0;
    for (guint i = 0; i < channels->list->len; i++)
        count += channel_at(channels, i)->shared && channel_at(channels, i)->any_outside;
    return count;
}
