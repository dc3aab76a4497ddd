#include "otfdisplay/compare/references.h"

#include "otfdisplay/compare/parts.h"
#include "util/error.h"
#include "util/i18n.h"

/* Reruns measure the noise, so less of it needs to be assumed.  Some is, since a few reruns may
   agree by chance.  */
#define NOISE_BESIDE_RERUNS 0.01

bool references_check_count(const struct session *session, const char *view, GError **error)
{
    unsigned references = session->settings.references;
    if (session->inputs->len > references)
        return true;
    return references == 1
               ? fail(error, _("'%s' needs two inputs or more, the first as the reference"), view)
               : fail(error, _("'%s' needs another input after the %u references"), view,
                      references);
}

static bool is_partial(const struct session *session, const struct member *member)
{
    const struct profile *profile = member->profile;
    uint64_t covered = 0;
    for (uint32_t i = 0; i < profile->definitions->process_count; i++)
        covered += profile->definitions->processes[i].kind == PROCESS_RANK ? member->weights[i] : 0;
    return (session_selects(session) ? input_held_ranks(profile) : covered) <
           input_run_ranks(profile);
}

/* The ids of the selected ranks, as "1-3,7".  Free the result with g_free.  */
static char *selected_ranks(const struct member *member)
{
    const struct definitions *definitions = member->profile->definitions;
    g_autofree uint32_t *ids = g_new(uint32_t, definitions->process_count + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < definitions->process_count; i++)
        if (definitions->processes[i].kind == PROCESS_RANK && member->selected[i])
            ids[count++] = definitions->processes[i].id;
    return idlist_format(ids, count);
}

static bool check_against(const struct session *session, const struct member *member,
                          const struct member *other, GError **error)
{
    g_autofree char *own = selected_ranks(member), *others = selected_ranks(other);
    return !is_partial(session, member) ||
           (strcmp(own, others) == 0 && (session_selects(session) || is_partial(session, other))) ||
           fail(error,
                _("%s: holds only a part of its run, and would pass for a faster one than %s; to "
                  "compare that part, use 'select %.200s'"),
                member->input->name, other->input->name, own);
}

bool references_check_coverage(const struct session *session, GError **error)
{
    const struct member *members = session->catalog->members;
    for (unsigned i = 1; i < session->catalog->member_count; i++)
        if (!check_against(session, &members[i], members, error) ||
            !check_against(session, members, &members[i], error))
            return false;
    return parts_check_alike(session->catalog, error);
}

double references_time_noise(const struct settings *settings)
{
    return settings->references > 1 && !settings->noise_chosen ? NOISE_BESIDE_RERUNS
                                                               : settings->time_noise;
}

const char *references_label(struct listing *listing)
{
    unsigned count = listing->session->settings.references;
    const char *first = listing->catalog->members[0].input->label;
    return count == 1
               ? first
               : listing_format(listing, P_("%s and %u rerun", "%s and %u reruns", count - 1),
                                first, count - 1);
}
