#include "view/terminal-text.h"

#include <string.h>
#include <sys/ioctl.h>

#include "util/text.h"
#include "view/units.h"

#define MICRO_SIGN 0xb5
#define PLAIN_HEADING_WIDTH 80

struct terminal terminal_for(FILE *stream)
{
    struct terminal terminal = {.stream = stream, .unicode = g_get_charset(NULL)};
    const char *columns = g_getenv("COLUMNS");
    uint64_t width = 0;
    struct winsize window;
    if (columns && parse_integer(columns, 1, UINT16_MAX, &width, NULL))
        terminal.width = width;
    else if (ioctl(fileno(stream), TIOCGWINSZ, &window) == 0)
        terminal.width = window.ws_col;
    return terminal;
}

static bool is_plain(const char *text)
{
    while (g_ascii_isprint(*text))
        text++;
    return !*text;
}

/* Invisible marks, such as those that reverse the direction of writing, are spelled out too.  */
static void append_character(GString *shown, const struct terminal *terminal, const char *at)
{
    gunichar character = g_utf8_get_char(at);
    if (character < 0x80 || (terminal->unicode && g_unichar_isprint(character))) {
        g_string_append_unichar(shown, character);
    } else if (character == MICRO_SIGN) {
        g_string_append_c(shown, 'u');
    } else {
        g_string_append_printf(shown, "[U+%04X]", character);
    }
}

void shown_append(GString *shown, const struct terminal *terminal, const char *text)
{
    if (is_plain(text)) {
        g_string_append(shown, text);
        return;
    }
    g_autofree char *printable = text_printable(text);
    for (const char *at = printable; *at; at = g_utf8_next_char(at))
        append_character(shown, terminal, at);
}

static size_t character_width(const char *at)
{
    if ((unsigned char)*at < 0x80)
        return 1;
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t shown_width(const char *shown)
{
    size_t width = 0;
    while (shown[width] && (unsigned char)shown[width] < 0x80)
        width++;
    for (const char *at = shown + width; *at; at = g_utf8_next_char(at))
        width += character_width(at);
    return width;
}

void shown_cut(GString *shown, const struct terminal *terminal, size_t width)
{
    if (shown->len <= width || shown_width(shown->str) <= width)
        return;
    const char *ellipsis = terminal->unicode ? "\u2026" : "...";
    size_t room = width - MIN(width, shown_width(ellipsis));
    size_t tail_room = room / 3;
    const char *head = shown->str;
    for (; room >= tail_room + character_width(head); head = g_utf8_next_char(head))
        room -= character_width(head);
    const char *tail = shown->str + shown->len;
    while (character_width(g_utf8_prev_char(tail)) <= room) {
        tail = g_utf8_prev_char(tail);
        room -= character_width(tail);
    }
    gssize position = head - shown->str;
    g_string_erase(shown, position, tail - head);
    g_string_insert(shown, position, ellipsis);
}

size_t terminal_text_width(const struct terminal *terminal, const char *text)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    shown_append(shown, terminal, text);
    return shown_width(shown->str);
}

/* A word longer than ROOM stays whole, so that a path can be copied.  */
static const char *line_end(const char *line, size_t room)
{
    const char *space = NULL;
    size_t width = 0;
    const char *at = line;
    for (; *at; at = g_utf8_next_char(at)) {
        if (*at == ' ' && !units_joined_at(line, at))
            space = at;
        width += character_width(at);
        if (width > room && space)
            return space;
    }
    return at;
}

void terminal_paragraph(const struct terminal *terminal, const char *lead, const char *text)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    shown_append(shown, terminal, lead);
    (void)fputs(shown->str, terminal->stream);
    size_t indent = shown_width(shown->str);
    size_t room = terminal->width > indent ? terminal->width - indent : SIZE_MAX;
    shown_append(g_string_truncate(shown, 0), terminal, text);
    for (const char *line = shown->str;;) {
        const char *end = line_end(line, room);
        (void)fprintf(terminal->stream, "%.*s\n", (int)(end - line), line);
        line = end + strspn(end, " ");
        if (!*line)
            break;
        (void)fprintf(terminal->stream, "%*s", (int)indent, "");
    }
}

void terminal_heading(const struct terminal *terminal, const char *title)
{
    size_t width = terminal->width ? terminal->width : PLAIN_HEADING_WIDTH;
    g_autoptr(GString) shown = g_string_new(NULL);
    shown_append(shown, terminal, title);
    if (terminal->width)
        shown_cut(shown, terminal, width);
    size_t used = shown_width(shown->str) + 1;
    if (used < width)
        g_string_append_c(shown, ' ');
    for (; used < width; used++)
        g_string_append(shown, terminal->unicode ? "\u2500" : "-");
    (void)fprintf(terminal->stream, "%s\n", shown->str);
}
