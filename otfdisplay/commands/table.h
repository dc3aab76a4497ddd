/* The one table of commands, for arguments, scripts, the prompt and the help.  */
#pragma once

#include "otfdisplay/views/views.h"

enum command_class {
    CLASS_VIEW,
    CLASS_SETTING,
    CLASS_OTHER,
    CLASS_COUNT
};

enum arguments {
    TAKES_NOTHING,
    TAKES_TEXT,     /* in a line: all the rest of it */
    TAKES_PATTERN,  /* the same, for names of functions */
    TAKES_FILE,     /* the same, for a file */
    TAKES_FUNCTION, /* a name, and perhaps a number */
    TAKES_TWO,
    TAKES_STUDY, /* perhaps "strong" or "weak" */
};

struct command {
    const char *name;
    const char *usage; /* of its arguments, or NULL */
    enum command_class class;
    enum arguments arguments;
    command_function *run;
    const char *help; /* untranslated */
};

/* It ends with one without a name.  */
extern const struct command commands[];

/* WORD may start with dashes, and may be cut short.  */
const struct command *command_find(const char *word, GError **error);
