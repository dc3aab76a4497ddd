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

/* Sections of the report.  */
command_function view_efficiency;
command_function view_waits;
command_function view_causes;
command_function view_critical_path;
command_function view_phases;
command_function view_findings;

/* Judgements of several runs, in compare/.  */
command_function view_changes;
command_function view_scaling;
command_function view_predict;
command_function view_fail_if;

/* What "functions" and "calltree" print in the folded format.  */
bool view_folded(struct session *session, GError **error);
