/* What the report says of irregular calls.  */
#pragma once

#include "otfprofile/irregular/survey.h"
#include "view/names.h"
#include "view/report.h"

void section_add_irregular(struct report *report, const struct survey *survey,
                           const struct names *names);
