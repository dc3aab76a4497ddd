/* Markers, as instants.  */
#include "otfdump/timeline/timeline.h"
#include "trace/marker-list.h"

void markers_write(struct timeline *timeline)
{
    const GArray *markers = timeline->markers;
    const struct definitions *definitions = timeline->definitions;
    const struct scan_result *scan = &timeline->dump->scan;
    for (guint i = 0; i < markers->len; i++) {
        const struct listed_marker *marker = &g_array_index(markers, struct listed_marker, i);
        uint32_t process = marker->has_process
                               ? definitions_find_process(definitions, marker->process_id)
                               : NO_INDEX;
        if (marker->time < scan->range.from || marker->time >= scan->range.to ||
            (process != NO_INDEX && !scan->selected[process]))
            continue;
        timeline_begin(timeline, process == NO_INDEX ? "\"ph\":\"i\",\"s\":\"g\"" : "\"ph\":\"i\"",
                       process, timeline_time(timeline, process, marker->time));
        timeline_put_text(timeline, ",\"cat\":\"marker\",\"name\":",
                          marker->name && *marker->name ? marker->name : "marker");
        timeline_put_text(timeline, ",\"args\":{\"text\":", marker->text ? marker->text : "");
        if (marker->duration) {
            buffer_put_string(&timeline->text, ",\"seconds\":");
            buffer_put_seconds(&timeline->text, marker->duration, 0, definitions->ticks_per_second);
        }
        buffer_put_string(&timeline->text, "}}");
        timeline_commit(timeline, UINT64_MAX);
    }
}
