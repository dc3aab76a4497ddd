#include "view/signature.h"

#include <stdlib.h>
#include <string.h>

/* From the Itanium C++ ABI, whose header is for C++ only.  */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier) */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

#define ANONYMOUS "(anonymous namespace)::"

char *signature_demangle(const char *name)
{
    /* The library also demangles types, and would take a function "f" for "float".  */
    if (!g_str_has_prefix(name, "_Z"))
        return NULL;
    int status = 0;
    char *demangled = __cxa_demangle(name, NULL, NULL, &status);
    char *copy = g_strdup(demangled);
    free(demangled);
    return copy;
}

/* The length of PREFIX if TEXT starts with it, else 0.  */
static size_t starts(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? length : 0;
}

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

/* The end of the word or character at AT.  An operator's name is one token, so that its symbol is
   not taken for a bracket.  */
static const char *skip_token(const char *at)
{
    static const char *const symbols[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                          ">>", "<=", ">=",  "->",  "<",   ">"};
    if (!is_word(*at))
        return at + (starts(at, "->") ? 2 : 1);
    const char *end = at;
    while (is_word(*end))
        end++;
    if (starts(at, "operator") != (size_t)(end - at))
        return end;
    if (*end == ' ') /* "new[]", or the type of a conversion */
        return end + strcspn(end, "(<");
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
        if (starts(end, symbols[i]))
            return end + strlen(symbols[i]);
    return end + strspn(end, "+-*/%^&|~!=,");
}

static int nesting(char c)
{
    return (c == '(' || c == '<' || c == '[' || c == '{') -
           (c == ')' || c == '>' || c == ']' || c == '}');
}

/* The end of the token at AT, or of the brackets that open there; NULL if they never close.  */
static const char *skip_group(const char *at)
{
    long depth = 0;
    do {
        if (!*at)
            return NULL;
        depth += nesting(*at);
        at = skip_token(at);
    } while (depth > 0);
    return at;
}

static const char *skip_qualifiers(const char *at)
{
    for (size_t length = 1; length > 0; at += length)
        length = starts(at, " const") + starts(at, " volatile") +
                 MAX(starts(at, " &&"), starts(at, " &"));
    return at;
}

bool signature_parse(const char *text, struct signature *signature)
{
    const char *name = text;
    if (!is_word(*text) && !starts(text, ANONYMOUS))
        return false;
    for (const char *at = text, *next; *at; at = next) {
        next = skip_group(at);
        if (!next)
            return false;
        if (*at == ' ' && at[1] != '<')
            name = next;
        if (*at != '(' || at == name)
            continue;
        next = skip_qualifiers(next);
        /* Not the function around a lambda, nor a region such as "phase(2)".  */
        if ((!*next || starts(next, " [")) && !g_ascii_isdigit(at[1])) {
            *signature = (struct signature){name, at, next};
            return true;
        }
    }
    return false;
}

/* Takes back the scope that OUT ends with, unless it is a template's.  */
static bool drop_scope(GString *out)
{
    size_t length = out->len;
    while (length > 0 && is_word(out->str[length - 1]))
        length--;
    bool dropped = length < out->len;
    g_string_truncate(out, length);
    return dropped;
}

/* Whether the token or group at AT, within DEPTH brackets, is left out.  */
static bool is_omitted(const char *at, long depth, bool in_name, unsigned details)
{
    if (*at == '<')
        return !(details & DETAIL_TEMPLATES);
    if (*at == '(')
        return in_name && depth == 0;
    return starts(at, "[abi:") || starts(at, " <") || starts(at, " >");
}

void signature_append(GString *out, const struct signature *signature, unsigned details)
{
    const char *end = details & DETAIL_PARAMETERS ? signature->end : signature->parameters;
    long depth = 0;
    for (const char *at = signature->name, *next; at && at < end; at = next) {
        if (starts(at, ANONYMOUS)) {
            next = at + strlen(ANONYMOUS);
        } else if (is_omitted(at, depth, at < signature->parameters, details)) {
            next = skip_group(at);
            if (next && *at == '(')
                next = skip_qualifiers(next);
        } else if (depth > 0 && starts(at, "::") && drop_scope(out)) {
            next = at + 2;
        } else {
            depth += nesting(*at);
            next = skip_token(at);
            g_string_append_len(out, at, next - at);
        }
    }
}
