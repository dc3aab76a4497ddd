/* Who sends to whom.  */
#include "otfprofile/html/parts.h"

/* Beyond these, a square would be smaller than a pixel, or the squares too many for the file.  */
enum {
    MOST_COLUMNS = 512,
    MOST_DENSE_COLUMNS = 256
};

struct square {
    uint128 messages, bytes;
};

/* Returns the squares by sender, then receiver.  */
static struct square *gather(const struct profile *profile, const struct parts *parts)
{
    size_t count = parts->list->len;
    g_autofree uint32_t *part_of = g_new0(uint32_t, profile->definitions->process_count);
    for (guint i = 0; i < count; i++)
        for (uint32_t member = 0; member < parts_at(parts, i)->size; member++)
            part_of[parts_at(parts, i)->members[member]] = i;

    struct square *squares = g_new0(struct square, count * count);
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        FOR_EACH_ROW (struct peer_row, row, &profile->peers, process) {
            if (row->peer == NO_INDEX)
                continue;
            struct square *out = &squares[part_of[process] * count + part_of[row->peer]];
            out->messages += row->sends;
            out->bytes += row->sent;
            /* Of a sender that was not read, only the receives tell.  */
            if (!profile->selected[row->peer]) {
                struct square *in = &squares[part_of[row->peer] * count + part_of[process]];
                in->messages += row->receives;
                in->bytes += row->received;
            }
        }
    return squares;
}

void data_add_matrix(struct json *json, const struct page *page)
{
    const struct profile *profile = page->profile;
    size_t pairs = 0;
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        FOR_EACH_ROW (struct peer_row, row, &profile->peers, process)
            pairs += row->peer != NO_INDEX;
    if (!pairs) {
        json_null(json, "matrix");
        return;
    }
    bool dense = pairs > (size_t)MOST_DENSE_COLUMNS * MOST_DENSE_COLUMNS;
    g_autoptr(GArray) columns = totals_matrix_columns(profile);
    struct parts parts = parts_cut(page, columns, dense ? MOST_DENSE_COLUMNS : MOST_COLUMNS);
    g_autofree struct square *squares = gather(profile, &parts);

    json_begin_object(json, "matrix");
    parts_describe(json, page, &parts);
    json_begin_array(json, "squares");
    for (size_t i = 0; i < (size_t)parts.list->len * parts.list->len; i++)
        if (squares[i].messages) {
            json_integer(json, NULL, i);
            json_integer(json, NULL, squares[i].messages);
            json_integer(json, NULL, squares[i].bytes);
        }
    json_end_array(json);
    json_end_object(json);
    parts_clear(&parts);
}
