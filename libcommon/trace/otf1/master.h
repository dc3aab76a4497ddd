/* The master file: lines such as "1a:2,ab".  */
#pragma once

#include "trace/otf1/layout.h"

/* Appends a struct membership for each process to MEMBERS.  */
bool master_read(const char *path, GArray *members, struct diagnostics *diagnostics,
                 GError **error);

/* Appends the struct membership of LINE, which it cuts up.  Returns the stream's id, or 0.  */
uint32_t master_parse_line(char *line, GArray *members);
