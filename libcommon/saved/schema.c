#include "saved/schema.h"

/* Defines the function NAME, which spells the values of an enum.  */
#define WORDS(name, ...)                                                                           \
    static const char *name(unsigned value)                                                        \
    {                                                                                              \
        static const char *const words[] = {__VA_ARGS__};                                          \
        return value < G_N_ELEMENTS(words) ? words[value] : NULL;                                  \
    }

WORDS(process_kind_word, "rank", "thread", "device", "metric")
WORDS(role_word, "work", "mpi", "polling", "thread_wait", "tracer", "startup", "runtime",
      "device_wait", "idle")
WORDS(construct_word, "none", "thread_root", "idle", "fork", "parallel", "barrier", "critical",
      "critical_body", "lock", "unlock", "pthread_barrier", "condition", "thread_create",
      "thread_join", "task_create", "task", "taskwait", "kernel", "device_transfer", "launch",
      "device_enqueue", "device_copy", "device_sync")
WORDS(milestone_word, "none", "init", "finalize")
WORDS(value_type_word, "unsigned", "signed", "real")
WORDS(scope_word, "start", "point", "last", "next")
WORDS(class_word, "barrier", "one_to_all", "all_to_one", "all_to_all", "unknown")
WORDS(severity_word, "none", "note", "warning", "damage")

static const char *pattern_word(unsigned value)
{
    return value < WAIT_PATTERN_COUNT ? wait_pattern_key(value) : NULL;
}

/* The start of a struct field for MEMBER of struct ROW, under its own name or under KEY.  */
#define FIELD(row, member, kind) NAMED(#member, row, member, kind)
#define NAMED(name, row, member, kind)                                                             \
    .key = (name), .offset = offsetof(struct row, member), .type = FIELD_##kind

/* Where the rows of a table are.  */
#define OWN(type) sizeof(type), HOME_OWN
#define DEFINED(array, count)                                                                      \
    sizeof *(struct definitions){0}.array, HOME_DEFINITIONS, offsetof(struct definitions, array),  \
        offsetof(struct definitions, count)
#define PER_PROCESS(table, row)                                                                    \
    sizeof(struct row), HOME_PROCESS_TABLE, offsetof(struct profile, table)

/* clang-format off */
#define COLUMNS(...) .fields = (const struct field[]){__VA_ARGS__, {0}}

const struct table_schema saved_tables[SAVED_TABLES] = {
    [SAVED_TRACE] = {"trace", OWN(struct profile), COLUMNS(
        {FIELD(definitions, path, STRING), .in_definitions = true},
        {FIELD(definitions, format, STRING), .in_definitions = true},
        {FIELD(definitions, creator, STRING), .in_definitions = true},
        {FIELD(definitions, ticks_per_second, UINT64), .in_definitions = true},
        {FIELD(definitions, resolution_assumed, BOOL), .in_definitions = true},
        {FIELD(definitions, date, UINT64), .in_definitions = true, .added = true},
        {FIELD(profile, origin, UINT64)},
        {FIELD(profile, begin, UINT64)},
        {FIELD(profile, end, UINT64)},
        {FIELD(profile, read_until, UINT64), .added = true},
        {FIELD(profile, part, STRING), .optional = true, .added = true},
        {FIELD(definitions, cut, STRING),
         .in_definitions = true, .optional = true, .added = true},
        {FIELD(definitions, shrunk_from, UINT32), .in_definitions = true},
        {FIELD(profile, from_summaries, BOOL)},
        {FIELD(profile, has_waits, BOOL)},
        {FIELD(profile, has_thread_times, BOOL), .added = true},
        {FIELD(profile, ideal_ticks, UINT64), .added = true})},
    [SAVED_COMMENTS] = {"comments", DEFINED(comments, comment_count), COLUMNS(
        {.key = "text", .type = FIELD_STRING})},
    [SAVED_PROCESSES] = {"processes", DEFINED(processes, process_count), COLUMNS(
        {FIELD(process, id, UINT32)},
        {FIELD(process, name, STRING)},
        {FIELD(process, kind, WORD), .word = process_kind_word},
        {FIELD(process, parent, INDEX), .optional = true, .target = SAVED_PROCESSES},
        {FIELD(process, representative, INDEX), .optional = true, .target = SAVED_PROCESSES},
        {FIELD(process, stream, UINT32), .optional = true},
        {.key = "selected", .type = FIELD_SELECTED})},
    [SAVED_GROUPS] = {"groups", DEFINED(groups, group_count), COLUMNS(
        {FIELD(function_group, name, STRING)})},
    [SAVED_SOURCE_LINES] = {"source_lines", DEFINED(source_lines, source_line_count), COLUMNS(
        {FIELD(source_line, file, STRING)},
        {FIELD(source_line, line, UINT32)})},
    [SAVED_FUNCTIONS] = {"functions", DEFINED(functions, function_count), COLUMNS(
        {FIELD(function, id, UINT32)},
        {FIELD(function, name, STRING)},
        {FIELD(function, mangled, STRING), .optional = true},
        {.key = "label", .type = FIELD_LABEL},
        {FIELD(function, group, INDEX), .target = SAVED_GROUPS},
        {NAMED("source_line", function, source, INDEX),
         .optional = true, .target = SAVED_SOURCE_LINES},
        {FIELD(function, role, WORD), .word = role_word},
        {FIELD(function, milestone, WORD), .word = milestone_word},
        {FIELD(function, construct, WORD), .word = construct_word, .added = true})},
    [SAVED_COUNTERS] = {"counters", DEFINED(counters, counter_count), COLUMNS(
        {FIELD(counter, id, UINT32)},
        {FIELD(counter, name, STRING)},
        {FIELD(counter, unit, STRING)},
        {FIELD(counter, group, STRING)},
        {FIELD(counter, accumulates, BOOL)},
        {FIELD(counter, scope, WORD), .word = scope_word},
        {FIELD(counter, type, WORD), .word = value_type_word},
        {FIELD(counter, bits, UINT32)})},
    [SAVED_COLLECTIVES] = {"collectives", DEFINED(collectives, collective_count), COLUMNS(
        {FIELD(collective, name, STRING)},
        {FIELD(collective, class, WORD), .word = class_word})},
    [SAVED_COMMUNICATORS] = {"communicators", DEFINED(communicators, communicator_count), COLUMNS(
        {FIELD(communicator, name, STRING)},
        {.key = "members", .type = FIELD_MEMBERS})},
    [SAVED_FILES] = {"files", DEFINED(files, file_count), COLUMNS(
        {FIELD(io_file, name, STRING)},
        {FIELD(io_file, group, STRING)})},
    [SAVED_DIAGNOSTICS] = {"diagnostics", OWN(struct diagnostic), COLUMNS(
        {FIELD(diagnostic, severity, WORD), .word = severity_word},
        {FIELD(diagnostic, file, STRING)},
        {FIELD(diagnostic, line, UINT64)},
        {FIELD(diagnostic, topic, UINT32)},
        {FIELD(diagnostic, count, UINT64)},
        {FIELD(diagnostic, text, STRING)})},
    [SAVED_PATHS] = {"paths", OWN(struct call_path), COLUMNS(
        {FIELD(call_path, parent, INDEX), .optional = true, .target = SAVED_PATHS},
        {FIELD(call_path, function, INDEX), .target = SAVED_FUNCTIONS})},
    [SAVED_CALLS] = {"calls", PER_PROCESS(calls, call_row), COLUMNS(
        {FIELD(call_row, path, INDEX), .target = SAVED_PATHS},
        {FIELD(call_row, calls, UINT64)},
        {FIELD(call_row, inclusive, UINT64)},
        {FIELD(call_row, exclusive, UINT64), .at_most = "inclusive"})},
    {"lifetimes", PER_PROCESS(lifetimes, lifetime), COLUMNS(
        {FIELD(lifetime, first, UINT64), .at_most = "last"},
        {FIELD(lifetime, last, UINT64)},
        {FIELD(lifetime, events, UINT64)},
        {FIELD(lifetime, work_begin, UINT64), .at_most = "work_end"},
        {FIELD(lifetime, work_end, UINT64)},
        {NAMED("work", lifetime, role_ticks[ROLE_WORK], UINT64)},
        {NAMED("mpi", lifetime, role_ticks[ROLE_MPI], UINT64)},
        {NAMED("polling", lifetime, role_ticks[ROLE_POLLING], UINT64)},
        {NAMED("thread_wait", lifetime, role_ticks[ROLE_THREAD_WAIT], UINT64)},
        {NAMED("tracer", lifetime, role_ticks[ROLE_TRACER], UINT64)},
        {NAMED("startup", lifetime, role_ticks[ROLE_STARTUP], UINT64)},
        {NAMED("runtime", lifetime, role_ticks[ROLE_RUNTIME], UINT64), .added = true},
        {NAMED("device_wait", lifetime, role_ticks[ROLE_DEVICE_WAIT], UINT64), .added = true},
        {NAMED("idle", lifetime, role_ticks[ROLE_IDLE], UINT64), .added = true})},
    {"call_sites", PER_PROCESS(sites, site_row), COLUMNS(
        {NAMED("path", site_row, row, CALL), .target = SAVED_PATHS},
        {FIELD(site_row, source_line, INDEX), .target = SAVED_SOURCE_LINES},
        {FIELD(site_row, calls, UINT64)},
        {FIELD(site_row, inclusive, UINT64)},
        {FIELD(site_row, exclusive, UINT64), .at_most = "inclusive"},
        {FIELD(site_row, outermost, UINT64)})},
    {"waits", PER_PROCESS(waits, wait_row), COLUMNS(
        {NAMED("path", wait_row, row, CALL), .target = SAVED_PATHS},
        {FIELD(wait_row, pattern, WORD), .word = pattern_word},
        {FIELD(wait_row, count, UINT64)},
        {FIELD(wait_row, ticks, UINT64)})},
    {"counter_totals", PER_PROCESS(counters, counter_row), COLUMNS(
        {FIELD(counter_row, counter, INDEX), .target = SAVED_COUNTERS},
        {FIELD(counter_row, samples, UINT64)},
        {FIELD(counter_row, ticks, UINT64)},
        {FIELD(counter_row, growth, REAL)},
        {FIELD(counter_row, minimum, REAL)},
        {FIELD(counter_row, mean, REAL)},
        {FIELD(counter_row, maximum, REAL)},
        {FIELD(counter_row, last, REAL)})},
    {"counted_calls", PER_PROCESS(counted, counted_row), COLUMNS(
        {NAMED("path", counted_row, row, CALL), .target = SAVED_PATHS},
        {FIELD(counted_row, counter, INDEX), .target = SAVED_COUNTERS},
        {FIELD(counted_row, inclusive_ticks, UINT64)},
        {FIELD(counted_row, exclusive_ticks, UINT64)},
        {FIELD(counted_row, inclusive, REAL)},
        {FIELD(counted_row, exclusive, REAL)})},
    {"messages", PER_PROCESS(peers, peer_row), COLUMNS(
        {FIELD(peer_row, peer, INDEX), .optional = true, .target = SAVED_PROCESSES},
        {FIELD(peer_row, sends, UINT64)},
        {FIELD(peer_row, receives, UINT64)},
        {FIELD(peer_row, sent, UINT64)},
        {FIELD(peer_row, received, UINT64)},
        {FIELD(peer_row, timed, UINT64)},
        {FIELD(peer_row, ticks, UINT64)})},
    {"message_sizes", PER_PROCESS(sizes, size_row), COLUMNS(
        {FIELD(size_row, bytes, UINT64)},
        {FIELD(size_row, count, UINT64)},
        {FIELD(size_row, timed, UINT64)},
        {FIELD(size_row, ticks, UINT64)},
        {FIELD(size_row, shortest, UINT64)},
        {FIELD(size_row, longest, UINT64)})},
    {"collective_totals", PER_PROCESS(collectives, collective_row), COLUMNS(
        {FIELD(collective_row, collective, INDEX), .target = SAVED_COLLECTIVES},
        {FIELD(collective_row, count, UINT64)},
        {FIELD(collective_row, sends, UINT64)},
        {FIELD(collective_row, receives, UINT64)},
        {FIELD(collective_row, sent, UINT64)},
        {FIELD(collective_row, received, UINT64)},
        {FIELD(collective_row, ticks, UINT64)})},
    {"transfers", PER_PROCESS(transfers, transfer_row), COLUMNS(
        {FIELD(transfer_row, target, INDEX), .optional = true, .target = SAVED_PROCESSES},
        {FIELD(transfer_row, puts, UINT64)},
        {FIELD(transfer_row, gets, UINT64)},
        {FIELD(transfer_row, atomics, UINT64)},
        {FIELD(transfer_row, sent, UINT64)},
        {FIELD(transfer_row, received, UINT64)})},
    {"file_totals", PER_PROCESS(files, file_row), COLUMNS(
        {FIELD(file_row, file, INDEX), .optional = true, .target = SAVED_FILES},
        {FIELD(file_row, in_startup, BOOL)},
        {NAMED("open_count", file_row, count[FILE_OPEN], UINT64)},
        {NAMED("close_count", file_row, count[FILE_CLOSE], UINT64)},
        {NAMED("read_count", file_row, count[FILE_READ], UINT64)},
        {NAMED("write_count", file_row, count[FILE_WRITE], UINT64)},
        {NAMED("seek_count", file_row, count[FILE_SEEK], UINT64)},
        {NAMED("other_count", file_row, count[FILE_OTHER], UINT64)},
        {NAMED("open_ticks", file_row, ticks[FILE_OPEN], UINT64)},
        {NAMED("close_ticks", file_row, ticks[FILE_CLOSE], UINT64)},
        {NAMED("read_ticks", file_row, ticks[FILE_READ], UINT64)},
        {NAMED("write_ticks", file_row, ticks[FILE_WRITE], UINT64)},
        {NAMED("seek_ticks", file_row, ticks[FILE_SEEK], UINT64)},
        {NAMED("other_ticks", file_row, ticks[FILE_OTHER], UINT64)},
        {FIELD(file_row, failures, UINT64)},
        {FIELD(file_row, read, UINT64)},
        {FIELD(file_row, written, UINT64)})},
    {"thread_times", PER_PROCESS(thread_times, thread_time), .added = true, COLUMNS(
        {FIELD(thread_time, forks, UINT64)},
        {FIELD(thread_time, forked, UINT64)},
        {FIELD(thread_time, engaged, UINT64)},
        {FIELD(thread_time, teams, UINT64)},
        {FIELD(thread_time, teamed, UINT64)},
        {FIELD(thread_time, forking, UINT64)},
        {FIELD(thread_time, joining, UINT64)},
        {FIELD(thread_time, begins, UINT64)},
        {FIELD(thread_time, dead, UINT64)},
        {FIELD(thread_time, locked, UINT64)},
        {FIELD(thread_time, is_worker, BOOL)})},
    {"thread_calls", PER_PROCESS(thread_rows, thread_row), .added = true, COLUMNS(
        {NAMED("path", thread_row, row, CALL), .target = SAVED_PATHS},
        {FIELD(thread_row, runtime, UINT64)},
        {FIELD(thread_row, locked, UINT64)})},
    {"device_times", PER_PROCESS(device_times, device_time), .added = true, COLUMNS(
        {FIELD(device_time, kernels, UINT64)},
        {FIELD(device_time, transfers, UINT64)})},
    {"hosts_while_idle", PER_PROCESS(hosts, host_row), .added = true, COLUMNS(
        {FIELD(host_row, device, INDEX), .target = SAVED_PROCESSES},
        {FIELD(host_row, function, INDEX), .optional = true, .target = SAVED_FUNCTIONS},
        {FIELD(host_row, ticks, UINT64)})},
    {"unsearched", PER_PROCESS(unsearched, unsearched_row), .added = true, COLUMNS(
        {NAMED("path", unsearched_row, row, CALL), .target = SAVED_PATHS},
        {FIELD(unsearched_row, count, UINT64)},
        {FIELD(unsearched_row, ticks, UINT64)})},
    {"wait_causes", PER_PROCESS(wait_causes, cause_row), .added = true, COLUMNS(
        {FIELD(cause_row, function, INDEX), .target = SAVED_FUNCTIONS, .optional = true},
        {FIELD(cause_row, unexplained, BOOL)},
        {FIELD(cause_row, pattern, WORD), .word = pattern_word},
        {FIELD(cause_row, waiting_function, INDEX), .target = SAVED_FUNCTIONS},
        {FIELD(cause_row, ticks, UINT64)})},
    {"delay_costs", PER_PROCESS(delay_costs, cost_row), .added = true, COLUMNS(
        {FIELD(cost_row, function, INDEX), .target = SAVED_FUNCTIONS, .optional = true},
        {FIELD(cost_row, path, INDEX), .target = SAVED_PATHS, .optional = true},
        {FIELD(cost_row, unexplained, BOOL)},
        {FIELD(cost_row, direct, UINT64)},
        {FIELD(cost_row, indirect, UINT64)},
        {FIELD(cost_row, idle, UINT64)})},
    {"critical_path", PER_PROCESS(critical_path, path_row), .added = true, COLUMNS(
        {FIELD(path_row, function, INDEX), .target = SAVED_FUNCTIONS, .optional = true},
        {FIELD(path_row, ticks, UINT64)})},
};
/* clang-format on */
