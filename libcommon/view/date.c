#include "view/date.h"

#include <glib.h>

char *date_of_run(uint64_t seconds)
{
    g_autoptr(GDateTime) date =
        seconds && seconds <= INT64_MAX ? g_date_time_new_from_unix_utc((gint64)seconds) : NULL;
    return date ? g_date_time_format(date, "%Y-%m-%d %H:%M:%S UTC") : NULL;
}
