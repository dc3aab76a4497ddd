#include "phases/choice.h"

#include "util/error.h"
#include "util/i18n.h"

bool phase_choice_parse_phase(const char *text, struct phase_choice *choice, GError **error)
{
    for (enum phase_kind kind = 0; kind < PHASE_KINDS; kind++)
        if (g_ascii_strcasecmp(text, phase_kind_key(kind)) == 0 ||
            (kind == PHASE_SETUP && g_ascii_strcasecmp(text, "set-up") == 0)) {
            *choice = (struct phase_choice){.by_phase = true, .kind = kind};
            return true;
        }
    return fail(error, _("'%s' is not a phase: use setup, loop or end"), text);
}

static bool parse_index(char *text, uint32_t *index)
{
    uint64_t value = 0;
    bool valid = !*g_strstrip(text) || parse_integer(text, 1, UINT32_MAX, &value, NULL);
    *index = (uint32_t)value;
    return valid;
}

bool phase_choice_parse_iterations(const char *text, struct phase_choice *choice, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, ":", 2);
    struct phase_choice parsed = {.by_iterations = true};
    if (!ends[0] || !parse_index(ends[0], &parsed.first) ||
        !parse_index(ends[1] ? ends[1] : ends[0], &parsed.last))
        return fail(error, _("'%s' is not a range of iterations from 1, such as 3:5, 3: or 3"),
                    text);
    if (parsed.last && parsed.last < parsed.first)
        return fail(error, _("the iterations '%s' end before they begin"), text);
    *choice = parsed;
    return true;
}

static bool range_of_iterations(const struct phase_choice *choice, const struct phase *loop,
                                const char *path, struct tick_range *range, GError **error)
{
    uint32_t first = MAX(choice->first, 1);
    uint32_t last = choice->last ? choice->last : loop->iteration_count;
    if (MAX(first, last) > loop->iteration_count)
        return fail(error, _("%s: has no iteration %u: the last is %u"), path, MAX(first, last),
                    loop->iteration_count);
    *range = (struct tick_range){loop->iterations[first - 1].begin, loop->iterations[last - 1].end};
    return true;
}

static bool range_of_choice(const struct phase_choice *choice, const struct phases *phases,
                            const char *path, struct tick_range *range, GError **error)
{
    if (phases->scope == PHASES_UNKNOWN)
        return fail(error, _("%s: has gaps, so its phases are not known; name the original trace"),
                    path);
    if (!phases->main_loop)
        return fail(error,
                    _("%s: no loop was found, so it has no phases or iterations to choose from; "
                      "--step names the function of a step"),
                    path);
    if (choice->by_iterations)
        return range_of_iterations(choice, phases->main_loop, path, range, error);
    const struct phase *const chosen[PHASE_KINDS] = {phases->list, phases->main_loop,
                                                     &phases->list[phases->count - 1]};
    const struct phase *phase = chosen[choice->kind];
    if (phase->kind != choice->kind || phase->begin == phase->end)
        return fail(error,
                    choice->kind == PHASE_SETUP ? _("%s: nothing comes before the loop")
                                                : _("%s: nothing comes after the loop"),
                    path);
    *range = (struct tick_range){phase->begin, phase->end};
    return true;
}

bool phase_choice_apply(const struct phase_choice *choice, const struct phases *phases,
                        const char *path, struct scan_options *options, GError **error)
{
    struct ranks *ranks = options->ranks;
    struct tick_range range = {0};
    bool found = !ranks_is_root(ranks) || range_of_choice(choice, phases, path, &range, error);
    if (!ranks_agree(ranks, found, error))
        return false;
    struct interval own = {.has_from = true,
                           .has_to = true,
                           .from = phases_seconds(phases, range.from),
                           .to = phases_seconds(phases, range.to)};
    struct byte_buffer buffer = {0};
    if (ranks_is_root(ranks))
        buffer = (struct byte_buffer){g_memdup2(&own, sizeof own), sizeof own};
    ranks_broadcast(ranks, &buffer);
    options->interval = *(const struct interval *)buffer.data;
    g_free(buffer.data);
    return true;
}
