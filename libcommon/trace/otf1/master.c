#include "trace/otf1/master.h"

#include <errno.h>
#include <stdio.h>

#include "trace/otf1/text.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/plain.h"

static bool check_kind_of_file(const char *path, GError **error)
{
    static const char fonts[][5] = {"OTTO", "true", "ttcf", {0, 1, 0, 0}};
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, _("%s: exists and is not a regular file"), path);
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_errno(error, path, errno);
    char start[4];
    bool whole = fread(start, sizeof start, 1, file) == 1;
    (void)fclose(file);
    for (size_t i = 0; whole && i < G_N_ELEMENTS(fonts); i++)
        if (memcmp(start, fonts[i], sizeof start) == 0)
            return fail(error, _("%s: is an OpenType font, not a trace"), path);
    return true;
}

static bool parse_id(char *text, uint32_t *id)
{
    guint64 value = 0;
    bool valid = g_ascii_string_to_unsigned(g_strstrip(text), 16, 0, UINT32_MAX, &value, NULL);
    *id = (uint32_t)value;
    return valid;
}

uint32_t master_parse_line(char *line, GArray *members)
{
    struct membership member;
    char *rest = line;
    if (!parse_id(strsep(&rest, ":"), &member.stream) || !member.stream || !rest)
        return 0;
    for (char *item; (item = strsep(&rest, ","));) {
        if (!*g_strstrip(item))
            continue;
        if (!parse_id(item, &member.process))
            return 0;
        g_array_append_val(members, member);
    }
    return member.stream;
}

/* Drops those from FIRST on whose process has a stream already.  */
static void drop_repeats(struct text *text, GArray *members, guint first, struct idmap *streams)
{
    struct membership *member = (struct membership *)members->data;
    guint kept = first;
    for (guint i = first; i < members->len; i++) {
        uint32_t earlier = idmap_get(streams, member[i].process);
        if (earlier == NO_INDEX) {
            idmap_set(streams, member[i].process, kept);
            member[kept++] = member[i];
        } else if (member[earlier].stream != member[i].stream) {
            text_report(text, SEVERITY_DAMAGE,
                        _("process %u is listed for a second stream; using the first"),
                        member[i].process);
        }
    }
    g_array_set_size(members, kept);
}

static bool read_line(struct text *text, GArray *members, struct idmap *streams, GError **error)
{
    const char *end = NULL;
    const char *start = text_take_line(text, &end);
    if (text->line == 1)
        start += plain_mark_length(start);
    if (start[0] == 'i' && g_ascii_isxdigit(start[1]))
        return fail(error, _("%s: the streams are multiplexed by IOFSL, which is not supported"),
                    text->source.path);
    g_autofree char *line = g_strndup(start, (size_t)(end - start));
    guint first = members->len;
    if (memchr(start, '\0', (size_t)(end - start)) ||
        (*g_strstrip(line) && !master_parse_line(line, members)))
        text_report(text, SEVERITY_DAMAGE, _("cannot parse this line; skipped it"));
    drop_repeats(text, members, first, streams);
    return true;
}

bool master_read(const char *path, GArray *members, struct diagnostics *diagnostics, GError **error)
{
    if (!check_kind_of_file(path, error))
        return false;
    struct reading reading = {.buffer_size = TRACE_DEFAULT_BUFFER, .diagnostics = diagnostics};
    struct text text;
    text_open(&text, path, &reading);
    text.lenient = true;
    struct idmap streams = {0};
    enum text_status status;
    while ((status = text_fill(&text, error)) == TEXT_READY &&
           read_line(&text, members, &streams, error))
        continue;
    idmap_clear(&streams);
    text_close(&text);
    return status == TEXT_ENDED;
}
