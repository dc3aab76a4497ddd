/* Which files an OTF trace has, and which processes each stream holds.  */
#pragma once

#include "trace/otf1/record-table.h"
#include "util/diagnostics.h"
#include "util/idmap.h"
#include "util/serializer.h"

enum file_form {
    FORM_ABSENT,
    FORM_COMPRESSED,
    FORM_PLAIN
};

struct stream_files {
    uint32_t id;
    bool listed; /* in the master file */
    enum file_form forms[FILE_KIND_COUNT];
    uint64_t size; /* of its events, or of its summaries if the trace has only those */
};

/* A process and its stream, by their ids.  */
struct membership {
    uint32_t process, stream;
};

struct layout {
    char *master; /* STEM.otf */
    char *stem;
    bool has_master; /* else every stream that has events or summaries is taken */
    bool unified;    /* false if VampirTrace's vtunify has yet to run */
    struct stream_files global;
    GArray *streams;  /* struct stream_files, by id */
    GArray *unlisted; /* the same for streams that the master file leaves out */
    GArray *members;  /* struct membership, each process once */
};

/* Reads the master file at PATH and lists its directory.  Clear LAYOUT after a failure too.  */
bool layout_read(struct layout *layout, const char *path, struct diagnostics *diagnostics,
                 GError **error);
void layout_pack(struct serializer *serializer, struct layout *layout, const char *path);
void layout_clear(struct layout *layout);

/* Moves the stream ID from the unlisted ones to the others, if it is there and has events.  */
const struct stream_files *layout_adopt(struct layout *layout, uint32_t id);

/* The index of the stream ID in layout->streams, or NO_INDEX.  */
uint32_t layout_find(const struct layout *layout, uint32_t id);

/* Free the result with g_free.  A file that is absent gets its plain name.  */
char *layout_path(const struct layout *layout, const struct stream_files *stream,
                  enum file_kind kind);

/* The parts of a name such as "run.1a.events.z".  */
struct stream_file_name {
    size_t stem_length;
    uint32_t stream;
    enum file_kind kind;
    enum file_form form;
};

bool layout_split_name(const char *name, struct stream_file_name *parts);
