/* otfdump: every record of a trace, and dumps that diff cleanly.  */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "otfdump/dump.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/outputs.h"

static const char released_options[] =
    "decoded stored hex merge seconds ticks format nokeyvalue fullkeyvalue check silent output "
    "quiet unordered digest keep-counter ignore mask offset index time processes procs records num "
    "nodef noevent nostat nosnap nomarker min-duration max-size strict jobs files help version";

static void print_help(const struct option_group *groups)
{
    printf(_("Usage: %s [OPTION]... FILE...\n"), g_get_prgname());
    /* TRANSLATORS: A record is one item of a trace file, such as an event.  */
    (void)fputs(_("Show the records of OTF and OTF2 traces, one \"bead\" on each line.\n"
                  "A FILE is a trace (its .otf or .otf2 file, its name without that, or its\n"
                  "directory), or one file of a trace, such as run.1.events.z.\n"),
                stdout);
    options_print_help(groups, stdout);
}

static enum status dump_all(const struct settings *settings, const GPtrArray *operands,
                            struct sink *sink)
{
    enum status worst = STATUS_DONE;
    for (guint i = 0; i < operands->len && !sink->failed; i++) {
        enum status status = dump_operand(settings, operands->pdata[i], sink);
        if (worst != STATUS_FAILED && status != STATUS_DONE)
            worst = status;
    }
    return worst;
}

static enum status dump_to_file(const struct settings *settings, const GPtrArray *operands)
{
    GError *error = NULL;
    struct outputs *outputs = outputs_new();
    outputs_guard_signals(outputs);
    outputs_write_through(outputs, trace_is_file_name);
    struct sink sink = {.stream = outputs_create(outputs, settings->output, &error),
                        .name = settings->output};
    enum status status = sink.stream ? dump_all(settings, operands, &sink) : program_fail(error);
    /* The faults are the result of --check, also where --strict makes them a failure.  */
    bool is_whole = status != STATUS_FAILED ||
                    (settings->check && sink.stream && !sink.failed && ftello(sink.stream) > 0);
    if (is_whole && !outputs_commit(outputs, &error))
        status = program_fail(error);
    outputs_free(outputs);
    return status;
}

static enum status dump_to_stdout(const struct settings *settings, const GPtrArray *operands)
{
    /* A reader that has seen enough ends the dump without a word, whatever we inherited.  */
    (void)signal(SIGPIPE, SIG_DFL);
    struct sink sink = {.stream = stdout,
                        .name = g_strcmp0(settings->output, "-") ? settings->output : NULL,
                        .is_terminal = isatty(STDOUT_FILENO)};
    enum status status = dump_all(settings, operands, &sink);
    if (sink.failed)
        clearerr(stdout);
    return status;
}

/* A device or a pipe cannot be replaced, but it can stand in for stdout.  */
static enum status dump_to_output(const struct settings *settings, const GPtrArray *operands)
{
    const char *path = settings->output;
    if (!path || strcmp(path, "-") == 0)
        return dump_to_stdout(settings, operands);
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)))
        return dump_to_file(settings, operands);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    GError *error = NULL;
    if (descriptor < 0 || dup2(descriptor, STDOUT_FILENO) < 0)
        fail_errno(&error, path, errno);
    if (descriptor > STDOUT_FILENO)
        close(descriptor);
    return error ? program_fail(error) : dump_to_stdout(settings, operands);
}

static enum status follow_command_line(struct settings *settings, int argc, char **argv)
{
    const struct option_group groups[] = {
        {N_("Form:"), form_options, settings},
        {N_("Comparing runs:"), quiet_options, settings},
        {N_("Selection:"), filter_options, settings},
        {N_("Timeline (--format chrome):"), timeline_options, settings},
        {N_("General:"), general_options, settings},
        {0}};
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    GError *error = NULL;
    if (!options_parse(groups, released_options, argc, argv, operands, &error))
        return program_misuse(error);
    if (settings->help)
        print_help(groups);
    else if (settings->version)
        program_print_version("otfdump");
    else if (!settings_check(settings, &error) ||
             (!operands->len && !fail(&error, _("no trace is named"))) ||
             ((settings->timeline || settings->table) && operands->len > 1 &&
              !fail(&error, _("a timeline or table shows only one trace"))))
        return program_misuse(error);
    else
        return dump_to_output(settings, operands);
    return STATUS_DONE;
}

int main(int argc, char **argv)
{
    program_start(argv[0]);
    struct settings settings;
    settings_init(&settings);
    enum status status = follow_command_line(&settings, argc, argv);
    settings_clear(&settings);
    return program_finish((int)status);
}
