/* Lists of metrics as people type them: "calls:ie.%time:name".  */
#pragma once

#include "otfdisplay/data/metric.h"

#define SPEC_DEFAULT "e.time:i.time:calls:e.percall:name"

/* The counters of INPUTS, one for each name.  They last until an input is read.  Unref the array.
 */
GPtrArray *spec_counters(const GPtrArray *inputs);

/* Every metric that COUNTERS allow, in its exclusive flavour.  Unref the array.  */
GArray *spec_available(const GPtrArray *counters);

bool spec_is_hardware(const struct counter *counter);

/* An array of struct metric, which is never empty, or NULL.  Unref it.  */
GArray *spec_parse(const char *spec, const GPtrArray *counters, GError **error);

/* For a SPEC that must give exactly one.  */
bool spec_parse_one(const char *spec, const GPtrArray *counters, struct metric *metric,
                    GError **error);

/* The place of METRIC among METRICS, or NULL.  */
struct metric *spec_find(const GArray *metrics, const struct metric *metric);

/* METRICS as a spec.  Free the result with g_free.  */
char *spec_format(const GArray *metrics);
