/* Tells how much of the communication could not be matched, and what follows from that.  */
#include "match/state.h"
#include "util/i18n.h"

static bool lacks_ranks(const struct match *match)
{
    for (uint32_t process = 0; process < match->definitions->process_count; process++)
        if (match_leaves_out(match, process))
            return true;
    return match->definitions->shrunk_from;
}

static void diagnose_messages(const struct profile *profile, const uint64_t *counts)
{
    struct place trace = {profile->definitions->path, 0};
    if (counts[COUNT_LONE_SENDS])
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s send is unmatched: no receive was found, so any wait for it is "
                           "missing",
                           "%s sends are unmatched: no receives were found, so any waits for them "
                           "are missing",
                           counts[COUNT_LONE_SENDS]),
                        number_decimal(counts[COUNT_LONE_SENDS]).text);
    if (counts[COUNT_LONE_RECEIVES])
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s receive is unmatched: no send was found, so any wait for it is "
                           "missing",
                           "%s receives are unmatched: no sends were found, so any waits for them "
                           "are missing",
                           counts[COUNT_LONE_RECEIVES]),
                        number_decimal(counts[COUNT_LONE_RECEIVES]).text);
    if (counts[COUNT_OPEN_POSTS])
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s non-blocking receive has no record of its completion, so its sender "
                           "is not known",
                           "%s non-blocking receives have no record of their completion, so their "
                           "senders are not known",
                           counts[COUNT_OPEN_POSTS]),
                        number_decimal(counts[COUNT_OPEN_POSTS]).text);
    if (counts[COUNT_LEFT_OUT])
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE, trace,
                        P_("%s message is unmatched because its peer was left out, so any wait for "
                           "it is missing",
                           "%s messages are unmatched because their peers were left out, so any "
                           "waits for them are missing",
                           counts[COUNT_LEFT_OUT]),
                        number_decimal(counts[COUNT_LEFT_OUT]).text);
}

static void diagnose_clocks(const struct profile *profile, const struct match *match)
{
    const uint64_t *counts = match->counts;
    struct place trace = {profile->definitions->path, 0};
    if (clocks_are_corrected(&match->clocks))
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE, trace,
                        _("processes go on before others let them, so their clocks disagree; "
                          "corrected the clocks, and shifted them by up to %.3g s"),
                        definitions_seconds(profile->definitions, match->largest_shift));
    uint64_t early = counts[COUNT_STILL_EARLY] + counts[COUNT_STILL_OTHER];
    if (early)
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s collective or synchronisation ends before a process that it needs "
                           "has entered: the clocks disagree or records are missing, so waits are "
                           "inexact",
                           "%s collectives or synchronisations end before a process that they need "
                           "has entered: the clocks disagree or records are missing, so waits are "
                           "inexact",
                           early),
                        number_decimal(early).text);
    if (counts[COUNT_DOUBTFUL_TICKS])
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE, trace,
                        _("because of effects that precede their causes, up to %.3g s of the "
                          "waiting are in doubt"),
                        definitions_seconds(profile->definitions, counts[COUNT_DOUBTFUL_TICKS]));
    if (counts[COUNT_REVERSED] && !counts[COUNT_STILL_REVERSED])
        diagnostics_add(
            profile->diagnostics, SEVERITY_NOTE, trace,
            P_("%s message is received before it is sent; shifting the clocks mended that",
               "%s messages are received before they are sent; shifting the clocks mended that",
               counts[COUNT_REVERSED]),
            number_decimal(counts[COUNT_REVERSED]).text);
    if (counts[COUNT_STILL_REVERSED])
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s message is received before it is sent: the clocks disagree or "
                           "records are missing, so waits are inexact",
                           "%s messages are received before they are sent: the clocks disagree or "
                           "records are missing, so waits are inexact",
                           counts[COUNT_STILL_REVERSED]),
                        number_decimal(counts[COUNT_STILL_REVERSED]).text);
}

void match_diagnose(const struct match *match, struct profile *profile)
{
    const uint64_t *counts = match->counts;
    struct place trace = {profile->definitions->path, 0};
    diagnose_clocks(profile, match);
    diagnose_messages(profile, counts);
    if (counts[COUNT_INFERRED])
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE, trace,
                        P_("%s collective call has no record; inferred its partners from the order "
                           "of the calls, which all ranks share",
                           "%s collective calls have no records; inferred their partners from the "
                           "order of the calls, which all ranks share",
                           counts[COUNT_INFERRED]),
                        number_decimal(counts[COUNT_INFERRED]).text);
    if (counts[COUNT_INFERRED_THREADS])
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE, trace,
                        P_("%s call to a barrier, lock or join has no record of the other threads; "
                           "inferred whom it waits for from the times of their calls",
                           "%s calls to barriers, locks or joins have no records of the other "
                           "threads; inferred whom they wait for from the times of their calls",
                           counts[COUNT_INFERRED_THREADS]),
                        number_decimal(counts[COUNT_INFERRED_THREADS]).text);
    if (counts[COUNT_PARTIAL] && lacks_ranks(match))
        diagnostics_add(profile->diagnostics, SEVERITY_NOTE, trace,
                        P_("%s collective call lacks the records of some members, as processes "
                           "were left out; counted only the wait for the others",
                           "%s collective calls lack the records of some members, as processes "
                           "were left out; counted only the waits for the others",
                           counts[COUNT_PARTIAL]),
                        number_decimal(counts[COUNT_PARTIAL]).text);
    else if (counts[COUNT_PARTIAL])
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s collective call lacks the records of some members; counted only the "
                           "wait for the others",
                           "%s collective calls lack the records of some members; counted only the "
                           "waits for the others",
                           counts[COUNT_PARTIAL]),
                        number_decimal(counts[COUNT_PARTIAL]).text);
    if (counts[COUNT_DISCORDANT])
        diagnostics_add(profile->diagnostics, SEVERITY_WARNING, trace,
                        P_("%s collective call differs in kind or root from those of the other "
                           "members; counted no wait in it",
                           "%s collective calls differ in kind or root from those of the other "
                           "members; counted no waits in them",
                           counts[COUNT_DISCORDANT]),
                        number_decimal(counts[COUNT_DISCORDANT]).text);
}
