/* otfshrink: a smaller trace, made of some of a trace's processes and events.  */

#include "otfshrink/cutting.h"
#include "otfshrink/plan.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/program.h"

/* Those of OTF 1.12's otfshrink, which scripts test.  */
enum shrink_status {
    SHRINK_DONE = 0,
    SHRINK_FAILED = 2,
    SHRINK_USAGE = 100,
    SHRINK_NO_INPUT = 101,
    SHRINK_NO_DIRECTORY = 103,
    SHRINK_SAME_AS_INPUT = 104,
    SHRINK_BAD_MASTER = 110,
    SHRINK_BAD_DEFINITIONS = 111,
};

static enum shrink_status give_up(enum shrink_status status, GError *error)
{
    program_fail(error);
    return status;
}

static enum shrink_status status_of(const GError *error)
{
    static const enum shrink_status statuses[] = {
        [SHRINK_ERROR_NAME] = SHRINK_USAGE,
        [SHRINK_ERROR_TIME] = SHRINK_USAGE,
        [SHRINK_ERROR_DIRECTORY] = SHRINK_NO_DIRECTORY,
        [SHRINK_ERROR_INPUT] = SHRINK_SAME_AS_INPUT,
        [SHRINK_ERROR_DEFINITIONS] = SHRINK_BAD_DEFINITIONS,
    };
    return error->domain == SHRINK_ERROR ? statuses[error->code] : SHRINK_FAILED;
}

/* New definitions would hide the damage from whoever reads the result.  */
static enum shrink_status check_whole(const struct trace *trace)
{
    if (diagnostics_worst(trace->diagnostics) < SEVERITY_DAMAGE)
        return SHRINK_DONE;
    GError *error = NULL;
    program_diagnose(trace->diagnostics, false);
    fail(&error, _("%s: cannot be shrunk, because it is damaged"), trace->definitions->path);
    g_autoptr(GPtrArray) sorted = diagnostics_sorted(trace->diagnostics);
    for (guint i = 0; i < sorted->len; i++) {
        const struct diagnostic *diagnostic = sorted->pdata[i];
        if (diagnostic->severity == SEVERITY_DAMAGE &&
            strcmp(diagnostic->file, trace->definitions->path) == 0)
            return give_up(SHRINK_BAD_MASTER, error);
    }
    return give_up(SHRINK_BAD_DEFINITIONS, error);
}

static enum shrink_status write_trace(const struct trace *trace, const struct shrink_plan *plan,
                                      const struct settings *settings)
{
    GError *error = NULL;
    g_autoptr(GArray) kept = plan_list(plan, trace->definitions, true);
    if (!kept->len) {
        fail(&error,
             _("%s: no process would be kept; choose some with -l, -m or -f, from the ids that -p "
               "shows"),
             trace->definitions->path);
        return give_up(SHRINK_FAILED, error);
    }
    struct shrink_request request = {settings->output, NULL, settings->copy};
    struct shrink_result result;
    bool done = settings_cut(settings) ? cutting_run(trace, plan, settings, &error)
                                       : trace_shrink(trace, plan, &request, &result, &error);
    return done ? SHRINK_DONE : give_up(status_of(error), error);
}

static enum shrink_status shrink(const struct trace *trace, const struct settings *settings)
{
    enum shrink_status status = check_whole(trace);
    if (status != SHRINK_DONE)
        return status;
    GError *error = NULL;
    struct shrink_plan plan;
    bool valid = plan_make(&plan, trace->definitions, settings, trace->diagnostics, &error);
    program_diagnose(trace->diagnostics, false);
    if (!valid) {
        status = give_up(SHRINK_USAGE, error);
    } else if (settings->simulate) {
        bool kept = !settings->has_map && !settings->invert;
        g_autoptr(GArray) ids = plan_list(&plan, trace->definitions, kept);
        listing_print_choice(ids, kept, settings->style);
    } else {
        status = write_trace(trace, &plan, settings);
    }
    plan_clear(&plan);
    return status;
}

static enum shrink_status run(const struct settings *settings)
{
    GError *error = NULL;
    const char *name = settings->listed_trace ? settings->listed_trace : settings->input;
    if (!name) {
        fail(&error, _("no trace is named; name one with -i"));
        program_misuse(error);
        return SHRINK_NO_INPUT;
    }
    struct trace *trace =
        (settings_cut(settings) ? trace_open : trace_open_unmeasured)(name, &error);
    if (!trace)
        return give_up(SHRINK_BAD_MASTER, error);
    enum shrink_status status = SHRINK_DONE;
    if (settings->listed_trace) {
        program_diagnose(trace->diagnostics, false);
        listing_print_processes(trace->definitions);
    } else {
        status = shrink(trace, settings);
    }
    trace_close(trace);
    return status;
}

int main(int argc, char **argv)
{
    program_start(argv[0]);
    GError *error = NULL;
    struct settings settings;
    settings_init(&settings);
    enum shrink_status status = SHRINK_DONE;
    if (!settings_parse(&settings, argc, argv, &error)) {
        program_misuse(error);
        status = SHRINK_USAGE;
    } else if (settings.help) {
        settings_print_help();
    } else if (settings.version) {
        program_print_version("otfshrink");
    } else {
        status = run(&settings);
    }
    settings_clear(&settings);
    return program_finish((int)status);
}
