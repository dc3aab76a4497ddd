/* Puts the same table of several reports side by side.  Rows are matched by the columns of text
   that they start with, and then by their order.  */
#pragma once

#include "otfdisplay/session.h"
#include "view/report.h"

/* TABLES has one for each input, or NULL where an input lacks it; not all do.  Adds the result to
   SECTION.  */
void join_tables(const struct session *session, const struct table *const *tables,
                 struct section *section);
