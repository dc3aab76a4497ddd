#include "trace/otf1/fast.h"

static void record_pattern_set(struct record_pattern *pattern, enum otf1_kind kind)
{
    const struct otf1_record_type *type = &otf1_record_types[kind];
    pattern->type = kind;
    for (size_t i = 0; type->fields[i].name; i++) {
        const char *keyword = i ? type->fields[i].keyword : type->keyword;
        struct field_pattern *field = &pattern->fields[i];
        field->keyword_length = (uint8_t)strlen(keyword);
        memcpy(&field->keyword, keyword, field->keyword_length);
        memset(&field->mask, 0xff, field->keyword_length);
        field->most_digits = type->fields[i].type == FIELD_32 ? 8 : 16;
        field->optional = type->fields[i].optional;
    }
}

void fast_state_init(struct fast_state *state)
{
    /* The keyword of the last begins those of the two before it.  */
    static const enum otf1_kind communication[COMMUNICATION_KINDS] = {
        OTF1_SEND,           OTF1_RECEIVE,   KEY_VALUE, OTF1_COLLECTIVE_BEGIN,
        OTF1_COLLECTIVE_END, OTF1_COLLECTIVE};
    for (size_t i = 0; i < COMMUNICATION_KINDS; i++)
        record_pattern_set(&state->communication[i], communication[i]);
    /* Zeros mean "id 0", which only the first slot could hold.  */
    state->functions.slots[0].id = state->counters.slots[0].id = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(state->calls); i++)
        state->calls[i].text = NO_CALL_TEXT;
}

void context_pattern_set(struct context_pattern *pattern, size_t time_digits, uint32_t process_id)
{
    size_t id_digits = (size_t)(g_bit_storage(process_id) + 3) / 4;
    *pattern = (struct context_pattern){.time_digits = time_digits,
                                        .length = time_digits + id_digits + strlen("\n*\n"),
                                        .process_id = process_id};
    pattern->text[time_digits] = pattern->text[pattern->length - 1] = '\n';
    pattern->text[time_digits + 1] = '*';
    for (size_t i = 0; i < id_digits; i++, process_id >>= 4)
        pattern->text[pattern->length - 2 - i] = "0123456789abcdef"[process_id & 0xf];
    memcpy(pattern->text + pattern->length, PLAIN_LEAVE, sizeof PLAIN_LEAVE);
    memset(pattern->is_fixed + time_digits, 0xff, pattern->length - time_digits);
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
