#include "explain/what-if.h"

#include "util/error.h"
#include "util/i18n.h"
#include "util/idmap.h"
#include "view/lookup.h"

#define MOST_SPEED 1e9

static void clear_change(void *data)
{
    struct change *change = data;
    g_free(change->label);
    g_free(change->name);
    g_clear_pointer(&change->ids, g_array_unref);
}

GArray *changes_new(void)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    g_array_set_clear_func(changes, clear_change);
    return changes;
}

static bool parse_speed(const char *label, double *speed)
{
    g_autofree char *number =
        g_str_has_suffix(label, "x") ? g_strndup(label, strlen(label) - 1) : NULL;
    return number && parse_real(number, 1 / MOST_SPEED, MOST_SPEED, speed, NULL);
}

bool changes_parse(GArray *changes, const char *text, GError **error)
{
    const char *equals = strchr(text, '=');
    g_autofree char *label = g_strstrip(g_ascii_strdown(text, equals ? equals - text : -1));
    struct change change = {.function = NO_INDEX};
    if (!equals && g_str_equal(label, "ideal-network"))
        change.kind = CHANGE_NETWORK;
    else if (equals && equals[1] && g_str_equal(label, "balance"))
        change.kind = CHANGE_BALANCE;
    else if (equals && equals[1] && parse_speed(label, &change.speed))
        change.kind = CHANGE_SPEED;
    else
        return fail(error,
                    _("'%s' is not a change: use balance=NAME, ideal-network, or a factor above 0 "
                      "as in 2x=NAME"),
                    text);
    if (changes->len == MOST_CHANGES)
        return fail(error, _("at most %d changes can be tried at once"), MOST_CHANGES);
    change.label = g_steal_pointer(&label);
    change.name = equals ? g_strdup(equals + 1) : NULL;
    g_array_append_val(changes, change);
    return true;
}

bool changes_look_up(GArray *changes, const struct definitions *definitions, GError **error)
{
    for (guint i = 0; i < changes->len; i++) {
        struct change *change = &g_array_index(changes, struct change, i);
        if (change->name && !(change->ids = function_ids_named(definitions, change->name, error)))
            return false;
    }
    return true;
}

bool change_is_transfer(const struct profile *profile, uint32_t path)
{
    const struct call_path *paths = profile->paths;
    if (paths[path].role != ROLE_MPI)
        return false;
    while (paths[path].parent != NO_INDEX && paths[paths[path].parent].role == ROLE_MPI)
        path = paths[path].parent;
    return !function_is_mpi_io(&profile->definitions->functions[paths[path].function]);
}

static void mark_calls(struct change *change, const struct profile *profile, uint64_t *masks,
                       uint64_t bit)
{
    const struct definitions *definitions = profile->definitions;
    struct idmap named = {0};
    for (guint i = 0; i < change->ids->len; i++)
        idmap_set(&named, g_array_index(change->ids, uint32_t, i), 0);
    for (uint32_t path = 0, end = 0; path < profile->path_count; path++) {
        const struct call_path *call = &profile->paths[path];
        if (call->role == ROLE_STARTUP || call->role == ROLE_IDLE)
            continue;
        if (idmap_get(&named, definitions->functions[call->function].id) != NO_INDEX) {
            change->function = MIN(change->function, call->function);
            end = MAX(end, call->end);
        }
        masks[path] |= path < end ? bit : 0;
    }
    idmap_clear(&named);
}

struct scenario change_scenario(struct change *change, const struct profile *profile,
                                uint64_t *masks, unsigned target)
{
    uint64_t bit = UINT64_C(1) << target;
    if (change->kind == CHANGE_NETWORK) {
        for (uint32_t path = 0; path < profile->path_count; path++)
            masks[path] |= change_is_transfer(profile, path) ? bit : 0;
        return (struct scenario){.kind = SCENARIO_SCALE, .target = target};
    }
    mark_calls(change, profile, masks, bit);
    if (change->kind == CHANGE_BALANCE)
        return (struct scenario){.kind = SCENARIO_BALANCE, .target = target};
    return (struct scenario){.kind = SCENARIO_SCALE, .target = target, .factor = 1 / change->speed};
}
