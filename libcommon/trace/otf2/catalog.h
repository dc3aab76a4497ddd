/* The global definitions of an archive as they were written, by family and id.  They refer to each
   other by id and in any order, so nothing is looked up until all are read.  */
#pragma once

#include "trace/otf2/decoder.h"
#include "util/serializer.h"

struct entry {
    uint64_t id;
    OTF2_StringRef name;
    uint32_t member_count;
    union {
        struct {
            uint32_t creator;
        } location_group;
        struct {
            uint32_t group, type;
            uint64_t size; /* of its events; UINT64_MAX until the first to open the trace asks */
        } location;
        struct {
            uint32_t canonical_name, file, line, role, paradigm;
        } region;
        struct {
            uint32_t line; /* its name is the file */
        } source_line;
        struct {
            uint32_t region, source_line, parent;
        } context;
        struct {
            uint32_t type, paradigm, flags;
        } group;
        struct {
            uint32_t group, other_group; /* the second only of an inter-communicator */
        } communicator;
        struct {
            uint32_t communicator;
        } window;
        struct {
            int64_t exponent;
            uint32_t unit, source, mode, type, base;
        } member;
        struct {
            uint64_t recorder, scope;
            uint32_t class, scope_kind; /* a class is its own */
        } metric;
        struct {
            uint32_t file, paradigm, communicator;
        } handle;
    };
    char *text;        /* of a string */
    uint64_t *members; /* of a group, a world or a metric class */
};

struct catalog {
    GArray *entries[OF_NOTHING]; /* struct entry, in order of id */
    struct idmap positions[OF_NOTHING];
    char *path;
    bool damaged;
    uint64_t date; /* of the run, in seconds since 1970, or 0 */
    uint64_t ticks_per_second, clock_offset, clock_length; /* all 0 without a clock record */
};

/* Of an id that is defined twice, the first definition holds, unless it is a tracer's placeholder.
   Clear CATALOG after a failure too.  */
bool catalog_read(struct catalog *catalog, const struct otf2_anchor *anchor,
                  struct diagnostics *diagnostics, GError **error);
void catalog_pack(struct serializer *serializer, struct catalog *catalog, const char *anchor);
void catalog_clear(struct catalog *catalog);

/* Defines ID, with no name, unless it is defined.  Returns whether it did.  Call catalog_sort after
   the last.  */
bool catalog_add_placeholder(struct catalog *catalog, enum family kind, uint64_t id);
void catalog_sort(struct catalog *catalog);

static inline uint32_t catalog_count(const struct catalog *catalog, enum family kind)
{
    return catalog->entries[kind]->len;
}

static inline struct entry *catalog_at(const struct catalog *catalog, enum family kind,
                                       uint32_t position)
{
    return &g_array_index(catalog->entries[kind], struct entry, position);
}

/* NO_INDEX, and NULL, if ID is not defined.  */
static inline uint32_t catalog_position(const struct catalog *catalog, enum family kind,
                                        uint64_t id)
{
    /* Most tracers number from 0.  */
    if (G_LIKELY(id < catalog_count(catalog, kind) &&
                 catalog_at(catalog, kind, (uint32_t)id)->id == id))
        return (uint32_t)id;
    return idmap_get(&catalog->positions[kind], id);
}

struct entry *catalog_find(const struct catalog *catalog, enum family kind, uint64_t id);

/* The class of the metric ID, or NULL.  */
const struct entry *catalog_metric_class(const struct catalog *catalog, uint64_t id);

/* The text of a string, and the name of anything else.  Empty if it is not defined.  */
const char *catalog_text(const struct catalog *catalog, OTF2_StringRef string);
const char *catalog_name(const struct catalog *catalog, enum family kind, uint64_t id);
