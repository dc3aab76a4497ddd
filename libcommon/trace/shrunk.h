/* Reading a shrunk trace: whom its processes stand for, what was cut, and whether the files that it
   links to are still the same.  */
#pragma once

#include "trace/definitions.h"
#include "util/diagnostics.h"

/* A thread, a GPU stream or a metric location that was dropped with its rank, and whose
   representative is a rank, does not count as one more of that rank.  */
static inline bool shrunk_may_stand_for(const struct process *kept, const struct process *dropped)
{
    return kept->kind == dropped->kind || kept->kind != PROCESS_RANK;
}

/* By process: how many of the run's it stands for, itself included; 0 if it has no stream.  Free
   the result with g_free.  */
uint32_t *shrunk_weights(const struct definitions *definitions);

/* The rest is private to trace/.  */

/* How the two notes start, as comments of OTF and as properties of OTF2.  */
#define SHRUNK_CUT "OTFUTILS::CUT"
#define SHRUNK_LINKS "OTFUTILS::LINKS"

/* Whether the comment of LENGTH bytes at TEXT is one of them.  */
bool shrunk_is_note(const char *text, size_t length);

/* "SIZE:DIGEST" of the file PATH, from its size and a few blocks, so the same for any copy.  NULL
   with errno set if it cannot be read.  Free the result with g_free.  */
char *shrunk_fingerprint(const char *path);

/* LINKS has words "TAIL:SIZE:DIGEST".  Reports each file STEM + TAIL that differs as damage.  */
void shrunk_check_links(const char *stem, const char *links, struct diagnostics *diagnostics);

/* Sets definitions->cut and cut_origin from the note TEXT.  */
void shrunk_set_cut(struct definitions *definitions, const char *text);

/* Takes the two notes out of the comments of DEFINITIONS.  With DIAGNOSTICS, also checks the links,
   and says what was cut.  */
void shrunk_take_notes(struct definitions *definitions, struct diagnostics *diagnostics);
