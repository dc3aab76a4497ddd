#include "trace/otf1/rewrite-file.h"

#include "trace/otf1/reader.h"
#include "trace/shrinker.h"

bool rewrite_file(const char *path, enum file_kind kind, record_test *keeps, void *data, FILE *out,
                  GError **error)
{
    struct reading reading = {.buffer_size = TRACE_DEFAULT_BUFFER,
                              .diagnostics = diagnostics_new()};
    g_autoptr(GString) key_values = g_string_new(NULL);
    g_autoptr(GString) copy = g_string_new(NULL);
    struct reader reader;
    reader_open(&reader, path, kind, READ_MENDED, &reading);
    while (reader_has_line(&reader, error)) {
        struct parsed_record parsed = {.text = copy};
        reader_read(&reader, &parsed.line);
        if (parsed.line.kind != LINE_RECORD)
            continue;
        /* libotf rejects a CR where an optional field could follow.  */
        const char *start = reader.start, *end = reader.text.next - 1;
        while (end[-1] == '\r')
            end--;
        g_string_append_c(g_string_append_len(g_string_truncate(copy, 0), start, end - start),
                          '\n');
        if (parsed.line.type == KEY_VALUE) {
            g_string_append(key_values, copy->str);
            continue;
        }
        parsed.place = text_place(&reader.text);
        if (keeps(data, &parsed)) {
            (void)fputs(key_values->str, out);
            (void)fputs(copy->str, out);
        }
        g_string_truncate(key_values, 0);
    }
    bool done = reader_close(&reader) && shrink_check_whole(reading.diagnostics, error);
    diagnostics_free(reading.diagnostics);
    return done;
}
