#include "otfprofile/report/latex-text.h"

#include <string.h>

#include "util/text.h"

#define ELLIPSIS "\u2026"
#define LONGEST_WORD_EM 18.0
/* More would not fit on a page, or in TeX's input buffer.  */
#define LONGEST_TEXT_EM 2000.0
#define MOST_CELL_LINES 40
#define LONGEST_RUN 6

/* Of Latin Modern Roman 9 from the blank to the tilde, in hundredths of an em.  */
static const unsigned char ascii_widths[] = {
    35, 29, 39, 86, 52, 86, 80, 30,  40, 40, 52, 80, 29, 35, 29, 52, 52, 52, 52, 52, 52, 52, 52, 52,
    52, 52, 29, 29, 80, 80, 80, 49,  80, 78, 73, 75, 79, 70, 68, 81, 78, 38, 53, 80, 65, 95, 78, 80,
    70, 80, 76, 58, 75, 78, 78, 106, 78, 78, 63, 29, 52, 29, 56, 78, 52, 52, 58, 46, 58, 46, 32, 52,
    58, 29, 32, 55, 29, 86, 58, 52,  58, 55, 41, 41, 40, 58, 55, 75, 55, 55, 46, 52, 29, 52, 56};

static const char *const escapes[128] = {
    ['\\'] = "\\textbackslash{}",
    ['{'] = "\\{",
    ['}'] = "\\}",
    ['_'] = "\\_",
    ['%'] = "\\%",
    ['$'] = "\\$",
    ['#'] = "\\#",
    ['&'] = "\\&",
    ['~'] = "\\textasciitilde{}",
    ['^'] = "\\textasciicircum{}",
    ['"'] = "\\textquotedbl{}",
    ['\''] = "\\textquotesingle{}",
    ['`'] = "\\textasciigrave{}",
    /* After the end of a row or an item, these would be read as an option.  */
    ['['] = "{[}",
    [']'] = "{]}",
    ['*'] = "{*}",
};

/* What LaTeX can set in T1 and TS1, beyond ASCII.  */
static bool is_in_font(gunichar character)
{
    static const gunichar ranges[][2] = {
        {0xa0, 0xac},     {0xae, 0x125},    {0x128, 0x137},   {0x139, 0x13e},   {0x141, 0x148},
        {0x14a, 0x165},   {0x168, 0x17e},   {0x2013, 0x2014}, {0x2018, 0x201a}, {0x201c, 0x201e},
        {0x2022, 0x2022}, {0x2026, 0x2026}, {0x20ac, 0x20ac}, {0x2192, 0x2192},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

void latex_printf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stream, format, arguments);
    va_end(arguments);
}

struct quantity latex_real(double number)
{
    struct quantity real;
    g_ascii_formatd(real.text, sizeof real.text, "%.3f", number);
    return real;
}

/* TEXT with only characters that the font has.  */
static char *settable(const char *text)
{
    g_autofree char *printable = text_printable(text);
    GString *result = g_string_new(NULL);
    for (const char *at = printable; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80 || is_in_font(character))
            g_string_append_unichar(result, character);
        else
            g_string_append_printf(result, "[U+%04X]", character);
    }
    return g_string_free(result, FALSE);
}

static double character_em(const char *at)
{
    if (*at >= ' ' && *at <= '~')
        return ascii_widths[*at - ' '] / 100.0;
    return g_unichar_islower(g_utf8_get_char(at)) ? 0.6 : 1.03;
}

static double span_em(const char *text, size_t length)
{
    double em = 0;
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at))
        em += character_em(at);
    return em;
}

double latex_width(const char *text, double font_size)
{
    g_autofree char *shown = settable(text);
    return span_em(shown, strlen(shown)) * font_size;
}

static char *settable_within(const char *text, double em)
{
    g_autofree char *shown = settable(text);
    if (span_em(shown, strlen(shown)) <= em + 0.01)
        return g_steal_pointer(&shown);
    double room = MAX(0, em - character_em(ELLIPSIS));
    double tail_room = room / 3;
    const char *head = shown;
    for (; room - character_em(head) >= tail_room; head = g_utf8_next_char(head))
        room -= character_em(head);
    const char *tail = shown + strlen(shown);
    while (tail > head && character_em(g_utf8_prev_char(tail)) <= room) {
        tail = g_utf8_prev_char(tail);
        room -= character_em(tail);
    }
    return g_strdup_printf("%.*s" ELLIPSIS "%s", (int)(head - shown), shown, tail);
}

static bool forms_ligature(const char *at)
{
    return (strchr("-<>,", *at) && at[1] == *at) || (*at == 'f' && at[1] && strchr("fil", at[1]));
}

static void write_character(FILE *stream, const char *at)
{
    unsigned char byte = (unsigned char)*at;
    if (byte < G_N_ELEMENTS(escapes) && escapes[byte])
        (void)fputs(escapes[byte], stream);
    else
        (void)fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), stream);
    if (forms_ligature(at))
        (void)fputs("{}", stream);
}

static void write_word(FILE *stream, const char *word, size_t length, bool breakable)
{
    unsigned run = 0;
    for (const char *at = word; at < word + length; at = g_utf8_next_char(at)) {
        if (breakable && at > word) {
            bool at_joint = strchr("_:,(</;]", at[-1]) && *at != at[-1];
            if (at_joint || ++run == LONGEST_RUN) {
                (void)fputs(at_joint ? "\\joint " : "\\cut ", stream);
                run = 0;
            }
        }
        write_character(stream, at);
    }
}

static void write_words(FILE *stream, const char *text, double text_em, double word_em)
{
    g_autofree char *shown = settable_within(text, text_em);
    for (const char *at = shown; *at;) {
        size_t length = strcspn(at, " ");
        write_word(stream, at, length, span_em(at, length) > word_em);
        at += length;
        if (*at != ' ')
            break;
        if (at == shown || at[-1] == ' ')
            (void)fputs("\\ ", stream);
        else
            (void)fputc(units_joined_at(shown, at) ? '~' : ' ', stream);
        at++;
    }
}

void latex_text(FILE *stream, const char *text)
{
    write_words(stream, text, LONGEST_TEXT_EM, LONGEST_WORD_EM);
}

void latex_text_between(FILE *stream, const char *before, const char *text, const char *after)
{
    (void)fputs(before, stream);
    latex_text(stream, text);
    (void)fputs(after, stream);
}

void latex_text_narrow(FILE *stream, const char *text, double font_size, double width)
{
    write_words(stream, text, MOST_CELL_LINES * width / font_size, width / font_size);
}

void latex_label(FILE *stream, const char *text, double font_size, double width)
{
    (void)fputc('{', stream);
    write_words(stream, text, width / font_size, G_MAXDOUBLE);
    (void)fputc('}', stream);
}
