#include "trace/otf2/catalog.h"

#include <inttypes.h>

#include "trace/tracers.h"
#include "util/i18n.h"

enum {
    NANOSECONDS_PER_SECOND = 1000000000
};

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

/* Sets the kind of ENTRY, and what it has besides the id.  Returns ENTRY_KIND_COUNT if nothing
   needs such a definition.  The arguments are in the order of record-rows.h.  */
static enum entry_kind fill_entry(struct entry *entry, const struct otf2_record *record)
{
    const union argument *a = record->arguments;
    const OTF2_StringRef nameless = OTF2_UNDEFINED_STRING;
    uint64_t id = a[0].number;
    *entry = (struct entry){id, .name = a[1].id};
    switch (record->row) {
    case ROW_String:
        *entry = (struct entry){id, nameless, .text = g_strdup(a[1].pointer)};
        return ENTRY_STRING;
    case ROW_Paradigm:
        return ENTRY_PARADIGM;
    case ROW_SystemTreeNode:
        return ENTRY_SYSTEM_NODE;
    case ROW_LocationGroup:
        entry->location_group.creator = a[4].id;
        return ENTRY_LOCATION_GROUP;
    case ROW_Location:
        *entry = (struct entry){id, a[1].id, .location = {a[4].id, a[2].id}};
        return ENTRY_LOCATION;
    case ROW_Region:
        *entry =
            (struct entry){id, a[1].id, .region = {a[2].id, a[7].id, a[8].id, a[4].id, a[5].id}};
        return ENTRY_REGION;
    case ROW_SourceCodeLocation:
        entry->source_line.line = a[2].id;
        return ENTRY_SOURCE_LINE;
    case ROW_CallingContext:
        *entry = (struct entry){id, nameless, .context = {a[1].id, a[2].id, a[3].id}};
        return ENTRY_CONTEXT;
    case ROW_Group:
        *entry = (struct entry){id, a[1].id, a[5].id, .group = {a[2].id, a[3].id, a[4].id},
                                .members = g_memdup2(a[6].pointer, a[5].id * sizeof(uint64_t))};
        if (entry->group.type != OTF2_GROUP_TYPE_COMM_LOCATIONS)
            return ENTRY_GROUP;
        /* EZTrace gives a world and its communicator's group one id, so worlds are kept apart.  */
        entry->id = entry->group.paradigm;
        return ENTRY_WORLD;
    case ROW_Comm:
    case ROW_InterComm:
        entry->communicator.group = a[2].id;
        entry->communicator.other_group = record->row == ROW_Comm ? OTF2_UNDEFINED_GROUP : a[3].id;
        return ENTRY_COMMUNICATOR;
    case ROW_RmaWin:
        entry->window.communicator = a[2].id;
        return ENTRY_WINDOW;
    case ROW_MetricMember:
        *entry = (struct entry){
            id, a[1].id,
            .member = {(int64_t)a[7].number, a[8].id, a[3].id, a[4].id, a[5].id, a[6].id}};
        return ENTRY_METRIC_MEMBER;
    case ROW_MetricClass:
        *entry = (struct entry){id, nameless, a[1].id, .metric = {.class = a[0].id},
                                .members = g_new(uint64_t, a[1].id)};
        for (uint32_t i = 0; i < entry->member_count; i++)
            entry->members[i] = ((const uint32_t *)a[2].pointer)[i];
        return ENTRY_METRIC;
    case ROW_MetricInstance:
        *entry =
            (struct entry){id, nameless, .metric = {a[2].number, a[4].number, a[1].id, a[3].id}};
        return ENTRY_METRIC;
    case ROW_IoParadigm:
        entry->name = a[2].id;
        return ENTRY_IO_PARADIGM;
    case ROW_IoRegularFile:
    case ROW_IoDirectory:
        return ENTRY_IO_FILE;
    case ROW_IoHandle:
        *entry = (struct entry){id, a[1].id, .handle = {a[2].id, a[3].id, a[5].id}};
        return ENTRY_IO_HANDLE;
    default:
        return ENTRY_KIND_COUNT;
    }
}

static void add(const struct loader *loader, const struct otf2_record *record)
{
    struct catalog *catalog = loader->catalog;
    if (record->row == ROW_ClockProperties && !catalog->ticks_per_second) {
        catalog->ticks_per_second = record->arguments[0].number;
        catalog->clock_offset = record->arguments[1].number;
        catalog->clock_length = record->arguments[2].number;
        if (record->arguments[3].number != OTF2_UNDEFINED_TIMESTAMP)
            catalog->date = record->arguments[3].number / NANOSECONDS_PER_SECOND;
    }
    struct entry entry;
    enum entry_kind kind = fill_entry(&entry, record);
    if (kind == ENTRY_KIND_COUNT)
        return;
    if (catalog_find(catalog, kind, entry.id))
        g_array_append_vals(loader->repeats, &(struct repeat){entry, kind}, 1);
    else
        append(catalog, kind, &entry);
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

/* Whether a tracer has made up communicators and groups for its files.  */
static bool defines_self(const struct loader *loader)
{
    const GArray *kept = loader->catalog->entries[ENTRY_COMMUNICATOR];
    for (guint i = 0; i < kept->len + loader->repeats->len; i++) {
        const struct entry *entry =
            i < kept->len ? &g_array_index(kept, struct entry, i)
                          : &g_array_index(loader->repeats, struct repeat, i - kept->len).entry;
        if (tracer_is_self_name(catalog_text(loader->catalog, entry->name)))
            return true;
    }
    return false;
}

static bool is_placeholder(const struct catalog *catalog, enum entry_kind kind,
                           const struct entry *entry, bool has_self)
{
    const char *name = catalog_text(catalog, entry->name);
    if (kind == ENTRY_GROUP)
        return has_self && !*name && entry->member_count == 1;
    if (kind == ENTRY_COMMUNICATOR && has_self && (!*name || tracer_is_self_name(name)))
        return true;
    return (kind == ENTRY_COMMUNICATOR || kind == ENTRY_WORLD) && tracer_is_team_name(name);
}

/* No result needs a placeholder, so whatever else has its id holds.  Returns whether one was there.
 */
static bool give_way_to_others(struct catalog *catalog, struct repeat *repeat, bool has_self)
{
    struct entry *first = &g_array_index(catalog->entries[repeat->kind], struct entry,
                                         catalog_position(catalog, repeat->kind, repeat->entry.id));
    if (!is_placeholder(catalog, repeat->kind, first, has_self))
        return is_placeholder(catalog, repeat->kind, &repeat->entry, has_self);
    struct repeat placeholder = {*first, repeat->kind};
    g_array_append_val(catalog->displaced, placeholder);
    *first = repeat->entry;
    repeat->entry = (struct entry){0};
    return true;
}

static void drop_repeats(const struct loader *loader, const char *anchor,
                         struct diagnostics *diagnostics)
{
    struct catalog *catalog = loader->catalog;
    bool has_self = loader->repeats->len && defines_self(loader);
    for (guint i = 0; i < loader->repeats->len; i++) {
        struct repeat *repeat = &g_array_index(loader->repeats, struct repeat, i);
        if (give_way_to_others(catalog, repeat, has_self))
            tracer_note_habit(anchor, diagnostics);
        else if (!agree(catalog, catalog_find(catalog, repeat->kind, repeat->entry.id),
                        &repeat->entry))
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
    *catalog = (struct catalog){.path = otf2_global_path(anchor, ".def"),
                                .displaced = g_array_new(FALSE, FALSE, sizeof(struct repeat))};
    /* A repeat begins with its entry.  */
    g_array_set_clear_func(catalog->displaced, clear_entry);
    for (size_t kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        catalog->entries[kind] = g_array_new(FALSE, FALSE, sizeof(struct entry));
        g_array_set_clear_func(catalog->entries[kind], clear_entry);
    }
}

bool catalog_read(struct catalog *catalog, const struct otf2_anchor *anchor,
                  struct diagnostics *diagnostics, GError **error)
{
    catalog_init(catalog, anchor->path);
    struct loader loader = {catalog, g_array_new(FALSE, FALSE, sizeof(struct repeat))};
    struct otf2_decoder decoder;
    otf2_decoder_open_global(&decoder, anchor, CONTENT_DEFINITIONS, diagnostics);
    for (struct otf2_record record = {0}; otf2_decoder_next(&decoder, &record);)
        add(&loader, &record);
    bool done = otf2_decoder_check(&decoder, error);
    catalog->damaged = !otf2_decoder_close(&decoder);
    drop_repeats(&loader, anchor->path, diagnostics);
    catalog_sort(catalog);
    return done;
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
    pack_value(serializer, &catalog->date);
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
    g_array_unref(catalog->displaced);
    g_free(catalog->path);
}

const struct entry *catalog_find_first(const struct catalog *catalog, enum entry_kind kind,
                                       uint64_t id)
{
    for (guint i = 0; i < catalog->displaced->len; i++) {
        const struct repeat *first = &g_array_index(catalog->displaced, struct repeat, i);
        if (first->kind == kind && first->entry.id == id)
            return &first->entry;
    }
    return catalog_find(catalog, kind, id);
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
