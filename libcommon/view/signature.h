/* C++ function names, taken apart and put together again with less in them.  */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Places in a text such as "int ns::f<T>(T const&) const".  */
struct signature {
    const char *name;       /* after the return type */
    const char *parameters; /* the opening parenthesis */
    const char *end;        /* after the qualifiers */
};

/* What to keep besides the qualified name.  Types in these lose their scopes.  */
enum signature_detail {
    DETAIL_PARAMETERS = 1,
    DETAIL_TEMPLATES = 2,
};

/* NULL if NAME is not a mangled C++ name.  Free the result with g_free.  */
char *signature_demangle(const char *name);

/* Whether TEXT is a signature.  If so, SIGNATURE points into it.  */
bool signature_parse(const char *text, struct signature *signature);

/* DETAILS is a sum of enum signature_detail.  */
void signature_append(GString *out, const struct signature *signature, unsigned details);
