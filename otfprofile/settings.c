#include "otfprofile/settings.h"

#include <unistd.h>

#include "util/i18n.h"

enum {
    MOST_GROUPS = 16
};

static const char default_prefix[] = "result";

void settings_init(struct settings *settings, struct ranks *ranks)
{
    /* mpirun gives its ranks a terminal even when its own output goes to a file.  */
    bool on_terminal = !ranks && isatty(STDOUT_FILENO);
    *settings = (struct settings){
        .prefix = g_strdup(default_prefix),
        .on_terminal = on_terminal,
        .summary = on_terminal,
        .tex = true,
        .pdf = PDF_IF_POSSIBLE,
        .scan = scan_default_options(),
        .analysis = {.groups = MOST_GROUPS, .log_axes = true},
    };
    settings->scan.ranks = ranks;
}

void settings_clear(struct settings *settings)
{
    g_free(settings->prefix);
    idlist_free(settings->processes);
    idlist_free(settings->chosen_ranks);
}

static bool set_groups(void *data, const struct option_use *use, GError **error)
{
    return parse_positive(use->argument, MOST_GROUPS, &((struct settings *)data)->analysis.groups,
                          error);
}

static bool set_buffer(void *data, const struct option_use *use, GError **error)
{
    unsigned size = 0;
    bool valid = parse_positive(use->argument, UINT_MAX, &size, error);
    ((struct settings *)data)->scan.buffer_size = size;
    return valid;
}

static bool set_time(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    bool valid = interval_parse(use->argument, &settings->scan.interval, error);
    settings->analysis.time_narrowed =
        settings->scan.interval.has_from || settings->scan.interval.has_to;
    return valid;
}

static bool add_processes(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    bool valid = idlist_parse_option(&settings->processes, use->argument, error);
    settings->scan.processes = settings->processes;
    return valid;
}

static bool set_prefix(void *data, const struct option_use *use, GError **error)
{
    (void)error;
    struct settings *settings = data;
    g_autofree char *last = g_path_get_basename(use->argument);
    bool is_directory =
        g_str_has_suffix(use->argument, "/") || strcmp(last, ".") == 0 || strcmp(last, "..") == 0;
    g_free(settings->prefix);
    settings->prefix = is_directory ? g_build_filename(use->argument, default_prefix, NULL)
                                    : g_strdup(use->argument);
    return true;
}

static bool add_csv_section(void *data, const struct option_use *use, GError **error)
{
    ((struct settings *)data)->csv = true;
    return option_set(data, use, error);
}

static bool ask_for_tex(void *data, const struct option_use *use, GError **error)
{
    ((struct settings *)data)->tex_asked = true;
    return option_set(data, use, error);
}

static bool drop_tex(void *data, const struct option_use *use, GError **error)
{
    ((struct settings *)data)->pdf = PDF_NO;
    return option_unset(data, use, error);
}

static bool require_pdf(void *data, const struct option_use *use, GError **error)
{
    ((struct settings *)data)->pdf = PDF_REQUIRED;
    return ask_for_tex(data, use, error);
}

static bool drop_pdf(void *data, const struct option_use *use, GError **error)
{
    (void)use, (void)error;
    ((struct settings *)data)->pdf = PDF_NO;
    return true;
}

static bool raise_verbosity(void *data, const struct option_use *use, GError **error)
{
    (void)use, (void)error;
    ((struct settings *)data)->verbosity++;
    return true;
}

#define MEMBER(name) offsetof(struct settings, name)

const struct option_entry input_options[] = {
    {'i', "input", "TRACE", N_("the trace, if it is not given as the operand"), option_store,
     MEMBER(input)},
    {0, "time", "A:B",
     N_("only from A up to B, from the first event, such as 1.5:2 (seconds) or 100ms:2s; either "
        "may be left out"),
     set_time, 0},
    {0, "processes", "LIST",
     N_("only these process ids, such as 1-4,7 (the id is the MPI rank plus one)"), add_processes,
     0},
    {0, "ranks", "LIST", N_("only these MPI ranks, from 0, with their threads and devices"),
     option_ranks, MEMBER(chosen_ranks)},
    {0, "stat", NULL, N_("read the tracer's own statistics instead of the events"), option_set,
     MEMBER(statistics)},
    {0, "strict", NULL, N_("fail on damage or a warning, and write nothing"), option_set,
     MEMBER(strict)},
    {'j', "jobs", "N", N_("read with N threads (default: one for each CPU)"), option_jobs,
     MEMBER(scan.jobs)},
    {'f', "files", "N", N_("keep at most N trace files open (default: 50)"), option_count,
     MEMBER(scan.max_files)},
    {'b', "buffer", "BYTES", N_("read this much at a time (default: 1048576)"), set_buffer, 0},
    {0},
};

const struct option_entry output_options[] = {
    {'o', "output", "PREFIX",
     N_("start the names of the output files with PREFIX (default: result); DIR/ stands for "
        "DIR/result"),
     set_prefix, 0},
    {0, "summary", NULL, N_("print a summary (default on a terminal)"), option_set,
     MEMBER(summary)},
    {0, "tex", NULL, N_("write the report as PREFIX.tex (default)"), ask_for_tex, MEMBER(tex)},
    {0, "notex", NULL, N_("write neither PREFIX.tex nor PREFIX.pdf"), drop_tex, MEMBER(tex)},
    {0, "pdf", NULL,
     N_("write PREFIX.pdf, and fail without pdflatex (default: write it if pdflatex is there)"),
     require_pdf, MEMBER(tex)},
    {0, "nopdf", NULL, N_("do not write PREFIX.pdf"), drop_pdf, 0},
    {'g', "groups", "N", N_("show at most N groups of processes in a chart (1 to 16, default: 16)"),
     set_groups, 0},
    {0, "nologaxis", NULL, N_("draw data volumes on linear axes"), option_unset,
     MEMBER(analysis.log_axes)},
    {0, "csv", NULL, N_("write PREFIX.csv"), option_set, MEMBER(csv)},
    {0, "nocsv", NULL, N_("do not write PREFIX.csv (default)"), option_unset, MEMBER(csv)},
    {'M', "csv-msg-matrix", NULL, N_("write PREFIX.csv, with the message matrices"),
     add_csv_section, MEMBER(csv_matrix)},
    {'S', "csv-msg-size", NULL, N_("write PREFIX.csv, with the message sizes"), add_csv_section,
     MEMBER(csv_sizes)},
    {0},
};

const struct option_entry general_options[] = {
    {'p', "progress", NULL, N_("show the progress of reading"), option_set, MEMBER(progress)},
    {'v', "verbose", NULL,
     N_("print the phases and their times; twice, also the files and commands"), raise_verbosity,
     0},
    {'h', "help", NULL, N_("print this help and exit"), option_set, MEMBER(help)},
    {'V', "version", NULL, N_("print the version and exit"), option_set, MEMBER(version)},
    {0},
};
