#include "trace/otf2/record-trace.h"

#include <inttypes.h>

#include "util/error.h"
#include "util/i18n.h"

enum {
    LISTED_RANKS = 8
};

static void describe_kinds(struct otf2_record_trace *trace)
{
    for (unsigned row = 0; row < ROW_COUNT; row++) {
        const struct otf2_kind *record = &otf2_kinds[row];
        struct record_kind *kind = &trace->common.kinds[row];
        kind->name = record_trace_keep(&trace->common, otf2_row_words(row));
        kind->trait = record->trait;
        kind->number = record->number;
        for (const struct parameter *parameter = record->parameters; parameter->name; parameter++)
            if (parameter->form != FORM_HIDDEN)
                kind->fields[kind->field_count++] =
                    (struct record_field){parameter->name, parameter->flags};
    }
}

static void describe_region(struct otf2_record_trace *trace, uint64_t id,
                            struct definition *definition)
{
    const struct otf2_trace *archive = trace->archive;
    const struct definitions *definitions = archive->common.definitions;
    const struct entry *region = catalog_find(&archive->catalog, OF_REGION, id);
    uint32_t index = idmap_get(&archive->lookup.function_of_region, id);
    definition->kind = DEFINITION_FUNCTION;
    definition->name = catalog_name(&archive->catalog, OF_REGION, id);
    if (!region || index == NO_INDEX)
        return;
    const struct function *function = &definitions->functions[index];
    definition->role = function->role;
    definition->does_io = region->region.role == OTF2_REGION_ROLE_FILE_IO ||
                          region->region.role == OTF2_REGION_ROLE_FILE_IO_METADATA;
    if (function->source != NO_INDEX) {
        const struct source_line *source = &definitions->source_lines[function->source];
        definition->source =
            record_trace_keep(&trace->common, g_strdup_printf("%s:%u", source->file, source->line));
    }
}

/* A metric has no name, so it goes by those of its members.  */
static const char *metric_name(struct otf2_record_trace *trace, uint64_t id)
{
    const struct catalog *catalog = &trace->archive->catalog;
    const struct entry *class = catalog_metric_class(catalog, id);
    GString *name = g_string_new(NULL);
    for (uint32_t i = 0; class && i < class->member_count; i++)
        g_string_append_printf(name, i ? ",%s" : "%s",
                               catalog_name(catalog, OF_MEMBER, class->members[i]));
    return record_trace_keep(&trace->common, g_string_free(name, FALSE));
}

/* Score-P leaves groups and communicators nameless, so they go by their ranks.  A long list is
   cut, and a checksum of the whole keeps it apart from others.  */
static const char *group_name(struct otf2_record_trace *trace, uint64_t type,
                              const uint64_t *members, uint32_t count)
{
    if (type != OTF2_GROUP_TYPE_COMM_GROUP)
        return type == OTF2_GROUP_TYPE_COMM_SELF ? "{self}" : "";
    g_autoptr(GString) ranks = g_string_new(NULL);
    size_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        g_string_append_printf(ranks, "%s%" PRIu64, i ? "," : "", members[i]);
        listed = i < LISTED_RANKS ? ranks->len : listed;
    }
    if (listed == ranks->len)
        return record_trace_keep(&trace->common, g_strdup_printf("{%s}", ranks->str));
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, ranks->str, -1);
    return record_trace_keep(&trace->common,
                             g_strdup_printf("{%.*s,...#%.8s}", (int)listed, ranks->str, sum));
}

static const char *known_group_name(const struct otf2_record_trace *trace, uint64_t id)
{
    uint32_t group = idmap_get(&trace->definition_of[OF_GROUP], id);
    return group == NO_INDEX ? "" : trace->common.defined[group].name;
}

static struct definition describe(struct otf2_record_trace *trace,
                                  const struct parameter *parameters,
                                  const union argument *arguments)
{
    static const enum definition_kind kinds[OF_NOTHING] = {[OF_ATTRIBUTE] = DEFINITION_KEY,
                                                           [OF_MEMBER] = DEFINITION_COUNTER,
                                                           [OF_FILE] = DEFINITION_FILE,
                                                           [OF_HANDLE] = DEFINITION_FILE};
    const struct catalog *catalog = &trace->archive->catalog;
    enum family family = parameters[0].family;
    struct definition definition = {.kind = kinds[family],
                                    .id = arguments[0].number,
                                    .name = "",
                                    .is_path = parameters[1].flags & RECORD_PATH,
                                    .parent = NO_INDEX,
                                    .stream = NO_INDEX};
    if (parameters[1].form == FORM_REFERENCE && parameters[1].family == OF_STRING)
        definition.name = catalog_text(catalog, (OTF2_StringRef)arguments[1].number);
    if (family == OF_REGION || family == OF_CONTEXT)
        describe_region(trace, arguments[family == OF_CONTEXT].number, &definition);
    else if (family == OF_CALL_PATH)
        definition.name = catalog_name(catalog, OF_REGION, arguments[2].number);
    else if (family == OF_SOURCE || family == OF_CALL_SITE)
        definition.name = record_trace_keep(
            &trace->common, g_strdup_printf("%s:%" PRIu64, definition.name, arguments[2].number));
    else if (family == OF_GROUP && !*definition.name)
        definition.name =
            group_name(trace, arguments[2].number, arguments[6].pointer, arguments[5].id);
    else if (family == OF_COMMUNICATOR && !*definition.name)
        definition.name = record_trace_keep(
            &trace->common,
            g_strconcat(known_group_name(trace, arguments[2].id),
                        parameters[3].family == OF_GROUP ? known_group_name(trace, arguments[3].id)
                                                         : NULL,
                        NULL));
    else if (family == OF_METRIC)
        definition.name = metric_name(trace, definition.id);
    else if (family == OF_MARKER)
        definition.name = record_trace_keep(
            &trace->common, g_strjoin(": ", arguments[1].pointer, arguments[2].pointer, NULL));
    return definition;
}

static void add_definition(struct otf2_record_trace *trace, const struct otf2_record *record)
{
    const struct parameter *parameters = otf2_kinds[record->row].parameters;
    if (parameters[0].flags & RECORD_OWN_ID &&
        idmap_add(&trace->definition_of[parameters[0].family], record->arguments[0].number,
                  trace->common.defined_count))
        record_trace_define(&trace->common, describe(trace, parameters, record->arguments));
}

/* Damage is left to the cursors of these files.  */
static bool add_defined_in(struct otf2_record_trace *trace, enum otf2_content content,
                           GError **error)
{
    struct otf2_decoder decoder;
    otf2_decoder_open_global(&decoder, &trace->archive->anchor, content, NULL);
    for (struct otf2_record record; otf2_decoder_next(&decoder, &record);)
        add_definition(trace, &record);
    bool done = otf2_decoder_check(&decoder, error);
    otf2_decoder_close(&decoder);
    return done;
}

/* They come first, so that their indexes are their definitions.  */
static void add_processes(struct otf2_record_trace *trace)
{
    const struct definitions *definitions = trace->archive->common.definitions;
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        const struct process *process = &definitions->processes[i];
        struct definition definition = {.kind = DEFINITION_PROCESS,
                                        .id = process->id,
                                        .name = process->name,
                                        .parent = process->parent,
                                        .stream = i};
        idmap_set(&trace->definition_of[OF_LOCATION], process->native_id, i);
        record_trace_define(&trace->common, definition);
    }
}

static void add_file(struct otf2_record_trace *trace, char *path, enum record_section section,
                     uint32_t stream)
{
    bool is_optional =
        section != SECTION_EVENTS && (section != SECTION_DEFINITIONS || stream != NO_INDEX);
    if (!is_optional || g_file_test(path, G_FILE_TEST_EXISTS))
        record_trace_add_file(&trace->common, path, section, stream);
    else
        g_free(path);
}

static void add_files(struct otf2_record_trace *trace)
{
    const char *anchor = trace->archive->anchor.path;
    const struct definitions *definitions = trace->archive->common.definitions;
    if (!otf2_anchor_is_missing(&trace->archive->anchor))
        add_file(trace, g_strdup(anchor), SECTION_MASTER, NO_INDEX);
    add_file(trace, otf2_global_path(anchor, ".def"), SECTION_DEFINITIONS, NO_INDEX);
    add_file(trace, otf2_global_path(anchor, ".marker"), SECTION_MARKERS, NO_INDEX);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        uint64_t location = definitions->processes[i].native_id;
        if (definitions->processes[i].stream == NO_INDEX)
            continue;
        add_file(trace, otf2_location_path(anchor, location, ".def"), SECTION_DEFINITIONS, i);
        add_file(trace, otf2_location_path(anchor, location, ".evt"), SECTION_EVENTS, i);
        add_file(trace, otf2_location_path(anchor, location, ".snap"), SECTION_SNAPSHOTS, i);
    }
}

static bool describe_trace(struct record_trace *common, GError **error)
{
    struct otf2_record_trace *trace = (struct otf2_record_trace *)common;
    trace->archive = (const struct otf2_trace *)common->source;
    common->is_binary = true;
    common->ticks_per_second = common->source->definitions->ticks_per_second;
    common->definitions_path = trace->archive->catalog.path;
    common->has_definitions = g_file_test(common->definitions_path, G_FILE_TEST_EXISTS);
    describe_kinds(trace);
    add_files(trace);
    add_processes(trace);
    return add_defined_in(trace, CONTENT_DEFINITIONS, error) &&
           add_defined_in(trace, CONTENT_MARKERS, error);
}

/* A global file stands beside the anchor, and a location's in the directory of that name.  */
static char *anchor_of(const char *name)
{
    g_autofree char *beside = g_strdup_printf("%.*s.otf2", (int)(strrchr(name, '.') - name), name);
    g_autofree char *base = g_path_get_basename(name);
    if (!g_ascii_isdigit(*base) || g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    g_autofree char *directory = g_path_get_dirname(name);
    g_autofree char *real = g_str_has_suffix(directory, ".") ? realpath(directory, NULL) : NULL;
    return g_strconcat(real ? real : directory, ".otf2", NULL);
}

/* SECTION_MASTER if NAME is not that of a part.  */
static enum record_section section_of(const char *name)
{
    static const char *const suffixes[SECTION_COUNT] = {[SECTION_DEFINITIONS] = ".def",
                                                        [SECTION_MARKERS] = ".marker",
                                                        [SECTION_EVENTS] = ".evt",
                                                        [SECTION_SNAPSHOTS] = ".snap"};
    for (enum record_section section = 0; section < SECTION_COUNT; section++)
        if (suffixes[section] && g_str_has_suffix(name, suffixes[section]))
            return section;
    return SECTION_MASTER;
}

static struct trace *open_owner(const char *part, GError **error)
{
    g_autofree char *anchor = anchor_of(part);
    return otf2_format.open(anchor, error);
}

static bool add_part(struct record_trace *common, const char *name, GError **error)
{
    const struct otf2_anchor *anchor = &((struct otf2_record_trace *)common)->archive->anchor;
    g_autofree char *base = g_path_get_basename(name);
    for (uint32_t i = 0; i < common->file_count; i++) {
        struct record_file file = common->files[i];
        g_autofree char *candidate = g_path_get_basename(file.path);
        if (strcmp(candidate, base) == 0) {
            record_trace_add_file(common, g_strdup(file.path), file.section, file.stream);
            return true;
        }
    }
    record_trace_add_file(common, g_strdup(name), section_of(name), NO_INDEX);
    return otf2_anchor_is_missing(anchor) ||
           fail(error, _("%s: is not among the files of the archive %s"), name, anchor->path);
}

static bool is_part(const char *name)
{
    return section_of(name) != SECTION_MASTER;
}

static void clear(struct record_trace *common)
{
    for (size_t i = 0; i < OF_NOTHING; i++)
        idmap_clear(&((struct otf2_record_trace *)common)->definition_of[i]);
}

const struct record_format otf2_record_format = {
    .trace_size = sizeof(struct otf2_record_trace),
    .kind_count = ROW_COUNT,
    .is_part = is_part,
    .open_owner = open_owner,
    .describe = describe_trace,
    .add_part = add_part,
    .clear = clear,
    .cursors = &otf2_record_cursors,
};
