/* What commands work on: the inputs, and the settings so far.  */
#pragma once

#include "otfdisplay/data/metric.h"
#include "util/program.h"

enum format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_FOLDED,
    FORMAT_MARKDOWN
};

enum comparison {
    COMPARE_OFF,
    COMPARE_ON,
    COMPARE_DELTA,
    COMPARE_RATIO
};

enum name_style {
    NAME_SHORT,
    NAME_LONG,
    NAME_MANGLED,
    NAME_DEFAULT /* short for people, long in data */
};

enum bar_scale {
    BARS_VISIBLE,
    BARS_ALL,
    BARS_SIBLINGS
};

struct order {
    struct metric metric;
    bool reversed;
    bool chosen; /* else a view may prefer its own */
};

struct settings {
    GArray *metrics; /* struct metric */
    struct order order;
    uint32_t limit; /* 0: none */
    bool limit_chosen;
    enum name_style name_style;
    bool soname;
    enum unit unit;
    struct window window;
    struct idlist *selection; /* NULL: all */
    bool selects_ranks;       /* the list is of ranks, each with its threads and devices */
    bool inverted;
    GArray *bars; /* struct metric; NULL: none; empty: beside the order's */
    enum bar_scale bar_scale;
    GPtrArray *focus, *ignore; /* patterns */
    enum format format;
    enum comparison comparison;
    double time_noise, other_noise; /* shares of a total, which growth must exceed */
    bool noise_chosen;              /* else those are defaults */
    unsigned references;            /* how many of the first inputs are reruns of the reference */
    GPtrArray *pathmaps;            /* as sources_read takes them */
    unsigned jobs;
    bool strict;
};

struct session {
    struct settings settings;
    GPtrArray *inputs;
    struct executable *executable; /* may be NULL */
    struct catalog *catalog;       /* NULL until a view needs it */
    bool selection_checked;
    guint ignores_checked; /* how many of the patterns have been looked for in the catalog */
    bool has_printed;
    bool damaged, regressed, failed;
    bool ended; /* by "exit" */
    unsigned script_depth;
    const char *idle_setting; /* the name of one that no view has followed yet */
};

#define DEFAULT_TIME_NOISE 0.05
#define DEFAULT_OTHER_NOISE 0.01

void session_init(struct session *session);
void session_clear(struct session *session);

/* Adds COUNT inputs, after closing the others if they are to stand ALONE.  */
bool session_open(struct session *session, const char *const *names, size_t count, bool alone,
                  GError **error);

/* Takes EXECUTABLE.  */
void session_set_executable(struct session *session, struct executable *executable);

/* Reads what NEED and the settings call for, prints its diagnostics, and brings the catalog and its
   selection up to date.  */
bool session_load(struct session *session, enum need need, GError **error);

static inline bool session_selects(const struct session *session)
{
    return session->settings.selection || session->settings.inverted;
}

enum status session_status(const struct session *session);
