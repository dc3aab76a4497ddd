/* OTF traces and their single files, through otfdump.  */

#include "otfdump/dump.h"
#include "testsuite/fuzz/bundle.h"
#include "testsuite/fuzz/fuzz.h"

static const char *const options[] = {
    "trace.otf",
    "trace.otf -D -h --fullkeyvalue",
    "trace.otf -d",
    "trace.otf --format jsonl --fullkeyvalue",
    "trace.otf --merge --seconds",
    "trace.otf --check",
    "trace.otf -q",
    "trace.otf -q --unordered --ignore m* --mask [0-9]+ --keep-counter *",
    "trace.otf -q --digest",
    "trace.otf -i 3 -d",
    "trace.otf -s 20 -h",
    "trace.otf --time 0.001:0.02 --processes 1-2 --num 2 30",
    "trace.otf --format chrome",
    "trace.otf --table calls --ranks 0 --time :1s",
    "trace.otf --table counters",
    "trace.otf --table messages",
    "trace.1.events trace.1.events.z trace.0.def trace.1.stats -D",
};

bool fuzz_target(const char *text, size_t size)
{
    bundle_unpack("trace", text, size);
    g_auto(GStrv) words = bundle_command("otfdump -j1", options, G_N_ELEMENTS(options), text, size);
    struct settings settings;
    settings_init(&settings);
    const struct option_group groups[] = {{NULL, form_options, &settings},
                                          {NULL, quiet_options, &settings},
                                          {NULL, filter_options, &settings},
                                          {NULL, general_options, &settings},
                                          {0}};
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    if (options_parse(groups, "", (int)g_strv_length(words), words, operands, &error))
        settings_check(&settings, &error);
    g_assert_no_error(error);

    struct sink sink = {.stream = stdout};
    bool accepted = false;
    for (guint i = 0; i < operands->len; i++)
        accepted |= dump_operand(&settings, operands->pdata[i], &sink) != STATUS_FAILED;
    settings_clear(&settings);
    return accepted;
}
