#include "otfprofile/report/pdf.h"

#include <unistd.h>

#include "otfprofile/report/latex-preamble.h"
#include "util/error.h"
#include "util/i18n.h"

/* TeX only ever sees this name, whatever characters the user's prefix has.  */
#define JOB "report"
#define DEBIAN_PACKAGES "texlive-latex-base texlive-latex-recommended texlive-pictures lmodern"

static bool fail_missing(const char *what, bool *missing_tools, GError **error)
{
    *missing_tools = true;
    return fail(error, _("cannot make the PDF without %s: install it (on Debian, the packages %s)"),
                what, DEBIAN_PACKAGES);
}

/* The first match of PATTERN's group in LOG, or NULL.  */
static char *find_in_log(const char *log, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, log, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *find_missing(const char *log)
{
    static const char *const patterns[] = {
        "^! LaTeX Error: File `([\\w.-]+)' not found",
        "^! I can't find file `([\\w.-]+)'",
        "^! Font \\S+=([\\w-]+) .*not loadable",
        "^!pdfTeX error: .*\\(file ([\\w.-]+)\\): (?:Font|cannot open \\S+(?: 1 font)? file for r)",
        ("^! (" LATEX_PGFPLOTS_NEEDED ")"),
    };
    char *missing = NULL;
    for (size_t i = 0; !missing && i < G_N_ELEMENTS(patterns); i++)
        missing = find_in_log(log, patterns[i]);
    return missing;
}

static bool keep_log(const char *log_path, const char *target, GError **error)
{
    struct outputs *outputs = outputs_new();
    bool kept = outputs_adopt(outputs, log_path, target, error) && outputs_commit(outputs, error);
    outputs_free(outputs);
    return kept;
}

static bool explain_failure(const char *directory, const char *prefix, bool *missing_tools,
                            GError **error)
{
    g_autofree char *log_path = g_build_filename(directory, JOB ".log", NULL);
    g_autofree char *log = NULL;
    if (!g_file_get_contents(log_path, &log, NULL, NULL))
        return fail(error, _("%s.pdf: pdflatex failed and left no log"), prefix);
    g_autofree char *missing = find_missing(log);
    if (missing)
        return fail_missing(missing, missing_tools, error);
    g_autofree char *target = g_strconcat(prefix, ".log", NULL);
    g_autoptr(GError) cause = NULL;
    if (!keep_log(log_path, target, &cause))
        return fail(error, _("%s.pdf: pdflatex failed, and its log could not be kept: %s"), prefix,
                    cause->message);
    return fail(error, _("%s.pdf: pdflatex failed; its log is in %s"), prefix, target);
}

static char **tex_environment(void)
{
    static const char *const settings[][2] = {
        {"max_print_line", "1000"}, /* whole lines in the log */
        {"openout_any", "p"},       /* no writing outside the directory */
        {"MKTEXTFM", "0"},          /* no fonts made in the user's home */
        {"MKTEXPK", "0"},
    };
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return g_environ_unsetenv(environment, "TEXMF_OUTPUT_DIRECTORY");
}

static bool copy_source(const char *tex_path, const char *directory, GError **error)
{
    g_autofree char *copy = g_build_filename(directory, JOB ".tex", NULL);
    g_autofree char *source = NULL;
    gsize size = 0;
    return g_file_get_contents(tex_path, &source, &size, error) &&
           g_file_set_contents_full(copy, source, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

bool pdf_make(struct outputs *outputs, const char *tex_path, const char *prefix,
              bool *missing_tools, GError **error)
{
    *missing_tools = false;
    g_autofree char *program = g_find_program_in_path("pdflatex");
    if (!program)
        return fail_missing("pdflatex", missing_tools, error);
    g_autofree char *target = g_strconcat(prefix, ".pdf", NULL);
    const char *directory = outputs_scratch_directory(outputs, target, error);
    if (!directory || !copy_source(tex_path, directory, error))
        return false;

    /* The first pass only finds page numbers and column widths.  */
    static const char *const passes[] = {"-draftmode", "-output-format=pdf"};
    g_auto(GStrv) environment = tex_environment();
    const char *source = "./" JOB ".tex";
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        const char *argv[] = {program,
                              "-no-shell-escape",
                              "-interaction=batchmode",
                              "-halt-on-error",
                              passes[pass],
                              source,
                              NULL};
        int status = 0;
        if (!outputs_run_program(outputs, argv, directory, environment, true, &status, error))
            return false;
        if (status != 0)
            return explain_failure(directory, prefix, missing_tools, error);
    }
    g_autofree char *pdf_path = g_build_filename(directory, JOB ".pdf", NULL);
    if (access(pdf_path, F_OK) != 0)
        return explain_failure(directory, prefix, missing_tools, error);
    return outputs_adopt(outputs, pdf_path, target, error);
}
