/* The work on one operand, and the ways of doing it.  */
#pragma once

#include "metric/scan.h"
#include "otfdump/flow/filter.h"
#include "util/program.h"

/* Where the dump goes.  */
struct sink {
    FILE *stream;
    const char *name; /* NULL for stdout */
    bool is_terminal, failed;
};

struct dump {
    const struct settings *settings; /* "processes" has those of the ranks too */
    const struct record_trace *trace;
    const char *name; /* of the operand */
    struct style *style;
    struct sink *sink;
    struct diagnostics *diagnostics; /* from reading records */
    struct record_filter filter;
    struct scan_options options; /* this and the result are those of dump_scan */
    struct scan_result scan;
    GError *error; /* the first failure.  A function here that returns false has set it */
};

/* Takes over ERROR, which may be NULL.  Returns whether there has been no failure.  */
bool dump_note_error(struct dump *dump, GError *error);

/* After a failure these write nothing.  The second empties TEXT.  */
void dump_write(struct dump *dump, const char *text, size_t length);
void dump_flush(struct dump *dump, struct buffer *text);

/* Dumps the trace or file NAME, and reports what is wrong with it.  */
enum status dump_operand(const struct settings *settings, const char *name, struct sink *sink);

/* Adds to dump->diagnostics those of FROM that tell of a place with nothing as bad yet.  */
void dump_add_diagnostics(struct dump *dump, const struct diagnostics *from);

/* Notes for a filter that has seen all and kept nothing, and for a PATTERN of --ignore that
   matches nothing.  */
void dump_note_empty(struct dump *dump);
void dump_note_unused_pattern(struct dump *dump, const char *pattern);

/* Sets dump->options.  Fails unless the operand is a whole trace with events.  */
bool dump_prepare_scan(struct dump *dump);

/* The first scan, with COUNT COLLECTIONS.  It settles the definitions and finds the damage, so that
   a second can write as it reads.  No record of the trace can be read after it.  */
bool dump_scan(struct dump *dump, struct collection *collections, size_t count);

/* The second scan.  COLLECTOR gets one stream after the other.  */
bool dump_rescan(struct dump *dump, const struct collector *collector, const void *settings);

/* -s and -i; -q; --check.  */
void dump_picked(struct dump *dump);
void dump_quietly(struct dump *dump);
void dump_check(struct dump *dump);

/* --format chrome and --table.  */
void dump_timeline(struct dump *dump);
void dump_table(struct dump *dump);
