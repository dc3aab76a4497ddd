#include "trace/otf1/rewrite-file.h"

#include "trace/shrinker.h"

bool rewrite_file(const char *path, enum file_kind kind, record_test *keeps, void *data, FILE *out,
                  GError **error)
{
    struct reading reading = {.buffer_size = TRACE_DEFAULT_BUFFER,
                              .diagnostics = diagnostics_new()};
    struct line_decoder decoder = {.file = kind};
    g_autoptr(GString) key_values = g_string_new(NULL);
    g_autoptr(GString) copy = g_string_new(NULL);
    struct text text;
    text_open(&text, path, &reading);
    enum text_status status;
    while ((status = text_fill(&text, error)) == TEXT_READY) {
        struct parsed_record parsed = {.text = copy};
        const char *start = text.next;
        line_read(&decoder, &text, &parsed.line);
        if (parsed.line.kind != LINE_RECORD)
            continue;
        /* libotf rejects a CR where an optional field could follow.  */
        const char *end = text.next - 1;
        while (end[-1] == '\r')
            end--;
        g_string_append_c(g_string_append_len(g_string_truncate(copy, 0), start, end - start),
                          '\n');
        if (parsed.line.type == KEY_VALUE) {
            g_string_append(key_values, copy->str);
            continue;
        }
        parsed.place = text_place(&text);
        if (keeps(data, &parsed)) {
            (void)fputs(key_values->str, out);
            (void)fputs(copy->str, out);
        }
        g_string_truncate(key_values, 0);
    }
    text_close(&text);
    line_decoder_clear(&decoder);
    bool done = status == TEXT_ENDED && shrink_check_whole(reading.diagnostics, error);
    diagnostics_free(reading.diagnostics);
    return done;
}
