/* A trace or a saved profile, and what has been read of it.  */
#pragma once

#include "metric/profile.h"

struct input {
    char *name;                /* as it was typed */
    char *label;               /* short, and unlike the other inputs' */
    struct trace *trace;       /* NULL for a saved profile... */
    struct definitions *saved; /* ...which has these instead */
    struct profile *profile;   /* a trace has none until it is read */
    struct interval interval;  /* of the profile */
    bool diagnosed;            /* its faults have been told */
};

/* What a view needs of a profile.  */
struct needs {
    struct interval interval;
    bool waits;
    unsigned jobs;
};

/* Reads no events yet.  */
struct input *input_open(const char *name, GError **error);
void input_free(struct input *input);

const struct definitions *input_definitions(const struct input *input);

bool input_meets(const struct input *input, const struct needs *needs);

/* Whether reading could meet NEEDS.  */
bool input_check(const struct input *input, const struct needs *needs, GError **error);

/* Replaces the profile of a trace, and perhaps its definitions.  */
bool input_read(struct input *input, const struct needs *needs, GError **error);

/* Gives each of INPUTS its label.  */
void inputs_label(const GPtrArray *inputs);
