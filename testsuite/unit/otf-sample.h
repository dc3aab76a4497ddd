/* A scratch directory in which libotf writes, and the random values that it is given.  */
#pragma once

#include <glib.h>
#include <otf.h>
#include <stdbool.h>

struct otf_sample {
    GRand *random;
    char *directory, *stem;
    OTF_FileManager *files;
    size_t buffer_size; /* for reading: mostly so small that lines straddle it */
    bool compressed, long_form;
};

/* SEED also chooses the spelling and the compression.  */
void otf_sample_begin(struct otf_sample *sample, int seed);
void otf_sample_end(struct otf_sample *sample);

OTF_WStream *otf_sample_stream(const struct otf_sample *sample, uint32_t id);

/* A number of any length up to BITS.  */
uint64_t otf_sample_number(const struct otf_sample *sample, int bits);
