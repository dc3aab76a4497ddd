/* A streaming JSON writer that ignores the locale.  It places the commas.

       struct json json = json_to_stream(out);
       json_begin_object(&json, NULL);
       json_string(&json, "name", name);
       json_begin_array(&json, "sizes");
       json_integer(&json, NULL, size);
       json_end_array(&json);
       json_end_object(&json);
       json_finish(&json);

   KEY names a member of an object, and is NULL in an array and at the top.  */
#pragma once

#include <stdio.h>

#include "view/table.h"

/* What is escaped besides quotes, backslashes and ASCII's control characters.  */
enum json_escapes {
    JSON_FOR_HTML,     /* "</" and "<!", so that the text may stand in a script element */
    JSON_FOR_TERMINAL, /* the control characters from U+0080 to U+009F */
};

/* To write to a string instead of a stream, set only "text".  */
struct json {
    GString *text; /* with a stream: what has not been written yet */
    FILE *out;
    enum json_escapes escapes;
    bool needs_comma, needs_break;
};

/* The caller checks the stream for errors, after json_finish.  */
struct json json_to_stream(FILE *out);

/* Writes the rest to the stream, and frees "text".  */
void json_finish(struct json *json);

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* The next member or element starts a new line.  */
void json_break_line(struct json *json);

/* TEXT may be any bytes; what is not UTF-8 becomes U+FFFD.  NULL gives null.  */
void json_string(struct json *json, const char *key, const char *text);
void json_integer(struct json *json, const char *key, uint128 value);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);

/* With all the digits that it takes to get VALUE back, or with DIGITS significant ones.  What is
   not finite gives null.  */
void json_real(struct json *json, const char *key, double value);
void json_rounded(struct json *json, const char *key, double value, int digits);

/* A blank cell gives null.  */
void json_cell(struct json *json, const char *key, const struct cell *cell);

/* VALUE is JSON already.  */
void json_verbatim(struct json *json, const char *key, const char *value);

/* Appends LENGTH bytes of TEXT as a JSON string, for those who prepare pieces of their output.  */
void json_quote(GString *out, const char *text, size_t length, enum json_escapes escapes);

/* As JSON spells KIND, such as "seconds".  */
const char *json_kind_key(enum kind kind);
