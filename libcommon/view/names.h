/* What people call a trace's functions and processes.  The names may hold any bytes of the trace's
   own: escape them on the way out.  They live as long as the struct names.  */
#pragma once

#include "trace/definitions.h"

enum {
    /* The most bytes in a short name, before any source location or number.  */
    NAMES_SHORT_LENGTH = 56
};

struct names;

/* DEFINITIONS must outlive the result.  */
struct names *names_new(const struct definitions *definitions);
void names_free(struct names *names);

/* The whole name, demangled.  Functions may share it.  */
const char *names_long(const struct names *names, uint32_t function);

/* A name that fits a table, and that no other function has.  A C++ name keeps only those parameters
   and template arguments that set it apart.  Where they cannot, the source location or a number
   does: "init (mesh.c:12)", "init #2".  */
const char *names_short(const struct names *names, uint32_t function);

/* Such as "Process 5 (id 6)".  */
const char *names_process(const struct names *names, uint32_t process);
