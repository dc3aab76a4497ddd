#include "saved/document.h"

#include <errno.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/number.h"
#include "util/plain.h"

#define BLANKS " \t\r\n"

enum {
    /* Of a line, so that what is not JSON is refused at once.  */
    PIECE = 1 << 16,
    WIDEST_PLAIN_ROW = 32,
    /* So many cannot overflow.  */
    MOST_DIGITS = 19
};

struct parser {
    struct document *document;
    struct json_tokener *tokener;
    struct plain_rows *rows; /* of the table whose heading or plain row was the last line */
    size_t line;
    bool begun, ours;

    /* Of the text that the tokener has had.  */
    bool in_string, escaped;
    bool in_fraction; /* or in an exponent */
    uint128 integer;  /* the digits at its end, until they pass 64 bits */
};

bool document_fail_foreign(GError **error)
{
    return fail(error, _("this is not a profile that otfprofile --json saved"));
}

/* Only a row that a comma follows, so that the rest is still JSON.  */
static bool take_plain_row(struct plain_rows *rows, const char *text)
{
    uint64_t cells[WIDEST_PLAIN_ROW];
    guint width = 0;
    for (char before = '['; *text == before && width < WIDEST_PLAIN_ROW; before = ',') {
        const char *start = ++text;
        uint64_t value = 0;
        for (; *text >= '0' && *text <= '9'; text++)
            value = 10 * value + (uint64_t)(*text - '0');
        if (text == start || text - start > MOST_DIGITS)
            return false;
        cells[width++] = value;
    }
    if (!width || (rows->count && width != rows->width) ||
        (strcmp(text, "],\n") != 0 && strcmp(text, "],\r\n") != 0))
        return false;
    if (!rows->cells)
        rows->cells = g_array_new(FALSE, FALSE, sizeof *cells);
    g_array_append_vals(rows->cells, cells, width);
    rows->width = width;
    rows->count++;
    return true;
}

/* If LINE is the heading of a table that has no plain rows yet, the place for them.  */
static struct plain_rows *rows_after(struct document *document, const char *line)
{
    if (*line != '"' ||
        !(g_str_has_suffix(line, "\"rows\":[\n") || g_str_has_suffix(line, "\"rows\":[\r\n")))
        return NULL;
    for (enum table_id id = 0; id < SAVED_TABLES; id++) {
        g_autofree char *start = g_strdup_printf("\"%s\":{\"columns\":[", saved_tables[id].key);
        if (g_str_has_prefix(line, start) && !document->plain[id].count)
            return &document->plain[id];
    }
    return NULL;
}

/* The end of the first integer in TEXT that has more than 64 bits, or else of TEXT.  */
static const char *skip_exact(struct parser *parser, const char *text)
{
    for (; *text; text++) {
        if (parser->in_string) {
            parser->in_string = parser->escaped || *text != '"';
            parser->escaped = !parser->escaped && *text == '\\';
        } else if (g_ascii_isdigit(*text)) {
            if (!parser->in_fraction && parser->integer <= UINT64_MAX)
                parser->integer = 10 * parser->integer + (unsigned)(*text - '0');
        } else {
            bool too_large = parser->integer > UINT64_MAX;
            parser->integer = 0;
            parser->in_fraction = strchr(parser->in_fraction ? "eE+-" : ".eE", *text);
            if (too_large && !parser->in_fraction)
                break;
            parser->in_string = *text == '"';
        }
    }
    return text;
}

/* Moves *TEXT past what the tokener takes.  json-c would clamp an integer that is too large, so it
   gets that as a real number.  */
static bool tokenise(struct parser *parser, const char **text)
{
    struct json_tokener *tokener = parser->tokener;
    while (**text && !parser->document->root) {
        const char *end = skip_exact(parser, *text);
        parser->document->root = json_tokener_parse_ex(tokener, *text, (int)(end - *text));
        *text += json_tokener_get_parse_end(tokener);
        if (*end && json_tokener_get_error(tokener) == json_tokener_continue)
            json_tokener_parse_ex(tokener, ".0", 2);
        if (!parser->document->root && json_tokener_get_error(tokener) != json_tokener_continue)
            return false;
    }
    return true;
}

/* Returns false if TEXT cannot go on one JSON object.  */
static bool parse_piece(struct parser *parser, const char *text)
{
    struct document *document = parser->document;
    if (parser->rows && take_plain_row(parser->rows, text))
        return true;
    parser->rows = rows_after(document, text);
    parser->ours = parser->ours || strstr(text, SAVED_FORMAT);
    if (!parser->begun) {
        text += plain_mark_length(text);
        text += strspn(text, BLANKS);
        parser->begun = *text == '{';
    }
    return (!parser->begun || tokenise(parser, &text)) && !text[strspn(text, BLANKS)];
}

static bool parse_file(struct parser *parser, FILE *file, GError **error)
{
    g_autofree char *piece = g_malloc(PIECE);
    while (fgets_unlocked(piece, PIECE, file)) {
        size_t length = strlen(piece);
        bool ends_line = length && piece[length - 1] == '\n';
        bool has_zero_byte = !ends_line && length < PIECE - 1 && !feof(file);
        if (!parse_piece(parser, piece) || has_zero_byte)
            return parser->ours
                       ? fail(error, _("the saved profile is damaged: line %zu is not valid JSON"),
                              parser->line)
                       : document_fail_foreign(error);
        parser->line += ends_line;
    }
    if (ferror(file))
        return fail(error, "%s", g_strerror(errno));
    return parser->document->root ||
           fail(error, _("the saved profile is cut short; save it again"));
}

bool document_parse(struct document *document, FILE *file, GError **error)
{
    struct parser parser = {.document = document, .tokener = json_tokener_new(), .line = 1};
    json_tokener_set_flags(parser.tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    bool parsed = parse_file(&parser, file, error);
    json_tokener_free(parser.tokener);
    return parsed;
}

void document_clear(struct document *document)
{
    json_object_put(document->root);
    for (enum table_id id = 0; id < SAVED_TABLES; id++)
        g_clear_pointer(&document->plain[id].cells, g_array_unref);
}
