/* The files that a run writes.  Each is made under a temporary name beside its target, and all are
   renamed together at the end: a failure or a signal leaves the old files whole and no litter.  */
#pragma once

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

struct outputs;

struct outputs *outputs_new(void);

/* Removes everything that was not committed, and the scratch directories.  */
void outputs_free(struct outputs *outputs);

/* What a terminal or a batch system ends a job with.  */
#define OUTPUTS_FATAL_SIGNALS SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU

/* Makes those signals and a lack of memory remove the temporary files before they end the program,
   and puts off SIGPIPE until outputs_free.  Call it before any other thread starts, for one set of
   outputs at a time.  */
void outputs_guard_signals(struct outputs *outputs);

/* From now on, a target that is a symbolic link is written through, and a file that is replaced
   keeps its mode.  A link that is, or leads to, a path that IS_PROTECTED is still replaced.  */
void outputs_write_through(struct outputs *outputs, bool (*is_protected)(const char *path));

/* A stream that becomes the file NAME.  OUTPUTS owns it and checks it for write errors.  */
FILE *outputs_create(struct outputs *outputs, const char *name, GError **error);

/* Closes STREAM early, to learn of a failed write or to free its descriptor.  Returns the file's
   temporary name, which OUTPUTS owns, or NULL.  */
const char *outputs_close(struct outputs *outputs, FILE *stream, GError **error);

/* Closes a STREAM of the caller's own, and fails, naming NAME, if any write to it did.  */
bool outputs_close_stream(FILE *stream, const char *name, GError **error);

/* A new directory beside NEIGHBOUR, which is removed with its contents.  OUTPUTS owns the name.  */
const char *outputs_scratch_directory(struct outputs *outputs, const char *neighbour,
                                      GError **error);

/* Has the finished file PATH, in a scratch directory, become the file NAME.  */
bool outputs_adopt(struct outputs *outputs, const char *path, const char *name, GError **error);

/* Has the commit remove TARGET, a file of an earlier run, once all the others have their names.  */
void outputs_retire(struct outputs *outputs, const char *target);

/* Closes all files and, if every write worked, gives them their names.  If one cannot get its name,
   the old files get theirs back.  */
bool outputs_commit(struct outputs *outputs, GError **error);

/* Runs ARGV, found through PATH and without a shell, in DIRECTORY (NULL: here) with ENVIRONMENT
   (NULL: ours), and waits for it.  A signal that ends this program ends the child first.  With
   QUIET, its output is discarded.  Fails only if it cannot start: see g_spawn_check_wait_status. */
bool outputs_run_program(struct outputs *outputs, const char *const *argv, const char *directory,
                         char **environment, bool quiet, int *wait_status, GError **error);
