/* The traced program: its symbols and source lines from libdw, its instructions from objdump.  */
#pragma once

#include "trace/definitions.h"

struct symbol {
    uint64_t address, size;
    const char *name;        /* mangled */
    struct symbol *namesake; /* another of that name */
};

struct executable {
    char *path, *name;
    struct Dwfl *session;
    struct Dwfl_Module *module;
    GArray *symbols;     /* struct symbol: the functions, by address */
    GHashTable *by_name; /* mangled or not */
    GStringChunk *strings;
};

struct executable *executable_open(const char *path, GError **error);
void executable_free(struct executable *executable);

/* Whether NAME is only an address, such as "0x401136".  */
bool executable_is_address(const char *name, uint64_t *address);

/* The symbol of each function of DEFINITIONS, or NULL.  Free the array with g_free.  */
const struct symbol **executable_find_symbols(const struct executable *executable,
                                              const struct definitions *definitions);

/* The lines that objdump prints for SYMBOL.  Free them with g_strfreev.  */
char **executable_disassemble(const struct executable *executable, const struct symbol *symbol,
                              GError **error);
