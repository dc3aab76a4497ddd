/* A communicator has a group, whose members are indexes into the world of its paradigm, whose
   members are locations.  */

#include "trace/otf2/lookup.h"

static uint32_t *allocate_indexes(const struct lookup *lookup, size_t count)
{
    return definitions_allocate(lookup->definitions, count, sizeof(uint32_t));
}

static struct rank_table processes_of_locations(const struct lookup *lookup,
                                                const struct entry *list)
{
    uint32_t *processes = allocate_indexes(lookup, list->member_count);
    for (uint32_t i = 0; i < list->member_count; i++) {
        uint32_t position = catalog_position(lookup->catalog, OF_LOCATION, list->members[i]);
        processes[i] = position == NO_INDEX ? NO_INDEX : lookup->process_of_location[position];
    }
    return (struct rank_table){processes, list->member_count, false};
}

/* What stands in for a world that is not defined.  */
static struct rank_table all_ranks(const struct lookup *lookup)
{
    const struct definitions *definitions = lookup->definitions;
    uint32_t *processes = allocate_indexes(lookup, definitions->process_count);
    uint32_t count = 0;
    for (; count < definitions->process_count && definitions->processes[count].kind == PROCESS_RANK;
         count++)
        processes[count] = count;
    return (struct rank_table){processes, count, false};
}

static struct rank_table processes_of_indexes(const struct lookup *lookup,
                                              const struct entry *group, struct rank_table world)
{
    uint32_t *processes = allocate_indexes(lookup, group->member_count);
    for (uint32_t i = 0; i < group->member_count; i++)
        processes[i] =
            group->members[i] < world.count ? world.processes[group->members[i]] : NO_INDEX;
    return (struct rank_table){processes, group->member_count, false};
}

static void list_members(const struct lookup *lookup, struct side *side, struct rank_table ranks)
{
    uint32_t *members = allocate_indexes(lookup, ranks.count);
    for (uint32_t i = 0; i < ranks.count; i++)
        if (ranks.processes[i] != NO_INDEX)
            members[side->member_count++] = ranks.processes[i];
    side->members = members;
}

struct builder {
    const struct lookup *lookup;
    struct rank_table worlds[UINT8_MAX + 1]; /* by paradigm, once they are needed */
    struct side *sides;                      /* by position of the group, and one for none */
};

static struct rank_table world_of(struct builder *builder, uint32_t paradigm)
{
    struct rank_table *table = &builder->worlds[paradigm];
    const struct entry *world = catalog_find(builder->lookup->catalog, OF_WORLD, paradigm);
    if (!table->processes)
        *table =
            world ? processes_of_locations(builder->lookup, world) : all_ranks(builder->lookup);
    return *table;
}

static const struct side *side_of(struct builder *builder, uint32_t group_id)
{
    const struct lookup *lookup = builder->lookup;
    uint32_t position = catalog_position(lookup->catalog, OF_GROUP, group_id);
    if (position == NO_INDEX)
        return &builder->sides[catalog_count(lookup->catalog, OF_GROUP)];
    const struct entry *group = catalog_at(lookup->catalog, OF_GROUP, position);
    struct side *side = &builder->sides[position];
    if (side->members)
        return side;
    if (group->group.type == OTF2_GROUP_TYPE_COMM_SELF)
        side->ranks.self = true;
    else if (group->group.type == OTF2_GROUP_TYPE_LOCATIONS)
        side->ranks = processes_of_locations(lookup, group);
    else if (group->group.type == OTF2_GROUP_TYPE_COMM_GROUP)
        side->ranks = processes_of_indexes(lookup, group, world_of(builder, group->group.paradigm));
    list_members(lookup, side, side->ranks);
    if (group->group.type == OTF2_GROUP_TYPE_COMM_GROUP &&
        group->group.flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS)
        side->ranks = world_of(builder, group->group.paradigm);
    return side;
}

static struct communicator describe(const struct lookup *lookup, const struct entry *entry,
                                    struct sides sides)
{
    struct communicator communicator = {
        lookup_keep_name(lookup, catalog_text(lookup->catalog, entry->name), "communicator",
                         entry->id),
        sides.first->members, sides.first->member_count, !sides.second && sides.first->ranks.self};
    if (!sides.second)
        return communicator;
    uint32_t *both =
        allocate_indexes(lookup, (size_t)sides.first->member_count + sides.second->member_count);
    for (uint32_t i = 0; i < sides.first->member_count; i++)
        both[i] = sides.first->members[i];
    for (uint32_t i = 0; i < sides.second->member_count; i++)
        both[communicator.member_count++] = sides.second->members[i];
    communicator.members = both;
    return communicator;
}

/* The records that synchronise a window name groups.  */
static struct communicator *describe_groups(struct builder *builder)
{
    const struct lookup *lookup = builder->lookup;
    uint32_t count = catalog_count(lookup->catalog, OF_GROUP);
    struct communicator *groups = definitions_allocate(lookup->definitions, count, sizeof *groups);
    for (uint32_t i = 0; i < count; i++) {
        const struct entry *entry = catalog_at(lookup->catalog, OF_GROUP, i);
        groups[i] =
            describe(lookup, entry, (struct sides){side_of(builder, (uint32_t)entry->id), NULL});
    }
    return groups;
}

void lookup_communicators(struct lookup *lookup)
{
    struct definitions *definitions = lookup->definitions;
    uint32_t count = catalog_count(lookup->catalog, OF_COMMUNICATOR);
    definitions->communicator_count = count;
    definitions->communicators =
        definitions_allocate(definitions, count, sizeof *definitions->communicators);
    lookup->communicators = definitions_allocate(definitions, count, sizeof *lookup->communicators);
    struct builder builder = {.lookup = lookup,
                              .sides = definitions_allocate(
                                  definitions, (size_t)catalog_count(lookup->catalog, OF_GROUP) + 1,
                                  sizeof *builder.sides)};
    for (uint32_t i = 0; i < count; i++) {
        const struct entry *entry = catalog_at(lookup->catalog, OF_COMMUNICATOR, i);
        struct sides *sides = &lookup->communicators[i];
        sides->first = side_of(&builder, entry->communicator.group);
        if (entry->communicator.other_group != OTF2_UNDEFINED_GROUP)
            sides->second = side_of(&builder, entry->communicator.other_group);
        definitions->communicators[i] = describe(lookup, entry, *sides);
    }
    if (catalog_count(lookup->catalog, OF_WINDOW))
        lookup->groups = describe_groups(&builder);
}

static bool is_member(const struct side *side, uint32_t process)
{
    for (uint32_t i = 0; i < side->member_count; i++)
        if (side->members[i] == process)
            return true;
    return false;
}

const struct side *lookup_remote_side(const struct sides *sides, uint32_t process)
{
    bool second = sides->second && (sides->first->ranks.self ? !is_member(sides->second, process)
                                                             : is_member(sides->first, process));
    return second ? sides->second : sides->first;
}
