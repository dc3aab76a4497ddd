#include "otfdisplay/commands/prompt.h"

#include <histedit.h>
#include <unistd.h>

#include "otfdisplay/commands/script.h"
#include "util/i18n.h"
#include "util/order.h"
#include "util/text.h"

enum {
    HISTORY_LINES = 1000,
    MOST_LISTED = 100
};

/* Returns false after an error.  */
static bool run_line(struct session *session, const char *line)
{
    g_autoptr(GArray) script = script_new();
    GError *error = NULL;
    bool done = script_parse_line(script, line, &error) && script_run(session, script, &error);
    (void)fflush(stdout);
    if (!done)
        program_fail(error);
    return done;
}

static void offer(GHashTable *offers, const char *start, const char *word)
{
    if (g_str_has_prefix(word, start))
        g_hash_table_add(offers, text_printable(word));
}

static void offer_functions(const struct session *session, GHashTable *offers, const char *start)
{
    /* Before any view there is no catalog, and a key press should not read gigabytes.  */
    for (guint i = 0; i < (session->catalog ? 1 : session->inputs->len); i++) {
        const struct definitions *definitions = session->catalog
                                                    ? session->catalog->definitions
                                                    : input_definitions(session->inputs->pdata[i]);
        struct names *names = names_new(definitions);
        for (uint32_t function = 0; function < definitions->function_count; function++)
            offer(offers, start, names_short(names, function));
        names_free(names);
    }
}

static void offer_files(GHashTable *offers, const char *start)
{
    const char *slash = strrchr(start, '/');
    g_autofree char *directory = g_strndup(start, slash ? (size_t)(slash + 1 - start) : 0);
    g_autoptr(GDir) listing = g_dir_open(*directory ? directory : ".", 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_strconcat(directory, entry, NULL);
        g_autofree char *name =
            g_strconcat(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "/" : "", NULL);
        offer(offers, start, name);
    }
}

/* Fills OFFERS with the ways to end LINE, and returns the part of it that they start with.  */
static const char *find_offers(const struct session *session, const char *line, GHashTable *offers)
{
    line += strspn(line, " -");
    size_t length = strcspn(line, " ");
    if (!line[length]) {
        for (const struct command *command = commands; command->name; command++) {
            g_autofree char *word = g_strconcat(command->name, command->usage ? " " : "", NULL);
            offer(offers, line, word);
        }
        return line;
    }
    g_autofree char *name = g_strndup(line, length);
    const struct command *command = command_find(name, NULL);
    const char *start = line + length + strspn(line + length, " ");
    if (command && (command->arguments == TAKES_FUNCTION || command->arguments == TAKES_PATTERN))
        offer_functions(session, offers, start);
    else if (command && command->arguments == TAKES_FILE)
        offer_files(offers, start);
    return start;
}

/* Adds what all offers have in common, or else lists them.  */
static unsigned char complete(EditLine *editor, int key)
{
    (void)key;
    struct session *session = NULL;
    el_get(editor, EL_CLIENTDATA, &session);
    const LineInfo *info = el_line(editor);
    g_autofree char *line = g_strndup(info->buffer, (size_t)(info->cursor - info->buffer));
    g_autoptr(GHashTable) offers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t typed = strlen(find_offers(session, line, offers)), common = 0;
    guint count = 0;
    g_autofree char **words = (char **)g_hash_table_get_keys_as_array(offers, &count);
    if (!count)
        return CC_ERROR;
    qsort(words, count, sizeof *words, order_string);
    while (words[0][common] && words[0][common] == words[count - 1][common])
        common++;
    while ((words[0][common] & 0xc0) == 0x80)
        common--;
    if (common > typed) {
        g_autofree char *more = g_strndup(words[0] + typed, common - typed);
        return el_insertstr(editor, more) == 0 ? CC_REFRESH : CC_ERROR;
    }
    (void)putchar('\n');
    for (guint i = 0; i < MIN(count, MOST_LISTED); i++)
        (void)puts(words[i]);
    if (count > MOST_LISTED)
        printf(P_("(and %u more)\n", "(and %u more)\n", count - MOST_LISTED), count - MOST_LISTED);
    return CC_REDISPLAY;
}

static const char *prompt_text(EditLine *editor)
{
    (void)editor;
    return "(otfdisplay) ";
}

static void run_terminal(struct session *session)
{
    History *past = history_init();
    HistEvent event;
    history(past, &event, H_SETSIZE, HISTORY_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    EditLine *editor = el_init("otfdisplay", stdin, stdout, stderr);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_HIST, history, past);
    el_set(editor, EL_CLIENTDATA, session);
    el_set(editor, EL_ADDFN, "complete", "Complete a command or its argument", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_source(editor, NULL);
    (void)puts(_("Type 'help' for the commands, and 'exit' to leave."));
    int length = 0;
    for (const char *line; !session->ended && (line = el_gets(editor, &length));) {
        if (length > 1)
            history(past, &event, H_ENTER, line);
        session->has_printed = false;
        run_line(session, line);
    }
    if (!session->ended)
        (void)putchar('\n');
    el_end(editor);
    history_end(past);
}

static void run_pipe(struct session *session)
{
    g_autoptr(GString) line = g_string_new(NULL);
    bool is_empty = true;
    for (int byte = 0; byte != EOF && !session->ended;) {
        byte = getchar_unlocked();
        is_empty &= byte == EOF || g_ascii_isspace(byte);
        if (byte == '\0' || line->len > SCRIPT_LARGEST) {
            program_complain(_("ERROR: %s"), _("standard input is not lines of text in UTF-8"));
            session->failed = true;
            return;
        }
        if (byte == '\n' || byte == '\r' || byte == EOF) {
            session->failed |= !run_line(session, line->str);
            g_string_truncate(line, 0);
        } else {
            g_string_append_c(line, (char)byte);
        }
    }
    if (is_empty)
        program_complain("%s", _("there were no commands, in the arguments or on standard input; "
                                 "try -functions or -help"));
}

void prompt_run(struct session *session)
{
    if (isatty(STDIN_FILENO))
        run_terminal(session);
    else
        run_pipe(session);
}
