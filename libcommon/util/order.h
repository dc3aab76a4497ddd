/* Ascending orders of plain values, for qsort, bsearch and GLib's arrays.  */
#pragma once

int order_uint32(const void *a, const void *b);
int order_uint64(const void *a, const void *b);
int order_double(const void *a, const void *b);

/* Of pointers to strings, by their bytes whatever the locale.  */
int order_string(const void *a, const void *b);
