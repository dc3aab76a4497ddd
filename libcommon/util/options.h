/* A command line described by one table, which also gives the help.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* What is left of the command line, for an option that decides itself how many words it takes.  */
struct words {
    char **next;
};

struct option_use {
    const struct option_entry *entry;
    const char *argument; /* NULL if the option has none */
    struct words *rest;
};

struct option_entry {
    char letter;      /* 0 if there is none */
    const char *name; /* without the dashes */
    const char
        *argument;    /* its name in the help, or NULL.  In brackets, it is optional: it is given
                         only if attached, and the option may take it from the next words */
    const char *help; /* untranslated */
    bool (*apply)(void *settings, const struct option_use *use, GError **error);
    size_t offset; /* of a member of the settings, for the functions below */
};

/* Options under one heading of the help.  They end with an entry without a name.  */
struct option_group {
    const char *title; /* untranslated */
    const struct option_entry *entries;
    void *settings; /* for their "apply" */
};

/* Ready-made values for "apply": they set a bool, or a const char *.  */
bool option_set(void *settings, const struct option_use *use, GError **error);
bool option_unset(void *settings, const struct option_use *use, GError **error);
bool option_store(void *settings, const struct option_use *use, GError **error);

/* These parse the argument: into an unsigned from 1, a uint64_t of bytes, or a struct idlist *.  */
bool option_count(void *settings, const struct option_use *use, GError **error);
bool option_jobs(void *settings, const struct option_use *use, GError **error);
bool option_size(void *settings, const struct option_use *use, GError **error);
bool option_ranks(void *settings, const struct option_use *use, GError **error);

/* Applies the options from left to right, and adds the other words to OPERANDS.  GROUPS ends with
   one without entries.  RELEASED lists the long options of release 0.1.0, with spaces between
   them: their abbreviations keep their meaning, whatever options have come since.  */
bool options_parse(const struct option_group *groups, const char *released, int argc, char **argv,
                   GPtrArray *operands, GError **error);

void options_print_help(const struct option_group *groups, FILE *out);
