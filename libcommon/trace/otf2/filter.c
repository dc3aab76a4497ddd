/* Score-P's filters: blocks for files and for regions, in which patterns follow EXCLUDE or INCLUDE.
   The last pattern that matches holds.  A backslash takes the meaning from a blank, a '#' or a
   character of patterns.  */
#include "trace/filter.h"

#include "util/error.h"
#include "util/i18n.h"

enum block {
    BLOCK_NONE,
    BLOCK_FILES,
    BLOCK_REGIONS
};

enum word {
    WORD_BEGIN,
    WORD_END,
    WORD_EXCLUDE,
    WORD_INCLUDE,
    WORD_MANGLED,
    WORD_PATTERN
};

static const struct keyword {
    const char *text;
    enum word word;
    enum block block;
} keywords[] = {
    {"SCOREP_FILE_NAMES_BEGIN", WORD_BEGIN, BLOCK_FILES},
    {"SCOREP_FILE_NAMES_END", WORD_END, BLOCK_FILES},
    {"SCOREP_REGION_NAMES_BEGIN", WORD_BEGIN, BLOCK_REGIONS},
    {"SCOREP_REGION_NAMES_END", WORD_END, BLOCK_REGIONS},
    {"EXCLUDE", WORD_EXCLUDE, BLOCK_NONE},
    {"INCLUDE", WORD_INCLUDE, BLOCK_NONE},
    {"MANGLED", WORD_MANGLED, BLOCK_REGIONS},
    {"DEMANGLED", WORD_MANGLED, BLOCK_REGIONS},
    {NULL, WORD_PATTERN, BLOCK_NONE},
};

static const struct keyword *look_up(const char *text)
{
    const struct keyword *keyword = keywords;
    while (keyword->text && strcmp(keyword->text, text) != 0)
        keyword++;
    return keyword;
}

static bool can_name(const struct definitions *definitions, uint32_t function)
{
    /* Score-P records the regions of all other paradigms whatever the filter says.  */
    static const char *const filtered[] = {"Application", "User",        "CUDA",   "CUDA kernels",
                                           "HIP",         "HIP kernels", "Kokkos", NULL};
    const struct function *subject = &definitions->functions[function];
    return !strpbrk(subject->name, "\r\n") &&
           g_strv_contains(filtered, definitions->groups[subject->group].name);
}

static char *spell(const char *const *names)
{
    GString *pattern = g_string_new(look_up(names[0])->text ? "\\" : "");
    for (const char *next = names[0]; *next; next++) {
        /* A backslash must not end a line, and nobody sees a blank that does.  */
        if (*next == '\\' || (!next[1] && g_ascii_isspace(*next)))
            g_string_append_printf(pattern, "[\\%c]", *next);
        else
            g_string_append_printf(pattern, "%s%c", strchr("*?[]# \t", *next) ? "\\" : "", *next);
    }
    return g_string_free(pattern, FALSE);
}

struct parser {
    struct filter *filter;
    enum block block;
    enum word rule; /* WORD_EXCLUDE or WORD_INCLUDE, once the block has had one */
};

static void note_pattern(const struct parser *parser, const char *pattern)
{
    if (parser->rule == WORD_EXCLUDE) {
        g_hash_table_add(parser->filter->hidden, g_strdup(pattern));
        return;
    }
    name_set_add(&parser->filter->functions, pattern);
    if (strcmp(pattern, "*") == 0)
        g_hash_table_remove_all(parser->filter->hidden);
}

static bool parse_word(struct parser *parser, const char *text)
{
    const struct keyword *keyword = look_up(text);
    enum block block = parser->block;
    switch (keyword->word) {
    case WORD_BEGIN:
        *parser = (struct parser){parser->filter, keyword->block, WORD_BEGIN};
        return block == BLOCK_NONE;
    case WORD_END:
        *parser = (struct parser){parser->filter, BLOCK_NONE, WORD_BEGIN};
        return block == keyword->block;
    case WORD_EXCLUDE:
    case WORD_INCLUDE:
        parser->rule = keyword->word;
        return block != BLOCK_NONE;
    case WORD_MANGLED:
        return block == keyword->block && parser->rule != WORD_BEGIN;
    default:
        if (block == BLOCK_REGIONS && parser->rule != WORD_BEGIN)
            note_pattern(parser, text);
        return parser->rule != WORD_BEGIN;
    }
}

/* The next word of a line, for g_free, or NULL.  */
static char *take_word(const char **next)
{
    const char *start = *next + strspn(*next, " \t"), *end = start;
    while (*end && (!strchr("# \t", *end) || (end > start && end[-1] == '\\')))
        end++;
    *next = end;
    return end > start ? g_strndup(start, (size_t)(end - start)) : NULL;
}

static bool parse(struct filter *filter, GError **error)
{
    struct parser parser = {.filter = filter};
    for (size_t i = 0; filter->lines[i]; i++) {
        for (const char *next = filter->lines[i];;) {
            g_autofree char *word = take_word(&next);
            if (!word)
                break;
            if (!parse_word(&parser, word))
                return fail(error,
                            _("%s:%zu: an OTF2 trace needs a Score-P filter, in which '%s' cannot "
                              "stand here; keywords are in capitals, and comments follow '#'"),
                            filter->path, i + 1, word);
        }
    }
    return parser.block == BLOCK_NONE ||
           fail(error, _("%s: ends within a block; %s is missing"), filter->path,
                parser.block == BLOCK_FILES ? "SCOREP_FILE_NAMES_END" : "SCOREP_REGION_NAMES_END");
}

const struct filter_syntax scorep_filter_syntax = {
    .deepest = UINT32_MAX,
    .longest = SIZE_MAX,
    .can_name = can_name,
    .spell = spell,
    .parse = parse,
    .opening = "SCOREP_REGION_NAMES_BEGIN\n",
    .before_rule = "  EXCLUDE ",
    .after_rule = "\n",
    .closing = "SCOREP_REGION_NAMES_END\n",
};
