/* The master file: lines such as "1a:2,ab".  */
#pragma once

#include "trace/otf1/layout.h"

/* Appends a struct membership for each process to MEMBERS.  */
bool master_read(const char *path, GArray *members, struct diagnostics *diagnostics,
                 GError **error);
