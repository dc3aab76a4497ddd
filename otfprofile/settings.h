/* The options that every run of otfprofile has.  */
#pragma once

#include "analysis/analysis.h"
#include "util/options.h"

enum pdf_wish {
    PDF_NO,
    PDF_IF_POSSIBLE,
    PDF_REQUIRED
};

struct settings {
    bool help, version;
    const char *input;
    char *prefix;
    unsigned verbosity;
    bool on_terminal;
    bool progress, strict, summary, statistics;
    bool csv, csv_matrix, csv_sizes;
    bool tex, tex_asked;
    enum pdf_wish pdf;
    struct idlist *processes, *chosen_ranks;
    struct scan_options scan;
    struct analysis_options analysis;
};

void settings_init(struct settings *settings, struct ranks *ranks);
void settings_clear(struct settings *settings);

/* They apply to a struct settings.  */
extern const struct option_entry input_options[], output_options[], general_options[];
