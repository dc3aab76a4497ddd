/* What the next recording will take, with some calls filtered out.  */
#pragma once

#include "metric/profile.h"

struct forecast {
    uint64_t bytes, earlier_bytes; /* of the files of events */
    uint64_t memory;               /* that the tracer needs to write them only at the end */
    const char *variable;          /* the one that sets it */
};

/* HIDDEN is by path.  */
struct forecast forecast_next_trace(const struct trace *trace, const struct profile *profile,
                                    const bool *hidden);
