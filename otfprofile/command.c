#include "otfprofile/command.h"

#include "otfprofile/features.h"
#include "otfprofile/run.h"
#include "util/error.h"
#include "util/i18n.h"

static const char released_options[] =
    "input time processes stat strict jobs files buffer output summary tex notex pdf nopdf groups "
    "nologaxis csv nocsv csv-msg-matrix csv-msg-size waits cluster cluster-alg clusters quality "
    "hard shrink copy disp disp-mode disp-reduction disp-filter json html nohtml progress verbose "
    "help version";

static struct step *make_steps(struct job *job)
{
    GArray *steps = g_array_new(TRUE, TRUE, sizeof(struct step));
    for (const struct feature *const *feature = features; *feature; feature++) {
        struct step step = {*feature, g_malloc0((*feature)->state_size), NULL};
        *(struct job **)step.state = job;
        g_array_append_val(steps, step);
    }
    return (struct step *)g_array_free(steps, FALSE);
}

static void free_steps(struct step *steps)
{
    for (struct step *step = steps; step->feature; step++) {
        if (step->feature->clear)
            step->feature->clear(step->state);
        g_free(step->state);
    }
    g_free(steps);
}

static void add_group(GArray *groups, const char *title, const struct option_entry *entries,
                      void *settings)
{
    struct option_group group = {title, entries, settings};
    if (entries)
        g_array_append_val(groups, group);
}

static struct option_group *make_groups(struct settings *settings, const struct step *steps)
{
    GArray *groups = g_array_new(TRUE, TRUE, sizeof(struct option_group));
    add_group(groups, N_("Input:"), input_options, settings);
    add_group(groups, N_("Output:"), output_options, settings);
    for (const struct step *step = steps; step->feature; step++)
        add_group(groups, step->feature->title, step->feature->options, step->state);
    add_group(groups, N_("General:"), general_options, settings);
    return (struct option_group *)g_array_free(groups, FALSE);
}

static void print_help(const struct option_group *groups, const struct ranks *ranks)
{
    printf(_("Usage: %s [OPTION]... TRACE\n"), g_get_prgname());
    (void)fputs(_("Report where the time of a parallel run goes, from its OTF or OTF2 trace.\n"
                  "TRACE is the .otf or .otf2 file, its name without that, or its directory.\n"
                  "Options act from left to right.\n"),
                stdout);
    if (ranks)
        (void)fputs(_("Start it with mpirun or srun: the ranks share the reading, and the first\n"
                      "writes. The options -j and -f are for each rank.\n"),
                    stdout);
    options_print_help(groups, stdout);
}

static bool check_usage(struct settings *settings, const GPtrArray *operands,
                        const struct step *steps, GError **error)
{
    if (operands->len + (settings->input != NULL) > 1)
        return fail(error,
                    _("only one trace can be read at a time, but both '%s' and '%s' are named"),
                    settings->input ? settings->input : (const char *)operands->pdata[0],
                    (const char *)operands->pdata[operands->len - 1]);
    if (operands->len)
        settings->input = operands->pdata[0];
    if (!settings->input)
        return fail(error, _("no trace is named"));
    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->check && !step->feature->check(step->state, error))
            return false;
    return true;
}

static void limit_threads(struct scan_options *scan)
{
    if (!scan->ranks || scan->ranks->allows_threads || scan->jobs == 1)
        return;
    scan->jobs = 1;
    if (ranks_is_root(scan->ranks))
        program_complain("%s", _("this MPI library does not provide MPI_THREAD_FUNNELED, so each "
                                 "rank reads with one thread"));
}

static enum status follow_command_line(struct job *job, struct step *steps, int argc, char **argv)
{
    struct settings *settings = &job->settings;
    struct ranks *ranks = settings->scan.ranks;
    g_autofree struct option_group *groups = make_groups(settings, steps);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    bool valid =
        options_parse(groups, released_options, argc, argv, operands, &error) &&
        (settings->help || settings->version || check_usage(settings, operands, steps, &error));
    valid = ranks_agree(ranks, valid, &error);
    if (valid && !settings->help && !settings->version) {
        limit_threads(&settings->scan);
        return run_job(job, steps);
    }
    if (!ranks_is_root(ranks))
        return STATUS_DONE;
    if (!valid)
        return program_misuse(g_steal_pointer(&error));
    if (settings->help)
        print_help(groups, ranks);
    else
        program_print_version(ranks ? "otfprofile-mpi" : "otfprofile");
    return STATUS_DONE;
}

int command_run(struct ranks *ranks, int argc, char **argv)
{
    program_start(argv[0]);
    struct job job = {0};
    settings_init(&job.settings, ranks);
    struct step *steps = make_steps(&job);
    enum status status = follow_command_line(&job, steps, argc, argv);
    free_steps(steps);
    settings_clear(&job.settings);
    return program_finish((int)status);
}
