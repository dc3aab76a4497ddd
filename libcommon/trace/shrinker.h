/* What a format provides for shrinking, and what the formats share.  Private to trace/.  */
#pragma once

#include "trace/cut/cutter.h"
#include "trace/format.h"
#include "trace/shrink.h"
#include "trace/staging.h"

struct shrink_job {
    const struct trace *trace;
    const struct shrink_plan *plan;
    const struct shrink_request *request;
    struct outputs *outputs;
    struct staging *staging;
    struct cutter *cutter;                /* NULL unless the events are cut */
    bool lost_snapshots, lost_statistics; /* a format sets these if it leaves out such files */
};

struct shrinker {
    /* Claims what the output would replace, and spares the input.  */
    bool (*claim)(const struct shrink_job *job, GError **error);
    /* Stages all files of the output.  */
    bool (*make)(struct shrink_job *job, GError **error);
};

extern const struct shrinker otf1_shrinker, otf2_shrinker;

/* The text of the note SHRUNK_CUT, for g_free, or NULL if the events were never cut.  */
char *shrink_cut_note(const struct shrink_job *job);

/* Whether a marker or snapshot at TIME stays.  */
bool shrink_keeps_time(const struct shrink_job *job, uint64_t time);

/* 0 if there is no such file.  */
uint64_t shrink_file_size(const char *path);

/* Whether the shrunk trace has the records of PROCESS, or of any process in STREAM.  */
bool shrink_keeps_process(const struct trace *trace, const struct shrink_plan *plan,
                          uint32_t process);
bool shrink_keeps_stream(const struct trace *trace, const struct shrink_plan *plan,
                         uint32_t stream);

/* How many ranks the run had; never 0.  */
uint32_t shrink_count_ranks(const struct definitions *definitions);

/* Chains the processes that each one stands for.  Element P of the result is the next after P,
   which for a representative is the first, or NO_INDEX.  They ascend.  Free it with g_free.  */
uint32_t *shrink_chain_clusters(const struct definitions *definitions,
                                const struct shrink_plan *plan);

/* Fails, with the first damage as its message, if reading definitions or markers met any.  */
bool shrink_check_whole(const struct diagnostics *diagnostics, GError **error);
