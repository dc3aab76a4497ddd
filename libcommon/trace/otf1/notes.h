/* What otfshrink has to say that OTF has no record for.  A note is a comment among the
   definitions, such as "OTFUTILS::PROCESS 7 0 Process 6": a keyword, decimal numbers, a name.  */
#pragma once

#include "trace/otf1/line.h"

enum note_kind {
    NOTE_SHRUNK_FROM,  /* the ranks of the run */
    NOTE_STREAM_BYTES, /* the size of the streams that are copies and not links */
    NOTE_PROCESS,      /* id, parent's id or 0, and name, as the run had them */
    NOTE_MEMBERS,      /* follows a process group: its id, and for a name the ids that it lost */
    NOTE_KIND_COUNT
};

struct note {
    enum note_kind kind;
    uint64_t numbers[2];
    struct field_value name;
};

/* Whether the text of a COMMENT is a note, which then points into it.  */
bool note_parse(const struct field_value *comment, struct note *note);

/* Appends the line of NOTE to TEXT.  */
void note_format(const struct note *note, GString *text);
