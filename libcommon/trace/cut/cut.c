#include "trace/cut/cut.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "util/i18n.h"

/* What a pattern may hold unescaped.  Blanks end a word, and OTF's strings cannot hold quotes.  */
#define PLAIN_IN_PATTERN "*?[]!$:<>(),&=@"

struct cut *cut_new(void)
{
    struct cut *cut = g_new0(struct cut, 1);
    cut->windows = g_array_new(FALSE, FALSE, sizeof(struct cut_window));
    cut->ignored = g_ptr_array_new_with_free_func(g_free);
    return cut;
}

void cut_free(struct cut *cut)
{
    if (!cut)
        return;
    g_array_unref(cut->windows);
    g_ptr_array_unref(cut->ignored);
    g_free(cut);
}

const struct cut_window *cut_window_at(const struct cut *cut, guint index)
{
    static const struct cut_window whole_run = {0, UINT64_MAX, 1};
    return cut->windows->len ? &g_array_index(cut->windows, struct cut_window, index) : &whole_run;
}

guint cut_find_window(const struct cut *cut, uint64_t time)
{
    guint low = 0, high = cut_window_count(cut);
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (cut_window_at(cut, middle)->to <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t cut_next_end(const struct cut *cut, uint64_t time)
{
    guint index = cut_find_window(cut, time);
    return index < cut_window_count(cut) ? cut_window_at(cut, index)->to : UINT64_MAX;
}

bool cut_keeps_time(const struct cut *cut, uint64_t time)
{
    guint index = cut_find_window(cut, time);
    return index < cut_window_count(cut) && time >= cut_window_at(cut, index)->from;
}

bool cut_keeps_operations(const struct cut *cut)
{
    const struct cut_window *first = cut_window_at(cut, 0);
    return !cut->thins_operations && first->from <= cut->origin && first->to == UINT64_MAX;
}

bool cut_is_startup(const struct function *function)
{
    /* A library may ask MPI_Initialized at each of its calls.  */
    return function->role == ROLE_STARTUP &&
           (function->milestone != MILESTONE_NONE ||
            g_ascii_strncasecmp(function->name, "MPI_", strlen("MPI_")) != 0);
}

void cut_join_windows(struct cut *cut)
{
    struct cut_window *windows = (struct cut_window *)cut->windows->data;
    guint count = 0;
    for (guint i = 0; i < cut->windows->len; i++) {
        if (count && windows[count - 1].to == windows[i].from)
            windows[count - 1].to = windows[i].to;
        else
            windows[count++] = windows[i];
    }
    g_array_set_size(cut->windows, count);
}

char *cut_format(const struct cut *cut)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "origin=%" PRIu64, cut->origin);
    for (guint i = 0; i < cut->windows->len; i++)
        g_string_append_printf(text, " window=%" PRIu64 ":%" PRIu64 ":%s",
                               cut_window_at(cut, i)->from, cut_window_at(cut, i)->to,
                               number_real(cut_window_at(cut, i)->weight).text);
    if (cut->min_duration)
        g_string_append_printf(text, " min-duration=%" PRIu64, cut->min_duration);
    if (cut->thins_counters)
        g_string_append(text, " counters=thinned");
    if (cut->thins_operations)
        g_string_append(text, " operations=thinned");
    for (guint i = 0; i < cut->ignored->len; i++)
        g_string_append_uri_escaped(g_string_append(text, " ignore="), cut->ignored->pdata[i],
                                    PLAIN_IN_PATTERN, FALSE);
    return g_string_free(text, FALSE);
}

static bool parse_window(struct cut *cut, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    uint64_t earliest = cut->windows->len ? cut_window_at(cut, cut->windows->len - 1)->to : 0;
    struct cut_window window = {0};
    if (g_strv_length(parts) != 3 ||
        !parse_integer(parts[0], earliest, UINT64_MAX, &window.from, NULL) ||
        !parse_integer(parts[1], window.from, UINT64_MAX, &window.to, NULL) ||
        !parse_real(parts[2], 0, FLT_MAX, &window.weight, NULL))
        return false;
    g_array_append_val(cut->windows, window);
    return true;
}

static bool parse_word(struct cut *cut, char *value)
{
    const char *key = strsep(&value, "=");
    if (!value)
        return false;
    if (strcmp(key, "origin") == 0)
        return parse_integer(value, 0, UINT64_MAX, &cut->origin, NULL);
    if (strcmp(key, "window") == 0)
        return parse_window(cut, value);
    if (strcmp(key, "min-duration") == 0)
        return parse_integer(value, 0, UINT64_MAX, &cut->min_duration, NULL);
    cut->thins_counters |= strcmp(key, "counters") == 0;
    cut->thins_operations |= strcmp(key, "operations") == 0;
    if (strcmp(key, "ignore") != 0)
        return true;
    char *pattern = g_uri_unescape_string(value, NULL);
    if (pattern)
        g_ptr_array_add(cut->ignored, pattern);
    return pattern;
}

struct cut *cut_parse(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    struct cut *cut = cut_new();
    for (char **word = words; cut && *word; word++)
        if (!parse_word(cut, *word))
            g_clear_pointer(&cut, cut_free);
    return cut;
}

static void add_patterns(struct cut *cut, const GPtrArray *patterns)
{
    for (guint i = 0; i < patterns->len; i++)
        if (!g_ptr_array_find_with_equal_func(cut->ignored, patterns->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(cut->ignored, g_strdup(patterns->pdata[i]));
}

struct cut *cut_copy(const struct cut *cut)
{
    struct cut *copy = g_memdup2(cut, sizeof *cut);
    copy->windows = g_array_copy(cut->windows);
    copy->ignored = g_ptr_array_new_with_free_func(g_free);
    add_patterns(copy, cut->ignored);
    return copy;
}

struct cut *cut_combine(const struct cut *earlier, const struct cut *later)
{
    struct cut *cut = cut_new();
    cut->origin = earlier->origin;
    cut->min_duration = MAX(earlier->min_duration, later->min_duration);
    cut->thins_counters = earlier->thins_counters || later->thins_counters;
    cut->thins_operations = earlier->thins_operations || later->thins_operations;
    add_patterns(cut, earlier->ignored);
    add_patterns(cut, later->ignored);
    if (!earlier->windows->len && !later->windows->len)
        return cut;
    for (guint i = 0; i < cut_window_count(earlier); i++)
        for (guint j = 0; j < cut_window_count(later); j++) {
            const struct cut_window *a = cut_window_at(earlier, i), *b = cut_window_at(later, j);
            /* A part of a sample no longer stands for the whole run.  */
            struct cut_window both = {MAX(a->from, b->from), MIN(a->to, b->to),
                                      later->windows->len ? b->weight : a->weight};
            if (both.from < both.to)
                g_array_append_val(cut->windows, both);
        }
    return cut;
}

bool cut_has_weights(const struct cut *cut)
{
    for (guint i = 0; i < cut->windows->len; i++)
        if (cut_window_at(cut, i)->weight != 1)
            return true;
    return false;
}

GArray *cut_list_gaps(const struct definitions *definitions)
{
    struct cut *cut = definitions->cut ? cut_parse(definitions->cut) : NULL;
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(struct cut_window));
    for (guint i = 1; cut && i < cut->windows->len; i++) {
        struct cut_window gap = {cut_window_at(cut, i - 1)->to, cut_window_at(cut, i)->from, 0};
        if (gap.from < gap.to)
            g_array_append_val(gaps, gap);
    }
    cut_free(cut);
    return gaps;
}

bool cut_left_gaps(const struct definitions *definitions)
{
    g_autoptr(GArray) gaps = cut_list_gaps(definitions);
    return gaps->len > 0;
}

/* Each may have been rounded by a tick.  */
static bool same_seconds(uint64_t a, uint64_t a_rate, uint64_t b, uint64_t b_rate)
{
    if (!a || !b || a == UINT64_MAX || b == UINT64_MAX || a_rate == b_rate)
        return a == b;
    return fabs((double)a / (double)a_rate - (double)b / (double)b_rate) <=
           1 / (double)a_rate + 1 / (double)b_rate;
}

static uint64_t since_origin(const struct cut *cut, uint64_t time)
{
    return time == UINT64_MAX ? time : time - MIN(time, cut->origin);
}

bool cut_equal(const struct cut *a, uint64_t a_rate, const struct cut *b, uint64_t b_rate)
{
    bool equal = cut_window_count(a) == cut_window_count(b) &&
                 same_seconds(a->min_duration, a_rate, b->min_duration, b_rate) &&
                 a->thins_counters == b->thins_counters &&
                 a->thins_operations == b->thins_operations && a->ignored->len == b->ignored->len;
    for (guint i = 0; equal && i < cut_window_count(a); i++) {
        const struct cut_window *x = cut_window_at(a, i), *y = cut_window_at(b, i);
        equal = x->weight == y->weight &&
                same_seconds(since_origin(a, x->from), a_rate, since_origin(b, y->from), b_rate) &&
                same_seconds(since_origin(a, x->to), a_rate, since_origin(b, y->to), b_rate);
    }
    for (guint i = 0; equal && i < a->ignored->len; i++)
        equal =
            g_ptr_array_find_with_equal_func(b->ignored, a->ignored->pdata[i], g_str_equal, NULL);
    return equal;
}

/* As options take it, so that it can be typed back.  */
static struct decimal in_seconds(const struct definitions *definitions, uint64_t ticks)
{
    struct decimal seconds;
    g_ascii_formatd(seconds.text, sizeof seconds.text, "%.6g",
                    definitions_seconds(definitions, ticks));
    return seconds;
}

static void describe_windows(const struct cut *cut, const struct definitions *definitions,
                             struct diagnostics *diagnostics)
{
    struct place place = {definitions->path, 0};
    guint count = cut->windows->len;
    uint64_t from = cut_window_at(cut, 0)->from, to = cut_window_at(cut, count - 1)->to;
    struct decimal begin = in_seconds(definitions, MAX(from, cut->origin) - cut->origin);
    struct decimal end = in_seconds(definitions, MAX(to, cut->origin) - cut->origin);
    if (count > 1)
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        P_("was cut by otfshrink to %u part of the run",
                           "was cut by otfshrink to %u parts of the run", count),
                        count);
    else if (to == UINT64_MAX)
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        _("was cut by otfshrink to the time from %s s to the end of the run"),
                        begin.text);
    else
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        _("was cut by otfshrink to the time from %s s to %s s of the run"),
                        begin.text, end.text);
}

void cut_describe(const struct cut *cut, const struct definitions *definitions,
                  struct diagnostics *diagnostics)
{
    struct place place = {definitions->path, 0};
    if (cut->windows->len)
        describe_windows(cut, definitions, diagnostics);
    if (cut->min_duration)
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        cut->thins_counters
                            ? _("was cut by otfshrink: calls shorter than %s s are gone, with "
                                "their time in their callers, and counters have fewer samples")
                            : _("was cut by otfshrink: calls shorter than %s s are gone, with "
                                "their time in their callers"),
                        in_seconds(definitions, cut->min_duration).text);
    if (cut->thins_operations)
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        _("was cut by otfshrink: the messages, collectives and other operations of "
                          "short calls are gone, so their counts and bytes are too low"));
    g_autoptr(GString) patterns = g_string_new(NULL);
    for (guint i = 0; i < cut->ignored->len; i++)
        g_string_append_printf(patterns, i ? ", '%s'" : "'%s'", (char *)cut->ignored->pdata[i]);
    if (patterns->len)
        diagnostics_add(diagnostics, SEVERITY_NOTE, place,
                        _("was cut by otfshrink: the calls of %s are gone, with their time in "
                          "their callers"),
                        patterns->str);
}
