/* What later inputs are judged against: the first input, or the first few if they are reruns.  */
#pragma once

#include "otfdisplay/views/listing.h"

/* Fails unless an input follows the references.  VIEW is the command's name.  */
bool references_check_count(const struct session *session, const char *view, GError **error);

/* Fails if an input lacks processes or events that another has, and nothing stands for them.  */
bool references_check_coverage(const struct session *session, GError **error);

/* The share of a total time within which a change is taken for noise.  */
double references_time_noise(const struct settings *settings);

/* For people.  It lasts as long as LISTING.  */
const char *references_label(struct listing *listing);
