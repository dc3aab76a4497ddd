#include "trace/otf1/fast.h"

void fast_state_init(struct fast_state *state)
{
    /* Zeros mean "id 0", which only the first slot could hold.  */
    state->functions.slots[0].id = state->counters.slots[0].id = 1;
}

void fast_state_set_process(struct fast_state *state, uint32_t id)
{
    char line[16] = {0}, mask[sizeof state->process_mask] = {0};
    size_t length = (size_t)(g_bit_storage(id) + 3) / 4 + 2;
    line[0] = '*';
    line[length - 1] = '\n';
    for (size_t i = length - 2; i > 0; i--, id >>= 4)
        line[i] = "0123456789abcdef"[id & 0xf];
    memset(mask, 0xff, MIN(length, sizeof mask));
    state->process_length = length;
    state->process_tail_offset = length - MIN(length, sizeof mask);
    memcpy(&state->process_mask, mask, sizeof mask);
    memcpy(&state->process_head, line, sizeof mask);
    memcpy(&state->process_tail, line + state->process_tail_offset, sizeof mask);
}

const struct fast_path_choice *fast_paths_available(void)
{
    static const struct fast_path_choice choices[] = {
#ifdef __x86_64__
        {"avx2", fast_path_avx2},
        {"sse2", fast_path_sse2},
#endif
        {"portable", fast_path_portable},
        {NULL, NULL},
    };
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return choices + 1;
#endif
    return choices;
}
