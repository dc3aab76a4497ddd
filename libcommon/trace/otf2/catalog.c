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
    bool has_self;   /* a tracer has made up communicators and groups for its files */
};

struct repeat {
    struct entry entry;
    enum family kind;
    enum otf2_row row;
};

struct entry *catalog_find(const struct catalog *catalog, enum family kind, uint64_t id)
{
    uint32_t position = catalog_position(catalog, kind, id);
    return position == NO_INDEX ? NULL : catalog_at(catalog, kind, position);
}

const char *catalog_text(const struct catalog *catalog, OTF2_StringRef string)
{
    const struct entry *entry = catalog_find(catalog, OF_STRING, string);
    return entry ? entry->text : "";
}

const char *catalog_name(const struct catalog *catalog, enum family kind, uint64_t id)
{
    const struct entry *entry = catalog_find(catalog, kind, id);
    return entry ? catalog_text(catalog, entry->name) : "";
}

const struct entry *catalog_metric_class(const struct catalog *catalog, uint64_t id)
{
    const struct entry *metric = catalog_find(catalog, OF_METRIC, id);
    return metric ? catalog_find(catalog, OF_METRIC, metric->metric.class) : NULL;
}

static void append(struct catalog *catalog, enum family kind, const struct entry *entry)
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

/* Sets what ENTRY has besides its id and name.  Returns false if nothing needs such a definition.
 * The arguments are in the order of record-rows.h.  */
static bool fill_entry(struct entry *entry, enum otf2_row row, const union argument *a)
{
    const OTF2_StringRef nameless = OTF2_UNDEFINED_STRING;
    uint64_t id = entry->id;
    switch (row) {
    case ROW_String:
        *entry = (struct entry){id, nameless, .text = g_strdup(a[1].pointer)};
        break;
    case ROW_LocationGroup:
        entry->location_group.creator = a[4].id;
        break;
    case ROW_Location:
        *entry = (struct entry){id, a[1].id, .location = {a[4].id, a[2].id, UINT64_MAX}};
        break;
    case ROW_Region:
        *entry =
            (struct entry){id, a[1].id, .region = {a[2].id, a[7].id, a[8].id, a[4].id, a[5].id}};
        break;
    case ROW_SourceCodeLocation:
        entry->source_line.line = a[2].id;
        break;
    case ROW_CallingContext:
        *entry = (struct entry){id, nameless, .context = {a[1].id, a[2].id, a[3].id}};
        break;
    case ROW_Group:
        *entry = (struct entry){id, a[1].id, a[5].id, .group = {a[2].id, a[3].id, a[4].id},
                                .members = g_memdup2(a[6].pointer, a[5].id * sizeof(uint64_t))};
        break;
    case ROW_Comm:
    case ROW_InterComm:
        entry->communicator.group = a[2].id;
        entry->communicator.other_group = row == ROW_Comm ? OTF2_UNDEFINED_GROUP : a[3].id;
        break;
    case ROW_RmaWin:
        entry->window.communicator = a[2].id;
        break;
    case ROW_MetricMember:
        *entry = (struct entry){
            id, a[1].id,
            .member = {(int64_t)a[7].number, a[8].id, a[3].id, a[4].id, a[5].id, a[6].id}};
        break;
    case ROW_MetricClass:
        *entry = (struct entry){id, nameless, a[1].id, .metric = {.class = a[0].id},
                                .members = g_new(uint64_t, a[1].id)};
        for (uint32_t i = 0; i < entry->member_count; i++)
            entry->members[i] = ((const uint32_t *)a[2].pointer)[i];
        break;
    case ROW_MetricInstance:
        *entry =
            (struct entry){id, nameless, .metric = {a[2].number, a[4].number, a[1].id, a[3].id}};
        break;
    case ROW_IoParadigm:
        entry->name = a[2].id;
        break;
    case ROW_IoHandle:
        *entry = (struct entry){id, a[1].id, .handle = {a[2].id, a[3].id, a[5].id}};
        break;
    default:
        return row == ROW_Paradigm || row == ROW_SystemTreeNode || row == ROW_IoRegularFile ||
               row == ROW_IoDirectory;
    }
    return true;
}

static void add(struct loader *loader, const struct otf2_record *record)
{
    struct catalog *catalog = loader->catalog;
    if (record->row == ROW_ClockProperties && !catalog->ticks_per_second) {
        catalog->ticks_per_second = record->arguments[0].number;
        catalog->clock_offset = record->arguments[1].number;
        catalog->clock_length = record->arguments[2].number;
        if (record->arguments[3].number != OTF2_UNDEFINED_TIMESTAMP)
            catalog->date = record->arguments[3].number / NANOSECONDS_PER_SECOND;
    }
    struct entry entry = {record->arguments[0].number, .name = record->arguments[1].id};
    if (!fill_entry(&entry, record->row, record->arguments))
        return;
    enum family kind =
        record->row == ROW_Paradigm ? OF_PARADIGM : otf2_kinds[record->row].parameters[0].family;
    /* EZTrace gives a world and its communicator's group one id, so worlds are kept apart.  */
    if (kind == OF_GROUP && entry.group.type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
        kind = OF_WORLD;
        entry.id = entry.group.paradigm;
    }
    loader->has_self |= entry.text && tracer_is_self_name(entry.text);
    if (catalog_find(catalog, kind, entry.id))
        g_array_append_vals(loader->repeats, &(struct repeat){entry, kind, record->row}, 1);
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

static bool is_placeholder(const struct loader *loader, enum family kind, const struct entry *entry)
{
    const char *name = catalog_text(loader->catalog, entry->name);
    if (kind == OF_GROUP)
        return tracer_made_up_group(name, entry->member_count, loader->has_self);
    return (kind == OF_COMMUNICATOR || kind == OF_WORLD) &&
           tracer_made_up_communicator(name, kind != OF_WORLD && loader->has_self);
}

static void settle_repeat(const struct loader *loader, struct repeat *repeat, const char *anchor,
                          struct diagnostics *diagnostics)
{
    const struct catalog *catalog = loader->catalog;
    struct entry *first = catalog_find(catalog, repeat->kind, repeat->entry.id);
    /* No result needs a placeholder, so whatever else has its id holds.  */
    bool gives_way = is_placeholder(loader, repeat->kind, first);
    if (gives_way || is_placeholder(loader, repeat->kind, &repeat->entry)) {
        tracer_note_habit(anchor, diagnostics);
    } else if (!agree(catalog, first, &repeat->entry)) {
        /* As otf2-print calls it.  */
        g_autofree char *words = otf2_row_words(repeat->row);
        g_autofree char *name = g_ascii_strup(g_strdelimit(words, "-", '_'), -1);
        diagnostics_add(diagnostics, SEVERITY_WARNING, (struct place){catalog->path, 0},
                        /* TRANSLATORS: %s is a kind of definition, such as REGION.  */
                        _("%s %" PRIu64 " is defined again, differently; kept the first"),
                        repeat->kind == OF_WORLD ? "COMM_LOCATIONS" : name, first->id);
    }
    clear_entry(gives_way ? first : &repeat->entry);
    if (gives_way)
        *first = repeat->entry;
}

static void catalog_init(struct catalog *catalog, const char *anchor)
{
    *catalog = (struct catalog){.path = otf2_global_path(anchor, ".def")};
    for (size_t kind = 0; kind < OF_NOTHING; kind++) {
        catalog->entries[kind] = g_array_new(FALSE, FALSE, sizeof(struct entry));
        g_array_set_clear_func(catalog->entries[kind], clear_entry);
    }
}

bool catalog_read(struct catalog *catalog, const struct otf2_anchor *anchor,
                  struct diagnostics *diagnostics, GError **error)
{
    catalog_init(catalog, anchor->path);
    g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(struct repeat));
    struct loader loader = {catalog, repeats, false};
    struct otf2_decoder decoder;
    otf2_decoder_open_global(&decoder, anchor, CONTENT_DEFINITIONS, diagnostics);
    for (struct otf2_record record = {0}; otf2_decoder_next(&decoder, &record);)
        add(&loader, &record);
    bool done = otf2_decoder_check(&decoder, error);
    catalog->damaged = !otf2_decoder_close(&decoder);
    for (guint i = 0; i < repeats->len; i++)
        settle_repeat(&loader, &g_array_index(repeats, struct repeat, i), anchor->path,
                      diagnostics);
    catalog_sort(catalog);
    return done;
}

void catalog_pack(struct serializer *serializer, struct catalog *catalog, const char *anchor)
{
    if (serializer_unpacks(serializer))
        catalog_init(catalog, anchor);
    for (size_t kind = 0; kind < OF_NOTHING; kind++) {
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
    for (size_t kind = 0; kind < OF_NOTHING; kind++) {
        g_array_unref(catalog->entries[kind]);
        idmap_clear(&catalog->positions[kind]);
    }
    g_free(catalog->path);
}

bool catalog_add_placeholder(struct catalog *catalog, enum family kind, uint64_t id)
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
    for (enum family kind = 0; kind < OF_NOTHING; kind++) {
        g_array_sort(catalog->entries[kind], compare_entries);
        for (uint32_t i = 0; i < catalog_count(catalog, kind); i++)
            idmap_set(&catalog->positions[kind], catalog_at(catalog, kind, i)->id, i);
    }
}
