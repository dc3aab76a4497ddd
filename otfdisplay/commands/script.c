#include "otfdisplay/commands/script.h"

#include "otfdisplay/commands/settings.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/plain.h"

#define BLANKS " \t\r\n"

enum {
    DEEPEST_SCRIPT = 16
};

static void clear_call(void *data)
{
    struct call *call = data;
    g_free(call->arguments[0]);
    g_free(call->arguments[1]);
    g_free(call->place);
}

GArray *script_new(void)
{
    GArray *script = g_array_new(FALSE, FALSE, sizeof(struct call));
    g_array_set_clear_func(script, clear_call);
    return script;
}

static bool is_number(const char *word)
{
    return word && *word && !word[strspn(word, "0123456789")];
}

static bool is_study(const char *word)
{
    return word &&
           (g_ascii_strcasecmp(word, "strong") == 0 || g_ascii_strcasecmp(word, "weak") == 0);
}

static bool fail_usage(const struct command *command, GError **error)
{
    return command->usage ? fail(error, _("the command is '%s %s'"), command->name, command->usage)
                          : fail(error, _("'%s' takes no argument"), command->name);
}

/* Takes the arguments from *WORDS, and moves that on.  */
static bool add_call(GArray *script, const struct command *command, char ***words, GError **error)
{
    struct call call = {.command = command};
    char **next = *words;
    size_t count = command->arguments == TAKES_TWO ? 2 : command->arguments != TAKES_NOTHING;
    if (command->arguments == TAKES_STUDY)
        count = is_study(next[0]);
    for (size_t i = 0; i < count; i++)
        if (!next[i])
            return fail_usage(command, error);
    count += command->arguments == TAKES_FUNCTION && is_number(next[1]);
    for (size_t i = 0; i < count; i++)
        call.arguments[i] = g_strdup(next[i]);
    g_array_append_val(script, call);
    *words += count;
    return true;
}

/* WORD is "--command=argument", as the other programs take it.  */
static bool add_joined_call(GArray *script, const char *word, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    const struct command *command = command_find(parts[0], error);
    char **next = parts + 1;
    return command && add_call(script, command, &next, error) &&
           (!*next || fail_usage(command, error));
}

bool script_parse_words(GArray *script, char **words, GPtrArray *operands, GError **error)
{
    for (bool only_operands = false; *words;) {
        char *word = *words++;
        if (only_operands || word[0] != '-' || !word[1]) {
            g_ptr_array_add(operands, word);
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (strchr(word, '=')) {
            if (!add_joined_call(script, word, error))
                return false;
        } else {
            const struct command *command = command_find(word, error);
            if (!command || !add_call(script, command, &words, error))
                return false;
        }
    }
    return true;
}

/* Cuts off a comment.  A "#" before a digit is part of a name, as in "init #2".  */
static void drop_comment(char *text)
{
    for (char *at = text; (at = strchr(at, '#')); at++) {
        if ((at == text || g_ascii_isspace(at[-1])) && !g_ascii_isdigit(at[1])) {
            *at = '\0';
            break;
        }
    }
    g_strchomp(text);
}

/* Names and lists may hold blanks, so one argument needs no quotes.  */
static char **split_arguments(const struct command *command, char *rest, GError **error)
{
    char **words = NULL;
    if (*rest == '"' || *rest == '\'' ||
        (command->arguments == TAKES_TWO && *rest && *rest != '#')) {
        if (!g_shell_parse_argv(rest, NULL, &words, NULL))
            fail(error, _("a quotation mark is not closed in: %s"), rest);
        return words;
    }
    drop_comment(rest);
    words = g_new0(char *, 3);
    char *last = rest + strlen(rest);
    while (last > rest && !g_ascii_isspace(last[-1]))
        last--;
    if (command->arguments == TAKES_FUNCTION && last > rest && is_number(last)) {
        words[1] = g_strdup(last);
        *last = '\0';
    }
    words[0] = *rest ? g_strdup(g_strchomp(rest)) : NULL;
    return words;
}

bool script_parse_line(GArray *script, const char *line, GError **error)
{
    line += plain_mark_length(line);
    line += strspn(line, BLANKS);
    if (!*line || *line == '#')
        return true;
    g_autofree char *name = g_strndup(line, strcspn(line, BLANKS));
    g_autofree char *rest = g_strstrip(g_strdup(line + strlen(name)));
    const struct command *command = command_find(name, error);
    g_auto(GStrv) words = command ? split_arguments(command, rest, error) : NULL;
    char **next = words;
    return words && add_call(script, command, &next, error) &&
           (!*next || fail_usage(command, error));
}

bool script_parse_text(GArray *script, const char *name, const char *text, size_t size,
                       GError **error)
{
    if (size > SCRIPT_LARGEST)
        return fail(error, _("%s: is larger than the limit of %d MiB for a script"), name,
                    SCRIPT_LARGEST >> 20);
    g_autofree char *copy = plain_text(name, text, size, error);
    if (!copy)
        return false;
    size_t number = 1;
    for (char *rest = copy, *line = NULL; (line = plain_take_line(&rest)); number++) {
        guint before = script->len;
        if (!script_parse_line(script, line, error)) {
            g_prefix_error(error, "%s:%zu: ", name, number);
            return false;
        }
        if (script->len > before)
            g_array_index(script, struct call, before).place =
                g_strdup_printf("%s:%zu", name, number);
    }
    return true;
}

static bool run_call(struct session *session, struct call *call, GError **error)
{
    if (call->command->run(session, call->arguments, error))
        return true;
    if (call->command->class == CLASS_SETTING)
        g_prefix_error(error, "%s: ", call->command->name);
    if (call->place && call->command->class != CLASS_OTHER)
        g_prefix_error(error, "%s: ", call->place);
    return false;
}

void script_set_jobs(struct session *session, const GArray *script)
{
    for (guint i = 0; i < script->len; i++) {
        struct call *call = &g_array_index(script, struct call, i);
        if (call->command->run == set_jobs && set_jobs(session, call->arguments, NULL))
            return;
    }
}

bool script_check_intervals(struct session *session, const GArray *script, GError **error)
{
    for (guint i = 0; i < script->len; i++) {
        struct call *call = &g_array_index(script, struct call, i);
        if (call->command->run == set_interval && !strchr(call->arguments[0], ':') &&
            !run_call(session, call, error))
            return false;
    }
    return true;
}

bool script_run(struct session *session, const GArray *script, GError **error)
{
    for (guint i = 0; i < script->len && !session->ended; i++) {
        struct call *call = &g_array_index(script, struct call, i);
        bool limited = call->command->class == CLASS_VIEW && i + 1 < script->len &&
                       call[1].command->run == set_limit;
        if ((limited && !run_call(session, &call[1], error)) || !run_call(session, call, error))
            return false;
        if (call->command->class != CLASS_OTHER)
            session->idle_setting =
                call->command->class == CLASS_SETTING ? call->command->name : NULL;
        i += limited;
    }
    return true;
}

bool script_run_file(struct session *session, const char *path, GError **error)
{
    if (session->script_depth == DEEPEST_SCRIPT)
        return fail(error, _("%s: scripts are nested more than %d deep; does it run itself?"), path,
                    DEEPEST_SCRIPT);
    size_t size = 0;
    g_autofree char *text = plain_read(path, SCRIPT_LARGEST, &size, error);
    if (!text)
        return false;
    g_autoptr(GArray) script = script_new();
    if (!script_parse_text(script, path, text, size, error))
        return false;
    if (!script->len)
        program_complain(_("%s: has no commands"), path);
    session->script_depth++;
    bool done = script_run(session, script, error);
    session->script_depth--;
    return done;
}
