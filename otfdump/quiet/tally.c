#include "otfdump/quiet/tally.h"

#include "otfdump/writers/text.h"

/* What a process did, somewhere.  */
struct mark {
    uint32_t path;
    bool is_call; /* an enter or a leave... */
    bool polls;   /* ...of a poll, or within one.  What a poll receives is counted.  */
    uint64_t count;
    const char *line;
    size_t length;
};

struct sheaf {
    struct owner owner;
    GHashTable *marks; /* a set */
};

struct tally {
    const struct style *style;
    GTree *sheaves; /* by process id */
    GStringChunk *lines;
    struct owner last;  /* the process of the last record... */
    struct sheaf *open; /* ...and the sheaf that it counts towards */
};

static guint hash_mark(const void *data)
{
    const struct mark *mark = data;
    guint hash = mark->path * 2654435761U;
    for (size_t i = 0; i < mark->length; i++)
        hash = hash * 33 + (unsigned char)mark->line[i];
    return hash;
}

static gboolean equal_marks(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;
    return a->path == b->path && a->length == b->length && memcmp(a->line, b->line, a->length) == 0;
}

static void free_sheaf(void *sheaf)
{
    g_hash_table_unref(((struct sheaf *)sheaf)->marks);
    g_free(sheaf);
}

struct tally *tally_new(const struct style *style)
{
    struct tally *tally = g_new(struct tally, 1);
    *tally = (struct tally){.style = style,
                            .sheaves = g_tree_new_full(owner_compare_ids, NULL, NULL, free_sheaf),
                            .lines = g_string_chunk_new(4096)};
    return tally;
}

void tally_free(struct tally *tally)
{
    g_tree_unref(tally->sheaves);
    g_string_chunk_free(tally->lines);
    g_free(tally);
}

/* The outermost ancestor of PROCESS.  One whose ancestors go round in a circle stands alone.  */
static struct owner rank_of(const struct record_trace *trace, struct owner process)
{
    uint32_t definition = process.definition;
    for (uint32_t steps = 0; definition != NO_INDEX && steps <= trace->defined_count; steps++) {
        if (trace->defined[definition].parent == NO_INDEX)
            return (struct owner){(uint32_t)trace->defined[definition].id, definition};
        definition = trace->defined[definition].parent;
    }
    return process;
}

static struct sheaf *sheaf_of(struct tally *tally, const struct record *record)
{
    if (tally->open && tally->last.id == record->process_id)
        return tally->open;
    tally->last = (struct owner){record->process_id, record->process};
    struct owner rank = rank_of(tally->style->trace, tally->last);
    tally->open = g_tree_lookup(tally->sheaves, GUINT_TO_POINTER(rank.id));
    if (!tally->open) {
        tally->open = g_new(struct sheaf, 1);
        *tally->open =
            (struct sheaf){rank, g_hash_table_new_full(hash_mark, equal_marks, g_free, NULL)};
        g_tree_insert(tally->sheaves, GUINT_TO_POINTER(rank.id), tally->open);
    }
    return tally->open;
}

bool tally_add(void *data, const struct page *page, GError **error)
{
    (void)error;
    struct tally *tally = data;
    for (size_t i = 0; i < page->block.count; i++) {
        const struct record *record = &page->block.records[i];
        struct mark key = {.path = record->path,
                           .line = page->text.text + page->starts[i],
                           .length = page->starts[i + 1] - page->starts[i]};
        GHashTable *marks = sheaf_of(tally, record)->marks;
        struct mark *mark = g_hash_table_lookup(marks, &key);
        if (!mark) {
            enum record_trait trait = tally->style->trace->kinds[record->kind].trait;
            key.is_call = trait == TRAIT_ENTER || trait == TRAIT_LEAVE;
            key.line = g_string_chunk_insert_len(tally->lines, key.line, (gssize)key.length);
            mark = g_memdup2(&key, sizeof key);
            g_hash_table_add(marks, mark);
        }
        mark->count++;
    }
    return true;
}

static void put_path(struct buffer *out, const struct style *style, const GArray *paths,
                     uint32_t last)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (uint32_t at = last; at; at = g_array_index(paths, struct path, at).parent)
        g_ptr_array_add(steps, &g_array_index(paths, struct path, at));
    if (!last)
        buffer_put_char(out, '/');
    for (guint i = steps->len; i-- > 0;) {
        const struct path *step = steps->pdata[i];
        buffer_put_char(out, '/');
        text_put_name(out, style, step->function, step->id);
        if (step->repeats > 1) {
            buffer_put_char(out, '^');
            buffer_put_unsigned(out, step->repeats);
        }
    }
}

static int compare_lines(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(a, b);
}

/* Functions that share a name, and masks, can give several marks one line.  */
static GTree *spell_marks(const struct tally *tally, const struct sheaf *sheaf, const GArray *paths)
{
    GTree *lines = g_tree_new_full(compare_lines, NULL, g_free, g_free);
    struct buffer line = {0};
    GHashTableIter marks;
    g_hash_table_iter_init(&marks, sheaf->marks);
    for (void *key; g_hash_table_iter_next(&marks, &key, NULL);) {
        struct mark *mark = g_memdup2(key, sizeof *mark);
        mark->polls = mark->is_call && g_array_index(paths, struct path, mark->path).polls;
        line.length = 0;
        text_put_name(&line, tally->style, sheaf->owner.definition, sheaf->owner.id);
        buffer_put_char(&line, ' ');
        put_path(&line, tally->style, paths, mark->path);
        buffer_put_char(&line, ' ');
        buffer_put(&line, mark->line, mark->length);
        style_mask_lines(&line, tally->style, 0);
        char *text = g_strndup(line.text, line.length - 1);
        const struct mark *same = g_tree_lookup(lines, text);
        mark->count += same ? same->count : 0;
        mark->polls |= same && same->polls;
        g_tree_insert(lines, text, mark);
    }
    buffer_clear(&line);
    return lines;
}

static bool write_sheaf(const struct tally *tally, const struct sheaf *sheaf, const GArray *paths,
                        lines_function *take, void *data, GError **error)
{
    g_autoptr(GTree) lines = spell_marks(tally, sheaf, paths);
    for (GTreeNode *node = g_tree_node_first(lines); node; node = g_tree_node_next(node)) {
        const struct mark *mark = g_tree_node_value(node);
        const char *text = g_tree_node_key(node);
        g_autofree char *line =
            mark->polls ? g_strdup_printf("%s\n", text)
                        : g_strdup_printf("%s x%" G_GUINT64_FORMAT "\n", text, mark->count);
        if (!take(data, sheaf->owner, line, strlen(line), error))
            return false;
    }
    return true;
}

bool tally_write(const struct tally *tally, const GArray *paths, lines_function *take, void *data,
                 GError **error)
{
    for (GTreeNode *node = g_tree_node_first(tally->sheaves); node; node = g_tree_node_next(node))
        if (!write_sheaf(tally, g_tree_node_value(node), paths, take, data, error))
            return false;
    return true;
}
