/* What the command line asks for.  */
#pragma once

#include "otfshrink/listing.h"
#include "otfshrink/map.h"

struct settings {
    const char *input, *output;
    const char *listed_trace; /* of -p */
    struct idlist *list;      /* of all -l */
    GPtrArray *map;           /* of all -m and -f */
    bool has_list, has_map;
    bool invert, threads, copy;
    bool simulate;
    enum listing_style style;
    bool help, version;
};

void settings_init(struct settings *settings);
void settings_clear(struct settings *settings);

/* Reads the maps too.  */
bool settings_parse(struct settings *settings, int argc, char **argv, GError **error);

void settings_print_help(void);
