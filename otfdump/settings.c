#include "otfdump/settings.h"

#include <OTF_Definitions.h>
#include <sys/resource.h>

#include "otfdump/table/table.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/quantity.h"
#include "util/workers.h"

enum {
    /* One thread reads at a time, and cannot keep more than these busy.  */
    USEFUL_JOBS = 4,
    USEFUL_FILES = 256
};

void settings_init(struct settings *settings)
{
    struct rlimit limit = {0};
    (void)getrlimit(RLIMIT_NOFILE, &limit);
    unsigned cpus = workers_default_count();
    *settings = (struct settings){
        .writer = &text_writer,
        .jobs = MIN(cpus, USEFUL_JOBS),
        .max_files = (unsigned)CLAMP(limit.rlim_cur / 2, 1, USEFUL_FILES),
        .masks = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
        .ignored = g_ptr_array_new_with_free_func(g_free),
        .kept_counters = g_ptr_array_new_with_free_func(g_free),
        .records = g_array_new(FALSE, FALSE, sizeof(int)),
    };
}

void settings_clear(struct settings *settings)
{
    g_ptr_array_unref(settings->masks);
    g_ptr_array_unref(settings->ignored);
    g_ptr_array_unref(settings->kept_counters);
    g_array_unref(settings->records);
    idlist_free(settings->processes);
    idlist_free(settings->ranks);
}

static bool set_pick(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    const char *text = use->argument;
    bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    if (settings->pick)
        return fail(error, _("only one bead can be picked, by -s or by -i"));
    settings->pick = use->entry->letter == 's' ? PICK_OFFSET : PICK_INDEX;
    return g_ascii_string_to_unsigned(text + (is_hex ? 2 : 0), is_hex ? 16 : 10, 0, UINT64_MAX,
                                      &settings->picked, NULL) ||
           fail(error, _("'%s' is not a number such as 420 or 0x1a4"), text);
}

static bool set_format(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    settings->timeline = g_ascii_strcasecmp(use->argument, "chrome") == 0;
    if (g_ascii_strcasecmp(use->argument, "text") == 0)
        settings->writer = &text_writer;
    else if (g_ascii_strcasecmp(use->argument, "jsonl") == 0)
        settings->writer = &jsonl_writer;
    else if (!settings->timeline)
        return fail(error, _("'%s' is not a format; these are: %s"), use->argument,
                    "text, jsonl, chrome");
    return true;
}

static bool set_table(void *data, const struct option_use *use, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct table_kind *kind = table_kinds; kind->name; kind++) {
        if (g_ascii_strcasecmp(use->argument, kind->name) == 0) {
            ((struct settings *)data)->table = kind;
            return true;
        }
        g_string_append_printf(names, names->len ? ", %s" : "%s", kind->name);
    }
    return fail(error, _("'%s' is not a table; these are: %s"), use->argument, names->str);
}

static bool set_duration(void *data, const struct option_use *use, GError **error)
{
    return parse_duration(use->argument, &((struct settings *)data)->min_duration, error);
}

static bool add_mask(void *data, const struct option_use *use, GError **error)
{
    if (!g_utf8_validate(use->argument, -1, NULL))
        return fail(error, _("the expression is not valid UTF-8"));
    GRegex *mask = g_regex_new(use->argument, G_REGEX_MULTILINE, G_REGEX_MATCH_NOTEMPTY, error);
    if (mask)
        g_ptr_array_add(((struct settings *)data)->masks, mask);
    return mask;
}

static bool add_pattern(void *data, const struct option_use *use, GError **error)
{
    (void)error;
    g_ptr_array_add(G_STRUCT_MEMBER(GPtrArray *, data, use->entry->offset),
                    g_utf8_make_valid(use->argument, -1));
    return true;
}

/* Takes the next word if it starts with a digit, and is not a file such as "8ranks.otf".  */
static const char *take_number(const struct option_use *use)
{
    const char *word = *use->rest->next;
    if (!word || !g_ascii_isdigit(*word) || word[strspn(word, "0123456789,-")])
        return NULL;
    return *use->rest->next++;
}

static bool parse_pair(const struct option_use *use, uint64_t *first, uint64_t *second,
                       GError **error)
{
    const char *other = take_number(use);
    if (!other)
        return fail(error, _("'%s' must be followed by a second number"), use->argument);
    return parse_integer(use->argument, 0, UINT64_MAX, first, error) &&
           parse_integer(other, *first, UINT64_MAX, second, error);
}

static bool set_numbers(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    settings->has_numbers = true;
    return parse_pair(use, &settings->numbers.first, &settings->numbers.last, error);
}

static bool is_count(const char *word)
{
    return word && *word && !word[strspn(word, "0123456789")];
}

/* Two words are ticks, as in otfprint.  Anything else without a colon was meant as an interval.  */
static bool check_ticks(const struct option_use *use, GError **error)
{
    const char *from = use->argument, *to = *use->rest->next;
    double seconds = 0;
    if (is_count(from) && is_count(to))
        return true;
    if (to && parse_seconds(from, &seconds, NULL) && parse_seconds(to, &seconds, NULL))
        return fail(error,
                    _("two words are whole numbers of ticks; for an interval of time, write A:B, "
                      "as in %s:%s"),
                    from, to);
    return fail(error,
                _("'%s' is neither an interval A:B, such as 1.5:2, 100ms:2s or :2, nor followed by "
                  "a second number of ticks"),
                from);
}

static bool set_time(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    settings->interval = (struct interval){0};
    settings->has_ticks = !strchr(use->argument, ':');
    if (!settings->has_ticks)
        return interval_parse(use->argument, &settings->interval, error);
    return check_ticks(use, error) &&
           parse_pair(use, &settings->ticks.from, &settings->ticks.to, error);
}

static bool add_processes(void *data, const struct option_use *use, GError **error)
{
    return idlist_parse_option(&((struct settings *)data)->processes, use->argument, error);
}

static bool add_process_words(void *data, const struct option_use *use, GError **error)
{
    for (struct option_use each = *use; each.argument; each.argument = take_number(use))
        if (!add_processes(data, &each, error))
            return false;
    return true;
}

static bool add_records(void *data, const struct option_use *use, GError **error)
{
    for (const char *word = use->argument; word; word = take_number(use)) {
        uint64_t number = 0;
        if (!parse_integer(word, 0, OTF_NRECORDS - 1, &number, error))
            return false;
        g_array_append_val(((struct settings *)data)->records, (int){(int)number});
    }
    return true;
}

#define MEMBER(name) offsetof(struct settings, name)

const struct option_entry form_options[] = {
    {'D', "decoded", NULL, N_("show every field and key-value, with ids and offsets"), option_set,
     MEMBER(decoded)},
    {'d', "stored", NULL,
     N_("show a bead as it is stored: in a .z file its block and text, in OTF2 also its bytes; any "
        "other as -D does"),
     option_set, MEMBER(stored)},
    {'h', "hex", NULL, N_("also show each bead's bytes in hexadecimal"), option_set, MEMBER(hex)},
    {0, "merge", NULL, N_("show all processes in order of time"), option_set, MEMBER(merge)},
    {0, "seconds", NULL, N_("show times in seconds from the first event"), option_set,
     MEMBER(seconds)},
    {0, "ticks", NULL, N_("show times in ticks, as recorded (default)"), option_unset,
     MEMBER(seconds)},
    {0, "format", "FORMAT",
     N_("text (default); jsonl: a JSON object for each bead; or chrome: a timeline for Perfetto "
        "and speedscope"),
     set_format, 0},
    {0, "table", "KIND",
     N_("write CSV for pandas and DuckDB, with a row for each of the calls, messages, counters or "
        "events"),
     set_table, 0},
    {0, "nokeyvalue", NULL, N_("hide key-values"), option_set, MEMBER(no_keys)},
    {0, "fullkeyvalue", NULL, N_("show key-values, with the contents of byte arrays"), option_set,
     MEMBER(full_keys)},
    {0, "check", NULL, N_("show no beads, only what is wrong with the trace"), option_set,
     MEMBER(check)},
    {0, "silent", NULL, N_("read the beads, but show none"), option_set, MEMBER(silent)},
    {'o', "output", "FILE", N_("write to FILE; - is standard output (default)"), option_store,
     MEMBER(output)},
    {0},
};

const struct option_entry quiet_options[] = {
    {'q', "quiet", NULL, N_("leave out what changes from run to run"), option_set, MEMBER(quiet)},
    {0, "unordered", NULL, N_("with -q: each process's distinct lines, sorted and counted"),
     option_set, MEMBER(unordered)},
    {0, "digest", NULL, N_("with -q: a SHA-256 of each process's lines instead of the lines"),
     option_set, MEMBER(digest)},
    {0, "keep-counter", "PATTERN", N_("with -q: keep the counters whose names match"), add_pattern,
     MEMBER(kept_counters)},
    {0, "ignore", "PATTERN", N_("drop the functions, files and keys whose names match"),
     add_pattern, MEMBER(ignored)},
    {0, "mask", "REGEX", N_("replace matching text with *"), add_mask, 0},
    {0},
};

const struct option_entry filter_options[] = {
    {'s', "offset", "OFFSET", N_("only the bead at this offset of each stream file"), set_pick, 0},
    {'i', "index", "INDEX", N_("only the bead with this index in each stream file"), set_pick, 0},
    {0, "time", "A:B",
     N_("only from A up to B after the first event, such as 1.5:2 or 100ms:2s; either may be left "
        "out. As two words, A B are ticks"),
     set_time, 0},
    {0, "processes", "LIST",
     N_("only these process ids, such as 1-4,7 (the id is the MPI rank plus one)"), add_processes,
     0},
    {0, "procs", "ID...", N_("the same, with a word for each id"), add_process_words, 0},
    {0, "ranks", "LIST", N_("only these MPI ranks, from 0, with their threads and devices"),
     option_ranks, MEMBER(ranks)},
    {0, "records", "N...", N_("only the kinds of record with these numbers in libotf"), add_records,
     0},
    {0, "num", "A B", N_("only the Ath to Bth of the records that the other filters leave"),
     set_numbers, 0},
    {0, "nodef", NULL, N_("omit the definitions and the master file"), option_set,
     MEMBER(skipped[SECTION_DEFINITIONS])},
    {0, "noevent", NULL, N_("omit the events"), option_set, MEMBER(skipped[SECTION_EVENTS])},
    {0, "nostat", NULL, N_("omit the statistics"), option_set, MEMBER(skipped[SECTION_SUMMARIES])},
    {0, "nosnap", NULL, N_("omit the snapshots"), option_set, MEMBER(skipped[SECTION_SNAPSHOTS])},
    {0, "snapshots", NULL, N_("show OTF2's snapshots too"), option_set, MEMBER(snapshots)},
    {0, "nomarker", NULL, N_("omit the markers"), option_set, MEMBER(skipped[SECTION_MARKERS])},
    {0},
};

const struct option_entry timeline_options[] = {
    {0, "min-duration", "TIME", N_("leave out what is shorter than TIME, such as 50us"),
     set_duration, 0},
    {0, "max-size", "SIZE",
     N_("leave out the shortest calls, so as to write at most SIZE, such as 200M"), option_size,
     MEMBER(max_size)},
    {0},
};

const struct option_entry general_options[] = {
    {0, "strict", NULL, N_("fail on damage or a warning, also after the end of --time"), option_set,
     MEMBER(strict)},
    {'j', "jobs", "N", N_("read with N threads (default: one for each CPU, up to 4)"), option_jobs,
     MEMBER(jobs)},
    {'f', "files", "N", N_("with --merge: keep at most N trace files open (default: up to 256)"),
     option_count, MEMBER(max_files)},
    {0, "help", NULL, N_("print this help and exit"), option_set, MEMBER(help)},
    {'V', "version", NULL, N_("print the version and exit"), option_set, MEMBER(version)},
    {0},
};

static bool has_filter(const struct settings *settings)
{
    bool found = settings->has_numbers || settings_limit_time(settings) || settings->processes ||
                 settings->ranks || settings->records->len;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        found |= settings->skipped[i];
    return found;
}

bool settings_check(const struct settings *settings, GError **error)
{
    const struct settings *s = settings;
    bool sums_up = s->unordered || s->digest, is_text = s->writer == &text_writer;
    bool needs_beads = s->check || s->silent || s->quiet || s->pick || s->hex || s->decoded ||
                       s->stored || s->full_keys || s->masks->len || s->records->len ||
                       s->skipped[SECTION_EVENTS];
    const struct {
        bool holds;
        const char *message;
    } conflicts[] = {
        {!s->timeline &&
             (s->max_size || (s->min_duration && s->table != &table_kinds[TABLE_CALLS])),
         N_("--min-duration and --max-size need --format chrome; --table calls takes the former "
            "too")},
        {s->timeline && (needs_beads || s->table || s->ignored->len || s->has_numbers),
         N_("--format chrome shows no beads, so it takes no other form, and of the filters only "
            "--time, --processes, --ranks and --nomarker")},
        {s->table && (needs_beads || !is_text || s->merge),
         N_("--table shows no beads, so it takes no other form, and of the filters only --time, "
            "--processes, --ranks, --num and --ignore")},
        {s->table && !s->table->of_calls && s->ignored->len,
         N_("--ignore drops functions only from the tables of calls and events")},
        {s->quiet && s->hex,
         N_("-q cannot be used with -h: a bead's bytes change from run to run")},
        {s->quiet && s->merge,
         N_("-q cannot be used with --merge: the order in time changes from run to run")},
        {!s->quiet && (sums_up || s->kept_counters->len),
         N_("--unordered, --digest and --keep-counter need -q")},
        {sums_up && !is_text, N_("--unordered and --digest can only be written as text")},
        {s->digest && s->has_numbers, N_("--digest prints no records for --num to count")},
        {s->pick && (sums_up || s->merge || has_filter(s)),
         N_("-s and -i pick one bead, and cannot be used with filters, --merge, --unordered or "
            "--digest")},
        {s->check && (s->pick || s->quiet || s->merge || s->hex || s->decoded || s->stored ||
                      !is_text || has_filter(s)),
         N_("--check reads everything and shows no beads, so it takes no filter and no form")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++)
        if (conflicts[i].holds)
            return fail(error, "%s", _(conflicts[i].message));
    return true;
}
