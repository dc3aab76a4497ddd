#include "trace/otf1/resolve.h"

#include "trace/roles.h"
#include "trace/tracers.h"

enum {
    ATTRIBUTE_CUDA_THREAD = 8
};

struct resolver {
    struct tokens *tokens;
    struct definitions *definitions;
};

static const char *keep(const struct resolver *resolver, const char *text)
{
    return definitions_keep(resolver->definitions, text);
}

/* The token of KIND that FROM refers to by ID.  */
static const struct token *referent(const struct resolver *resolver, enum token_kind kind,
                                    const struct token *from, uint32_t id)
{
    return id ? tokens_find(resolver->tokens, kind, from->stream, id) : NULL;
}

static const char *owner_name(const struct resolver *resolver, enum token_kind kind,
                              const struct token *from)
{
    return from->owner ? tokens_owner_name(resolver->tokens, kind, from) : "";
}

static uint32_t index_of(const struct token *token)
{
    return token ? token->index : NO_INDEX;
}

/* Equal for the tokens of several streams that define one thing.  */
static char *identity(const struct resolver *resolver, enum token_kind kind,
                      const struct token *token)
{
    if (kind == TOKEN_SOURCE_LINE)
        return g_strdup_printf("%x %s", token->detail,
                               owner_name(resolver, TOKEN_SOURCE_FILE, token));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%x",
                    kind == TOKEN_FUNCTION
                        ? index_of(referent(resolver, TOKEN_SOURCE_LINE, token, token->detail))
                        : token->detail);
    for (uint32_t i = 0; i < token->member_count; i++)
        g_string_append_printf(text, ",%x", token->members[i]);
    g_string_append_printf(text, " %s", token->name);
    return g_string_free(text, FALSE);
}

static int compare_tokens(const void *left, const void *right)
{
    const struct token *a = *(void *const *)left, *b = *(void *const *)right;
    return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->stream, b->stream);
}

/* Numbers the tokens of KIND in order of id, and returns one token for each number.  Global ones
   stay apart, unless nothing but their identity tells them apart.  */
static GPtrArray *number_tokens(const struct resolver *resolver, enum token_kind kind)
{
    const struct token_table *table = &resolver->tokens->tables[kind];
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < table->tokens->len; i++)
        g_ptr_array_add(sorted, &g_array_index(table->tokens, struct token, i));
    g_ptr_array_sort(sorted, compare_tokens);

    bool merge_all = kind == TOKEN_FUNCTION_GROUP || kind == TOKEN_SOURCE_LINE;
    bool merge_any = merge_all || table->local.count;
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *numbered = g_ptr_array_new();
    for (guint i = 0; i < sorted->len; i++) {
        struct token *token = sorted->pdata[i];
        g_autofree char *key = merge_any ? identity(resolver, kind, token) : NULL;
        const struct token *first = key ? g_hash_table_lookup(firsts, key) : NULL;
        const struct token *holder = first ? numbered->pdata[first->index] : NULL;
        if (holder && (merge_all || token->stream || holder->stream)) {
            token->index = holder->index;
            if (!token->stream)
                numbered->pdata[token->index] = token;
            continue;
        }
        token->index = numbered->len;
        g_ptr_array_add(numbered, token);
        if (key && !first)
            g_hash_table_insert(firsts, g_steal_pointer(&key), token);
    }
    return numbered;
}

typedef void fill_function(const struct resolver *resolver, const struct token *token,
                           void *element);

/* Returns an array of *COUNT elements of SIZE, and room for one more.  */
static void *build(const struct resolver *resolver, enum token_kind kind, size_t size,
                   fill_function *fill, uint32_t *count)
{
    g_autoptr(GPtrArray) numbered = number_tokens(resolver, kind);
    char *elements = definitions_allocate(resolver->definitions, numbered->len + 1, size);
    for (guint i = 0; i < numbered->len; i++)
        fill(resolver, numbered->pdata[i], elements + i * size);
    *count = numbered->len;
    return elements;
}

static void fill_process(const struct resolver *resolver, const struct token *token, void *element)
{
    uint32_t parent = index_of(referent(resolver, TOKEN_PROCESS, token, token->owner));
    *(struct process *)element = (struct process){.id = token->id,
                                                  .native_id = token->id,
                                                  .name = keep(resolver, token->name),
                                                  .parent = parent,
                                                  .stream = NO_INDEX,
                                                  .representative = NO_INDEX};
}

static void fill_source_line(const struct resolver *resolver, const struct token *token,
                             void *element)
{
    const char *file = owner_name(resolver, TOKEN_SOURCE_FILE, token);
    *(struct source_line *)element =
        (struct source_line){keep(resolver, *file ? file : "unknown file"), token->detail};
}

static void fill_group(const struct resolver *resolver, const struct token *token, void *element)
{
    *(struct function_group *)element = (struct function_group){keep(resolver, token->name)};
}

static void fill_function_entry(const struct resolver *resolver, const struct token *token,
                                void *element)
{
    struct function *function = element;
    *function = (struct function){
        .id = token->id,
        .name = keep(resolver, token->name),
        .group = index_of(
            tokens_find(resolver->tokens, TOKEN_FUNCTION_GROUP, token->stream, token->owner)),
        .source = index_of(referent(resolver, TOKEN_SOURCE_LINE, token, token->detail)),
    };
    if (g_str_has_prefix(function->name, "_Z"))
        function->mangled = function->name;
    roles_assign(function, function->group == NO_INDEX
                               ? ""
                               : resolver->definitions->groups[function->group].name);
}

static void fill_counter(const struct resolver *resolver, const struct token *token, void *element)
{
    static const struct {
        enum counter_type type;
        unsigned bits;
    } types[16] = {{COUNTER_UNSIGNED, 64},   {COUNTER_SIGNED, 64},    {COUNTER_UNSIGNED, 32},
                   {COUNTER_SIGNED, 32},     {COUNTER_UNSIGNED, 16},  {COUNTER_SIGNED, 16},
                   [8] = {COUNTER_REAL, 32}, [9] = {COUNTER_REAL, 64}};
    static const enum counter_scope scopes[] = {SCOPE_START, SCOPE_POINT, SCOPE_LAST, SCOPE_NEXT};
    unsigned type = (token->detail & COUNTER_TYPE_MASK) >> 5;
    *(struct counter *)element = (struct counter){
        .id = token->id,
        .name = keep(resolver, token->name),
        .unit = keep(resolver, token->unit),
        .group = keep(resolver, owner_name(resolver, TOKEN_COUNTER_GROUP, token)),
        .accumulates = !(token->detail & COUNTER_ABSOLUTE_MASK),
        .scope = scopes[(token->detail & COUNTER_SCOPE_MASK) >> 2],
        .type = types[type].type,
        .bits = types[type].bits ? types[type].bits : 64,
    };
}

static void fill_collective(const struct resolver *resolver, const struct token *token,
                            void *element)
{
    static const enum collective_class classes[] = {COLLECTIVE_UNKNOWN, COLLECTIVE_BARRIER,
                                                    COLLECTIVE_ONE_TO_ALL, COLLECTIVE_ALL_TO_ONE,
                                                    COLLECTIVE_ALL_TO_ALL};
    *(struct collective *)element =
        (struct collective){keep(resolver, token->name),
                            classes[token->detail < G_N_ELEMENTS(classes) ? token->detail : 0]};
}

static void fill_communicator(const struct resolver *resolver, const struct token *token,
                              void *element)
{
    uint32_t *members =
        definitions_allocate(resolver->definitions, token->member_count, sizeof *members);
    uint32_t count = 0;
    for (uint32_t i = 0; i < token->member_count; i++) {
        members[count] =
            index_of(tokens_find(resolver->tokens, TOKEN_PROCESS, 0, token->members[i]));
        count += members[count] != NO_INDEX;
    }
    *(struct communicator *)element =
        (struct communicator){keep(resolver, token->name), members, count, false};
}

static void fill_file(const struct resolver *resolver, const struct token *token, void *element)
{
    *(struct io_file *)element = (struct io_file){
        keep(resolver, token->name), keep(resolver, owner_name(resolver, TOKEN_FILE_GROUP, token))};
}

static void group_the_rest(struct definitions *definitions)
{
    uint32_t rest = definitions->group_count;
    for (uint32_t i = 0; i < definitions->function_count; i++) {
        if (definitions->functions[i].group == NO_INDEX) {
            definitions->functions[i].group = rest;
            definitions->groups[rest].name = "Ungrouped";
            definitions->group_count = rest + 1;
        }
    }
}

/* A process that is its own ancestor loses its parent.  */
static void settle_parents(struct definitions *definitions)
{
    struct process *processes = definitions->processes;
    g_autofree uint32_t *visitor = g_new0(uint32_t, definitions->process_count);
    for (uint32_t start = 0; start < definitions->process_count; start++) {
        for (uint32_t at = start; at != NO_INDEX && !visitor[at]; at = processes[at].parent) {
            visitor[at] = start + 1;
            if (processes[at].parent != NO_INDEX && visitor[processes[at].parent] == start + 1)
                processes[at].parent = NO_INDEX;
        }
        processes[start].kind = processes[start].parent == NO_INDEX ? PROCESS_RANK : PROCESS_THREAD;
    }
}

static bool has_attribute(const struct token *list, uint32_t attribute)
{
    for (uint32_t i = 0; list && i < list->member_count; i++)
        if (list->members[i] == attribute)
            return true;
    return false;
}

static void mark_devices(const struct resolver *resolver)
{
    const struct tokens *tokens = resolver->tokens;
    struct definitions *definitions = resolver->definitions;
    for (guint i = 0; i < tokens->attributes->len; i++) {
        const struct link *link = &g_array_index(tokens->attributes, struct link, i);
        if (!has_attribute(tokens_find(tokens, TOKEN_ATTRIBUTE_LIST, link->stream, link->to),
                           ATTRIBUTE_CUDA_THREAD))
            continue;
        const struct token *process = tokens_find(tokens, TOKEN_PROCESS, 0, link->from);
        const struct token *group =
            tokens_find(tokens, TOKEN_COMMUNICATOR, link->stream, link->from);
        if (process)
            definitions->processes[process->index].kind = PROCESS_DEVICE;
        for (uint32_t m = 0;
             !process && group && m < definitions->communicators[group->index].member_count; m++)
            definitions->processes[definitions->communicators[group->index].members[m]].kind =
                PROCESS_DEVICE;
    }
}

static void mark_substitutes(const struct resolver *resolver)
{
    struct definitions *definitions = resolver->definitions;
    /* The old otfshrink leaves no note, only substitutes.  */
    bool shrunk = resolver->tokens->shrunk_from;
    for (guint i = 0; i < resolver->tokens->substitutes->len; i++) {
        const struct link *link = &g_array_index(resolver->tokens->substitutes, struct link, i);
        uint32_t process = definitions_find_process(definitions, link->from);
        if (process != NO_INDEX && link->from != link->to) {
            definitions->processes[process].representative =
                definitions_find_process(definitions, link->to);
            shrunk = true;
        }
    }
    if (shrunk)
        definitions->shrunk_from =
            MAX(resolver->tokens->shrunk_from, definitions_count_ranks(definitions));
}

static void describe_trace(const struct resolver *resolver)
{
    const struct tokens *tokens = resolver->tokens;
    struct definitions *definitions = resolver->definitions;
    g_autofree char *format =
        tokens->version_name
            ? g_strdup_printf("OTF %u.%u.%u \"%s\"", tokens->version[0], tokens->version[1],
                              tokens->version[2], tokens->version_name)
            : g_strdup("OTF");
    definitions->format = keep(resolver, format);
    definitions->creator = keep(resolver, tokens->creator ? tokens->creator : "");
    definitions->ticks_per_second = tokens_resolution(tokens);
    definitions->resolution_assumed = !tokens->ticks_per_second;
    definitions->comments =
        definitions_allocate(definitions, tokens->comments->len, sizeof *definitions->comments);
    for (guint i = 0; i < tokens->comments->len; i++)
        definitions->comments[definitions->comment_count++] =
            keep(resolver, tokens->comments->pdata[i]);
}

struct definitions *resolve_tokens(struct tokens *tokens)
{
    struct definitions *all = definitions_new();
    const struct resolver resolver = {tokens, all};
    /* Each kind comes after those that it refers to.  */
    all->processes =
        build(&resolver, TOKEN_PROCESS, sizeof *all->processes, fill_process, &all->process_count);
    all->source_lines = build(&resolver, TOKEN_SOURCE_LINE, sizeof *all->source_lines,
                              fill_source_line, &all->source_line_count);
    all->groups =
        build(&resolver, TOKEN_FUNCTION_GROUP, sizeof *all->groups, fill_group, &all->group_count);
    all->functions = build(&resolver, TOKEN_FUNCTION, sizeof *all->functions, fill_function_entry,
                           &all->function_count);
    all->counters =
        build(&resolver, TOKEN_COUNTER, sizeof *all->counters, fill_counter, &all->counter_count);
    all->collectives = build(&resolver, TOKEN_COLLECTIVE, sizeof *all->collectives, fill_collective,
                             &all->collective_count);
    all->communicators = build(&resolver, TOKEN_COMMUNICATOR, sizeof *all->communicators,
                               fill_communicator, &all->communicator_count);
    all->files = build(&resolver, TOKEN_FILE, sizeof *all->files, fill_file, &all->file_count);
    group_the_rest(all);
    settle_parents(all);
    mark_devices(&resolver);
    mark_substitutes(&resolver);
    describe_trace(&resolver);
    tracer_mark_root(all);
    return all;
}
