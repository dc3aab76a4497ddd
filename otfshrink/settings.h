/* What the command line asks for.  */
#pragma once

#include "metric/interval.h"
#include "otfshrink/listing.h"
#include "otfshrink/map.h"

/* Of --time or --part.  */
struct part {
    struct interval interval;
    double weight;
};

struct settings {
    const char *input, *output;
    const char *listed_trace; /* of -p */
    struct idlist *list;      /* of all -l */
    struct idlist *ranks;     /* of all --ranks, or NULL */
    GPtrArray *map;           /* of all -m and -f */
    bool has_list, has_map;
    bool like_a_range; /* a list is just two ids and a colon */
    bool invert, threads, copy;

    GArray *parts; /* struct part */
    bool has_min_duration;
    double min_duration; /* in seconds */
    GPtrArray *ignored;  /* patterns */
    uint64_t max_size;   /* 0 for any */
    unsigned jobs;
    bool progress, quiet;

    bool simulate;
    enum listing_style style;
    bool help, version;
};

void settings_init(struct settings *settings);
void settings_clear(struct settings *settings);

/* Reads the maps too.  */
bool settings_parse(struct settings *settings, int argc, char **argv, GError **error);

/* Whether any option asks to cut the events.  */
bool settings_cut(const struct settings *settings);

void settings_print_help(void);
