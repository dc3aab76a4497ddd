#include "analysis/partition.h"

#include "util/i18n.h"

static struct partition *partition_new(const struct definitions *definitions, uint32_t count)
{
    struct partition *partition = g_new(struct partition, 1);
    *partition = (struct partition){
        .count = count,
        .part_of = g_new(uint32_t, definitions->process_count),
        .labels = g_new0(char *, (size_t)count + 1),
        .tags = g_new0(char *, (size_t)count + 1),
    };
    for (uint32_t i = 0; i < definitions->process_count; i++)
        partition->part_of[i] = NO_INDEX;
    return partition;
}

/* LAST without the words that FIRST starts with too, for "Process 8 to 15".  */
static const char *differing_end(const char *first, const char *last)
{
    const char *end = last;
    for (size_t i = 0; last[i] && last[i] == first[i]; i++)
        if (last[i] == ' ' && last[i + 1])
            end = last + i + 1;
    return end;
}

char *partition_run_label(const struct definitions *definitions, const struct names *names,
                          uint32_t first, uint32_t last)
{
    if (first == last)
        return g_strdup(names_process(names, first));
    const struct process *from = &definitions->processes[first];
    const struct process *to = &definitions->processes[last];
    /* TRANSLATORS: The names and numbers of the first and the last process.  */
    return g_strdup_printf(_("%s to %s (ids %u-%u)"), from->name,
                           differing_end(from->name, to->name), from->id, to->id);
}

struct partition *partition_runs(const struct definitions *definitions, const struct names *names,
                                 const GArray *members, uint32_t limit)
{
    struct partition *partition = partition_new(definitions, MIN(members->len, MAX(limit, 1)));
    partition->merges = partition->count < members->len;
    for (uint32_t part = 0, done = 0; part < partition->count; part++) {
        const uint32_t *run = &g_array_index(members, uint32_t, done);
        uint32_t length = (members->len - done - 1) / (partition->count - part) + 1;
        for (uint32_t i = 0; i < length; i++)
            partition->part_of[run[i]] = part;
        done += length;

        partition->tags[part] = g_strdup_printf("%u", definitions->processes[run[0]].id);
        partition->labels[part] = partition_run_label(definitions, names, run[0], run[length - 1]);
    }
    return partition;
}

struct partition *partition_given(const struct definitions *definitions, const uint32_t *part_of,
                                  uint32_t count, const char *const *labels)
{
    struct partition *partition = partition_new(definitions, count);
    partition->merges = true;
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (part_of[i] < count)
            partition->part_of[i] = part_of[i];
    for (uint32_t part = 0; part < count; part++) {
        partition->labels[part] = g_strdup(labels[part]);
        partition->tags[part] = g_strdup(labels[part]);
    }
    return partition;
}

void partition_free(struct partition *partition)
{
    g_free(partition->part_of);
    g_strfreev(partition->labels);
    g_strfreev(partition->tags);
    g_free(partition);
}
