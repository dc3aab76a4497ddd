/* A profile from the totals that the tracer worked out itself.  */

#include "metric/keyed.h"
#include "metric/profile.h"
#include "metric/selection.h"
#include "util/error.h"
#include "util/i18n.h"

struct process_totals {
    struct keyed_rows calls, peers, collectives, files;
};

static void set_call(struct process_totals *totals, const struct summary *summary)
{
    struct call_row *row = keyed_rows_get(&totals->calls, summary->subject, sizeof *row);
    *row = (struct call_row){NO_INDEX,       summary->subject,   NO_INDEX,          0,
                             summary->calls, summary->inclusive, summary->exclusive};
}

static void set_peer(struct process_totals *totals, const struct summary *summary)
{
    struct peer_row *row = keyed_rows_get(&totals->peers, summary->subject, sizeof *row);
    *row = (struct peer_row){summary->subject,
                             summary->sends,
                             summary->receives,
                             summary->sent,
                             summary->received,
                             0,
                             0};
}

static void set_collective(struct process_totals *totals, const struct summary *summary)
{
    struct collective_row *row =
        keyed_rows_get(&totals->collectives, summary->subject, sizeof *row);
    *row = (struct collective_row){summary->subject,
                                   MAX(summary->sends, summary->receives),
                                   summary->sends,
                                   summary->receives,
                                   summary->sent,
                                   summary->received,
                                   0};
}

static void set_file(struct process_totals *totals, const struct summary *summary)
{
    struct file_row *row = keyed_rows_get(&totals->files, summary->subject, sizeof *row);
    *row = (struct file_row){
        .file = summary->subject,
        .count = {[FILE_OPEN] = summary->opens,
                  [FILE_CLOSE] = summary->closes,
                  [FILE_READ] = summary->receives,
                  [FILE_WRITE] = summary->sends,
                  [FILE_SEEK] = summary->seeks},
        .read = summary->received,
        .written = summary->sent,
    };
}

static void (*const setters[])(struct process_totals *totals, const struct summary *summary) = {
    [SUMMARY_FUNCTION] = set_call,
    [SUMMARY_MESSAGES] = set_peer,
    [SUMMARY_COLLECTIVE] = set_collective,
    [SUMMARY_FILE] = set_file};

struct intake {
    const struct profile *profile;
    const struct reading *reading;
    struct process_totals *totals; /* by process */
};

static void take_summary(void *data, const struct summary *summary)
{
    const struct intake *intake = data;
    if (!intake->reading->missing->len && intake->profile->selected[summary->process])
        setters[summary->kind](&intake->totals[summary->process], summary);
}

static void store(struct profile *profile, uint32_t process, struct process_totals *totals)
{
    profile->calls.of[process] = keyed_rows_take(&totals->calls);
    profile->collectives.of[process] = keyed_rows_take(&totals->collectives);
    profile->files.of[process] = keyed_rows_take(&totals->files);
    struct rows *peers = &profile->peers.of[process];
    *peers = keyed_rows_take(&totals->peers);
    /* Beside totals by peer, the one for all peers would count each message twice.  */
    if (peers->count > 1 &&
        ((const struct peer_row *)peers->data)[peers->count - 1].peer == NO_INDEX)
        peers->count--;

    /* Summaries have no time line: a process lives as long as its functions take.  */
    struct lifetime life = {0};
    FOR_EACH_ROW (struct call_row, row, &profile->calls, process) {
        enum role role = profile->definitions->functions[row->function].role;
        life.last = add_saturating(life.last, row->exclusive);
        if (role != ROLE_STARTUP) {
            life.role_ticks[role] = add_saturating(life.role_ticks[role], row->exclusive);
            life.work_end = add_saturating(life.work_end, row->exclusive);
        }
    }
    if (profile->calls.of[process].count)
        profile->lifetimes.of[process] = (struct rows){g_memdup2(&life, sizeof life), 1};
    profile->end = MAX(profile->end, life.last);
}

static bool read_streams(const struct trace *trace, struct profile *profile,
                         struct reading *reading, GError **error)
{
    uint32_t process_count = trace->definitions->process_count;
    g_autofree struct process_totals *totals = g_new0(struct process_totals, process_count);
    struct intake intake = {profile, reading, totals};
    bool read = true;
    for (uint32_t stream = 0; read && stream < trace->stream_count; stream++)
        if (selection_needs_stream(profile->selected, &trace->streams[stream]))
            read = trace_read_summaries(trace, stream, reading, take_summary, &intake, error);
    for (uint32_t process = 0; process < process_count; process++)
        store(profile, process, &totals[process]);
    return read;
}

static struct profile *read_once(const struct trace *trace, const struct scan_options *options,
                                 GArray *missing, GError **error)
{
    struct profile *profile = profile_new(trace->definitions);
    profile->from_summaries = true;
    g_free(profile->selected);
    profile->selected = selection_of_processes(trace->definitions, options->processes);
    diagnostics_merge(profile->diagnostics, trace->diagnostics);
    struct reading reading = {options->buffer_size, profile->diagnostics, .missing = missing};
    if (!read_streams(trace, profile, &reading, error))
        g_clear_pointer(&profile, profile_free);
    return profile;
}

struct profile *profile_from_summaries(struct trace *trace, const struct scan_options *options,
                                       GError **error)
{
    const struct definitions *definitions = trace->definitions;
    if (!trace->has_summaries) {
        fail(error, _("%s: this trace (%s) has no statistics, only events"), definitions->path,
             definitions->format);
        return NULL;
    }
    if (options->interval.has_from || options->interval.has_to) {
        fail(error, _("%s: statistics cover the whole run, so an interval needs the events"),
             definitions->path);
        return NULL;
    }
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(struct missing_id));
    struct profile *profile = NULL;
    while ((profile = read_once(trace, options, missing, error)) && missing->len) {
        profile_free(profile);
        trace_define_missing(trace, missing);
        g_array_set_size(missing, 0);
    }
    if (profile &&
        !(selection_check(trace->definitions, options->processes, profile->diagnostics, error) &&
          profile_link_paths(profile, error)))
        g_clear_pointer(&profile, profile_free);
    return profile;
}
