/* Commands with their arguments: from the command line, from a line of text, or from a file.  */
#pragma once

#include "otfdisplay/commands/table.h"

enum {
    SCRIPT_LARGEST = 16 << 20
};

struct call {
    const struct command *command;
    char *arguments[3]; /* they end with NULL */
    char *place;        /* "file:line", or NULL */
};

/* An array of struct call.  Unref it.  */
GArray *script_new(void);

/* Adds the commands among WORDS, which end with NULL, to SCRIPT, and the rest to OPERANDS.  */
bool script_parse_words(GArray *script, char **words, GPtrArray *operands, GError **error);

/* Adds the command in LINE, if there is one.  */
bool script_parse_line(GArray *script, const char *line, GError **error);

/* Adds those of all lines of TEXT, which is SIZE bytes from the file NAME.  */
bool script_parse_text(GArray *script, const char *name, const char *text, size_t size,
                       GError **error);

/* Runs the first "jobs" of SCRIPT ahead of its turn, since the inputs are opened before it.  */
void script_set_jobs(struct session *session, const GArray *script);

/* Fails if an "interval" of SCRIPT is malformed.  Its second half may have been taken for an input,
   as in "-interval 0.1 0.2".  */
bool script_check_intervals(struct session *session, const GArray *script, GError **error);

/* Both stop at the first error.  */
bool script_run(struct session *session, const GArray *script, GError **error);
bool script_run_file(struct session *session, const char *path, GError **error);
