/* otfdisplay: questions to a profile.  */

#include "otfdisplay/commands/prompt.h"
#include "otfdisplay/commands/script.h"
#include "util/i18n.h"

static enum status follow_command_line(struct session *session, char **words)
{
    g_autoptr(GArray) script = script_new();
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    GError *error = NULL;
    if (!script_parse_words(script, words, inputs, &error))
        return program_misuse(error);
    script_set_jobs(session, script);
    if (!script_check_intervals(session, script, &error) ||
        !session_open(session, (const char *const *)inputs->pdata, inputs->len, false, &error))
        return program_fail(error);
    if (!script->len) {
        prompt_run(session);
    } else if (!script_run(session, script, &error)) {
        (void)fflush(stdout);
        return program_fail(error);
    } else if (session->idle_setting) {
        (void)fflush(stdout);
        program_complain(_("'%s' had no effect, as no view such as 'functions' follows it"),
                         session->idle_setting);
    }
    return session_status(session);
}

int main(int argc, char **argv)
{
    (void)argc;
    program_start(argv[0]);
    struct session session;
    session_init(&session);
    enum status status = follow_command_line(&session, argv + 1);
    session_clear(&session);
    return program_finish((int)status);
}
