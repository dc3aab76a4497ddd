/* Regions become functions, their paradigms groups, and calling contexts a tree of functions.  */

#include "trace/otf2/lookup.h"
#include "trace/roles.h"
#include "trace/tracers.h"

/* Score-P defines regions of these names for the same purpose.  */
static const char flush_name[] = "TRACE BUFFER FLUSH";
static const char off_name[] = "MEASUREMENT OFF";
enum {
    OWN_FUNCTIONS = 2,
    MOST_GROUPS = 2 * (UINT8_MAX + 1)
};

/* OTF2 3.1 has a name for it.  */
enum {
    REGION_ROLE_KERNEL = 40
};

/* Most archives define only the parallel ones.  */
static const char *const paradigm_names[] = {
    [OTF2_PARADIGM_UNKNOWN] = "Ungrouped",
    [OTF2_PARADIGM_USER] = "User",
    [OTF2_PARADIGM_COMPILER] = "Application",
    [OTF2_PARADIGM_OPENMP] = "OpenMP",
    [OTF2_PARADIGM_MPI] = "MPI",
    [OTF2_PARADIGM_CUDA] = "CUDA",
    [OTF2_PARADIGM_MEASUREMENT_SYSTEM] = "Measurement",
    [OTF2_PARADIGM_PTHREAD] = "Pthread",
    [OTF2_PARADIGM_HMPP] = "HMPP",
    [OTF2_PARADIGM_OMPSS] = "OmpSs",
    [OTF2_PARADIGM_HARDWARE] = "Hardware",
    [OTF2_PARADIGM_GASPI] = "GASPI",
    [OTF2_PARADIGM_UPC] = "UPC",
    [OTF2_PARADIGM_SHMEM] = "SHMEM",
    [OTF2_PARADIGM_WINTHREAD] = "Windows threads",
    [OTF2_PARADIGM_QTTHREAD] = "Qt threads",
    [OTF2_PARADIGM_ACETHREAD] = "ACE threads",
    [OTF2_PARADIGM_TBBTHREAD] = "TBB",
    [OTF2_PARADIGM_OPENACC] = "OpenACC",
    [OTF2_PARADIGM_OPENCL] = "OpenCL",
    [OTF2_PARADIGM_MTAPI] = "MTAPI",
    [OTF2_PARADIGM_SAMPLING] = "Sampling",
    [OTF2_PARADIGM_NONE] = "Ungrouped",
    [OTF2_PARADIGM_HIP] = "HIP",
    [OTF2_PARADIGM_KOKKOS] = "Kokkos",
};

/* EZTrace calls every region the user's.  */
static const struct {
    const char *prefix, *suffix;
    OTF2_Paradigm paradigm;
} telling_names[] = {
    {"MPI_", "", OTF2_PARADIGM_MPI},
    {"mpi_", "_", OTF2_PARADIGM_MPI},
    {"pthread_", "", OTF2_PARADIGM_PTHREAD},
    {"OpenMP ", "", OTF2_PARADIGM_OPENMP},
};

struct builder {
    struct lookup *lookup;
    GHashTable *functions, *groups, *source_lines;
    bool *by_line; /* by function: a sampler defined a region for each of its lines */
};

static uint32_t paradigm_of(const struct entry *region, const char *name)
{
    uint32_t paradigm = region->region.paradigm;
    if (paradigm == UINT32_MAX)
        paradigm = OTF2_PARADIGM_UNKNOWN;
    /* TAU gives the paradigm MPI to any name with "mpi" in it.  */
    if (paradigm == OTF2_PARADIGM_MPI && !roles_is_mpi_name(name))
        return OTF2_PARADIGM_USER;
    if (paradigm != OTF2_PARADIGM_USER && paradigm != OTF2_PARADIGM_UNKNOWN)
        return paradigm;
    for (size_t i = 0; i < G_N_ELEMENTS(telling_names); i++)
        if (g_str_has_prefix(name, telling_names[i].prefix) &&
            g_str_has_suffix(name, telling_names[i].suffix))
            return telling_names[i].paradigm;
    return paradigm;
}

/* A device's kernels have the paradigm of the API that launches them.  */
static uint32_t add_group(const struct builder *builder, uint32_t paradigm, bool of_kernels)
{
    struct definitions *definitions = builder->lookup->definitions;
    const char *name = paradigm < G_N_ELEMENTS(paradigm_names)
                           ? paradigm_names[paradigm]
                           : catalog_name(builder->lookup->catalog, OF_PARADIGM, paradigm);
    name = lookup_keep_name(builder->lookup, name, "paradigm", paradigm);
    if (of_kernels) {
        g_autofree char *kernels = g_strconcat(name, " kernels", NULL);
        name = definitions_keep(definitions, kernels);
    }
    uint32_t index = 0;
    if (numbering_add(builder->groups, g_strdup(name), &definitions->group_count, &index))
        definitions->groups[index].name = name;
    return index;
}

static uint32_t add_source_line(const struct builder *builder, OTF2_StringRef file, uint32_t line)
{
    struct definitions *definitions = builder->lookup->definitions;
    const char *name = catalog_text(builder->lookup->catalog, file);
    uint32_t index = NO_INDEX;
    if (*name && numbering_add(builder->source_lines, g_strdup_printf("%u %s", line, name),
                               &definitions->source_line_count, &index))
        definitions->source_lines[index] =
            (struct source_line){definitions_keep(definitions, name), line};
    return index;
}

/* Without a line, the "file" of a wrapper is the name of a library or of the program.  */
static uint32_t source_of(const struct builder *builder, const struct entry *region)
{
    uint32_t paradigm = region->region.paradigm;
    bool compiled = paradigm == OTF2_PARADIGM_COMPILER || paradigm == OTF2_PARADIGM_SAMPLING;
    return region->region.line || compiled
               ? add_source_line(builder, region->region.file, region->region.line)
               : NO_INDEX;
}

static bool is_of_device(const struct entry *region)
{
    uint32_t paradigm = region->region.paradigm;
    return paradigm == OTF2_PARADIGM_CUDA || paradigm == OTF2_PARADIGM_HIP ||
           paradigm == OTF2_PARADIGM_OPENCL;
}

/* What REGION is if it runs on a device, else CONSTRUCT_NONE.  No record says that it does: it
   has a device's paradigm, and neither the role nor the name of a call to its API.  */
static enum construct device_construct(const struct entry *region, const char *name)
{
    uint32_t role = region->region.role;
    if (role == REGION_ROLE_KERNEL)
        return CONSTRUCT_KERNEL;
    if (!is_of_device(region) || roles_is_device_api_name(name))
        return CONSTRUCT_NONE;
    if (role == OTF2_REGION_ROLE_DATA_TRANSFER || roles_is_transfer_name(name))
        return CONSTRUCT_DEVICE_TRANSFER;
    if (role == OTF2_REGION_ROLE_ARTIFICIAL)
        return g_str_has_suffix(name, "IDLE") || g_str_has_suffix(name, "idle") ? CONSTRUCT_IDLE
                                                                                : CONSTRUCT_NONE;
    return role == OTF2_REGION_ROLE_FUNCTION || role == OTF2_REGION_ROLE_UNKNOWN ? CONSTRUCT_KERNEL
                                                                                 : CONSTRUCT_NONE;
}

static const enum construct constructs_of_roles[] = {
    [OTF2_REGION_ROLE_PARALLEL] = CONSTRUCT_PARALLEL,
    [OTF2_REGION_ROLE_BARRIER] = CONSTRUCT_BARRIER,
    [OTF2_REGION_ROLE_IMPLICIT_BARRIER] = CONSTRUCT_BARRIER,
    [OTF2_REGION_ROLE_CRITICAL] = CONSTRUCT_CRITICAL,
    [OTF2_REGION_ROLE_CRITICAL_SBLOCK] = CONSTRUCT_CRITICAL_BODY,
    [OTF2_REGION_ROLE_ORDERED] = CONSTRUCT_CRITICAL,
    [OTF2_REGION_ROLE_ORDERED_SBLOCK] = CONSTRUCT_CRITICAL_BODY,
    [OTF2_REGION_ROLE_TASK] = CONSTRUCT_TASK,
    [OTF2_REGION_ROLE_TASK_UNTIED] = CONSTRUCT_TASK,
    [OTF2_REGION_ROLE_TASK_CREATE] = CONSTRUCT_TASK_CREATE,
    [OTF2_REGION_ROLE_TASK_WAIT] = CONSTRUCT_TASKWAIT,
    [OTF2_REGION_ROLE_THREAD_CREATE] = CONSTRUCT_THREAD_CREATE,
    [OTF2_REGION_ROLE_THREAD_WAIT] = CONSTRUCT_THREAD_JOIN,
};

/* Where its name told nothing, or too little, the region's role and paradigm decide.  */
static void refine_role(struct function *function, const struct entry *region)
{
    uint32_t role = region->region.role;
    enum construct on_device = device_construct(region, function->name);
    if (on_device) {
        roles_set_construct(function, on_device);
    } else if (function->construct == CONSTRUCT_PARALLEL && role == OTF2_REGION_ROLE_UNKNOWN) {
        /* Through OMPT, the team runs an implicit task within this region.  */
        if (g_str_has_prefix(function->name, "!$omp parallel@"))
            roles_set_construct(function, CONSTRUCT_FORK);
    } else if (function->role == ROLE_WORK && !function->construct) {
        if (role == OTF2_REGION_ROLE_ARTIFICIAL && is_of_device(region))
            function->role = ROLE_TRACER;
        else if (role < G_N_ELEMENTS(constructs_of_roles))
            roles_set_construct(function, constructs_of_roles[role]);
    }
}

/* What tells a function from others of its name.  */
enum identity {
    BY_SOURCE_LINE,
    AS_KERNEL, /* the host's stub has its name and line */
    BY_SOURCE_FILE
};

/* Returns the function with NAME and SOURCE, which if it is new has no group yet.  */
static struct function *add_function(const struct builder *builder, uint32_t id, const char *name,
                                     uint32_t source, enum identity identity)
{
    struct definitions *definitions = builder->lookup->definitions;
    const struct source_line *lines = definitions->source_lines;
    char *key = identity == BY_SOURCE_FILE && source != NO_INDEX
                    ? g_strdup_printf("file %zx %s%s", strlen(name), name, lines[source].file)
                    : g_strdup_printf("%x %d %s", source, identity == AS_KERNEL, name);
    uint32_t index = 0;
    if (numbering_add(builder->functions, key, &definitions->function_count, &index))
        definitions->functions[index] =
            (struct function){.id = id, .name = name, .group = NO_INDEX, .source = source};
    struct function *function = &definitions->functions[index];
    builder->by_line[index] |= function->source != source;
    if (function->source != source && lines[source].line < lines[function->source].line)
        function->source = source;
    return function;
}

static void add_region(const struct builder *builder, const struct entry *region)
{
    struct lookup *lookup = builder->lookup;
    struct definitions *definitions = lookup->definitions;
    const char *name = catalog_text(lookup->catalog, region->name);
    const char *canonical = catalog_text(lookup->catalog, region->region.canonical_name);
    name = lookup_keep_name(lookup, *name ? name : canonical, "function", region->id);
    bool kernel = device_construct(region, name) == CONSTRUCT_KERNEL;
    struct function *function =
        add_function(builder, (uint32_t)region->id, name, source_of(builder, region),
                     kernel                                              ? AS_KERNEL
                     : region->region.paradigm == OTF2_PARADIGM_SAMPLING ? BY_SOURCE_FILE
                                                                         : BY_SOURCE_LINE);
    idmap_set(&lookup->function_of_region, region->id,
              (uint32_t)(function - definitions->functions));
    if (function->group != NO_INDEX)
        return;
    if (*canonical && !g_str_equal(canonical, name))
        function->mangled = definitions_keep(definitions, canonical);
    else if (g_str_has_prefix(name, "_Z"))
        function->mangled = name;
    function->group = add_group(builder, paradigm_of(region, name), kernel);
    roles_assign(function, definitions->groups[function->group].name);
    refine_role(function, region);
}

/* A function for time that is the tracer's.  NAME must last.  */
static uint32_t add_own_function(const struct builder *builder, const char *name)
{
    struct definitions *definitions = builder->lookup->definitions;
    uint32_t count = definitions->function_count;
    uint32_t last_id = count ? definitions->functions[count - 1].id : 0;
    struct function *function =
        add_function(builder, last_id + (last_id < UINT32_MAX), name, NO_INDEX, BY_SOURCE_LINE);
    function->group = add_group(builder, OTF2_PARADIGM_MEASUREMENT_SYSTEM, false);
    function->role = ROLE_TRACER;
    return (uint32_t)(function - definitions->functions);
}

/* A node that is its own ancestor becomes a root.  */
static void measure_depths(struct context_node *nodes, uint32_t count)
{
    const uint32_t on_path = UINT32_MAX;
    g_autofree uint32_t *path = g_new(uint32_t, count);
    for (uint32_t start = 0; start < count; start++) {
        uint32_t length = 0;
        for (uint32_t at = start; at != NO_INDEX && !nodes[at].depth; at = nodes[at].parent) {
            path[length++] = at;
            nodes[at].depth = on_path;
            if (nodes[at].parent != NO_INDEX && nodes[nodes[at].parent].depth == on_path)
                nodes[at].parent = NO_INDEX;
        }
        while (length--) {
            struct context_node *node = &nodes[path[length]];
            node->depth = node->parent == NO_INDEX ? 1 : nodes[node->parent].depth + 1;
        }
    }
}

static void add_contexts(const struct builder *builder)
{
    struct lookup *lookup = builder->lookup;
    const struct catalog *catalog = lookup->catalog;
    uint32_t count = catalog_count(catalog, OF_CONTEXT);
    lookup->contexts = definitions_allocate(lookup->definitions, count, sizeof *lookup->contexts);
    for (uint32_t i = 0; i < count; i++) {
        const struct entry *context = catalog_at(catalog, OF_CONTEXT, i);
        const struct entry *line = catalog_find(catalog, OF_SOURCE, context->context.source_line);
        const struct entry *region = catalog_find(catalog, OF_REGION, context->context.region);
        uint32_t function = idmap_get(&lookup->function_of_region, context->context.region);
        lookup->contexts[i] = (struct context_node){
            function,
            line ? add_source_line(builder, line->name, line->source_line.line) : NO_INDEX,
            catalog_position(catalog, OF_CONTEXT, context->context.parent), 0,
            region && builder->by_line[function] ? source_of(builder, region) : NO_INDEX};
    }
    measure_depths(lookup->contexts, count);
}

void lookup_functions(struct lookup *lookup)
{
    const struct catalog *catalog = lookup->catalog;
    struct definitions *definitions = lookup->definitions;
    size_t regions = catalog_count(catalog, OF_REGION);
    definitions->functions =
        definitions_allocate(definitions, regions + OWN_FUNCTIONS, sizeof *definitions->functions);
    definitions->groups =
        definitions_allocate(definitions, MOST_GROUPS, sizeof *definitions->groups);
    definitions->source_lines =
        definitions_allocate(definitions, regions + catalog_count(catalog, OF_SOURCE),
                             sizeof *definitions->source_lines);

    g_autoptr(GHashTable) functions = numbering_new();
    g_autoptr(GHashTable) groups = numbering_new();
    g_autoptr(GHashTable) source_lines = numbering_new();
    g_autofree bool *by_line = g_new0(bool, regions + OWN_FUNCTIONS);
    const struct builder builder = {lookup, functions, groups, source_lines, by_line};
    for (uint32_t i = 0; i < regions; i++)
        add_region(&builder, catalog_at(catalog, OF_REGION, i));
    lookup->off_function = add_own_function(&builder, off_name);
    lookup->flush_function = add_own_function(&builder, flush_name);
    add_contexts(&builder);
    tracer_mark_root(definitions);
    lookup->trusts_unwinding = !tracer_has(definitions, HABIT_UNWIND_MARKS);
}
