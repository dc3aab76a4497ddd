#include "util/program.h"

#include <OTF_Version.h>
#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "util/i18n.h"
#include "util/text.h"

void program_end_fatally(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    (void)fprintf(stderr, _("%s: ERROR: the input needs more memory than there is\n"),
                  g_get_prgname());
    _exit(STATUS_FAILED);
}

void program_start(const char *argv0)
{
    (void)setlocale(LC_ALL, "");
    const char *catalogs = g_getenv("TEXTDOMAINDIR");
    bindtextdomain(PACKAGE, catalogs && *catalogs ? catalogs : LOCALEDIR);
    /* Messages also go into reports, and those are UTF-8 in any locale.  */
    bind_textdomain_codeset(PACKAGE, "UTF-8");
    g_autofree char *name = g_path_get_basename(argv0);
    g_set_prgname(name);
    /* Reaching the limit on file size is then a failed write like any other.  */
    (void)signal(SIGXFSZ, SIG_IGN);
    g_log_set_handler("GLib", PROGRAM_FATAL_LEVELS, program_end_fatally, NULL);
    /* GLib sets up a lock with its first error.  ThreadSanitizer takes that for a race, unless it
       happens before there are threads.  */
    g_error_free(g_error_new_literal(G_FILE_ERROR, 0, ""));
}

void program_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(message);
    (void)fprintf(stderr, "%s: %s\n", g_get_prgname(), printable);
}

enum status program_fail(GError *error)
{
    program_complain(_("ERROR: %s"), error->message);
    g_error_free(error);
    return STATUS_FAILED;
}

enum status program_misuse(GError *error)
{
    program_fail(error);
    (void)fprintf(stderr, _("Try '%s --help' for more information.\n"), g_get_prgname());
    return STATUS_FAILED;
}

enum status program_diagnose(const struct diagnostics *set, bool strict)
{
    g_auto(GStrv) lines = diagnostics_describe(set);
    for (char **line = lines; *line; line++)
        program_complain("%s", *line);
    enum severity worst = diagnostics_worst(set);
    if (strict && worst >= SEVERITY_WARNING) {
        program_complain(_("ERROR: %s"), _("--strict accepts no damage and no warning"));
        return STATUS_FAILED;
    }
    return worst == SEVERITY_DAMAGE ? STATUS_DAMAGED : STATUS_DONE;
}

void program_print_version(const char *name)
{
    printf("%s (%s) %s\n", name, PACKAGE_NAME, PACKAGE_VERSION);
    printf(_("OTF library %d.%d.%d \"%s\"\n"), OTF_VERSION_MAJOR, OTF_VERSION_MINOR,
           OTF_VERSION_SUB, OTF_VERSION_STRING);
}

int program_finish(int status)
{
    /* stdio forgets why a write failed.  The output is lost anyway: one more write asks again.  */
    bool failed = ferror(stdout);
    if (failed)
        (void)putchar('\n');
    int number = fflush(stdout) == 0 ? EIO : errno;
    if (!failed && !ferror(stdout))
        return status;
    program_complain(_("ERROR: cannot write to standard output: %s"), g_strerror(number));
    return STATUS_FAILED;
}
