#include "otfprofile/html/values.h"

#include <math.h>

#include "util/text.h"

json_object *value_text(const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *printable = text_printable(text);
    return json_object_new_string(printable);
}

json_object *value_take_text(char *text)
{
    json_object *value = value_text(text);
    g_free(text);
    return value;
}

static json_object *verbatim(const char *json)
{
    return json_object_new_double_s(0, json);
}

json_object *value_real(double number, int digits)
{
    char format[16], text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    return isfinite(number) ? verbatim(g_ascii_formatd(text, sizeof text, format, number)) : NULL;
}

void integers_add(GString *integers, uint128 number)
{
    char text[sizeof(struct decimal) + 1];
    char *end = text + sizeof text, *start = end;
    /* Dividing 128 bits is slow, and seldom needed.  */
    for (; number > UINT64_MAX; number /= 10)
        *--start = (char)('0' + (int)(number % 10));
    uint64_t rest = (uint64_t)number;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    *--start = integers->len ? ',' : '[';
    g_string_append_len(integers, start, end - start);
}

json_object *value_integers(GString *integers)
{
    json_object *value = verbatim(g_string_append(integers, integers->len ? "]" : "[]")->str);
    g_string_free(integers, TRUE);
    return value;
}

void put(json_object *object, const char *key, json_object *value)
{
    json_object_object_add(object, key, value);
}

void put_text(json_object *object, const char *key, const char *text)
{
    put(object, key, value_text(text));
}

void put_integer(json_object *object, const char *key, uint128 number)
{
    put(object, key, verbatim(number_decimal(number).text));
}

void put_flag(json_object *object, const char *key, bool flag)
{
    put(object, key, json_object_new_boolean(flag));
}

json_object *put_array(json_object *object, const char *key)
{
    json_object *value = json_object_new_array();
    put(object, key, value);
    return value;
}

json_object *put_object(json_object *object, const char *key)
{
    json_object *value = json_object_new_object();
    put(object, key, value);
    return value;
}

void push(json_object *array, json_object *value)
{
    json_object_array_add(array, value);
}

json_object *push_array(json_object *array)
{
    json_object *value = json_object_new_array();
    push(array, value);
    return value;
}

json_object *push_object(json_object *array)
{
    json_object *value = json_object_new_object();
    push(array, value);
    return value;
}
