/* The members of metrics become counters.  Equal ones are one: EZTrace defines them once a rank. */

#include <inttypes.h>
#include <math.h>

#include "trace/otf2/lookup.h"
#include "util/i18n.h"

struct builder {
    struct lookup *lookup;
    GHashTable *numbering;
    GArray *counters;
    struct idmap instances; /* how many there are, by class and position of the recorder */
};

static double scale_of(const struct entry *member)
{
    return pow(member->member.base == OTF2_BASE_BINARY ? 2 : 10, (double)member->member.exponent);
}

static enum counter_type type_of(const struct entry *member)
{
    uint32_t type = member->member.type;
    if (member->member.exponent || type == OTF2_TYPE_DOUBLE || type == OTF2_TYPE_FLOAT)
        return COUNTER_REAL;
    return type >= OTF2_TYPE_INT8 && type <= OTF2_TYPE_INT64 ? COUNTER_SIGNED : COUNTER_UNSIGNED;
}

static bool is_known_mode(uint32_t mode)
{
    return (mode & OTF2_METRIC_VALUE_MASK) <= OTF2_METRIC_VALUE_RELATIVE &&
           (mode & OTF2_METRIC_TIMING_MASK) <= OTF2_METRIC_TIMING_NEXT;
}

void lookup_check_counters(const struct catalog *catalog, struct diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < catalog_count(catalog, OF_MEMBER); i++) {
        const struct entry *member = catalog_at(catalog, OF_MEMBER, i);
        if (!is_known_mode(member->member.mode))
            diagnostics_add(diagnostics, SEVERITY_WARNING, ((struct place){catalog->path, 0}),
                            _("the counter '%s' has the mode %u, which OTF2 does not define; "
                              "showed its values, and no rate"),
                            catalog_text(catalog, member->name), member->member.mode);
    }
}

static enum counter_scope scope_of(uint32_t mode)
{
    uint32_t timing = mode & OTF2_METRIC_TIMING_MASK;
    if (timing == OTF2_METRIC_TIMING_NEXT)
        return SCOPE_NEXT;
    /* A relative value is a change, so it adds to what came before.  */
    if (timing == OTF2_METRIC_TIMING_LAST ||
        (mode & OTF2_METRIC_VALUE_MASK) == OTF2_METRIC_VALUE_RELATIVE)
        return SCOPE_LAST;
    return timing == OTF2_METRIC_TIMING_START ? SCOPE_START : SCOPE_POINT;
}

/* SUBJECT, unless it is NULL, tells the counter from others of the same member.  */
static uint32_t add_counter(struct builder *builder, const struct entry *member,
                            const char *subject)
{
    static const char *const groups[] = {[OTF2_METRIC_TYPE_OTHER] = "",
                                         [OTF2_METRIC_TYPE_PAPI] = "PAPI",
                                         [OTF2_METRIC_TYPE_RUSAGE] = "Resources",
                                         [OTF2_METRIC_TYPE_USER] = "User"};
    struct lookup *lookup = builder->lookup;
    struct definitions *definitions = lookup->definitions;
    const char *plain = lookup_keep_name(lookup, catalog_text(lookup->catalog, member->name),
                                         "counter", member->id);
    g_autofree char *name = subject ? g_strdup_printf("%s (%s)", plain, subject) : g_strdup(plain);
    uint32_t mode =
        is_known_mode(member->member.mode) ? member->member.mode : OTF2_METRIC_ABSOLUTE_POINT;
    struct counter counter = {
        .id = definitions->counter_count + 1,
        .name = definitions_keep(definitions, name),
        .unit = definitions_keep(definitions, catalog_text(lookup->catalog, member->member.unit)),
        .group = member->member.source < G_N_ELEMENTS(groups) ? groups[member->member.source] : "",
        .accumulates = (mode & OTF2_METRIC_VALUE_MASK) != OTF2_METRIC_VALUE_ABSOLUTE,
        .scope = scope_of(mode),
        .type = type_of(member),
        .bits = 64,
    };
    char *key =
        g_strdup_printf("%x %x %zx %s%s", mode, counter.type, strlen(name), name, counter.unit);
    uint32_t index = 0;
    if (numbering_add(builder->numbering, key, &definitions->counter_count, &index))
        g_array_append_val(builder->counters, counter);
    return index;
}

static uint64_t recorder_key(const struct builder *builder, const struct entry *instance)
{
    return idmap_pair(
        instance->metric.class,
        catalog_position(builder->lookup->catalog, OF_LOCATION, instance->metric.recorder));
}

static void count_instances(struct builder *builder)
{
    const struct catalog *catalog = builder->lookup->catalog;
    for (uint32_t i = 0; i < catalog_count(catalog, OF_METRIC); i++) {
        const struct entry *metric = catalog_at(catalog, OF_METRIC, i);
        if (metric->metric.class == metric->id)
            continue;
        uint32_t count = idmap_get(&builder->instances, recorder_key(builder, metric));
        idmap_set(&builder->instances, recorder_key(builder, metric),
                  count == NO_INDEX ? 1 : count + 1);
    }
}

/* One location may record a class for several things, such as the temperature of each socket.
   Returns which METRIC is about, or NULL if there is no need to say.  */
static char *subject_of(const struct builder *builder, const struct entry *metric)
{
    static const enum family kinds[] = {[OTF2_SCOPE_LOCATION] = OF_LOCATION,
                                        [OTF2_SCOPE_LOCATION_GROUP] = OF_LOCATION_GROUP,
                                        [OTF2_SCOPE_SYSTEM_TREE_NODE] = OF_NODE,
                                        [OTF2_SCOPE_GROUP] = OF_GROUP};
    if (metric->metric.class == metric->id ||
        idmap_get(&builder->instances, recorder_key(builder, metric)) == 1)
        return NULL;
    const char *name = metric->metric.scope_kind < G_N_ELEMENTS(kinds)
                           ? catalog_name(builder->lookup->catalog,
                                          kinds[metric->metric.scope_kind], metric->metric.scope)
                           : "";
    return g_strdup_printf("%s%s#%" PRIu64, name, *name ? " " : "", metric->id);
}

static struct metric_layout lay_out(struct builder *builder, const struct entry *metric)
{
    const struct lookup *lookup = builder->lookup;
    const struct entry *class = catalog_find(lookup->catalog, OF_METRIC, metric->metric.class);
    uint32_t count = class ? class->member_count : 0;
    struct metric_slot *slots = definitions_allocate(lookup->definitions, count, sizeof *slots);
    g_autofree char *subject = subject_of(builder, metric);
    for (uint32_t i = 0; i < count; i++) {
        const struct entry *member = catalog_find(lookup->catalog, OF_MEMBER, class->members[i]);
        slots[i] =
            member ? (struct metric_slot){add_counter(builder, member, subject),
                                          member->member.exponent ? -1 : (int)member->member.type,
                                          scale_of(member)}
                   : (struct metric_slot){NO_INDEX, -1, 1};
    }
    return (struct metric_layout){slots, count};
}

void lookup_counters(struct lookup *lookup)
{
    struct definitions *definitions = lookup->definitions;
    g_autoptr(GHashTable) numbering = numbering_new();
    g_autoptr(GArray) counters = g_array_new(FALSE, FALSE, sizeof(struct counter));
    struct builder builder = {lookup, numbering, counters, {0}};
    count_instances(&builder);

    uint32_t count = catalog_count(lookup->catalog, OF_METRIC);
    lookup->metrics = definitions_allocate(definitions, count, sizeof *lookup->metrics);
    for (uint32_t i = 0; i < count; i++)
        lookup->metrics[i] = lay_out(&builder, catalog_at(lookup->catalog, OF_METRIC, i));
    definitions->counters =
        definitions_allocate(definitions, counters->len, sizeof *definitions->counters);
    for (guint i = 0; i < counters->len; i++)
        definitions->counters[i] = g_array_index(counters, struct counter, i);
    idmap_clear(&builder.instances);
}
