#include "otfprofile/cluster/map.h"

#include <inttypes.h>

struct map {
    FILE *out;
    const struct clustering *clustering;
    struct grouping lines; /* of processes */
};

static void write_line(const struct map *map, uint32_t kept)
{
    const struct process *processes = map->clustering->ranks->profile->definitions->processes;
    struct subset line = map->lines.groups[map->lines.group_of[kept]];
    (void)fprintf(map->out, "%" PRIu32 " ", processes[kept].id);
    for (uint32_t i = 0; i < line.count; i++)
        if (line.members[i] != kept)
            (void)fprintf(map->out, "%" PRIu32 " ", processes[line.members[i]].id);
    (void)fputc('\n', map->out);
}

/* The line of the ranks, then those of their threads.  */
static void write_cluster(const struct map *map, uint32_t cluster)
{
    const struct rank_set *ranks = map->clustering->ranks;
    uint32_t typical = map->clustering->typical[cluster];
    struct subset family = ranks->families.groups[typical];
    write_line(map, ranks->heads[typical]);
    for (uint32_t i = 0; i < family.count; i++)
        if (family.members[i] != ranks->heads[typical])
            write_line(map, family.members[i]);
}

void map_write(FILE *out, const struct clustering *clustering, bool by_hard_groups)
{
    const struct rank_set *ranks = clustering->ranks;
    uint32_t process_count = ranks->profile->definitions->process_count;
    struct map map = {out, clustering, grouping_of_labels(clustering->stand_in, process_count)};

    /* Hard groups are numbered by their first points, so none is above its first cluster.  */
    g_autofree uint32_t *labels = g_new(uint32_t, clustering->clusters.count);
    for (uint32_t i = 0; i < clustering->clusters.count; i++)
        labels[i] = clustering->means[i].hard_group;
    struct grouping hard = grouping_of_labels(labels, clustering->clusters.count);
    for (uint32_t i = 0; i < hard.count; i++) {
        for (uint32_t j = 0; j < hard.groups[i].count; j++)
            write_cluster(&map, hard.groups[i].members[j]);
        if (by_hard_groups)
            (void)fputc('\n', out);
    }
    /* What was not clustered stays.  */
    for (uint32_t i = 0; i < process_count; i++)
        if (clustering->stand_in[i] == i && ranks->families.group_of[i] == NO_INDEX)
            write_line(&map, i);
    grouping_clear(&hard);
    grouping_clear(&map.lines);
}
