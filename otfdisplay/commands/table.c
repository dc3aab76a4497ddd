#include "otfdisplay/commands/table.h"

#include "otfdisplay/commands/script.h"
#include "otfdisplay/commands/settings.h"
#include "otfdisplay/data/choice.h"
#include "util/i18n.h"
#include "view/terminal.h"

enum {
    HELP_COLUMN = 26,
    HELP_WIDTH = 79
};

static bool open_input(struct session *session, char **arguments, GError **error)
{
    return session_open(session, (const char *const *)arguments, 1, true, error);
}

static bool add_input(struct session *session, char **arguments, GError **error)
{
    return session_open(session, (const char *const *)arguments, 1, false, error);
}

static bool run_script(struct session *session, char **arguments, GError **error)
{
    return script_run_file(session, arguments[0], error);
}

static bool end_session(struct session *session, char **arguments, GError **error)
{
    (void)arguments;
    (void)error;
    session->ended = true;
    return true;
}

static bool print_version(struct session *session, char **arguments, GError **error)
{
    (void)session;
    (void)arguments;
    (void)error;
    program_print_version("otfdisplay");
    return true;
}

static void print_command(const struct command *command)
{
    struct terminal terminal = terminal_for(stdout);
    terminal.width = HELP_WIDTH;
    g_autofree char *usage =
        g_strconcat("  -", command->name, command->usage ? " " : NULL, command->usage, NULL);
    bool fits = strlen(usage) + 2 <= HELP_COLUMN;
    if (!fits)
        (void)puts(usage);
    g_autofree char *lead = g_strdup_printf("%-*s", HELP_COLUMN, fits ? usage : "");
    terminal_paragraph(&terminal, lead, _(command->help));
}

static bool print_help(struct session *session, char **arguments, GError **error)
{
    (void)session;
    (void)arguments;
    (void)error;
    static const char *const headings[CLASS_COUNT] = {N_("Views:"), N_("Settings:"),
                                                      N_("General:")};
    printf(_("Usage: %s [-COMMAND [ARGUMENT]]... [INPUT]...\n"), g_get_prgname());
    (void)fputs(_("Ask questions about the profile of a parallel run, and compare runs.\n"
                  "An INPUT is an OTF or OTF2 trace, or a profile saved by otfprofile --json.\n"
                  "Commands act from left to right, and may be cut short. With none, a prompt\n"
                  "starts. There, and in scripts, they need no dash.\n"),
                stdout);
    for (enum command_class class = 0; class < CLASS_COUNT; class ++) {
        printf("\n%s\n", _(headings[class]));
        for (const struct command *command = commands; command->name; command++)
            if (command->class == class)
                print_command(command);
    }
    (void)fputs(_("\nThe exit status is 0 if all went well, 1 after an error, 2 if an input is\n"
                  "damaged, and 3 if -fail-if found a regression.\n"),
                stdout);
    return true;
}

const struct command commands[] = {
    {"overview", NULL, CLASS_VIEW, TAKES_NOTHING, view_overview,
     N_("the facts, totals and health of each run")},
    {"functions", NULL, CLASS_VIEW, TAKES_NOTHING, view_functions,
     N_("the metrics of each function")},
    {"fsingle", "NAME [N]", CLASS_VIEW, TAKES_FUNCTION, view_fsingle,
     N_("all about one function; N chooses among equal names")},
    {"callers-callees", NULL, CLASS_VIEW, TAKES_NOTHING, view_callers_callees,
     N_("the callers and callees of each function")},
    {"csingle", "NAME [N]", CLASS_VIEW, TAKES_FUNCTION, view_csingle,
     N_("the callers and callees of one function")},
    {"calltree", NULL, CLASS_VIEW, TAKES_NOTHING, view_calltree,
     N_("the metrics of each call path")},
    {"lines", NULL, CLASS_VIEW, TAKES_NOTHING, view_lines,
     N_("the metrics of each call site, or else of each function's own line")},
    {"source", "NAME [N]", CLASS_VIEW, TAKES_FUNCTION, view_source,
     N_("the source file of a function, or of that name, with metrics")},
    {"pcs", NULL, CLASS_VIEW, TAKES_NOTHING, view_pcs,
     N_("the functions with their addresses; needs -executable")},
    {"disasm", "NAME [N]", CLASS_VIEW, TAKES_FUNCTION, view_disasm,
     N_("a function's source and instructions; needs -executable")},
    {"processes", NULL, CLASS_VIEW, TAKES_NOTHING, view_processes,
     N_("the metrics of each process and thread")},
    {"groups", NULL, CLASS_VIEW, TAKES_NOTHING, view_groups,
     N_("the metrics of each group of functions")},
    {"messages", NULL, CLASS_VIEW, TAKES_NOTHING, view_messages,
     N_("the messages between each two processes")},
    {"metric_list", NULL, CLASS_VIEW, TAKES_NOTHING, view_metric_list,
     N_("the selected and the available metrics")},
    {"findings", NULL, CLASS_VIEW, TAKES_NOTHING, view_findings,
     N_("what to change, and what that would gain")},
    {"efficiency", NULL, CLASS_VIEW, TAKES_NOTHING, view_efficiency,
     N_("the POP efficiencies, and how busy the devices are")},
    {"waits", NULL, CLASS_VIEW, TAKES_NOTHING, view_waits,
     N_("the wait states, by pattern and by call path")},
    {"causes", NULL, CLASS_VIEW, TAKES_NOTHING, view_causes,
     N_("the work that the waiting goes back to")},
    {"critical-path", NULL, CLASS_VIEW, TAKES_NOTHING, view_critical_path,
     N_("the functions and processes that the run time depends on")},
    {"phases", NULL, CLASS_VIEW, TAKES_NOTHING, view_phases,
     N_("the set-up, the loops with their iterations, and the end")},
    {"changes", NULL, CLASS_VIEW, TAKES_NOTHING, view_changes,
     N_("whether each later input is faster or slower than the first, and why")},
    {"scaling", "[strong|weak]", CLASS_VIEW, TAKES_STUDY, view_scaling,
     N_("speed-up and efficiencies by the number of cores, and what scales worst")},
    {"predict", "N", CLASS_VIEW, TAKES_TEXT, view_predict,
     N_("each function's time on N ranks, from runs on three or more numbers of ranks")},
    {"fail-if", "'METRIC>N%'", CLASS_VIEW, TAKES_TEXT, view_fail_if,
     /* xgettext: no-c-format */
     N_("exit with 3 if the total or a function has grown so much since the first input, as in "
        "'runtime>10%'")},

    {"metrics", "SPEC|default", CLASS_SETTING, TAKES_TEXT, set_metrics,
     /* xgettext: no-c-format */
     N_("the columns, such as calls:ie.%time:name; e is exclusive, i inclusive, . the value, % its "
        "share of the total, and ! hides")},
    {"sort", "[-]METRIC|default", CLASS_SETTING, TAKES_TEXT, set_sort,
     N_("the order: largest first, or with - last (e.time)")},
    {"limit", "N", CLASS_SETTING, TAKES_TEXT, set_limit,
     N_("print at most N rows (0: all), also in a view directly before it")},
    {"name", "short|long|mangled[:soname|:nosoname]", CLASS_SETTING, TAKES_TEXT, set_name,
     N_("how functions are named; soname adds the executable")},
    {"unit", "seconds|ticks|percent", CLASS_SETTING, TAKES_TEXT, set_unit,
     N_("the unit of times; percent is of the interval")},
    {"interval", "A:B|all", CLASS_SETTING, TAKES_TEXT, set_interval,
     N_("only from A up to B after the first event, such as 1.5:2 or 100ms:; either may be left "
        "out")},
    {"phase", "setup|loop|end|all", CLASS_SETTING, TAKES_TEXT, set_phase,
     N_("only that phase of each run")},
    {"iterations", "A:B|all", CLASS_SETTING, TAKES_TEXT, set_iterations,
     N_("only those iterations of the longest loop, from 1, both included")},
    {"step", "NAME|off", CLASS_SETTING, TAKES_PATTERN, set_step,
     N_("the function whose calls are the iterations (default: found)")},
    {"select", "LIST|all", CLASS_SETTING, TAKES_TEXT, set_select,
     N_("only these process ids, such as 1-4,7 (the id is the MPI rank plus one)")},
    {"ranks", "LIST|all", CLASS_SETTING, TAKES_TEXT, set_ranks,
     N_("only these MPI ranks, from 0, with their threads")},
    {"invert", NULL, CLASS_SETTING, TAKES_NOTHING, set_invert, N_("select the other processes")},
    {"bars", "SPEC[:visible|:all|:siblings]|on|off", CLASS_SETTING, TAKES_TEXT, set_bars,
     N_("bars beside these columns (on: the sorted one), scaled to those rows")},
    {"focus", "PATTERN|off", CLASS_SETTING, TAKES_PATTERN, set_focus,
     N_("only the functions that match, with * and ?; repeat it for more")},
    {"ignore", "PATTERN|off", CLASS_SETTING, TAKES_PATTERN, set_ignore,
     N_("leave out the functions that match; repeat it for more")},
    {"format", "text|markdown|csv|json|folded", CLASS_SETTING, TAKES_TEXT, set_format,
     N_("how views are printed; folded is for flame graphs")},
    {"compare", "on|delta|ratio|off", CLASS_SETTING, TAKES_TEXT, set_compare,
     N_("show the inputs side by side, minus the first, divided by the first, or summed")},
    {"noise", "TIMES%[:OTHERS%]|default", CLASS_SETTING, TAKES_TEXT, set_noise,
     N_("-fail-if overlooks growth within this share of the reference's total (5%:1%)")},
    {"references", "N", CLASS_SETTING, TAKES_TEXT, set_references,
     N_("the first N inputs are reruns; a change within their spread is noise")},
    {"pathmap", "OLD NEW", CLASS_SETTING, TAKES_TWO, set_pathmap,
     N_("sources that were under OLD are now under NEW")},
    {"executable", "FILE", CLASS_SETTING, TAKES_FILE, set_executable,
     N_("the traced program, for addresses, names and code")},
    {"jobs", "N", CLASS_SETTING, TAKES_TEXT, set_jobs,
     N_("read with N threads (default: one for each CPU)")},
    {"strict", NULL, CLASS_SETTING, TAKES_NOTHING, set_strict, N_("fail on damage or a warning")},

    {"script", "FILE", CLASS_OTHER, TAKES_FILE, run_script,
     N_("run the commands in FILE, one a line")},
    {"open", "INPUT", CLASS_OTHER, TAKES_FILE, open_input, N_("replace the inputs with this one")},
    {"add", "INPUT", CLASS_OTHER, TAKES_FILE, add_input, N_("add another input")},
    {"exit", NULL, CLASS_OTHER, TAKES_NOTHING, end_session, N_("run no more commands")},
    {"quit", NULL, CLASS_OTHER, TAKES_NOTHING, end_session, N_("the same")},
    {"help", NULL, CLASS_OTHER, TAKES_NOTHING, print_help, N_("print this help")},
    {"version", NULL, CLASS_OTHER, TAKES_NOTHING, print_version, N_("print the version")},
    {0},
};

/* The commands of release 0.1.0.  Their abbreviations keep their meaning, whatever has come since.
 */
static const char *const released[] = {
    "overview",   "functions",   "fsingle",  "callers-callees", "csingle",   "calltree",
    "lines",      "source",      "pcs",      "disasm",          "processes", "groups",
    "messages",   "metric_list", "fail-if",  "metrics",         "sort",      "limit",
    "name",       "unit",        "interval", "select",          "invert",    "bars",
    "focus",      "ignore",      "format",   "compare",         "noise",     "pathmap",
    "executable", "jobs",        "strict",   "script",          "open",      "add",
    "exit",       "quit",        "help",     "version",         NULL};

const struct command *command_find(const char *word, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i].name;
    struct refusal refusal = {_("there is no command '%s'; did you mean '%s'?"),
                              _("there is no command '%s'; 'help' lists them")};
    word += MIN(strspn(word, "-"), 2);
    int index = choice_find(word, released, refusal, NULL);
    index = choice_find(index < 0 ? word : released[index], names, refusal, error);
    return index < 0 ? NULL : &commands[index];
}
