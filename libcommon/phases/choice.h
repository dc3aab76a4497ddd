/* --phase and --iterations: a part of the run, chosen by its place among the phases.  */
#pragma once

#include "phases/phases.h"

/* All zero chooses nothing.  */
struct phase_choice {
    bool by_phase, by_iterations;
    enum phase_kind kind;
    uint32_t first, last; /* from 1, both included; 0 if left out */
};

static inline bool phase_choice_is_made(const struct phase_choice *choice)
{
    return choice->by_phase || choice->by_iterations;
}

/* Each replaces CHOICE.  TEXT is "setup", "loop" or "end"; or "A:B", "A:", ":B" or "A".  */
bool phase_choice_parse_phase(const char *text, struct phase_choice *choice, GError **error);
bool phase_choice_parse_iterations(const char *text, struct phase_choice *choice, GError **error);

/* Sets the interval of OPTIONS, on every rank, to what CHOICE means among the PHASES of the whole
   run.  Fails if the run, whose trace is at PATH, has no such part.  */
bool phase_choice_apply(const struct phase_choice *choice, const struct phases *phases,
                        const char *path, struct scan_options *options, GError **error);
