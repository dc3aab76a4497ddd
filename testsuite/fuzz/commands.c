/* otfdisplay's commands, on two small traces.  Like the prompt, it goes on after an error.  */

#include "otfdisplay/commands/script.h"
#include "otfdisplay/commands/settings.h"
#include "testsuite/fuzz/bundle.h"
#include "testsuite/fuzz/fuzz.h"

static const char source[] = "int main(void)\n{\n\twork(1);\n}\n";
static const char other_events[] = "1\n*2\nE1\nE2\n80\nL\nE8\n81\nL\nL\n";

/* No command may reach a file outside the directory, or start a program.  */
static bool is_confined(const struct call *call)
{
    if (call->command->arguments != TAKES_FILE && call->command->arguments != TAKES_TWO)
        return true;
    for (char *const *argument = call->arguments; *argument; argument++)
        if (strchr(*argument, '/') || strstr(*argument, ".."))
            return false;
    return call->command->run != set_executable;
}

static bool run(struct session *session, const GArray *script)
{
    for (guint i = 0; i < script->len; i++)
        if (!is_confined(&g_array_index(script, struct call, i)))
            return false;
    GError *error = NULL;
    return fuzz_check_outcome(script_run(session, script, &error), &error);
}

static bool run_lines(struct session *session, char **lines)
{
    bool accepted = true;
    for (char **line = lines; *line; line++) {
        GError *error = NULL;
        g_autoptr(GArray) script = script_new();
        accepted &= fuzz_check_outcome(script_parse_line(script, *line, &error), &error) &&
                    run(session, script);
    }
    return accepted;
}

/* Each line is a word of the command line.  */
static bool run_words(struct session *session, char **words)
{
    GError *error = NULL;
    g_autoptr(GArray) script = script_new();
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    return fuzz_check_outcome(script_parse_words(script, words, operands, &error), &error) &&
           run(session, script);
}

bool fuzz_target(const char *text, size_t size)
{
    GError *error = NULL;
    g_autoptr(GArray) script = script_new();
    fuzz_check_outcome(script_parse_text(script, "script", text, size, &error), &error);

    bundle_unpack("a", bundle_sample, strlen(bundle_sample));
    bundle_unpack("b", bundle_sample, strlen(bundle_sample));
    fuzz_write_file("b.2.events", other_events, strlen(other_events));
    fuzz_write_file("ring.c", source, strlen(source));
    fuzz_write_file("loop", "script loop\n", strlen("script loop\n"));

    struct session session;
    session_init(&session);
    session.settings.jobs = 1;
    g_assert_true(session_open(&session, (const char *[]){"a"}, 1, false, NULL));
    g_autofree char *copy = g_strndup(text, size);
    g_auto(GStrv) lines = g_strsplit(copy, "\n", -1);
    bool accepted = copy[0] == '-' ? run_words(&session, lines) : run_lines(&session, lines);
    session_clear(&session);
    return accepted;
}
