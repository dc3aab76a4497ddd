#include "otfshrink/settings.h"

#include <float.h>

#include "util/error.h"
#include "util/i18n.h"
#include "util/options.h"
#include "util/program.h"
#include "util/quantity.h"
#include "util/workers.h"

static const char released_options[] =
    "input output copy list invert threads map map-file simulate processes help version";

static bool take_list(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    settings->has_list = true;
    settings->like_a_range |= g_regex_match_simple("^[0-9]+:[0-9]+$", use->argument, 0, 0);
    return idlist_parse(settings->list, use->argument, error);
}

static bool take_ranks(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    settings->has_list = true;
    return idlist_parse_ranks(&settings->ranks, use->argument, error);
}

static bool take_time(void *data, const struct option_use *use, GError **error)
{
    struct part part = {.weight = 1};
    if (!interval_parse(use->argument, &part.interval, error))
        return false;
    g_array_append_val(((struct settings *)data)->parts, part);
    return true;
}

static bool take_weight(void *data, const struct option_use *use, GError **error)
{
    GArray *parts = ((struct settings *)data)->parts;
    if (!parts->len)
        return fail(error, _("it must follow the --time that it belongs to"));
    return parse_real(use->argument, 0, FLT_MAX,
                      &g_array_index(parts, struct part, parts->len - 1).weight, error);
}

static bool take_min_duration(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    settings->has_min_duration = true;
    return parse_seconds(use->argument, &settings->min_duration, error);
}

static bool take_pattern(void *data, const struct option_use *use, GError **error)
{
    g_ptr_array_add(((struct settings *)data)->ignored, (char *)use->argument);
    return *use->argument || fail(error, _("the pattern is empty"));
}

static bool take_cluster(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    settings->has_map = true;
    return map_add(settings->map, "-m", use->argument, error);
}

static bool take_map(void *data, const struct option_use *use, GError **error)
{
    struct settings *settings = data;
    guint before = settings->map->len;
    settings->has_map = true;
    if (!map_read(settings->map, use->argument, error))
        return false;
    if (settings->map->len == before)
        program_complain(_("%s: lists no process, so it drops none"), use->argument);
    return true;
}

static bool take_simulation(void *data, const struct option_use *use, GError **error)
{
    static const char *const styles[] = {
        [LISTING_RANGE] = "range", [LISTING_LIST] = "list", [LISTING_TABLE] = "table"};
    struct settings *settings = data;
    const char *word = use->argument;
    if (!word && *use->rest->next && **use->rest->next != '-')
        word = *use->rest->next++;
    settings->simulate = true;
    if (!word)
        word = styles[LISTING_RANGE];
    for (settings->style = 0; settings->style < G_N_ELEMENTS(styles); settings->style++)
        if (*word && g_ascii_strncasecmp(word, styles[settings->style], strlen(word)) == 0)
            return true;
    return fail(error, _("'%s' is none of list, range and table"), word);
}

#define MEMBER(name) offsetof(struct settings, name)

static const struct option_entry file_options[] = {
    {'i', "input", "TRACE",
     N_("the trace: its .otf or .otf2 file, its name without that, or its directory"), option_store,
     MEMBER(input)},
    {'o', "output", "NAME", N_("the name of the new trace (default: out, beside the input)"),
     option_store, MEMBER(output)},
    {0, "copy", NULL,
     N_("copy the streams instead of linking them, so that the new trace stands alone"), option_set,
     MEMBER(copy)},
    {0},
};

static const struct option_entry choice_options[] = {
    {'l', "list", "LIST", N_("keep only these processes"), take_list, 0},
    {0, "ranks", "LIST", N_("keep only these MPI ranks, which count from 0, with their threads"),
     take_ranks, 0},
    {'v', "invert", NULL, N_("drop the processes of -l and --ranks instead; alone, keep all"),
     option_set, MEMBER(invert)},
    {0, "threads", NULL, N_("with -l, a listed process brings its threads along"), option_set,
     MEMBER(threads)},
    {'m', "map", "LIST",
     N_("keep the first of these processes to stand for the others, which are dropped with their "
        "threads; not with -l or -v"),
     take_cluster, 0},
    {'f', "map-file", "FILE",
     N_("read a list for -m from each line of FILE, as otfprofile -c writes it"), take_map, 0},
    {0},
};

static const struct option_entry cut_options[] = {
    {0, "time", "A:B", N_("keep this interval, in seconds from the first event or with units"),
     take_time, 0},
    {0, "weight", "X", N_("in estimates of the whole run, count the interval before it X times"),
     take_weight, 0},
    {0, "min-duration", "TIME", N_("keep the calls that take at least this long, such as 50us"),
     take_min_duration, 0},
    {0, "ignore", "PATTERN", N_("drop the calls of these functions; * and ? are wildcards"),
     take_pattern, 0},
    {0, "max-size", "SIZE",
     N_("drop the shortest calls, and thin the counters, until the trace fits SIZE, such as 50MB"),
     option_size, MEMBER(max_size)},
    {0},
};

static const struct option_entry other_options[] = {
    {'j', "jobs", "N", N_("cut with N threads (default: one for each CPU)"), option_jobs,
     MEMBER(jobs)},
    {0, "progress", NULL, N_("show the progress of cutting, as is done on a terminal"), option_set,
     MEMBER(progress)},
    {'q', "quiet", NULL, N_("print neither the progress nor the sizes and the error"), option_set,
     MEMBER(quiet)},
    {'s', "simulate", "[MODE]",
     N_("write nothing, and show the chosen ids as a list, range (the default) or table"),
     take_simulation, 0},
    {'p', "processes", "TRACE", N_("show the names and ids of the trace's processes, and exit"),
     option_store, MEMBER(listed_trace)},
    {'h', "help", NULL, N_("print this help and exit"), option_set, MEMBER(help)},
    {'V', "version", NULL, N_("print the version and exit"), option_set, MEMBER(version)},
    {0},
};

static struct option_group *make_groups(struct settings *settings)
{
    const struct option_group groups[] = {
        {N_("Files:"), file_options, settings},
        {N_("Choice of processes (-l, -m and -f can be repeated):"), choice_options, settings},
        {N_("Choice of events (--time and --ignore can be repeated):"), cut_options, settings},
        {N_("General:"), other_options, settings},
        {0},
    };
    return g_memdup2(groups, sizeof groups);
}

void settings_init(struct settings *settings)
{
    *settings = (struct settings){.list = idlist_new(),
                                  .map = map_new(),
                                  .parts = g_array_new(FALSE, FALSE, sizeof(struct part)),
                                  .ignored = g_ptr_array_new(),
                                  .jobs = workers_default_count()};
}

void settings_clear(struct settings *settings)
{
    idlist_free(settings->list);
    idlist_free(settings->ranks);
    g_ptr_array_unref(settings->map);
    g_array_unref(settings->parts);
    g_ptr_array_unref(settings->ignored);
}

bool settings_cut(const struct settings *settings)
{
    return settings->parts->len || settings->has_min_duration || settings->ignored->len ||
           settings->max_size;
}

bool settings_parse(struct settings *settings, int argc, char **argv, GError **error)
{
    g_autofree struct option_group *groups = make_groups(settings);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    settings->help = argc < 2;
    if (!options_parse(groups, released_options, argc, argv, operands, error))
        return false;
    if (settings->help || settings->version || settings->listed_trace)
        return true;
    if (operands->len && settings->parts->len && g_ascii_isdigit(*(char *)operands->pdata[0]))
        return fail(error, _("'%s' belongs to no option; an interval is one word, A:B"),
                    (const char *)operands->pdata[0]);
    if (operands->len)
        return fail(
            error, _("'%s' belongs to no option; name the trace with -i, and put a list in quotes"),
            (const char *)operands->pdata[0]);
    if (settings->has_map && settings->ranks)
        return fail(error, _("-m and -f cannot be used with --ranks"));
    if (settings->has_map && (settings->has_list || settings->invert))
        return fail(error, _("-m and -f cannot be used with -l or -v"));
    /* A copy or a cut needs no choice of processes.  */
    settings->invert |=
        (settings->copy || settings_cut(settings)) && !settings->has_list && !settings->has_map;
    return true;
}

void settings_print_help(void)
{
    g_autofree struct option_group *groups = make_groups(NULL);
    printf(_("Usage: %s -i TRACE [-o NAME] [OPTION]...\n"), g_get_prgname());
    (void)fputs(
        _("Make a smaller OTF or OTF2 trace out of some of a trace's processes and events.\n"
          "TRACE is never changed. If all events stay, the new streams are links to it.\n"
          "A LIST has decimal process ids and ranges, such as \"1,2 4-8\".\n"),
        stdout);
    options_print_help(groups, stdout);
}
