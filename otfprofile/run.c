#include "otfprofile/run.h"

#include <errno.h>
#include <unistd.h>

#include "metric/selection.h"
#include "otfprofile/csv.h"
#include "otfprofile/report/latex.h"
#include "otfprofile/report/pdf.h"
#include "otfprofile/report/summary.h"
#include "util/error.h"
#include "util/i18n.h"

/* Better to learn this before reading gigabytes.  */
static bool check_output_directory(const char *prefix, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(prefix);
    return access(directory, W_OK | X_OK) == 0 ||
           fail(error, _("%s: cannot write in the directory %s: %s"), prefix, directory,
                g_strerror(errno));
}

static bool select_ranks(struct settings *settings, struct trace *trace, GError **error)
{
    if (!settings->chosen_ranks)
        return true;
    /* Every rank of the job finds the same, and only the root reports it.  */
    struct idlist *list = selection_with_ranks(trace->definitions, settings->processes,
                                               settings->chosen_ranks, trace->diagnostics, error);
    idlist_free(settings->processes);
    settings->scan.processes = settings->processes = list;
    return list;
}

static bool open_trace(struct job *job, GError **error)
{
    job->trace = trace_open_together(job->settings.scan.ranks, job->settings.input, error);
    if (!job->trace || !select_ranks(&job->settings, job->trace, error))
        return false;
    if (!job->trace->has_events && !job->settings.statistics) {
        job->settings.statistics = true;
        diagnostics_add(job->trace->diagnostics, SEVERITY_NOTE,
                        (struct place){job->trace->definitions->path, 0},
                        _("has statistics but no events; read those, as --stat does"));
    }
    job_tell(job, 2, _("Reading %s"), job->trace->definitions->path);
    for (uint32_t i = 0; i < job->trace->stream_count && !job->settings.statistics; i++)
        job_tell(job, 2, _("Reading %s"), job->trace->streams[i].path);
    job_end_phase(job, _("Reading the definitions"));
    return true;
}

/* COLLECTIONS has room for one from each step.  */
static bool read_profile(struct job *job, struct step *steps, struct collection *collections,
                         GError **error)
{
    size_t count = 0;
    for (struct step *step = steps; step->feature; step++) {
        if (step->feature->prepare &&
            !ranks_agree(job->settings.scan.ranks,
                         step->feature->prepare(step->state, &collections[count], error), error))
            return false;
        if (collections[count].collector && !job->settings.statistics)
            step->collection = &collections[count++];
        else
            collections[count] = (struct collection){0};
    }
    const struct scan_options *options = &job->settings.scan;
    job->profile = job->settings.statistics
                       ? profile_from_summaries(job->trace, options, error)
                       : profile_from_events(job->trace, options, collections, count, error);
    if (!job->profile)
        return false;
    job_end_phase(job,
                  job->settings.statistics ? _("Reading the statistics") : _("Reading the events"));
    for (struct step *step = steps; step->feature; step++)
        if (step->feature->after_scan &&
            !step->feature->after_scan(step->state, step->collection, error))
            return false;
    return true;
}

/* The phases in which all ranks take part.  */
static bool read_together(struct job *job, struct step *steps, struct collection *collections,
                          GError **error)
{
    struct ranks *ranks = job->settings.scan.ranks;
    bool writable =
        !ranks_is_root(ranks) || job->serves || check_output_directory(job->settings.prefix, error);
    if (!ranks_agree(ranks, writable, error) || !open_trace(job, error))
        return false;
    if (!job->settings.statistics)
        return read_profile(job, steps, collections, error);
    /* Statistics are too small to share out.  */
    job->settings.scan.ranks = NULL;
    return !ranks_is_root(ranks) || read_profile(job, steps, collections, error);
}

static void make_report(struct job *job, const struct step *steps)
{
    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->group)
            step->feature->group(step->state);
    job->report = analysis_report(job->profile, job->names, &job->settings.analysis);
    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->report)
            step->feature->report(step->state);
}

static void make_data_report(struct job *job, const struct step *steps)
{
    locale_t language = i18n_suspend();
    struct names *translated = job->names;
    job->names = names_new(job->profile->definitions);
    make_report(job, steps);
    job->data_report = g_steal_pointer(&job->report);
    names_free(job->names);
    job->names = translated;
    i18n_resume(language);
}

static bool analyse(struct job *job, const struct step *steps, GError **error)
{
    job->names = names_new(job->profile->definitions);
    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->analyse && !step->feature->analyse(step->state, step->collection, error))
            return false;
    if (job->wants_data_report)
        make_data_report(job, steps);
    if (job->settings.tex || job->settings.summary || job->wants_report)
        make_report(job, steps);
    job_end_phase(job, _("Analysing"));
    return true;
}

static bool write_csv(struct job *job, const struct step *steps, GError **error)
{
    FILE *csv = job_create(job, "csv", error);
    if (!csv)
        return false;
    csv_write_profile(csv, job->profile, job->settings.csv_matrix, job->settings.csv_sizes);
    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->write_csv)
            step->feature->write_csv(step->state, csv);
    return outputs_close(job->outputs, csv, error);
}

/* Sets *NO_TOOLS, and succeeds, if all that is wrong is that LaTeX is not installed.  */
static bool write_report(struct job *job, GError **no_tools, GError **error)
{
    FILE *tex = job_create(job, "tex", error);
    if (!tex)
        return false;
    latex_write(tex, job->report);
    const char *path = outputs_close(job->outputs, tex, error);
    if (!path || job->settings.pdf == PDF_NO)
        return path;

    job_tell(job, 2, _("Running pdflatex"));
    bool missing = false;
    GError *failure = NULL;
    if (pdf_make(job->outputs, path, job->settings.prefix, &missing, &failure)) {
        g_ptr_array_add(job->written, g_strconcat(job->settings.prefix, ".pdf", NULL));
        return true;
    }
    g_propagate_error(missing ? no_tools : error, failure);
    return missing;
}

static bool write_files(struct job *job, const struct step *steps, GError **error)
{
    g_autoptr(GError) no_tools = NULL;
    if (job->settings.csv && !write_csv(job, steps, error))
        return false;
    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->write && !step->feature->write(step->state, error))
            return false;
    if ((job->settings.tex && !write_report(job, &no_tools, error)) ||
        !outputs_commit(job->outputs, error))
        return false;
    job_end_phase(job, _("Writing"));

    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->finish && !step->feature->finish(step->state, error))
            return false;
    if (no_tools && job->settings.pdf == PDF_REQUIRED)
        return fail(error, "%s", no_tools->message);
    if (no_tools)
        program_complain("%s", no_tools->message);
    return true;
}

static enum status run_phases(struct job *job, struct step *steps, struct collection *collections)
{
    struct ranks *ranks = job->settings.scan.ranks;
    GError *error = NULL;
    bool read = read_together(job, steps, collections, &error);
    if (!ranks_is_root(ranks)) {
        g_clear_error(&error);
        return STATUS_DONE;
    }
    if (!read || !analyse(job, steps, &error))
        return program_fail(error);
    enum status status = program_diagnose(job->profile->diagnostics, job->settings.strict);
    if (status == STATUS_FAILED)
        return status;
    if (!write_files(job, steps, &error))
        return program_fail(error);
    g_ptr_array_add(job->written, NULL);
    if (job->settings.summary)
        summary_write(stdout, job->report, (const char *const *)job->written->pdata);
    for (const struct step *step = steps; step->feature; step++)
        if (step->feature->linger)
            step->feature->linger(step->state);
    return status;
}

enum status run_job(struct job *job, struct step *steps)
{
    size_t step_count = 0;
    while (steps[step_count].feature)
        step_count++;
    g_autofree struct collection *collections = g_new0(struct collection, step_count + 1);
    job->outputs = outputs_new();
    outputs_guard_signals(job->outputs);
    outputs_write_through(job->outputs, trace_is_file_name);
    job->written = g_ptr_array_new_with_free_func(g_free);
    if (job->settings.progress)
        job->settings.scan.progress =
            progress_new(job_log(job), job->settings.on_terminal, job->settings.scan.ranks);
    job->settings.scan.read_all = job->settings.strict;
    job->phase_start = g_get_monotonic_time();

    enum status status = run_phases(job, steps, collections);

    for (size_t i = 0; i < step_count; i++)
        collection_clear(&collections[i]);
    g_clear_pointer(&job->report, report_free);
    g_clear_pointer(&job->data_report, report_free);
    g_clear_pointer(&job->names, names_free);
    g_clear_pointer(&job->profile, profile_free);
    g_clear_pointer(&job->trace, trace_close);
    g_clear_pointer(&job->settings.scan.progress, progress_free);
    g_clear_pointer(&job->written, g_ptr_array_unref);
    g_clear_pointer(&job->outputs, outputs_free);
    return status;
}
