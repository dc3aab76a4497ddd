#include "trace/otf1/notes.h"

#include <inttypes.h>

static const struct {
    const char *keyword;
    size_t number_count;
    uint64_t largest;
} kinds[NOTE_KIND_COUNT] = {
    [NOTE_SHRUNK_FROM] = {"OTFUTILS::SHRUNK_FROM", 1, UINT32_MAX},
    [NOTE_STREAM_BYTES] = {"OTFUTILS::STREAM_BYTES", 1, UINT64_MAX},
    [NOTE_PROCESS] = {"OTFUTILS::PROCESS", 2, UINT32_MAX},
    [NOTE_MEMBERS] = {"OTFUTILS::MEMBERS", 1, UINT32_MAX},
};

bool note_parse(const struct field_value *comment, struct note *note)
{
    g_autofree char *text = g_strndup(comment->length ? comment->text : "", comment->length);
    char *rest = text;
    const char *keyword = strsep(&rest, " ");
    *note = (struct note){0};
    while (strcmp(keyword, kinds[note->kind].keyword) != 0)
        if (++note->kind == NOTE_KIND_COUNT)
            return false;
    for (size_t i = 0; i < kinds[note->kind].number_count; i++)
        if (!rest || !parse_integer(strsep(&rest, " "), 0, kinds[note->kind].largest,
                                    &note->numbers[i], NULL))
            return false;
    if (rest)
        note->name =
            (struct field_value){.text = comment->text + (rest - text), .length = strlen(rest)};
    return true;
}

void note_format(const struct note *note, GString *text)
{
    g_string_append_printf(text, "DCMT\"%s", kinds[note->kind].keyword);
    for (size_t i = 0; i < kinds[note->kind].number_count; i++)
        g_string_append_printf(text, " %" PRIu64, note->numbers[i]);
    if (note->name.length)
        g_string_append_printf(text, " %.*s", (int)note->name.length, note->name.text);
    g_string_append(text, "\"\n");
}
