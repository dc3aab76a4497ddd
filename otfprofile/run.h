/* The phases of a run, from the trace to the files.  */
#pragma once

#include "otfprofile/job.h"
#include "util/program.h"

/* A feature's part in one run.  */
struct step {
    const struct feature *feature;
    void *state;
    struct collection *collection; /* NULL if it has none */
};

/* STEPS ends with one without a feature.  Prints what went wrong.  */
enum status run_job(struct job *job, struct step *steps);
