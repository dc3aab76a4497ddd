#include "otfdump/quiet/stable.h"

/* In lower case: times of messages, ids of processes, threads and requests, addresses, hosts.  */
static const char *const varying_keys[] = {
    "tud::p2p-*", "pid",       "ppid",   "tid",     "processid", "threadid", "request", "req",
    "handle",     "*address*", "addr",   "ptr",     "buf",       "buffer",   "mutex",   "cond",
    "sem",        "lock",      "rwlock", "barrier", "host",      "hostname", NULL};

/* Beside ROLE_POLLING.  */
static const char *const other_polls[] = {"mpi_waitsome*", "pthread_*_try*lock", "sem_trywait",
                                          "omp_test_*lock", NULL};

/* The heap of a program that is not position-independent lies too low for is_address.  */
static const char *const allocators[] = {"malloc", "calloc", "realloc", NULL};

/* How comments about the time and place of a run, or about its files, begin.  */
static const char *const varying_comments[] = {"Trace Times:",
                                               "Start: ",
                                               "Stop: ",
                                               "Elapsed: ",
                                               "__STARTTIME__",
                                               "__STOPTIME__",
                                               "VT_PFORM_GDIR:",
                                               "VT_PFORM_LDIR:",
                                               "VT_FILE_PREFIX:",
                                               "OTFUTILS::LINKS",
                                               NULL};

GRegex *stable_varying_text(void)
{
    return g_regex_new("\\b0x[0-9a-fA-F]{8,}\\b"             /* an address */
                       "|(?<=_cid-)[-0-9]+(?=\\.sm$)"        /* a pid in a file of Open MPI's */
                       "|(?<=^vader_segment\\.).*"           /* a host and a job, likewise */
                       "|(?<=_SPEC: |VT_APPPATH: )/.*(?=/)", /* a directory in a comment */
                       0, 0, NULL);
}

static bool matches_any(const char *const *patterns, size_t count, const char *name)
{
    for (size_t i = 0; i < count && patterns[i]; i++)
        if (g_pattern_match_simple(patterns[i], name))
            return true;
    return false;
}

bool stable_is_named(const GPtrArray *patterns, const char *name)
{
    g_autofree char *valid = patterns->len ? g_utf8_make_valid(name, -1) : NULL;
    return valid && matches_any((const char *const *)patterns->pdata, patterns->len, valid);
}

static bool is_ignored(const GPtrArray *patterns, const struct definition *definition)
{
    if (definition->kind != DEFINITION_FUNCTION && definition->kind != DEFINITION_KEY &&
        definition->kind != DEFINITION_FILE)
        return false;
    g_autofree char *base = definition->is_path ? g_path_get_basename(definition->name) : NULL;
    return stable_is_named(patterns, definition->name) || (base && stable_is_named(patterns, base));
}

bool stable_matches_any(const struct record_trace *trace, char *pattern, bool is_counter)
{
    const GPtrArray one = {(void **)&pattern, 1};
    for (uint32_t i = 0; i < trace->defined_count; i++)
        if (is_counter ? trace->defined[i].kind == DEFINITION_COUNTER &&
                             stable_is_named(&one, trace->defined[i].name)
                       : is_ignored(&one, &trace->defined[i]))
            return true;
    return false;
}

static unsigned judge(const struct settings *settings, const struct definition *definition)
{
    g_autofree char *name = g_utf8_make_valid(definition->name, -1);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    unsigned verdict = is_ignored(settings->ignored, definition) ? VERDICT_IGNORED : 0;
    switch (definition->kind) {
    case DEFINITION_FUNCTION:
        if (settings->unordered &&
            (definition->role == ROLE_POLLING || matches_any(other_polls, SIZE_MAX, lower)))
            verdict |= VERDICT_POLLS;
        if (g_strv_contains(allocators, name))
            verdict |= VERDICT_ALLOCATES;
        return verdict | (definition->role == ROLE_STARTUP ? VERDICT_STARTS_UP : 0U) |
               (definition->does_io ? VERDICT_DOES_IO : 0U);
    case DEFINITION_KEY:
        return verdict | (matches_any(varying_keys, SIZE_MAX, lower) ? VERDICT_VARIES : 0U) |
               (g_str_equal(lower, "return_value") ? VERDICT_RESULT : 0U);
    case DEFINITION_COUNTER:
        return stable_is_named(settings->kept_counters, name) ? VERDICT_KEPT : 0;
    case DEFINITION_FILE:
        return verdict;
    default:
        return 0;
    }
}

uint8_t *stable_verdicts(const struct settings *settings, const struct record_trace *trace)
{
    uint8_t *verdicts = g_new0(uint8_t, trace->defined_count + 1);
    for (uint32_t i = 0; i < trace->defined_count; i++)
        verdicts[i] = (uint8_t)judge(settings, &trace->defined[i]);
    return verdicts;
}

static bool is_judged(const struct value *name, const uint8_t *verdicts, enum verdict verdict)
{
    return name->type == VALUE_NAME && name->definition != NO_INDEX &&
           verdicts[name->definition] & verdict;
}

/* Keeps the pairs whose names have VERDICT, or with WANTED false those that do not.  */
static void keep_pairs(struct value *pairs, const uint8_t *verdicts, enum verdict verdict,
                       bool wanted)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->length; i += 2) {
        if (is_judged(&pairs->items[i], verdicts, verdict) == wanted) {
            pairs->items[kept++] = pairs->items[i];
            pairs->items[kept++] = pairs->items[i + 1];
        }
    }
    pairs->length = kept;
}

/* Where Linux puts heaps, libraries and stacks; no count or size comes near.  */
static bool is_address(const struct value *value)
{
    return value->type == VALUE_UNSIGNED && value->number >> 46 && !(value->number >> 48);
}

static bool is_varying_comment(const struct value *comment)
{
    g_autofree char *copy = g_strndup(comment->text, comment->length);
    const char *text = copy;
    if (g_str_has_prefix(text, "__VT_COMMENT__"))
        text += strlen("__VT_COMMENT__");
    for (const char *const *start = varying_comments; *start; start++)
        if (g_str_has_prefix(text + strspn(text, " "), *start))
            return true;
    return false;
}

static bool has_main_stable_field(const struct record_kind *kind)
{
    for (unsigned i = 0; i < kind->field_count; i++)
        if (!(kind->fields[i].flags & (RECORD_VARIES | RECORD_DETAIL)))
            return true;
    return false;
}

static bool keep_counters(struct record *record, const struct record_kind *kind,
                          const uint8_t *verdicts)
{
    struct value *last = &record->values[kind->field_count - 1];
    if (last->type != VALUE_PAIRS)
        return is_judged(&record->values[0], verdicts, VERDICT_KEPT);
    keep_pairs(last, verdicts, VERDICT_KEPT, true);
    return last->length;
}

/* What is not defined has nothing but its id, which depends on the order of definition.  */
static void withhold_undefined(struct record *record, const struct record_kind *kind)
{
    for (unsigned i = 0; i < kind->field_count; i++)
        if (record->values[i].type == VALUE_NAME && record->values[i].definition == NO_INDEX)
            record->values[i].type = VALUE_WITHHELD;
}

static void withhold_counts(struct record *record, const struct record_kind *kind)
{
    for (unsigned i = 0; i < kind->field_count; i++)
        if (record->values[i].type == VALUE_UNSIGNED)
            record->values[i].type = VALUE_WITHHELD;
}

bool stable_reduce(struct record *record, const struct record_trace *trace, const uint8_t *verdicts,
                   unsigned around)
{
    const struct record_kind *kind = &trace->kinds[record->kind];
    enum record_section section = trace->files[record->file].section;
    for (uint32_t i = 0; i < record->keys.length; i += 2) {
        struct value *pair = &record->keys.items[i];
        if (is_judged(&pair[0], verdicts, VERDICT_VARIES) || is_address(&pair[1]) ||
            (around & VERDICT_ALLOCATES && is_judged(&pair[0], verdicts, VERDICT_RESULT)))
            pair[1].type = VALUE_WITHHELD;
    }
    /* In the other records, the id is all that tells one function or peer from another.  */
    if (section == SECTION_DEFINITIONS || kind->trait == TRAIT_FILE ||
        kind->trait == TRAIT_EMPTY_POLL)
        withhold_undefined(record, kind);
    if (section == SECTION_SUMMARIES && is_judged(&record->values[0], verdicts, VERDICT_POLLS))
        withhold_counts(record, kind);
    switch (kind->trait) {
    case TRAIT_SNAPSHOT:
    case TRAIT_VARIES:
        return false;
    case TRAIT_COUNTER:
        return keep_counters(record, kind, verdicts);
    case TRAIT_FILE:
        /* A begin that names no file could not be ignored with its end, which says it all.  */
        return !(around & VERDICT_STARTS_UP) && has_main_stable_field(kind);
    case TRAIT_COMMENT:
        return !is_varying_comment(&record->values[0]);
    default:
        return true;
    }
}

bool stable_ignore(struct record *record, const struct record_kind *kind, const uint8_t *verdicts)
{
    keep_pairs(&record->keys, verdicts, VERDICT_IGNORED, false);
    for (unsigned i = 0; i < kind->field_count; i++)
        if (is_judged(&record->values[i], verdicts, VERDICT_IGNORED))
            return false;
    return true;
}
