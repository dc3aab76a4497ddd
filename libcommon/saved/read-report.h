/* The report of a saved profile, as view/report-json.h wrote it.  Private to saved/.  */
#pragma once

#include "saved/document.h"
#include "view/report.h"

/* The verdict, findings and sections of the object NODE, with only those hints for drawing that a
   terminal can use.  NULL if it is absent or malformed.  */
struct report *saved_read_report(const struct node *node);
