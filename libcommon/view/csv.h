/* Fields of the CSV that the programs write: separated by ";", in any locale.  */
#pragma once

#include <stdio.h>

#include "util/number.h"

/* NAME's raw bytes, quoted as in RFC 4180 if need be, and with "'" before what a spreadsheet would
   take for a formula.  Free the result with g_free.  */
char *csv_quote(const char *name);
/* The same for fields with another SEPARATOR.  */
char *csv_quote_for(const char *name, char separator);

/* Each writes ";" and a field.  */
void csv_name(FILE *out, const char *name);
void csv_integer(FILE *out, uint128 value);
/* With nine digits, as the old otfprofile had.  */
void csv_real(FILE *out, double value);
