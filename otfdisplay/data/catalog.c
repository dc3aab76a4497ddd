#include "otfdisplay/data/catalog.h"

#include "view/signature.h"

#define NANOSECONDS UINT64_C(1000000000)

/* Definitions of one kind, each under a key that is the same in every input.  */
struct registry {
    GHashTable *indexes;
    GArray *items;
};

struct builder {
    struct catalog *catalog;
    struct registry source_lines, groups, functions, processes;
    GHashTable *shared_names; /* that several functions of one input have */
    GPtrArray *symbols;
};

static GHashTable *new_counts(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* How often KEY has now been met.  */
static unsigned count_key(GHashTable *counts, const char *key)
{
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, g_strdup(key), GUINT_TO_POINTER(count));
    return count;
}

/* Returns all the flags that KEY now has.  */
static unsigned add_flags(GHashTable *table, char *key, unsigned flags)
{
    flags |= GPOINTER_TO_UINT(g_hash_table_lookup(table, key));
    g_hash_table_insert(table, key, GUINT_TO_POINTER(flags));
    return flags;
}

static struct registry registry_new(size_t item_size)
{
    return (struct registry){new_counts(), g_array_new(FALSE, FALSE, (guint)item_size)};
}

/* The index of KEY, which is ITEM's if it is new.  Takes KEY.  */
static uint32_t registry_add(struct registry *known, char *key, const void *item)
{
    void *index = NULL;
    if (g_hash_table_lookup_extended(known->indexes, key, NULL, &index)) {
        g_free(key);
        return GPOINTER_TO_UINT(index);
    }
    g_hash_table_insert(known->indexes, key, GUINT_TO_POINTER(known->items->len));
    return g_array_append_vals(known->items, item, 1)->len - 1;
}

static void *registry_finish(struct registry *known, struct definitions *definitions,
                             uint32_t *count)
{
    *count = known->items->len;
    g_hash_table_unref(known->indexes);
    void *items = g_array_free(known->items, FALSE);
    g_ptr_array_add(definitions->blocks, items);
    return items;
}

/* What one input's functions are called, once addresses have their names.  */
struct naming {
    const struct symbol **symbols; /* NULL without an executable */
    const char **names;
    char **keys; /* demangled */
};

static struct naming name_functions(struct builder *builder, const struct definitions *definitions,
                                    const struct executable *executable)
{
    struct naming naming = {executable ? executable_find_symbols(executable, definitions) : NULL,
                            g_new(const char *, definitions->function_count),
                            g_new0(char *, definitions->function_count + 1)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        const char *name = definitions->functions[i].name;
        uint64_t address = 0;
        if (executable && naming.symbols[i] && executable_is_address(name, &address))
            name = naming.symbols[i]->name;
        char *demangled = signature_demangle(name);
        naming.names[i] = name;
        naming.keys[i] = demangled ? demangled : g_strdup(name);
        if (!g_hash_table_add(seen, naming.keys[i]))
            count_key(builder->shared_names, naming.keys[i]);
    }
    return naming;
}

/* Functions of one name are told apart by their source file.  If only some inputs record it, they
   cannot be matched, and become one function.  */
static void join_unmatchable(struct builder *builder, const struct naming *namings)
{
    enum {
        LOCATED = 1,
        UNLOCATED = 2,
        BOTH = LOCATED | UNLOCATED
    };
    const struct catalog *catalog = builder->catalog;
    g_autoptr(GHashTable) overall = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned m = 0; m < catalog->member_count; m++) {
        const struct definitions *definitions = catalog->members[m].profile->definitions;
        g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
        for (uint32_t i = 0; i < definitions->function_count; i++)
            if (g_hash_table_contains(builder->shared_names, namings[m].keys[i]))
                add_flags(own, namings[m].keys[i],
                          definitions->functions[i].source == NO_INDEX ? UNLOCATED : LOCATED);
        GHashTableIter names;
        g_hash_table_iter_init(&names, own);
        for (void *name, *flags; g_hash_table_iter_next(&names, &name, &flags);)
            if (GPOINTER_TO_UINT(flags) != BOTH &&
                add_flags(overall, name, GPOINTER_TO_UINT(flags)) == BOTH)
                g_hash_table_remove(builder->shared_names, name);
    }
}

/* Functions of one name are matched by their source file, and then in the order of their ids.  */
static char *function_key(const struct builder *builder, const char *name,
                          const struct source_line *source, GHashTable *counts)
{
    if (!g_hash_table_contains(builder->shared_names, name))
        return g_strconcat("=", name, NULL);
    g_autofree char *file = g_path_get_basename(source ? source->file : "");
    g_autofree char *key = g_strconcat(file, "/", name, NULL);
    return g_strdup_printf("%u:%s", count_key(counts, key), key);
}

static void add_functions(struct builder *builder, struct member *member, struct naming *naming)
{
    const struct definitions *definitions = member->profile->definitions;
    g_autoptr(GHashTable) counts = new_counts();
    member->functions = g_new(uint32_t, definitions->function_count);
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        struct function function = definitions->functions[i];
        const struct function_group *group = &definitions->groups[function.group];
        const struct source_line *source =
            function.source == NO_INDEX ? NULL : &definitions->source_lines[function.source];
        function.name = naming->names[i];
        function.group = registry_add(&builder->groups, g_strdup(group->name), group);
        function.source = source ? member->source_lines[function.source] : NO_INDEX;
        uint32_t index = member->functions[i] = registry_add(
            &builder->functions, function_key(builder, naming->keys[i], source, counts), &function);
        if (index == builder->symbols->len)
            g_ptr_array_add(builder->symbols, naming->symbols ? (void *)naming->symbols[i] : NULL);
        struct function *known = &g_array_index(builder->functions.items, struct function, index);
        if (known->source == NO_INDEX)
            known->source = function.source;
    }
    g_free(naming->symbols);
    g_free(naming->names);
    g_strfreev(naming->keys);
}

static void add_source_lines(struct builder *builder, struct member *member)
{
    const struct definitions *definitions = member->profile->definitions;
    member->source_lines = g_new(uint32_t, definitions->source_line_count);
    for (uint32_t i = 0; i < definitions->source_line_count; i++) {
        const struct source_line *line = &definitions->source_lines[i];
        member->source_lines[i] = registry_add(
            &builder->source_lines, g_strdup_printf("%u:%s", line->line, line->file), line);
    }
}

static void add_processes(struct builder *builder, struct member *member)
{
    const struct definitions *definitions = member->profile->definitions;
    g_autoptr(GHashTable) counts = new_counts();
    uint32_t known = builder->processes.items->len;
    member->processes = g_new(uint32_t, definitions->process_count);
    member->selected = g_new0(bool, definitions->process_count);
    member->weights = g_new0(uint32_t, definitions->process_count);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        const struct process *process = &definitions->processes[i];
        char *key = g_strdup_printf("%u:%s", count_key(counts, process->name), process->name);
        member->processes[i] = registry_add(&builder->processes, key, process);
    }
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (member->processes[i] >= known && definitions->processes[i].parent != NO_INDEX)
            g_array_index(builder->processes.items, struct process, member->processes[i]).parent =
                member->processes[definitions->processes[i].parent];
}

/* Joins the members' paths as a profile joins those of its processes.  */
static bool join_paths(struct catalog *catalog, GError **error)
{
    /* Each member stands in as one rank without threads.  */
    g_autofree struct process *ranks = g_new0(struct process, catalog->member_count);
    for (unsigned m = 0; m < catalog->member_count; m++)
        ranks[m].parent = NO_INDEX;
    struct definitions definitions = *catalog->definitions;
    definitions.processes = ranks;
    definitions.process_count = catalog->member_count;
    struct profile joint = {.definitions = &definitions};
    process_table_init(&joint.calls, sizeof(struct call_row), catalog->member_count);
    for (unsigned m = 0; m < catalog->member_count; m++) {
        const struct profile *profile = catalog->members[m].profile;
        struct call_row *rows = g_new0(struct call_row, profile->path_count);
        for (uint32_t i = 0; i < profile->path_count; i++) {
            rows[i].parent = profile->paths[i].parent;
            rows[i].function = catalog->members[m].functions[profile->paths[i].function];
        }
        joint.calls.of[m] = (struct rows){rows, profile->path_count};
    }
    bool joined = profile_link_paths(&joint, error);
    for (unsigned m = 0; joined && m < catalog->member_count; m++) {
        uint32_t *path = catalog->members[m].paths = g_new(uint32_t, joint.calls.of[m].count);
        FOR_EACH_ROW (struct call_row, row, &joint.calls, m)
            *path++ = row->path;
    }
    catalog->paths = joint.paths;
    catalog->path_count = joint.path_count;
    process_table_clear(&joint.calls);
    return joined;
}

static uint64_t common_clock(const struct catalog *catalog)
{
    uint64_t clock = catalog->members[0].profile->definitions->ticks_per_second;
    for (unsigned m = 1; m < catalog->member_count; m++) {
        uint64_t own = catalog->members[m].profile->definitions->ticks_per_second;
        if (own != clock)
            clock = MAX(MAX(clock, own), NANOSECONDS);
    }
    return clock;
}

static void finish_definitions(struct builder *builder)
{
    struct catalog *catalog = builder->catalog;
    struct definitions *all = catalog->definitions = definitions_new();
    all->path = catalog->members[0].input->name;
    all->ticks_per_second = common_clock(catalog);
    all->source_lines = registry_finish(&builder->source_lines, all, &all->source_line_count);
    all->groups = registry_finish(&builder->groups, all, &all->group_count);
    all->functions = registry_finish(&builder->functions, all, &all->function_count);
    all->processes = registry_finish(&builder->processes, all, &all->process_count);
    catalog->symbols = (const struct symbol **)g_ptr_array_free(builder->symbols, FALSE);
    catalog->names = names_new(all);
    catalog->has_namesake = g_new(bool, all->function_count);
    for (uint32_t i = 0; i < all->function_count; i++)
        catalog->has_namesake[i] =
            g_hash_table_contains(builder->shared_names, names_long(catalog->names, i));
    g_hash_table_unref(builder->shared_names);
}

struct catalog *catalog_new(const GPtrArray *inputs, const struct executable *executable,
                            GError **error)
{
    struct catalog *catalog = g_new0(struct catalog, 1);
    catalog->member_count = inputs->len;
    catalog->members = g_new0(struct member, inputs->len);
    struct builder builder = {catalog,
                              registry_new(sizeof(struct source_line)),
                              registry_new(sizeof(struct function_group)),
                              registry_new(sizeof(struct function)),
                              registry_new(sizeof(struct process)),
                              new_counts(),
                              g_ptr_array_new()};
    g_autofree struct naming *namings = g_new(struct naming, inputs->len);
    for (guint m = 0; m < inputs->len; m++) {
        const struct input *input = inputs->pdata[m];
        catalog->members[m] = (struct member){.input = input, .profile = input->profile};
        namings[m] = name_functions(&builder, input->profile->definitions, executable);
    }
    join_unmatchable(&builder, namings);
    for (guint m = 0; m < inputs->len; m++) {
        add_source_lines(&builder, &catalog->members[m]);
        add_functions(&builder, &catalog->members[m], &namings[m]);
        add_processes(&builder, &catalog->members[m]);
    }
    finish_definitions(&builder);
    if (!join_paths(catalog, error))
        g_clear_pointer(&catalog, catalog_free);
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    for (unsigned m = 0; m < catalog->member_count; m++) {
        struct member *member = &catalog->members[m];
        g_free(member->functions);
        g_free(member->paths);
        g_free(member->processes);
        g_free(member->source_lines);
        g_free(member->selected);
        g_free(member->weights);
    }
    names_free(catalog->names);
    definitions_free(catalog->definitions);
    g_free(catalog->members);
    g_free(catalog->paths);
    g_free(catalog->symbols);
    g_free(catalog->has_namesake);
    g_free(catalog);
}

uint128 catalog_ticks(const struct catalog *catalog, const struct member *member, uint64_t ticks)
{
    uint64_t from = member->profile->definitions->ticks_per_second;
    uint64_t to = catalog->definitions->ticks_per_second;
    return from == to ? ticks : ((uint128)ticks * to + from / 2) / from;
}
