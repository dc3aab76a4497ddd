/* The work on one operand, and the ways of doing it.  */
#pragma once

#include "otfdump/flow/pipeline.h"
#include "util/program.h"

/* Where the dump goes.  */
struct sink {
    FILE *stream;
    const char *name; /* NULL for stdout */
    bool is_terminal, failed;
};

bool sink_write(struct sink *sink, const char *text, size_t length, GError **error);

struct dump {
    const struct settings *settings; /* "processes" has those of the ranks too */
    const struct record_trace *trace;
    const char *name; /* of the operand */
    struct style *style;
    struct sink *sink;
    struct diagnostics *diagnostics; /* from reading records */
};

/* Dumps the trace or file NAME, and reports what is wrong with it.  */
enum status dump_operand(const struct settings *settings, const char *name, struct sink *sink);

/* Adds to dump->diagnostics those of FROM that tell of a place with nothing as bad yet.  */
void dump_add_diagnostics(struct dump *dump, const struct diagnostics *from);

/* Notes for a FILTER that has seen all and kept nothing, and for a PATTERN of --ignore that
   matches nothing.  */
void dump_note_empty(struct dump *dump, const struct record_filter *filter);
void dump_note_unused_pattern(struct dump *dump, const char *pattern);

/* -s and -i; -q; --check.  */
bool dump_picked(struct dump *dump, GError **error);
bool dump_quietly(struct dump *dump, GError **error);
bool dump_check(struct dump *dump, GError **error);

/* --format chrome and --table.  */
bool dump_timeline(struct dump *dump, GError **error);
bool dump_table(struct dump *dump, GError **error);
