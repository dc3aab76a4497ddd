#include "util/options.h"

#include <getopt.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/idlist.h"
#include "util/quantity.h"
#include "util/spelling.h"
#include "util/workers.h"

/* getopt_long's value for the Nth entry's long name is FIRST_LONG + N.  */
enum {
    OPERAND = 1,
    FIRST_LONG = 256
};
enum {
    HELP_COLUMN = 28,
    HELP_WIDTH = 79
};

struct known_option {
    const struct option_entry *entry;
    void *settings;
};

static void *member(void *settings, size_t offset)
{
    return (char *)settings + offset;
}

bool option_set(void *settings, const struct option_use *use, GError **error)
{
    (void)error;
    *(bool *)member(settings, use->entry->offset) = true;
    return true;
}

bool option_unset(void *settings, const struct option_use *use, GError **error)
{
    (void)error;
    *(bool *)member(settings, use->entry->offset) = false;
    return true;
}

bool option_store(void *settings, const struct option_use *use, GError **error)
{
    (void)error;
    *(const char **)member(settings, use->entry->offset) = use->argument;
    return true;
}

bool option_count(void *settings, const struct option_use *use, GError **error)
{
    return parse_positive(use->argument, INT_MAX, member(settings, use->entry->offset), error);
}

bool option_jobs(void *settings, const struct option_use *use, GError **error)
{
    return parse_positive(use->argument, WORKERS_MOST, member(settings, use->entry->offset), error);
}

bool option_size(void *settings, const struct option_use *use, GError **error)
{
    return parse_size(use->argument, member(settings, use->entry->offset), error);
}

bool option_ranks(void *settings, const struct option_use *use, GError **error)
{
    return idlist_parse_ranks(member(settings, use->entry->offset), use->argument, error);
}

static int argument_rule(const struct option_entry *entry)
{
    if (!entry->argument)
        return no_argument;
    return entry->argument[0] == '[' ? optional_argument : required_argument;
}

static void describe_for_getopt(const struct option_group *groups, GArray *known, GArray *names,
                                GString *letters)
{
    static const char *const colons[] = {
        [no_argument] = "", [required_argument] = ":", [optional_argument] = "::"};
    for (const struct option_group *group = groups; group->entries; group++) {
        for (const struct option_entry *entry = group->entries; entry->name; entry++) {
            struct option name = {entry->name, argument_rule(entry), NULL,
                                  FIRST_LONG + (int)known->len};
            struct known_option option = {entry, group->settings};
            g_array_append_val(names, name);
            g_array_append_val(known, option);
            if (entry->letter)
                g_string_append_printf(letters, "%c%s", entry->letter, colons[name.has_arg]);
        }
    }
}

static const struct option *find_name(const GArray *names, const char *name)
{
    for (const struct option *option = (const struct option *)names->data; option->name; option++)
        if (strcmp(option->name, name) == 0)
            return option;
    return NULL;
}

static size_t count_beginning_with(char *const *words, const char *prefix)
{
    size_t count = 0;
    for (; *words; words++)
        count += g_str_has_prefix(*words, prefix) != 0;
    return count;
}

/* getopt_long prefers a whole name, so each abbreviation that was unique becomes one.  */
static void keep_abbreviations(const char *released, GArray *names, GStringChunk *strings)
{
    g_auto(GStrv) words = g_strsplit(released, " ", -1);
    for (char **word = words; *word; word++) {
        const struct option *whole = find_name(names, *word);
        if (!whole)
            continue;
        struct option alias = *whole;
        for (size_t length = 1; length < strlen(*word); length++) {
            alias.name = g_string_chunk_insert_len(strings, *word, (gssize)length);
            if (count_beginning_with(words, alias.name) == 1)
                g_array_append_val(names, alias);
        }
    }
}

static const struct known_option *find_option(const GArray *known, int value)
{
    for (guint i = 0; value && i < known->len; i++) {
        const struct known_option *option = &g_array_index(known, struct known_option, i);
        if (value == option->entry->letter || value == FIRST_LONG + (int)i)
            return option;
    }
    return NULL;
}

/* The option as the user spelled it.  */
static char *spelling(const struct known_option *option, int value)
{
    return option && value >= FIRST_LONG ? g_strconcat("--", option->entry->name, NULL)
                                         : g_strdup_printf("-%c", value);
}

/* The name in "-name" or "--name=argument".  */
static char *name_in(const char *word)
{
    word += strspn(word, "-");
    return g_strndup(word, strcspn(word, "="));
}

static bool reject_unknown(const GArray *known, const char *word, GError **error)
{
    g_autofree char *typed = name_in(word);
    g_autofree const char **all = g_new0(const char *, known->len + 1);
    g_autoptr(GString) begun = g_string_new(NULL);
    for (guint i = 0; i < known->len; i++) {
        all[i] = g_array_index(known, struct known_option, i).entry->name;
        if (*typed && g_str_has_prefix(all[i], typed))
            g_string_append_printf(begun, "%s--%s", begun->len ? ", " : "", all[i]);
    }
    if (begun->len)
        return fail(error, _("unknown or ambiguous option '%s'; it begins %s"), word, begun->str);
    const char *nearest = spelling_nearest(typed, all);
    if (nearest)
        return fail(error, _("unknown or ambiguous option '%s'; did you mean '--%s'?"), word,
                    nearest);
    return fail(error, _("unknown or ambiguous option '%s'"), word);
}

/* Whether TYPED is more likely the long option NAME than a short one with its argument, as
   "-stmp" and "-ooutput" are.  */
static bool resembles(const char *typed, const char *name)
{
    enum {
        SHORTEST_PART = 3,
        SHORTEST_WITH_SLIP = 6
    };
    size_t length = strlen(typed);
    if (length >= SHORTEST_PART && g_str_has_prefix(name, typed))
        return true;
    if (strlen(name) > SHORTEST_PART && g_str_has_prefix(typed, name))
        return true;
    return length >= SHORTEST_WITH_SLIP && *typed == *name && typed[1] == name[1] &&
           spelling_nearest(typed, (const char *const[]){name, NULL});
}

/* getopt would read "-csv" as "-c -s v".  */
static bool check_dashes(const GArray *known, const char *word, GError **error)
{
    if (!word || word[0] != '-' || word[1] == '-')
        return true;
    g_autofree char *typed = name_in(word);
    const char *meant = NULL;
    for (guint i = 0; i < known->len; i++) {
        const char *name = g_array_index(known, struct known_option, i).entry->name;
        if (strcmp(typed, name) == 0 || (!meant && resembles(typed, name)))
            meant = name;
    }
    return !meant || fail(error, _("'%s' needs two dashes: '--%s'"), word, meant);
}

static bool reject(const GArray *known, int problem, const char *word, GError **error)
{
    const struct known_option *option = find_option(known, optopt);
    g_autofree char *name = optopt ? spelling(option, optopt) : g_strdup(word);
    if (problem == ':')
        return fail(error, _("option '%s' needs an argument"), name);
    if (option)
        return fail(error, _("option '%s' takes no argument"), name);
    if (optopt)
        return fail(error, _("unknown or ambiguous option '%s'"), name);
    return reject_unknown(known, word, error);
}

bool options_parse(const struct option_group *groups, const char *released, int argc, char **argv,
                   GPtrArray *operands, GError **error)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(struct known_option));
    g_autoptr(GArray) names = g_array_new(TRUE, FALSE, sizeof(struct option));
    /* "-" keeps the words in order, and ":" leaves the messages to us.  */
    g_autoptr(GString) letters = g_string_new("-:");
    describe_for_getopt(groups, known, names, letters);
    g_autoptr(GStringChunk) abbreviations = g_string_chunk_new(1024);
    keep_abbreviations(released, names, abbreviations);

    optind = 0;
    while (true) {
        if (!check_dashes(known, argv[MIN(MAX(optind, 1), argc)], error))
            return false;
        int value = getopt_long(argc, argv, letters->str, (struct option *)names->data, NULL);
        if (value == -1)
            break;
        if (value == OPERAND) {
            g_ptr_array_add(operands, optarg);
            continue;
        }
        const struct known_option *option = find_option(known, value);
        if (!option)
            return reject(known, value, argv[optind - 1], error);
        struct words rest = {argv + optind};
        struct option_use use = {option->entry, option->entry->argument ? optarg : NULL, &rest};
        if (!option->entry->apply(option->settings, &use, error)) {
            g_autofree char *name = spelling(option, value);
            g_prefix_error(error, "%s: ", name);
            return false;
        }
        optind = (int)(rest.next - argv);
    }
    while (optind < argc)
        g_ptr_array_add(operands, argv[optind++]);
    return true;
}

/* Continues a line that has reached COLUMN.  */
static void print_wrapped(const char *text, long column, FILE *out)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        long length = g_utf8_strlen(*word, -1);
        if (word == words ? column > HELP_COLUMN - 2 : column + 1 + length > HELP_WIDTH) {
            (void)fputc('\n', out);
            column = 0;
        }
        long gap = MAX(HELP_COLUMN - column, 1);
        (void)fprintf(out, "%*s%s", (int)gap, "", *word);
        column += gap + length;
    }
    (void)fputc('\n', out);
}

static void print_entry(const struct option_entry *entry, FILE *out)
{
    g_autoptr(GString) usage = g_string_new("      ");
    if (entry->letter)
        g_string_printf(usage, "  -%c, ", entry->letter);
    g_string_append_printf(usage, "--%s", entry->name);
    if (entry->argument)
        g_string_append_printf(usage, " %s", entry->argument);
    (void)fputs(usage->str, out);
    print_wrapped(_(entry->help), (long)usage->len, out);
}

void options_print_help(const struct option_group *groups, FILE *out)
{
    for (const struct option_group *group = groups; group->entries; group++) {
        (void)fprintf(out, "\n%s\n", _(group->title));
        for (const struct option_entry *entry = group->entries; entry->name; entry++)
            print_entry(entry, out);
    }
}
