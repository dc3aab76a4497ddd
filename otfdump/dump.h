/* The work on one operand, and the ways of doing it.  */
#pragma once

#include "otfdump/flow/pipeline.h"
#include "util/program.h"

/* Where the dump goes.  */
struct sink {
    FILE *stream;
    const char *name; /* NULL for stdout */
    bool failed;
};

bool sink_write(struct sink *sink, const char *text, size_t length, GError **error);

struct dump {
    const struct settings *settings;
    const struct record_trace *trace;
    struct style *style;
    struct sink *sink;
    struct diagnostics *diagnostics; /* from reading records */
};

/* Dumps the trace or file NAME, and reports what is wrong with it.  */
enum status dump_operand(const struct settings *settings, const char *name, struct sink *sink);

/* Adds to dump->diagnostics those of FROM that tell of a place with nothing as bad yet.  */
void dump_add_diagnostics(struct dump *dump, const struct diagnostics *from);

/* -s and -i; -q; --check.  */
bool dump_picked(struct dump *dump, GError **error);
bool dump_quietly(struct dump *dump, GError **error);
bool dump_check(struct dump *dump, GError **error);

/* --format chrome, of the operand NAME.  */
bool dump_timeline(struct dump *dump, const char *name, GError **error);
