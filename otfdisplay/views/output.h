/* Prints tables on standard output, in the session's format.  */
#pragma once

#include "otfdisplay/session.h"

static inline bool output_is_text(const struct session *session)
{
    return session->settings.format == FORMAT_TEXT;
}

/* Fails if the format has no tables.  Views ask before they do any work.  */
bool output_check(const struct session *session, GError **error);

/* As text: the title, the caption and any rows.  */
void output_table(struct session *session, const struct table *table);

/* The same, but as text each row is a list of its columns.  A line break in a text is kept.  */
void output_records(struct session *session, const struct table *table);
