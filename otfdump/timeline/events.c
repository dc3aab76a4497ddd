/* The text of events, on its way to the output or to being measured.  */
#include "otfdump/timeline/timeline.h"

enum {
    FLUSH_SIZE = 1 << 16
};

uint64_t timeline_time(const struct timeline *timeline, uint32_t process, uint64_t ticks)
{
    if (process != NO_INDEX)
        ticks = clocks_correct(&timeline->messages.clocks, process, ticks);
    uint64_t origin = timeline->origin, resolution = timeline->definitions->ticks_per_second;
    uint128 scaled = (uint128)(MAX(ticks, origin) - origin) * NANOSECONDS_A_SECOND;
    return (uint64_t)MIN((scaled + resolution / 2) / resolution, INT64_MAX);
}

bool timeline_admits(struct timeline *timeline, enum item item, uint64_t weight)
{
    timeline->items[item]++;
    timeline->left_out[item] += weight < timeline->minimum;
    return weight >= timeline->minimum;
}

void timeline_put_text(struct timeline *timeline, const char *lead, const char *text)
{
    buffer_put_string(&timeline->text, lead);
    jsonl_writer.quote(&timeline->text, text, strlen(text));
}

void timeline_begin(struct timeline *timeline, const char *head, uint32_t process, uint64_t time)
{
    const struct definitions *definitions = timeline->definitions;
    struct buffer *text = &timeline->text;
    buffer_put_string(text, timeline->has_events ? ",\n{" : "\n{");
    timeline->has_events = true;
    buffer_put_string(text, head);
    if (process != NO_INDEX) {
        uint32_t rank = definitions_rank_of(definitions, process);
        buffer_put_number(&timeline->text, ",\"pid\":", definitions->processes[rank].id);
        buffer_put_number(&timeline->text, ",\"tid\":", definitions->processes[process].id);
    }
    buffer_put_number(&timeline->text, ",\"ts\":", time / 1000);
    if (time % 1000) {
        /* A leading 1 keeps the zeros, and makes room for the point.  */
        buffer_put_unsigned(text, 1000 + time % 1000);
        text->text[text->length - 4] = '.';
    }
}

void timeline_commit(struct timeline *timeline, uint64_t weight)
{
    if (timeline->sizes) {
        sizes_add(timeline->sizes, weight, timeline->text.length);
        timeline->text.length = 0;
    } else if (timeline->text.length >= FLUSH_SIZE) {
        dump_flush(timeline->dump, &timeline->text);
    }
}
