/* What every program's main does first and last.  Alone in libcommon, this prints.  */
#pragma once

#include <stdbool.h>

#include "util/diagnostics.h"

enum status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,  /* nothing was done */
    STATUS_DAMAGED = 2, /* done, from damaged input */
    STATUS_REGRESSION = 3,
};

/* Sets the locale, the text domain and the name in messages.  */
void program_start(const char *argv0);

/* The handler of GLib's fatal errors, from program_start on.  A lack of memory, as under
   "ulimit -v", is then a failure with a message instead of a crash.  */
#define PROGRAM_FATAL_LEVELS (G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL)
void program_end_fatally(const char *domain, GLogLevelFlags level, const char *message, void *data);

/* Prints "program: message" on stderr, without control characters.  */
void program_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints and frees ERROR; for misuse, adds a pointer to --help.  Both return STATUS_FAILED.  */
enum status program_fail(GError *error);
enum status program_misuse(GError *error);

/* Prints SET and returns the status that it calls for.  */
enum status program_diagnose(const struct diagnostics *set, bool strict);

/* For --version.  NAME is the program's name in the package.  */
void program_print_version(const char *name);

/* Flushes stdout.  Returns STATUS, or STATUS_FAILED if a write to it failed.  */
int program_finish(int status);
