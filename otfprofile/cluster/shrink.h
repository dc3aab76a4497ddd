/* Starting otfshrink.  */
#pragma once

#include "otfprofile/job.h"

/* The otfshrink that belongs to the program at OWN_PATH (NULL if that is not known): the one beside
   it, else the one in PATH.  It is installed as INSTALLED_NAME.  NULL if there is none; free the
   result with g_free.  */
char *shrink_find_program(const char *own_path, const char *installed_name);

/* Shrinks the job's trace to NAME by the map that the job has written.  The further OPTIONS of
   otfshrink end with NULL.  With QUIET, it prints nothing.  */
bool shrink_run(struct job *job, const char *name, const char *const *options, bool quiet,
                GError **error);
