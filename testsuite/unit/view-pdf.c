/* Reports go through pdflatex, and pdftotext reads them back.  */
#include <glib/gstdio.h>

#include "otfprofile/report/latex.h"
#include "otfprofile/report/pdf.h"
#include "unit.h"
#include "view-samples.h"

#define PREFIX "-my 100% r\u00fcn #1 $x"

static struct outputs *workspace;
static char *first_directory;

static void enter_workspace(void)
{
    workspace = outputs_new();
    first_directory = g_get_current_dir();
    g_autofree char *neighbour = g_build_filename(g_get_tmp_dir(), "view", NULL);
    ck_assert_int_eq(g_chdir(outputs_scratch_directory(workspace, neighbour, NULL)), 0);
}

static void leave_workspace(void)
{
    ck_assert_int_eq(g_chdir(first_directory), 0);
    g_free(first_directory);
    outputs_free(workspace);
}

static int count_files(void)
{
    g_autoptr(GDir) directory = g_dir_open(".", 0, NULL);
    int count = 0;
    while (g_dir_read_name(directory))
        count++;
    return count;
}

/* Frees REPORT.  */
static void write_source(struct report *report)
{
    FILE *stream = fopen("source.tex", "w");
    latex_write(stream, report);
    ck_assert_int_eq(fclose(stream), 0);
    report_free(report);
}

static bool compile(bool *missing_tools, GError **error)
{
    struct outputs *outputs = outputs_new();
    bool made = pdf_make(outputs, "source.tex", PREFIX, missing_tools, error) &&
                outputs_commit(outputs, error);
    outputs_free(outputs);
    return made;
}

static char *contents(const char *path, gsize *size)
{
    char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, size, NULL));
    return text;
}

static char *output_of(const char *command)
{
    char *output = NULL;
    int status = 0;
    ck_assert(g_spawn_command_line_sync(command, &output, NULL, &status, NULL));
    ck_assert_msg(status == 0, "%s: %.3000s", command, output + MAX(strlen(output), 3000) - 3000);
    return output;
}

static char *text_of(struct report *report)
{
    write_source(report);
    bool missing_tools = false;
    GError *error = NULL;
    bool made = compile(&missing_tools, &error);
    ck_assert_msg(made, "%s", made ? "" : error->message);
    ck_assert_int_eq(count_files(), 2);
    return output_of("pdftotext -raw './" PREFIX ".pdf' -");
}

static void assert_nothing_overflows(void)
{
    g_autofree char *log = output_of("pdflatex -draftmode -interaction=nonstopmode source.tex");
    const char *overfull = strstr(log, "Overfull");
    ck_assert_msg(!overfull, "%.300s", overfull ? overfull : "");
}

START_TEST(sample_has_summary_contents_and_sections)
{
    g_setenv("SOURCE_DATE_EPOCH", "86400", TRUE);
    g_autofree char *text = text_of(sample_report());
    ck_assert(g_pattern_match_simple(
        "*1970-01-02*1. MPI_Allreduce takes 66.7 %*(Section 1)*2. Process 5*(Section 2)*"
        "still open*MPI_Allreduce 1,280,000 12.50 66.7*\fContents*1,234 more rows*Heat map*",
        text));
    ck_assert_ptr_null(strstr(text, "Nothing here"));
    ck_assert_ptr_null(strstr(text, "??"));
}
END_TEST

START_TEST(extremes_compile)
{
    write_source(extreme_report());
    assert_nothing_overflows();
}
END_TEST

static const char *const names[][2] = {
    {"a_b%c"},
    {"\\input{x}"},
    {"^^41$#"},
    {"n&1"},
    {"operator~"},
    {"operator|"},
    {"a--b---c"},
    {"x<<y>>z"},
    {"[x]"},
    {"*p"},
    {"\"q\"'r'`s`"},
    {"!`?`,,''"},
    {"fflush_fi"},
    {"}{=,]"},
    {"Gr\u00f6\u00dfe"},
    {"\u03b1", "[U+03B1]"},
    {"x\xffy", "x[U+FFFD]y"},
    {"a\nb", "a\\x0ab"},
};

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(names_come_back)
{
    struct report *report = report_new("Names", "\\input{x}_%#");
    struct section *section = report_section(report, "names", "Names ^^41$#");
    struct table *table = section_table(section, "names", "Names");
    table->chart = CHART_BARS;
    table_column(table, "name", "Name", KIND_NAME);
    table_column(table, "calls", "Calls", KIND_COUNT)->plot = PLOT_VALUE;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        report_finding(report, 0, NULL, "%s", names[i][0]);
        table_row(table);
        table_text(table, names[i][0]);
        table_integer(table, i);
    }
    g_autofree char *long_name = g_strnfill(700, 'W');
    table_row(table);
    table_text(table, long_name);
    report_health(report, "%s", long_name);
    g_autoptr(GString) latin = g_string_new(NULL);
    for (gunichar character = 0x80; character < 0x2030;
         character += character == 0x180 ? 0x1e80 : 1)
        g_string_append_unichar(latin, character);
    section_paragraph(section, "%s", latin->str);

    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *lines = text_of(report);
    g_string_replace(g_string_assign(text, lines), "\n", "", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *shown = names[i][1] ? names[i][1] : names[i][0];
        ck_assert_msg(occurrences(text->str, shown) >= 3, "%s is lost", shown);
    }
    ck_assert_int_eq(occurrences(text->str, long_name), 2);
    assert_nothing_overflows();
}
END_TEST

START_TEST(pdf_is_reproducible)
{
    g_setenv("SOURCE_DATE_EPOCH", "86400", TRUE);
    gsize sizes[2];
    g_free(text_of(report_new("Empty", NULL)));
    g_autofree char *first = contents(PREFIX ".pdf", &sizes[0]);
    g_free(text_of(report_new("Empty", NULL)));
    g_autofree char *second = contents(PREFIX ".pdf", &sizes[1]);
    ck_assert(sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0);
}
END_TEST

static const struct {
    const char *from, *to; /* a change to the source */
    bool missing_tools;
    const char *message;
} failures[] = {
    {"{lmodern,", "{absent,", true, "without absent.sty"},
    {"{2011/07/01}", "{9999/07/01}", true, "without pgfplots >= 1.5"},
    {"\\usepackage[T1]", "\\font\\x=absent \\usepackage[T1]", true, "without absent"},
    {"\\usepackage[T1]", "\\undefined", false, PREFIX ".log"},
};

START_TEST(failure_is_explained)
{
    write_source(report_new("Empty", NULL));
    g_autofree char *original = contents("source.tex", NULL);
    g_autoptr(GString) source = g_string_new(original);
    ck_assert_uint_eq(g_string_replace(source, failures[_i].from, failures[_i].to, 0), 1);
    ck_assert(g_file_set_contents("source.tex", source->str, -1, NULL));
    bool missing_tools = false;
    g_autoptr(GError) error = NULL;
    ck_assert(!compile(&missing_tools, &error));
    ck_assert_msg(strstr(error->message, failures[_i].message), "%s", error->message);
    ck_assert(missing_tools == failures[_i].missing_tools);
    ck_assert(g_file_test(PREFIX ".log", G_FILE_TEST_EXISTS) == !missing_tools);
    ck_assert_int_eq(count_files(), missing_tools ? 1 : 2);
}
END_TEST

START_TEST(missing_pdflatex_is_named)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", ".", TRUE);
    bool missing_tools = false;
    g_autoptr(GError) error = NULL;
    ck_assert(!compile(&missing_tools, &error));
    g_setenv("PATH", path, TRUE);
    ck_assert(missing_tools);
    ck_assert_ptr_nonnull(strstr(error->message, "texlive-pictures"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("pdf");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, enter_workspace, leave_workspace);
    tcase_add_test(cases, sample_has_summary_contents_and_sections);
    tcase_add_test(cases, extremes_compile);
    tcase_add_test(cases, names_come_back);
    tcase_add_test(cases, pdf_is_reproducible);
    tcase_add_loop_test(cases, failure_is_explained, 0, G_N_ELEMENTS(failures));
    tcase_add_test(cases, missing_pdflatex_is_named);
    Suite *suite = suite_create("view-pdf");
    suite_add_tcase(suite, cases);
    return suite;
}
