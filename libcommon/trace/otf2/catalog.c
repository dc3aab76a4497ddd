#include "trace/otf2/catalog.h"

#include <inttypes.h>

#include "util/i18n.h"

/* libotf2 decides what its callbacks take.  */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

struct loader {
    struct catalog *catalog;
    GArray *repeats; /* struct repeat: their names are known only when all strings are */
};

struct repeat {
    struct entry entry;
    enum entry_kind kind;
};

/* As otf2-print calls them.  */
static const char *const kind_names[ENTRY_KIND_COUNT] = {
    [ENTRY_STRING] = "STRING",
    [ENTRY_PARADIGM] = "PARADIGM",
    [ENTRY_SYSTEM_NODE] = "SYSTEM_TREE_NODE",
    [ENTRY_LOCATION_GROUP] = "LOCATION_GROUP",
    [ENTRY_LOCATION] = "LOCATION",
    [ENTRY_REGION] = "REGION",
    [ENTRY_SOURCE_LINE] = "SOURCE_CODE_LOCATION",
    [ENTRY_CONTEXT] = "CALLING_CONTEXT",
    [ENTRY_GROUP] = "GROUP",
    [ENTRY_WORLD] = "COMM_LOCATIONS",
    [ENTRY_COMMUNICATOR] = "COMM",
    [ENTRY_WINDOW] = "RMA_WIN",
    [ENTRY_METRIC_MEMBER] = "METRIC_MEMBER",
    [ENTRY_METRIC] = "METRIC_CLASS",
    [ENTRY_IO_PARADIGM] = "IO_PARADIGM",
    [ENTRY_IO_FILE] = "IO_REGULAR_FILE",
    [ENTRY_IO_HANDLE] = "IO_HANDLE",
};

const struct entry *catalog_find(const struct catalog *catalog, enum entry_kind kind, uint64_t id)
{
    uint32_t position = catalog_position(catalog, kind, id);
    return position == NO_INDEX ? NULL : catalog_at(catalog, kind, position);
}

const char *catalog_text(const struct catalog *catalog, OTF2_StringRef string)
{
    const struct entry *entry = catalog_find(catalog, ENTRY_STRING, string);
    return entry ? entry->text : "";
}

const char *catalog_name(const struct catalog *catalog, enum entry_kind kind, uint64_t id)
{
    const struct entry *entry = catalog_find(catalog, kind, id);
    return entry ? catalog_text(catalog, entry->name) : "";
}

static void append(struct catalog *catalog, enum entry_kind kind, const struct entry *entry)
{
    idmap_set(&catalog->positions[kind], entry->id, catalog_count(catalog, kind));
    g_array_append_vals(catalog->entries[kind], entry, 1);
}

static void clear_entry(void *data)
{
    struct entry *entry = data;
    g_free(entry->text);
    g_free(entry->members);
}

/* Takes over the text and members of ENTRY.  */
static OTF2_CallbackCode add(void *data, enum entry_kind kind, struct entry entry)
{
    const struct loader *loader = data;
    if (catalog_find(loader->catalog, kind, entry.id))
        g_array_append_vals(loader->repeats, &(struct repeat){entry, kind}, 1);
    else
        append(loader->catalog, kind, &entry);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t date)
{
    struct catalog *catalog = ((struct loader *)data)->catalog;
    if (!catalog->ticks_per_second) {
        catalog->ticks_per_second = resolution;
        catalog->clock_offset = offset;
        catalog->clock_length = length;
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    return add(data, ENTRY_STRING,
               (struct entry){id, OTF2_UNDEFINED_STRING, .text = g_strdup(text)});
}

static OTF2_CallbackCode on_paradigm(void *data, OTF2_Paradigm id, OTF2_StringRef name,
                                     OTF2_ParadigmClass class)
{
    return add(data, ENTRY_PARADIGM, (struct entry){id, .name = name});
}

static OTF2_CallbackCode on_system_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                        OTF2_StringRef class, OTF2_SystemTreeNodeRef parent)
{
    return add(data, ENTRY_SYSTEM_NODE, (struct entry){id, .name = name});
}

static OTF2_CallbackCode on_location_group(void *data, OTF2_LocationGroupRef id,
                                           OTF2_StringRef name, OTF2_LocationGroupType type,
                                           OTF2_SystemTreeNodeRef node,
                                           OTF2_LocationGroupRef creator)
{
    return add(data, ENTRY_LOCATION_GROUP, (struct entry){id, name, .location_group = {creator}});
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef group)
{
    return add(data, ENTRY_LOCATION, (struct entry){id, name, .location = {group, type}});
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical_name, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line,
                                   uint32_t last_line)
{
    return add(data, ENTRY_REGION,
               (struct entry){id, name, .region = {canonical_name, file, line, role, paradigm}});
}

static OTF2_CallbackCode on_source_line(void *data, OTF2_SourceCodeLocationRef id,
                                        OTF2_StringRef file, uint32_t line)
{
    return add(data, ENTRY_SOURCE_LINE, (struct entry){id, file, .source_line = {line}});
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef source_line,
                                    OTF2_CallingContextRef parent)
{
    return add(data, ENTRY_CONTEXT,
               (struct entry){id, OTF2_UNDEFINED_STRING, .context = {region, source_line, parent}});
}

/* EZTrace gives a world and its communicator's group one id, so worlds are kept apart.  */
static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t count, const uint64_t *members)
{
    bool world = type == OTF2_GROUP_TYPE_COMM_LOCATIONS;
    return add(data, world ? ENTRY_WORLD : ENTRY_GROUP,
               (struct entry){world ? paradigm : id, name, count, .group = {type, paradigm, flags},
                              .members = g_memdup2(members, count * sizeof *members)});
}

static OTF2_CallbackCode on_communicator(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                         OTF2_GroupRef group, OTF2_CommRef parent,
                                         OTF2_CommFlag flags)
{
    return add(data, ENTRY_COMMUNICATOR,
               (struct entry){id, name, .communicator = {group, OTF2_UNDEFINED_GROUP}});
}

static OTF2_CallbackCode on_intercommunicator(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                              OTF2_GroupRef group, OTF2_GroupRef other_group,
                                              OTF2_CommRef common, OTF2_CommFlag flags)
{
    return add(data, ENTRY_COMMUNICATOR,
               (struct entry){id, name, .communicator = {group, other_group}});
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name,
                                   OTF2_CommRef communicator, OTF2_RmaWinFlag flags)
{
    return add(data, ENTRY_WINDOW, (struct entry){id, name, .window = {communicator}});
}

static OTF2_CallbackCode on_metric_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                          OTF2_StringRef description, OTF2_MetricType source,
                                          OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                          int64_t exponent, OTF2_StringRef unit)
{
    return add(data, ENTRY_METRIC_MEMBER,
               (struct entry){id, name, .member = {exponent, unit, source, mode, type, base}});
}

static OTF2_CallbackCode on_metric_class(void *data, OTF2_MetricRef id, uint8_t count,
                                         const OTF2_MetricMemberRef *members,
                                         OTF2_MetricOccurrence occurrence, OTF2_RecorderKind kind)
{
    uint64_t *wide = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        wide[i] = members[i];
    return add(
        data, ENTRY_METRIC,
        (struct entry){id, OTF2_UNDEFINED_STRING, count, .metric = {.class = id}, .members = wide});
}

static OTF2_CallbackCode on_metric_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef class,
                                            OTF2_LocationRef recorder, OTF2_MetricScope scope_kind,
                                            uint64_t scope)
{
    return add(
        data, ENTRY_METRIC,
        (struct entry){id, OTF2_UNDEFINED_STRING, .metric = {recorder, scope, class, scope_kind}});
}

static OTF2_CallbackCode on_io_paradigm(void *data, OTF2_IoParadigmRef id,
                                        OTF2_StringRef identification, OTF2_StringRef name,
                                        OTF2_IoParadigmClass class, OTF2_IoParadigmFlag flags,
                                        uint8_t count, const OTF2_IoParadigmProperty *properties,
                                        const OTF2_Type *types, const OTF2_AttributeValue *values)
{
    return add(data, ENTRY_IO_PARADIGM, (struct entry){id, .name = name});
}

static OTF2_CallbackCode on_io_file(void *data, OTF2_IoFileRef id, OTF2_StringRef name,
                                    OTF2_SystemTreeNodeRef scope)
{
    return add(data, ENTRY_IO_FILE, (struct entry){id, .name = name});
}

static OTF2_CallbackCode on_io_handle(void *data, OTF2_IoHandleRef id, OTF2_StringRef name,
                                      OTF2_IoFileRef file, OTF2_IoParadigmRef paradigm,
                                      OTF2_IoHandleFlag flags, OTF2_CommRef communicator,
                                      OTF2_IoHandleRef parent)
{
    return add(data, ENTRY_IO_HANDLE, (struct entry){id, name, .handle = {file, paradigm}});
}

/* NOLINTEND(misc-unused-parameters) */

static OTF2_GlobalDefReaderCallbacks *new_callbacks(void)
{
    OTF2_GlobalDefReaderCallbacks *all = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(all, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(all, on_string);
    OTF2_GlobalDefReaderCallbacks_SetParadigmCallback(all, on_paradigm);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(all, on_system_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(all, on_location_group);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(all, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(all, on_region);
    OTF2_GlobalDefReaderCallbacks_SetSourceCodeLocationCallback(all, on_source_line);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(all, on_context);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(all, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(all, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(all, on_intercommunicator);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(all, on_window);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(all, on_metric_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(all, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(all, on_metric_instance);
    OTF2_GlobalDefReaderCallbacks_SetIoParadigmCallback(all, on_io_paradigm);
    OTF2_GlobalDefReaderCallbacks_SetIoRegularFileCallback(all, on_io_file);
    OTF2_GlobalDefReaderCallbacks_SetIoDirectoryCallback(all, on_io_file);
    OTF2_GlobalDefReaderCallbacks_SetIoHandleCallback(all, on_io_handle);
    return all;
}

/* Compares what results depend on most.  */
static bool agree(const struct catalog *catalog, const struct entry *a, const struct entry *b)
{
    return g_strcmp0(a->text, b->text) == 0 &&
           g_str_equal(catalog_text(catalog, a->name), catalog_text(catalog, b->name)) &&
           a->member_count == b->member_count &&
           (!a->member_count ||
            memcmp(a->members, b->members, a->member_count * sizeof *a->members) == 0);
}

static void drop_repeats(const struct loader *loader, struct diagnostics *diagnostics)
{
    const struct catalog *catalog = loader->catalog;
    for (guint i = 0; i < loader->repeats->len; i++) {
        struct repeat *repeat = &g_array_index(loader->repeats, struct repeat, i);
        if (!agree(catalog, catalog_find(catalog, repeat->kind, repeat->entry.id), &repeat->entry))
            diagnostics_add(diagnostics, SEVERITY_WARNING, (struct place){catalog->path, 0},
                            /* TRANSLATORS: %s is a kind of definition, such as REGION.  */
                            _("%s %" PRIu64 " is defined again, differently; kept the first"),
                            kind_names[repeat->kind], repeat->entry.id);
        clear_entry(&repeat->entry);
    }
    g_array_unref(loader->repeats);
}

static void catalog_init(struct catalog *catalog, const char *anchor)
{
    *catalog = (struct catalog){.path = otf2_global_path(anchor, ".def")};
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        catalog->entries[kind] = g_array_new(FALSE, FALSE, sizeof(struct entry));
        g_array_set_clear_func(catalog->entries[kind], clear_entry);
    }
}

void catalog_read(struct catalog *catalog, struct otf2_archive *archive,
                  struct diagnostics *diagnostics)
{
    catalog_init(catalog, archive->anchor);
    OTF2_GlobalDefReaderCallbacks *callbacks = new_callbacks();
    struct loader loader = {catalog, g_array_new(FALSE, FALSE, sizeof(struct repeat))};
    catalog->damaged = !otf2_read_global_definitions(archive, callbacks, &loader, diagnostics);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    drop_repeats(&loader, diagnostics);
    catalog_sort(catalog);
}

void catalog_pack(struct serializer *serializer, struct catalog *catalog, const char *anchor)
{
    if (serializer_unpacks(serializer))
        catalog_init(catalog, anchor);
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        pack_idmap(serializer, &catalog->positions[kind]);
        pack_array(serializer, catalog->entries[kind]);
        for (guint i = 0; i < catalog->entries[kind]->len; i++) {
            struct entry *entry = &g_array_index(catalog->entries[kind], struct entry, i);
            pack_string(serializer, &entry->text);
            pack_block(serializer, &entry->members, entry->member_count * sizeof *entry->members);
        }
    }
    pack_value(serializer, &catalog->damaged);
    pack_value(serializer, &catalog->ticks_per_second);
    pack_value(serializer, &catalog->clock_offset);
    pack_value(serializer, &catalog->clock_length);
}

void catalog_clear(struct catalog *catalog)
{
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        g_array_unref(catalog->entries[kind]);
        idmap_clear(&catalog->positions[kind]);
    }
    g_free(catalog->path);
}

bool catalog_add_placeholder(struct catalog *catalog, enum entry_kind kind, uint64_t id)
{
    if (catalog_find(catalog, kind, id))
        return false;
    /* OTF2 spells "undefined" with all bits set, whatever the field.  */
    struct entry entry;
    memset(&entry, 0xff, sizeof entry);
    entry.id = id;
    entry.member_count = 0;
    entry.text = NULL;
    entry.members = NULL;
    append(catalog, kind, &entry);
    return true;
}

static int compare_entries(const void *a, const void *b)
{
    return COMPARE(((const struct entry *)a)->id, ((const struct entry *)b)->id);
}

void catalog_sort(struct catalog *catalog)
{
    for (enum entry_kind kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        g_array_sort(catalog->entries[kind], compare_entries);
        for (uint32_t i = 0; i < catalog_count(catalog, kind); i++)
            idmap_set(&catalog->positions[kind], catalog_at(catalog, kind, i)->id, i);
    }
}
