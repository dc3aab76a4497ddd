#include "trace/stored.h"

const struct stored_format *stored_format_of(const struct trace *trace)
{
    static const struct stored_format *const formats[FORMAT_COUNT] = {
        [FORMAT_OTF1] = &otf1_stored_format,
#ifdef HAVE_OTF2
        [FORMAT_OTF2] = &otf2_stored_format,
#endif
    };
    return formats[trace->format->id];
}

struct stored_reader *stored_reader_new(size_t size)
{
    struct stored_reader *reader = g_malloc0(size);
    reader->names = g_array_new(FALSE, FALSE, sizeof(struct stored_name));
    return reader;
}

void stored_reader_free(struct stored_reader *reader)
{
    g_array_unref(reader->names);
    idmap_clear(&reader->known_names);
    g_free(reader);
}

uint32_t stored_reader_name(struct stored_reader *reader, bool is_counter, struct stored_name name)
{
    uint64_t key = idmap_pair(is_counter, name.id);
    uint32_t place = idmap_get(&reader->known_names, key);
    if (place != NO_INDEX)
        return place;
    idmap_set(&reader->known_names, key, reader->names->len);
    g_array_append_val(reader->names, name);
    return reader->names->len - 1;
}

struct channel_key stored_message_channel(const struct definitions *definitions, uint32_t process,
                                          uint32_t peer, struct channel_key rest)
{
    if (peer == NO_INDEX)
        return (struct channel_key){0};
    rest.kind = CHANNEL_MESSAGES;
    rest.sender = definitions_rank_of(definitions, rest.receives ? peer : process);
    rest.receiver = definitions_rank_of(definitions, rest.receives ? process : peer);
    return rest;
}

bool stored_is_increment(const struct definitions *definitions, uint32_t counter)
{
    if (counter == NO_INDEX || !definitions->counters[counter].accumulates)
        return false;
    enum counter_scope scope = definitions->counters[counter].scope;
    return scope == SCOPE_LAST || scope == SCOPE_NEXT;
}
