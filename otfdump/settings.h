/* What the command line asks for.  */
#pragma once

#include "metric/interval.h"
#include "trace/records.h"
#include "util/idlist.h"
#include "util/options.h"

enum pick {
    PICK_NONE,
    PICK_OFFSET,
    PICK_INDEX
};

/* Both ends are inside.  */
struct bounds {
    uint64_t first, last;
};

struct settings {
    const struct writer *writer;
    const char *output; /* NULL or "-": stdout */
    bool decoded, stored, hex, seconds, merge;
    bool no_keys, full_keys, snapshots, silent, check, strict, help, version;
    bool skipped[SECTION_COUNT];
    unsigned jobs, max_files;

    bool timeline;
    const struct table_kind *table;  /* may be NULL */
    uint64_t min_duration, max_size; /* nanoseconds and bytes; 0: no limit */

    enum pick pick;
    uint64_t picked; /* the offset or index */

    bool quiet, unordered, digest;
    GPtrArray *masks;                   /* GRegex */
    GPtrArray *ignored, *kept_counters; /* patterns */

    bool has_numbers, has_ticks;
    struct bounds numbers;
    struct tick_range ticks;
    struct interval interval;
    struct idlist *processes, *ranks; /* both NULL: all */
    GArray *records;                  /* libotf's numbers, as int; empty: all */
};

extern const struct option_entry form_options[], quiet_options[], filter_options[];
extern const struct option_entry timeline_options[], general_options[];

void settings_init(struct settings *settings);
void settings_clear(struct settings *settings);

static inline bool settings_limit_time(const struct settings *settings)
{
    return settings->has_ticks || settings->interval.has_from || settings->interval.has_to;
}

/* Whether records are needed as they are stored.  */
static inline bool settings_need_bytes(const struct settings *settings)
{
    return settings->hex || (settings->stored && !settings->quiet);
}

/* Refuses options that do not go together.  */
bool settings_check(const struct settings *settings, GError **error);
