/* The commands that print something.  ARGUMENTS end with NULL.  */
#pragma once

#include "otfdisplay/session.h"

typedef bool command_function(struct session *session, char **arguments, GError **error);

command_function view_overview;
command_function view_metric_list;
command_function view_functions;
command_function view_fsingle;
command_function view_groups;
command_function view_processes;
command_function view_messages;
command_function view_callers_callees;
command_function view_csingle;
command_function view_calltree;
command_function view_lines;
command_function view_source;
command_function view_pcs;
command_function view_disasm;
command_function view_fail_if;

/* What "functions" and "calltree" print in the folded format.  */
bool view_folded(struct session *session, GError **error);
