/* The files of a shrunk trace, made out of sight, and the files that they will replace.  Private to
   trace/.  A file is named by its tail: what follows the trace's stem, such as ".0.def", or
   "/7.evt" for one in the directory of that name.

   First claim what exists, then spare every file of the input, and only then make new files.  */
#pragma once

#include <stdint.h>

#include "util/outputs.h"

enum staging_mode {
    STAGING_LINK,
    STAGING_LINK_THROUGH, /* to the file behind a stream that is itself a link */
    STAGING_COPY,
};

struct staging;

/* Until it is freed, no other run can stage a trace in the same directory.  */
struct staging *staging_new(const char *stem, enum staging_mode mode, struct outputs *outputs,
                            GError **error);
void staging_free(struct staging *staging);

/* Where the file will be, and where it is made.  Free both with g_free.  */
char *staging_final_path(const struct staging *staging, const char *tail);
char *staging_draft_path(const struct staging *staging, const char *tail);

/* Has the file TAIL, if it exists, replaced or removed.  STREAM says that it holds records.  */
bool staging_claim(struct staging *staging, const char *tail, bool stream, GError **error);

/* Fails if the file PATH, or a link on the way to it, is claimed.  */
bool staging_spare(struct staging *staging, const char *path, GError **error);

/* The same for the input's master or anchor file, which the output's must not even lead to.  */
bool staging_spare_main(struct staging *staging, const char *path, const char *tail,
                        GError **error);

/* Fails unless the claimed streams are links, or what an earlier run says it wrote: *BYTES in all.
   BYTES is NULL if no run says so.  */
bool staging_check_streams(const struct staging *staging, const uint64_t *bytes, GError **error);

/* Makes the directory of the drafts, and forgets any earlier ones.  */
bool staging_begin(struct staging *staging, GError **error);

/* A new file.  Closing checks the writes and adds it; after a failure it may be left open.  */
FILE *staging_create(struct staging *staging, const char *tail, GError **error);
bool staging_close(struct staging *staging, FILE *file, GError **error);
bool staging_close_stream(struct staging *staging, FILE *file, GError **error);

/* Adds a stream that is a link to the file SOURCE, or a copy of it.  */
bool staging_take_stream(struct staging *staging, const char *source, const char *tail,
                         GError **error);

/* Adds a stream with these CONTENTS.  */
bool staging_write_stream(struct staging *staging, GBytes *contents, const char *tail,
                          GError **error);

/* The same, but as a hard link to the stream TWIN, which has these CONTENTS.  Returns whether the
   file system allowed that.  */
bool staging_share_stream(struct staging *staging, GBytes *contents, const char *twin,
                          const char *tail);

/* Adds a file, or a stream, that the caller has drafted.  */
void staging_add(struct staging *staging, const char *tail);
void staging_add_stream(struct staging *staging, const char *tail);

/* With STAGING_COPY: the size of all files that were added, and of all that were spared.  */
uint64_t staging_size(const struct staging *staging);
uint64_t staging_input_size(const struct staging *staging);

/* The size of the streams so far that are not links.  */
uint64_t staging_stream_bytes(const struct staging *staging);

/* For each link so far, its word in the note SHRUNK_LINKS.  */
const GPtrArray *staging_links(const struct staging *staging);

/* Commits the outputs.  The files get their names in the order in which they were added.  */
bool staging_finish(struct staging *staging, GError **error);
