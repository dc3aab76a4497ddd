/* Tells how much of the communication could not be matched, and what follows from that.  */
#include "match/states.h"
#include "util/i18n.h"

static bool lacks_ranks(const struct profile *profile)
{
    for (uint32_t process = 0; process < profile->definitions->process_count; process++)
        if (peer_is_left_out(profile->definitions, profile->selected, process))
            return true;
    return profile->definitions->shrunk_from;
}

static void diagnose_messages(const struct profile *profile, const struct match_counts *counts,
                              enum severity missing)
{
    struct place trace = {profile->definitions->path, 0};
    if (counts->lone_sends)
        diagnostics_add(profile->diagnostics, missing, trace,
                        P_("%s send is unmatched: no receive was found, so any wait for it is "
                           "missing",
                           "%s sends are unmatched: no receives were found, so any waits for them "
                           "are missing",
                           counts->lone_sends),
                        number_decimal(counts->lone_sends).text);
    if (counts->lone_receives)
        diagnostics_add(profile->diagnostics, missing, trace,
                        P_("%s receive is unmatched: no send was found, so any wait for it is "
                           "missing",
                           "%s receives are unmatched: no sends were found, so any waits for them "
                           "are missing",
                           counts->lone_receives),
                        number_decimal(counts->lone_receives).text);
    if (counts->open_posts)
        diagnostics_add(profile->diagnostics, missing, trace,
                        P_("%s non-blocking receive has no record of its completion, so its sender "
                           "is not known",
                           "%s non-blocking receives have no record of their completion, so their "
                           "senders are not known",
                           counts->open_posts),
                        number_decimal(counts->open_posts).text);
    if (counts->left_out)
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE, trace,
                        P_("%s message is unmatched because its peer was left out, so any wait for "
                           "it is missing",
                           "%s messages are unmatched because their peers were left out, so any "
                           "waits for them are missing",
                           counts->left_out),
                        number_decimal(counts->left_out).text);
}

static void diagnose_clocks(const struct profile *profile, const struct match_counts *counts)
{
    struct place trace = {profile->definitions->path, 0};
    if (counts->largest_shift)
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        _("processes leave collectives before others enter, so their clocks "
                          "disagree; shifted them by up to %.3g s to find the waits"),
                        definitions_seconds(profile->definitions, counts->largest_shift));
    if (counts->reversed && !counts->still_reversed)
        diagnostics_add(
            profile->diagnostics, SEVERITY_NOTE, trace,
            P_("%s message is received before it is sent; shifting the clocks mended that",
               "%s messages are received before they are sent; shifting the clocks mended that",
               counts->reversed),
            number_decimal(counts->reversed).text);
    if (counts->still_reversed)
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s message is received before it is sent: the clocks disagree or "
                           "records are missing, so waits are inexact",
                           "%s messages are received before they are sent: the clocks disagree or "
                           "records are missing, so waits are inexact",
                           counts->still_reversed),
                        number_decimal(counts->still_reversed).text);
}

void states_diagnose(struct profile *profile, const struct match_counts *counts, bool clipped)
{
    /* What the user cut off is no fault of the trace.  */
    enum severity missing = clipped ? SEVERITY_NOTE : SEVERITY_WARNING;
    struct place trace = {profile->definitions->path, 0};
    diagnose_clocks(profile, counts);
    diagnose_messages(profile, counts, missing);
    if (counts->partial_collectives)
        diagnostics_add(profile->diagnostics, lacks_ranks(profile) ? SEVERITY_NOTE : missing, trace,
                        P_("%s collective call lacks the records of some members; counted only the "
                           "wait for the others",
                           "%s collective calls lack the records of some members; counted only the "
                           "waits for the others",
                           counts->partial_collectives),
                        number_decimal(counts->partial_collectives).text);
    if (counts->discordant_collectives)
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s collective call differs in kind or root from those of the other "
                           "members; counted no wait in it",
                           "%s collective calls differ in kind or root from those of the other "
                           "members; counted no waits in them",
                           counts->discordant_collectives),
                        number_decimal(counts->discordant_collectives).text);
}
