/* Saved profiles: loaded, and then shown in otfdisplay's views.  */

#include "otfdisplay/commands/script.h"
#include "testsuite/fuzz/fuzz.h"

/* Not "source", which would open whatever file the profile names.  */
static const char *const scripts[] = {
    "overview\nmetric_list\nfunctions\nprocesses\nmessages",
    "bars on\ncalltree\ncallers-callees\ngroups\nlines",
    "unit percent\nfsingle main 1\ncsingle main 1\nselect 1\ninvert\nfunctions",
    "metrics calls:ie.%time:ie.%wait\nfunctions\ncalltree\nprocesses\nlines",
    "metrics ie.%cycles\nfunctions\ncalltree\nprocesses\nfsingle main 1",
    "format json\noverview\ncalltree\nmessages\nformat csv\nlines\nformat folded\ncalltree",
    "add saved.json\nfunctions\ncompare ratio\ncalltree\nprocesses\nmessages\nfail-if time>1%",
    "efficiency\nwaits\ncauses\ncritical-path\nphases\nfindings\nselect 1\nefficiency\nwaits",
    "add saved.json\nformat markdown\ncompare delta\nwaits\nphases\nchanges\nscaling\npredict 9",
};

bool fuzz_target(const char *text, size_t size)
{
    fuzz_write_file("saved.json", text, size);
    GError *error = NULL;
    struct session session;
    session_init(&session);
    bool accepted = fuzz_check_outcome(
        session_open(&session, (const char *[]){"saved.json"}, 1, false, &error), &error);
    /* The size chooses, so that an input stays a file that otfdisplay takes.  */
    g_auto(GStrv) lines = g_strsplit(scripts[size % G_N_ELEMENTS(scripts)], "\n", -1);
    for (char **line = lines; accepted && *line; line++) {
        g_autoptr(GArray) script = script_new();
        g_assert_true(script_parse_line(script, *line, NULL));
        fuzz_check_outcome(script_run(&session, script, &error), &error);
    }
    session_clear(&session);
    return accepted;
}
