/* JSON values, in any locale.  The caller checks the stream for errors.  */
#pragma once

#include <stdio.h>

#include "view/table.h"

/* TEXT, which may be any bytes, as a string of valid UTF-8; NULL gives null.  The result never
   holds "</" or "<!", so it may stand in an HTML script element.  */
void json_write_string(FILE *out, const char *text);

void json_write_integer(FILE *out, uint128 value);

/* With all the digits that it takes to get VALUE back; null if it is not finite.  */
void json_write_real(FILE *out, double value);

void json_write_bool(FILE *out, bool value);

/* A blank cell is null.  */
void json_write_cell(FILE *out, const struct cell *cell);

/* As JSON spells KIND, such as "seconds".  */
const char *json_kind_key(enum kind kind);
