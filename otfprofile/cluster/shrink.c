#include "otfprofile/cluster/shrink.h"

#include <sys/wait.h>

#include "otfprofile/cluster/installed-name.h"
#include "trace/shrink.h"
#include "util/error.h"
#include "util/i18n.h"

static char *program_beside(const char *own_path, const char *name)
{
    g_autofree char *directory = g_path_get_dirname(own_path);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_find_program_in_path(path);
}

/* Programs get their prefix or suffix only when they are installed.  */
static bool has_plain_name(const char *own_path)
{
    g_autofree char *name = g_path_get_basename(own_path);
    return g_str_equal(name, "otfprofile") || g_str_equal(name, "otfprofile-mpi");
}

char *shrink_find_program(const char *own_path, const char *installed_name)
{
    char *path = own_path ? program_beside(own_path, installed_name) : NULL;
    /* Beside a renamed otfprofile, a plain otfshrink is another package's.  */
    if (!path && own_path && has_plain_name(own_path))
        path = program_beside(own_path, "otfshrink");
    return path ? path : g_find_program_in_path(installed_name);
}

bool shrink_run(struct job *job, const char *name, const char *const *options, bool quiet,
                GError **error)
{
    g_autofree char *own_path = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *program = shrink_find_program(own_path, OTFSHRINK_INSTALLED_NAME);
    if (!program)
        return fail(error, _("%s: not made, as %s is neither beside this program nor in PATH"),
                    name, OTFSHRINK_INSTALLED_NAME);
    g_autofree char *map = g_strconcat(job->settings.prefix, ".map", NULL);
    const char *const first[] = {program, "-i", job->settings.input, "-o", name, "-f", map};
    g_autoptr(GArray) words = g_array_new(TRUE, FALSE, sizeof(char *));
    g_array_append_vals(words, first, G_N_ELEMENTS(first));
    g_array_append_vals(words, options, g_strv_length((char **)options));
    const char *const *argv = (const char *const *)words->data;
    g_autofree char *command = g_strjoinv(" ", (char **)argv);
    job_tell(job, 2, _("Running %s"), command);

    int status = 0;
    if (!outputs_run_program(job->outputs, argv, NULL, NULL, quiet, &status, error))
        return false;
    if (WIFSIGNALED(status))
        return fail(error, _("%s: not made, as %s was ended by signal %d"), name, program,
                    WTERMSIG(status));
    if (WEXITSTATUS(status) != 0)
        return fail(error, _("%s: not made, as %s failed with status %d"), name, program,
                    WEXITSTATUS(status));
    g_autofree char *made = trace_shrunk_path(job->trace, name);
    if (made && !g_ptr_array_find_with_equal_func(job->written, made, g_str_equal, NULL))
        g_ptr_array_add(job->written, g_steal_pointer(&made));
    job_end_phase(job, _("Shrinking"));
    return true;
}
