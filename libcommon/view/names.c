#include "view/names.h"

#include <inttypes.h>
#include <string.h>

#include "util/i18n.h"
#include "view/signature.h"

#define ELLIPSIS "..."

struct names {
    const struct definitions *definitions;
    const char **longs, **shorts, **processes;
    GStringChunk *strings;
};

/* The ways to name a function, the best first.  Each gets the first that is its own.  */
static const struct form {
    unsigned details;
    bool whole, located;
} forms[] = {
    {.details = 0},
    {.details = DETAIL_PARAMETERS},
    {.details = DETAIL_TEMPLATES},
    {.details = DETAIL_PARAMETERS | DETAIL_TEMPLATES},
    {.whole = true},
    {.located = true},
};

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Cuts the middle out of a name that is too long: its end says most.  */
static void elide(GString *name)
{
    if (name->len <= NAMES_SHORT_LENGTH)
        return;
    size_t head = NAMES_SHORT_LENGTH / 3;
    size_t tail = name->len - (NAMES_SHORT_LENGTH - head - strlen(ELLIPSIS));
    while (head > 0 && continues_character(name->str[head]))
        head--;
    while (continues_character(name->str[tail]))
        tail++;
    g_string_erase(name, (gssize)head, (gssize)(tail - head));
    g_string_insert(name, (gssize)head, ELLIPSIS);
}

/* Sets NAME to FUNCTION's name in FORM, if it has one.  */
static bool spell(const struct names *names, uint32_t function, const struct form *form,
                  GString *name)
{
    struct signature signature;
    g_string_truncate(name, 0);
    if (!form->whole && signature_parse(names->longs[function], &signature))
        signature_append(name, &signature, form->details);
    if (name->len == 0)
        g_string_assign(name, names->longs[function]);
    if (form->details || form->whole)
        return name->len <= NAMES_SHORT_LENGTH;
    elide(name);
    if (!form->located)
        return true;

    uint32_t source = names->definitions->functions[function].source;
    if (source == NO_INDEX)
        return false;
    const struct source_line *line = &names->definitions->source_lines[source];
    g_autofree char *file = g_path_get_basename(line->file);
    g_string_append_printf(name, " (%s:%" PRIu32 ")", file, line->line);
    return true;
}

static guint count_use(GHashTable *uses, const char *name)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
    g_hash_table_insert(uses, g_strdup(name), GUINT_TO_POINTER(count));
    return count;
}

/* Gives NAME to FUNCTION, unless it is TAKEN.  */
static void claim(struct names *names, uint32_t function, const char *name, GHashTable *taken)
{
    if (g_hash_table_contains(taken, name))
        return;
    char *kept = g_string_chunk_insert(names->strings, name);
    g_hash_table_add(taken, kept);
    names->shorts[function] = kept;
}

/* Names the functions for which FORM is unambiguous.  RIVALS are those that shared the first form:
   one that has its name already still makes another's ambiguous.  */
static void try_form(struct names *names, const struct form *form, const bool *rivals,
                     GHashTable *taken)
{
    uint32_t count = names->definitions->function_count;
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        if ((!rivals || rivals[i]) && spell(names, i, form, name))
            count_use(uses, name->str);
    for (uint32_t i = 0; i < count; i++)
        if (!names->shorts[i] && spell(names, i, form, name) &&
            GPOINTER_TO_UINT(g_hash_table_lookup(uses, name->str)) == 1)
            claim(names, i, name->str, taken);
}

static void number_the_rest(struct names *names, GHashTable *taken)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    for (uint32_t i = 0; i < names->definitions->function_count; i++)
        while (!names->shorts[i]) {
            spell(names, i, &forms[0], name);
            g_string_append_printf(name, " #%u", count_use(uses, name->str));
            claim(names, i, name->str, taken);
        }
}

static void shorten(struct names *names)
{
    uint32_t count = names->definitions->function_count;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    try_form(names, &forms[0], NULL, taken);
    g_autofree bool *rivals = g_new(bool, count);
    for (uint32_t i = 0; i < count; i++)
        rivals[i] = !names->shorts[i];
    for (size_t i = 1; i < G_N_ELEMENTS(forms); i++)
        try_form(names, &forms[i], rivals, taken);
    number_the_rest(names, taken);
}

struct names *names_new(const struct definitions *definitions)
{
    struct names *names = g_new(struct names, 1);
    *names = (struct names){
        .definitions = definitions,
        .longs = g_new0(const char *, definitions->function_count),
        .shorts = g_new0(const char *, definitions->function_count),
        .processes = g_new0(const char *, definitions->process_count),
        .strings = g_string_chunk_new(4096),
    };
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        const char *name = definitions->functions[i].name;
        g_autofree char *demangled = signature_demangle(name);
        names->longs[i] = demangled ? g_string_chunk_insert(names->strings, demangled) : name;
    }
    shorten(names);
    for (uint32_t i = 0; i < definitions->process_count; i++) {
        const struct process *process = &definitions->processes[i];
        /* TRANSLATORS: A process's name, and its number in the trace.  */
        g_autofree char *name = g_strdup_printf(_("%s (id %u)"), process->name, process->id);
        names->processes[i] = g_string_chunk_insert(names->strings, name);
    }
    return names;
}

void names_free(struct names *names)
{
    if (!names)
        return;
    g_free(names->longs);
    g_free(names->shorts);
    g_free(names->processes);
    g_string_chunk_free(names->strings);
    g_free(names);
}

const char *names_long(const struct names *names, uint32_t function)
{
    return names->longs[function];
}

const char *names_short(const struct names *names, uint32_t function)
{
    return names->shorts[function];
}

const char *names_process(const struct names *names, uint32_t process)
{
    return names->processes[process];
}
