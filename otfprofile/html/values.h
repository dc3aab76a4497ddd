/* The JSON values that the page's data is made of.  */
#pragma once

#include <json.h>

#include "util/number.h"

/* Any bytes, as valid UTF-8 without control characters.  NULL gives null.  */
json_object *value_text(const char *text);

/* The same, and frees TEXT.  */
json_object *value_take_text(char *text);

/* With DIGITS significant digits.  What is not finite gives null.  */
json_object *value_real(double number, int digits);

/* A long array of integers is kept as its text, as an object for each would cost more than reading
   the trace.  Start with g_string_new(NULL); value_integers takes the string.  */
void integers_add(GString *integers, uint128 number);
json_object *value_integers(GString *integers);

/* Each adds a member to OBJECT.  */
void put(json_object *object, const char *key, json_object *value);
void put_text(json_object *object, const char *key, const char *text);
void put_integer(json_object *object, const char *key, uint128 number);
void put_flag(json_object *object, const char *key, bool flag);
json_object *put_array(json_object *object, const char *key);
json_object *put_object(json_object *object, const char *key);

/* Each adds an element to ARRAY.  */
void push(json_object *array, json_object *value);
json_object *push_array(json_object *array);
json_object *push_object(json_object *array);
