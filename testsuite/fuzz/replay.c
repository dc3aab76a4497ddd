/* Runs a fuzz target on the named files, without libFuzzer.  Descriptor 1 gets a line for each.  */

#include <stdio.h>
#include <unistd.h>

#include "testsuite/fuzz/fuzz.h"

int main(int argc, char **argv)
{
    int verdicts = dup(STDOUT_FILENO);
    g_assert_nonnull(freopen("/dev/null", "w", stdout));
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *text = NULL;
        size_t size = 0;
        g_file_get_contents(argv[i], &text, &size, &error);
        g_assert_no_error(error);
        /* Without the null byte, so that a sanitizer sees a read past the end.  */
        text = g_realloc(text, MAX(size, 1));
        dprintf(verdicts, "%s: ", argv[i]);
        dprintf(verdicts, "%s\n", fuzz_run(text, size) ? "accepted" : "refused");
    }
    return 0;
}
