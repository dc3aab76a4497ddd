/* mktrace writes a synthetic trace whose right answers are known.  */
#include "workloads.h"

#include "util/error.h"
#include "util/number.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "Usage: mktrace [OPTION]... NAME\n"
    "Write the trace NAME, and NAME.truth with a tab-separated row for each process and\n"
    "function: process, class, function, calls, inclusive ticks, exclusive ticks.\n"
    "\n"
    "  -p N     processes (16)\n"
    "  -n N     iterations (1000)\n"
    "  -k N     classes of behaviour; process P is in class (P - 1) % N (4)\n"
    "  -r N     seed (1)\n"
    "  -z N     level of compression, 0 for none (4)\n"
    "  -x N     every Nth call of exchange_pack takes 40 times as long (0: none)\n"
    "  -w NAME  workload (ring)\n"
    "  -F NAME  file format: otf or otf2 (otf)\n"
    "  -h       show this help\n";

struct job {
    struct settings settings;
    const struct workload *workload;
    const struct writer *writer;
};

static bool parse_count(const char *text, uint32_t min, uint32_t max, uint32_t *count,
                        GError **error)
{
    uint64_t value = 0;
    if (!parse_integer(text, min, max, &value, error))
        return false;
    *count = (uint32_t)value;
    return true;
}

static bool parse_option(struct job *job, int option, const char *text, GError **error)
{
    struct settings *settings = &job->settings;

    switch (option) {
    case 'p':
        return parse_count(text, 1, 999999, &settings->processes, error);
    case 'n':
        return parse_count(text, 0, INT32_MAX, &settings->iterations, error);
    case 'k':
        return parse_count(text, 1, UINT32_MAX, &settings->classes, error);
    case 'r':
        return parse_count(text, 0, UINT32_MAX, &settings->seed, error);
    case 'z':
        return parse_count(text, 0, 9, &settings->compression, error);
    case 'x':
        return parse_count(text, 0, UINT32_MAX, &settings->outlier_period, error);
    case 'w':
        job->workload = workload_find(text);
        return job->workload || fail(error, "there is no workload '%s'", text);
    case 'F':
        job->writer = writer_find(text);
        return job->writer || fail(error, "there is no format '%s'", text);
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    default:
        return fail(error, "try 'mktrace -h'");
    }
}

static bool parse_arguments(struct job *job, int argc, char **argv, GError **error)
{
    int option;
    while ((option = getopt(argc, argv, "p:n:k:r:z:x:w:F:h")) != -1)
        if (!parse_option(job, option, optarg, error))
            return false;
    job->settings.stem = argv[optind];
    if (job->workload->definitions.workers && job->writer == &writer_otf)
        return fail(error, "the workload '%s' needs -F otf2", job->workload->name);
    return optind + 1 == argc || fail(error, "one NAME is needed; try 'mktrace -h'");
}

static bool write_trace(const struct job *job, FILE *truth, GError **error)
{
    const struct settings *settings = &job->settings;
    const struct definitions *definitions = &job->workload->definitions;
    void *state = job->writer->open(settings, definitions, job->workload->end_time(settings));

    for (uint32_t id = 1; id <= count_processes(settings, definitions); id++) {
        struct rank rank = {.settings = settings,
                            .process = id,
                            .definitions = definitions,
                            .writer = job->writer,
                            .writer_state = state};
        rank_begin(&rank);
        job->workload->run(&rank);
        rank_end(&rank, truth);
    }
    return job->writer->close(state, error);
}

static bool generate(const struct job *job, GError **error)
{
    g_autofree char *path = g_strconcat(job->settings.stem, ".truth", NULL);
    FILE *truth = fopen(path, "w");
    if (!truth)
        return fail_errno(error, path, errno);

    bool written = write_trace(job, truth, error);
    bool lost = ferror(truth);
    if ((fclose(truth) != 0 || lost) && written)
        return fail_errno(error, path, errno);
    return written;
}

int main(int argc, char **argv)
{
    struct job job = {
        .settings =
            {.processes = 16, .iterations = 1000, .classes = 4, .seed = 1, .compression = 4},
        .workload = &workload_ring,
        .writer = &writer_otf,
    };
    g_autoptr(GError) error = NULL;

    if (parse_arguments(&job, argc, argv, &error) && generate(&job, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "mktrace: %s\n", error->message);
    return EXIT_FAILURE;
}
