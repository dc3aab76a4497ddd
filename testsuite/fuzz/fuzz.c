#include "testsuite/fuzz/fuzz.h"

#include <stdio.h>
#include <unistd.h>

#include "testsuite/fuzz/mutate.h"

/* libFuzzer's entry points.  */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) __attribute__((weak));

void fuzz_write_file(const char *name, const char *text, size_t size)
{
    FILE *file = fopen(name, "we");
    g_assert_nonnull(file);
    g_assert_true(fwrite(text, 1, size, file) == size);
    g_assert_true(fclose(file) == 0);
}

bool fuzz_check_outcome(bool done, GError **error)
{
    g_assert_true(done == !*error);
    g_clear_error(error);
    return done;
}

static void remove_directory(const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(directory));) {
        /* Only a temporary file has such a name.  */
        g_assert_true(name[0] != '.');
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_assert_true(unlink(file) == 0);
    }
    g_assert_true(rmdir(path) == 0);
}

bool fuzz_run(const char *text, size_t size)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_set_prgname("fuzz");
    g_autofree char *home = g_get_current_dir();
    g_autofree char *scratch = g_dir_make_tmp("otfutils-fuzz-XXXXXX", NULL);
    g_assert_nonnull(scratch);
    g_assert_true(chdir(scratch) == 0);
    bool accepted = fuzz_target(text, size);
    g_assert_true(chdir(home) == 0);
    remove_directory(scratch);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run((const char *)data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return seed % 2 && size ? mutate_text((char *)data, size, room, seed)
                            : LLVMFuzzerMutate(data, size, room);
}
