#include "otfprofile/job.h"

#include "util/i18n.h"
#include "util/program.h"
#include "util/text.h"
#include "view/units.h"

FILE *job_create(struct job *job, const char *extension, GError **error)
{
    char *path = g_strconcat(job->settings.prefix, ".", extension, NULL);
    if (g_str_has_suffix(job->settings.prefix, path + strlen(job->settings.prefix)))
        program_complain(_("-o takes the start of the files' names, so this writes %s"), path);
    g_ptr_array_add(job->written, path);
    job_tell(job, 2, _("Writing %s"), path);
    return outputs_create(job->outputs, path, error);
}

void job_tell(const struct job *job, unsigned verbosity, const char *format, ...)
{
    if (job->settings.verbosity < verbosity || !ranks_is_root(job->settings.scan.ranks))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(line);
    (void)fprintf(job_log(job), "%s\n", printable);
    (void)fflush(job_log(job));
}

void job_end_phase(struct job *job, const char *title)
{
    int64_t now = g_get_monotonic_time();
    job_tell(job, 1, "%s: %s", title,
             units_seconds((double)(now - job->phase_start) / G_USEC_PER_SEC).text);
    job->phase_start = now;
}
