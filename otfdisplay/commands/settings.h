/* The commands that change a setting.  One that fails changes nothing.  */
#pragma once

#include "otfdisplay/views/views.h"

command_function set_metrics;
command_function set_sort;
command_function set_limit;
command_function set_name;
command_function set_unit;
command_function set_interval;
command_function set_phase;
command_function set_iterations;
command_function set_step;
command_function set_select;
command_function set_ranks;
command_function set_invert;
command_function set_bars;
command_function set_focus;
command_function set_ignore;
command_function set_format;
command_function set_compare;
command_function set_noise;
command_function set_references;
command_function set_pathmap;
command_function set_executable;
command_function set_jobs;
command_function set_strict;
