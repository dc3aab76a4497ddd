/* OTF traces, through all of otfprofile but pdflatex.  */

#include <signal.h>
#include <unistd.h>

#include "otfprofile/command.h"
#include "saved/saved.h"
#include "testsuite/fuzz/bundle.h"
#include "testsuite/fuzz/fuzz.h"
#include "util/program.h"

static const char *const options[] = {
    "--notex -M -S",
    "--notex -M -S --waits",
    "--summary --json",
    "--summary --json --waits",
    "--summary --json --csv --stat",
    "--summary --csv -c",
    "--notex --summary --cluster-alg CLINKAGE",
    "--summary --csv -d info,filter",
    "--notex -d marker",
    "--notex --html --waits",
    "--notex --json --csv --waits --time 0.001:0.02 --processes 1-2",
};

static int run(const char *command, const char *text, size_t size)
{
    g_auto(GStrv) words = bundle_command(command, options, G_N_ELEMENTS(options), text, size);
    int status = command_run(NULL, (int)g_strv_length(words), words);
    g_assert_true(status <= STATUS_DAMAGED);
    return status;
}

static void check_saved_profile(void)
{
    g_autoptr(GError) error = NULL;
    saved_free(saved_read("result.json", &error));
    g_assert_no_error(error);
}

/* A tiny buffer puts most lines across its end, where the fast path leaves them to the other.  */
static void check_other_reading(const char *text, size_t size)
{
    run("otfprofile trace.otf --nopdf -j1 -b 50 -o other", text, size);
    g_autofree char *first = NULL, *second = NULL;
    g_file_get_contents("result.csv", &first, NULL, NULL);
    g_file_get_contents("other.csv", &second, NULL, NULL);
    g_assert_true(g_strcmp0(first, second) == 0);
}

bool fuzz_target(const char *text, size_t size)
{
    /* libFuzzer takes the other signals, so no run then has to start a thread to wait for any.  */
    (void)signal(SIGHUP, SIG_IGN);
    (void)signal(SIGPIPE, SIG_IGN);
    bundle_unpack("trace", text, size);
    int status = run("otfprofile trace.otf --nopdf -j1 -b 16384", text, size);
    if (access("result.json", F_OK) == 0)
        check_saved_profile();
    /* How much of a corrupt block is saved depends on the buffer.  */
    if (size && (text[0] == 'a' || text[0] == 'b') && !memmem(text, size, ".z", strlen(".z")))
        check_other_reading(text, size);
    return status != STATUS_FAILED;
}
