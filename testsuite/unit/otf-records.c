/* libotf writes every kind of record with random fields, and the general decoder must give each
   field back under its name.  */

#include <inttypes.h>

#include "otf-sample.h"
#include "trace/otf1/layout.h"
#include "trace/otf1/line.h"
#include "unit.h"
#include "util/order.h"

enum {
    ROUNDS = 12,
    SEEDS = 20
};

static struct otf_sample sample;
static GPtrArray *expected[FILE_KIND_COUNT]; /* a description of each record */
static GPtrArray *fields;                    /* of the record being described */
static GStringChunk *texts;
static uint64_t now;
static uint32_t member_count, members[5];

/* A description leaves out zeros and empty texts, as the writer may.  */

static uint64_t note_number(const char *name, uint64_t number)
{
    if (number)
        g_ptr_array_add(fields, g_strdup_printf("%s=%" PRIx64, name, number));
    return number;
}

static void note_text(const char *name, const char *text, size_t length)
{
    if (length)
        g_ptr_array_add(fields, g_strdup_printf("%s='%.*s'", name, (int)length, text));
}

static void note_list(const uint32_t *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(fields, g_strdup_printf("member%zu=%x", i, list[i]));
}

static char *describe(const char *kind)
{
    g_ptr_array_sort(fields, order_string);
    g_ptr_array_insert(fields, 0, g_strdup(kind));
    g_ptr_array_add(fields, NULL);
    char *description = g_strjoinv(" ", (char **)fields->pdata);
    g_ptr_array_set_size(fields, 0);
    return description;
}

/* Each of these makes up an argument for libotf, and notes it as the field NAME.  */

static uint32_t n32(const char *name)
{
    return (uint32_t)note_number(name, otf_sample_number(&sample, 32));
}

static uint64_t n64(const char *name)
{
    return note_number(name, otf_sample_number(&sample, 64));
}

static uint32_t below(const char *name, int limit)
{
    return (uint32_t)note_number(name, (uint64_t)g_rand_int_range(sample.random, 0, limit));
}

static const char *text(const char *name)
{
    static const char letters[] = "aE1 ,*#NM\\%<\xc3\xa4";
    char made[40] = {0};
    size_t length = (size_t)g_rand_int_range(sample.random, 1, sizeof made);
    for (size_t i = 0; i < length; i++)
        made[i] = letters[g_rand_int_range(sample.random, 0, sizeof letters - 1)];
    note_text(name, made, length);
    return g_string_chunk_insert(texts, made);
}

static void make_list(int least)
{
    member_count = (uint32_t)g_rand_int_range(sample.random, least, G_N_ELEMENTS(members) + 1);
    for (uint32_t i = 0; i < member_count; i++)
        members[i] = (uint32_t)otf_sample_number(&sample, 31);
    note_list(members, member_count);
}

static uint64_t when(void)
{
    return note_number("@time", now += otf_sample_number(&sample, 40) / 2);
}

static uint32_t who(void)
{
    return (uint32_t)note_number("@process", otf_sample_number(&sample, 31) | 1);
}

#define WRITE(kind, call, ...)                                                                     \
    do {                                                                                           \
        ck_assert(OTF_WStream_write##call(stream, __VA_ARGS__));                                   \
        g_ptr_array_add(expected[file], describe(kind));                                           \
    } while (0)

static void write_definitions(OTF_WStream *stream, enum file_kind file)
{
    WRITE("creator", DefCreator, text("text"));
    WRITE("definition-comment", DefinitionComment, text("text"));
    WRITE("timer-resolution", DefTimerResolution, n64("ticks-per-second"));
    WRITE("time-range", DefTimeRange, n64("first"), n64("last"), NULL);
    WRITE("process", DefProcess, n32("id"), text("name"), n32("parent"));
    make_list(0);
    WRITE("process-group", DefProcessGroup, n32("id"), text("name"), member_count, members);
    make_list(1);
    WRITE("attribute-list", DefAttributeList, n32("id"), member_count, (OTF_ATTR_TYPE *)members);
    WRITE("attributes-of", DefProcessOrGroupAttributes, n32("owner"), n32("list"));
    make_list(1);
    WRITE("substitutes", DefProcessSubstitutes, n32("representative"), member_count, members, NULL);
    WRITE("function", DefFunction, n32("id"), text("name"), n32("group"), n32("source"));
    WRITE("function-group", DefFunctionGroup, n32("id"), text("name"));
    WRITE("collective-definition", DefCollectiveOperation, n32("id"), text("name"), n32("class"));
    WRITE("counter-definition", DefCounter, n32("id"), text("name"), n32("properties"),
          n32("group"), text("unit"));
    WRITE("counter-group", DefCounterGroup, n32("id"), text("name"));
    make_list(1);
    WRITE("counter-assignment", DefCounterAssignments, n32("counter"), member_count, members, NULL);
    WRITE("source-location", DefScl, n32("id"), n32("file"), n32("line"));
    WRITE("source-file", DefSclFile, n32("id"), text("name"));
    WRITE("file", DefFile, n32("id"), text("name"), n32("group"));
    WRITE("file-group", DefFileGroup, n32("id"), text("name"));
    WRITE("key", DefKeyValue, n32("id"), (OTF_Type)below("type", 12), text("name"),
          text("description"));
    WRITE("sample-point", DefAuxSamplePoint, n64("time"), below("kind", 2), NULL);
}

static void write_key_values(OTF_WStream *stream, enum file_kind file)
{
    OTF_KeyValueList *list = OTF_KeyValueList_new();
    note_number("type", OTF_UINT64);
    OTF_KeyValueList_appendUint64(list, (uint32_t)note_number("key", 1), n64("value"));
    g_ptr_array_add(expected[file], describe("key-value"));
    note_number("type", OTF_UINT32);
    OTF_KeyValueList_appendUint32(list, (uint32_t)note_number("key", 0xabcdef), n32("value"));
    g_ptr_array_add(expected[file], describe("key-value"));
    WRITE("no-op", NoOpKV, when(), who(), list);
    OTF_KeyValueList_close(list);
}

static void write_events(OTF_WStream *stream, enum file_kind file)
{
    WRITE("enter", Enter, when(), n32("function"), who(), n32("source"));
    WRITE("leave", Leave, when(), n32("function"), who(), n32("source"));
    WRITE("send", SendMsg, when(), who(), n32("receiver"), n32("communicator"), n32("tag"),
          n32("bytes"), n32("source"));
    WRITE("receive", RecvMsg, when(), who(), n32("sender"), n32("communicator"), n32("tag"),
          n32("bytes"), n32("source"));
    WRITE("counter", Counter, when(), who(), n32("counter"), n64("value"));
    WRITE("collective", CollectiveOperation, when(), who(), n32("collective"), n32("communicator"),
          n32("root"), n32("sent"), n32("received"), n64("duration"), n32("source"));
    WRITE("collective-begin", BeginCollectiveOperation, when(), who(), n32("collective"),
          n64("match"), n32("communicator"), n32("root"), n64("sent"), n64("received"),
          n32("source"));
    WRITE("collective-end", EndCollectiveOperation, when(), who(), n64("match"));
    WRITE("file-operation", FileOperation, when(), n32("file"), who(), n64("handle"),
          n32("operation"), n64("bytes"), n64("duration"), n32("source"));
    WRITE("file-begin", BeginFileOperation, when(), who(), n64("match"), n32("source"));
    WRITE("file-end", EndFileOperation, when(), who(), n32("file"), n64("match"), n64("handle"),
          n32("operation"), n64("bytes"), n32("source"));
    WRITE("put", RMAPut, when(), who(), n32("origin"), n32("target"), n32("communicator"),
          n32("tag"), n64("bytes"), n32("source"));
    WRITE("put-remote-end", RMAPutRemoteEnd, when(), who(), n32("origin"), n32("target"),
          n32("communicator"), n32("tag"), n64("bytes"), n32("source"));
    WRITE("get", RMAGet, when(), who(), n32("origin"), n32("target"), n32("communicator"),
          n32("tag"), n64("bytes"), n32("source"));
    WRITE("transfer-end", RMAEnd, when(), who(), n32("remote"), n32("communicator"), n32("tag"),
          n32("source"));
    WRITE("process-begin", BeginProcess, when(), who());
    WRITE("process-end", EndProcess, when(), who());
    WRITE("comment", EventComment, when(), who(), text("text"));
    write_key_values(stream, file);
}

static void write_snapshots(OTF_WStream *stream, enum file_kind file)
{
    WRITE("snapshot-comment", SnapshotComment, when(), who(), text("text"));
    WRITE("open-call", EnterSnapshot, when(), n64("since"), n32("function"), who(), n32("source"));
    WRITE("pending-send", SendSnapshot, when(), n64("since"), who(), n32("receiver"),
          n32("communicator"), n32("tag"), n32("bytes"), n32("source"));
    WRITE("open-file", OpenFileSnapshot, when(), n64("since"), n32("file"), who(), n64("handle"),
          n32("source"));
    WRITE("open-collective", BeginCollopSnapshot, when(), n64("since"), who(), n32("collective"),
          n64("match"), n32("communicator"), n32("root"), n64("sent"), n64("received"),
          n32("source"));
    WRITE("open-file-operation", BeginFileOpSnapshot, when(), n64("since"), who(), n64("match"),
          n32("source"));
    WRITE("collective-count", CollopCountSnapshot, when(), who(), n32("communicator"), n64("count"),
          NULL);
    WRITE("last-counter", CounterSnapshot, when(), n64("since"), who(), n32("counter"),
          n64("value"), NULL);
}

static void write_summaries(OTF_WStream *stream, enum file_kind file)
{
    WRITE("summary-comment", SummaryComment, when(), who(), text("text"));
    WRITE("function-summary", FunctionSummary, when(), n32("function"), who(), n64("calls"),
          n64("exclusive"), n64("inclusive"));
    WRITE("function-group-summary", FunctionGroupSummary, when(), n32("group"), who(), n64("calls"),
          n64("exclusive"), n64("inclusive"));
    WRITE("message-summary", MessageSummary, when(), who(), n32("peer"), n32("communicator"),
          n32("tag"), n64("sends"), n64("receives"), n64("sent"), n64("received"));
    WRITE("collective-summary", CollopSummary, when(), who(), n32("communicator"),
          n32("collective"), n64("sends"), n64("receives"), n64("sent"), n64("received"));
    WRITE("file-summary", FileOperationSummary, when(), n32("file"), who(), n64("opens"),
          n64("closes"), n64("reads"), n64("writes"), n64("seeks"), n64("read"), n64("written"));
    WRITE("file-group-summary", FileGroupOperationSummary, when(), n32("group"), who(),
          n64("opens"), n64("closes"), n64("reads"), n64("writes"), n64("seeks"), n64("read"),
          n64("written"));
}

static void write_markers(OTF_WStream *stream, enum file_kind file)
{
    WRITE("marker-definition", DefMarker, n32("id"), text("name"), n32("severity"));
    WRITE("marker", Marker, n64("time"), n32("process"), n32("marker"), text("text"));
}

static void (*const writers[FILE_KIND_COUNT])(OTF_WStream *stream, enum file_kind file) = {
    [FILE_DEFINITIONS] = write_definitions, [FILE_EVENTS] = write_events,
    [FILE_SNAPSHOTS] = write_snapshots,     [FILE_SUMMARIES] = write_summaries,
    [FILE_MARKERS] = write_markers,
};

static char *describe_line(const struct line *line)
{
    const struct otf1_record_type *type = &otf1_record_types[line->type];
    for (size_t i = 0; type->fields[i].name; i++) {
        const struct field_value *value = &line->values[i];
        if (type->fields[i].type == FIELD_STRING) {
            note_text(type->fields[i].name, value->text, value->length);
        } else if (type->fields[i].type == FIELD_LIST) {
            ck_assert_uint_le(value->number, G_N_ELEMENTS(members));
            value_members(value, members);
            note_list(members, value->number);
        } else {
            note_number(type->fields[i].name, value->number);
        }
    }
    return describe(type->name);
}

static void compare_file(enum file_kind file, bool *seen)
{
    struct stream_files stream = {.id = 1};
    stream.forms[file] = sample.compressed ? FORM_COMPRESSED : FORM_PLAIN;
    g_autofree char *path = layout_path(&(struct layout){.stem = sample.stem}, &stream, file);
    struct reading reading = {.buffer_size = sample.buffer_size, .diagnostics = diagnostics_new()};
    struct line_decoder decoder = {.file = file};
    struct text source;
    uint64_t context[LINE_BAD + 1] = {0};
    guint count = 0;
    for (text_open(&source, path, &reading); text_fill(&source, NULL) == TEXT_READY;) {
        struct line line = {0};
        const char *end = NULL, *start = text_take_line(&source, &end);
        line_decode(&decoder, start, end, &line);
        ck_assert_int_ne(line.kind, LINE_BAD);
        context[line.kind] = line.values[0].number;
        if (line.kind != LINE_RECORD)
            continue;
        if (line.type != KEY_VALUE) {
            note_number("@time", context[LINE_TIME]);
            note_number("@process", context[LINE_PROCESS]);
        }
        g_autofree char *description = describe_line(&line);
        ck_assert_uint_lt(count, expected[file]->len);
        ck_assert_str_eq(description, expected[file]->pdata[count++]);
        seen[line.type] = true;
    }
    ck_assert_uint_eq(count, expected[file]->len);
    ck_assert_int_eq(diagnostics_worst(reading.diagnostics), SEVERITY_NONE);
    text_close(&source);
    line_decoder_clear(&decoder);
    diagnostics_free(reading.diagnostics);
}

START_TEST(every_field_comes_back)
{
    otf_sample_begin(&sample, _i);
    OTF_WStream *stream = otf_sample_stream(&sample, 1);
    for (enum file_kind file = 0; file < FILE_KIND_COUNT; file++) {
        expected[file] = g_ptr_array_new_with_free_func(g_free);
        for (int round = 0; round < ROUNDS; round++)
            writers[file](stream, file);
    }
    OTF_WStream_close(stream);
    /* libotf cannot be given the fields of these: see the fixed lines.  */
    bool seen[OTF1_KIND_COUNT] = {[DEFINE_VERSION] = true,
                                  [DEFINE_UNIQUE_ID] = true,
                                  [OTF1_OLD_FILE_BEGIN] = true,
                                  [OTF1_OLD_FILE_END] = true};
    for (enum file_kind file = 0; file < FILE_KIND_COUNT; file++) {
        compare_file(file, seen);
        g_ptr_array_unref(expected[file]);
    }
    for (size_t kind = 0; kind < OTF1_KIND_COUNT; kind++)
        ck_assert_msg(seen[kind], "no %s was written", otf1_record_types[kind].name);
    otf_sample_end(&sample);
}
END_TEST

static const struct {
    enum file_kind file;
    const char *line, *description;
} fixed_lines[] = {
    {FILE_DEFINITIONS, "DV1.c.5\"salmon\"\n", "version major=1 minor=c name='salmon' sub=5"},
    {FILE_DEFINITIONS, "DUIfedcba9876543210\n", "unique-id id=fedcba9876543210"},
    {FILE_DEFINITIONS, "DP2N\"p\"P1\n", "process id=2 name='p' parent=1"},
    {FILE_DEFINITIONS, "DF3G4N\"f\"S5\n", "function group=4 id=3 name='f' source=5"},
    {FILE_DEFINITIONS, "DCO1N\"c\"T2\n", "collective-definition class=2 id=1 name='c'"},
    {FILE_DEFINITIONS, "DS1F2L3\n", "source-location file=2 id=1 line=3"},
    {FILE_EVENTS, "E1S2\n", "enter function=1 source=2"},
    {FILE_EVENTS, " E 1 X 2 \r\n", "enter function=1 source=2"},
    {FILE_EVENTS, "FB1X2\n", "file-begin match=1 source=2"},
    {FILE_EVENTS, "FE1H2OP3B4\n", "file-end bytes=4 file=1 match=2 operation=3"},
    {FILE_SUMMARIES, "SF1C2E3I4\n", "function-summary calls=2 exclusive=3 function=1 inclusive=4"},
    {FILE_EVENTS, "E100000000\n", NULL},
    {FILE_EVENTS, "E1 junk\n", NULL},
    {FILE_EVENTS, "S1L2T3\n", NULL},
    {FILE_EVENTS, "DP1\n", NULL},
    {FILE_DEFINITIONS, "DCMT\"open\n", NULL},
};

START_TEST(old_spellings_and_bad_lines)
{
    const char *start = fixed_lines[_i].line;
    struct line_decoder decoder = {.file = fixed_lines[_i].file};
    struct line line;
    line_decode(&decoder, start, strchr(start, '\n'), &line);
    g_autofree char *description = line.kind == LINE_BAD ? NULL : describe_line(&line);
    ck_assert_pstr_eq(description, fixed_lines[_i].description);
    line_decoder_clear(&decoder);
}
END_TEST

static void set_up(void)
{
    fields = g_ptr_array_new_with_free_func(g_free);
    texts = g_string_chunk_new(4096);
}

static void tear_down(void)
{
    g_ptr_array_unref(fields);
    g_string_chunk_free(texts);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("OTF records");
    TCase *tests = tcase_create("decoder");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, every_field_comes_back, 0, SEEDS);
    tcase_add_loop_test(tests, old_spellings_and_bad_lines, 0, G_N_ELEMENTS(fixed_lines));
    suite_add_tcase(suite, tests);
    return suite;
}
