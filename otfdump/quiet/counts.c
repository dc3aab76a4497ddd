#include "otfdump/quiet/counts.h"

#include "otfdump/selection.h"

enum {
    /* Spelled with their call paths, the lines can be far larger than what is counted.  They are
       sorted in rounds, each of which holds this much.  */
    LEAST_ROUND_BYTES = 32 << 20,
    ROUND_BYTES_A_LINE = 512
};

/* One distinct (call path, record) line of a rank, and how often it occurred.  */
struct distinct_line {
    uint32_t path;
    bool is_call; /* an enter or a leave */
    uint64_t count;
    const char *text;
    size_t length;
};

struct rank_counts {
    struct owner owner;
    GHashTable *lines; /* a set */
};

struct line_counts {
    const struct style *style;
    GTree *ranks; /* by process id */
    GStringChunk *texts;
    struct owner last;        /* the process of the last record */
    struct rank_counts *open; /* that of its rank */
};

static guint hash_line(const void *data)
{
    const struct distinct_line *line = data;
    guint hash = line->path * 2654435761U;
    for (size_t i = 0; i < line->length; i++)
        hash = hash * 33 + (unsigned char)line->text[i];
    return hash;
}

static gboolean equal_lines(const void *left, const void *right)
{
    const struct distinct_line *a = left, *b = right;
    return a->path == b->path && a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static void free_rank(void *rank)
{
    g_hash_table_unref(((struct rank_counts *)rank)->lines);
    g_free(rank);
}

struct line_counts *line_counts_new(const struct style *style)
{
    struct line_counts *counts = g_new(struct line_counts, 1);
    *counts =
        (struct line_counts){.style = style,
                             .ranks = g_tree_new_full(owner_compare_ids, NULL, NULL, free_rank),
                             .texts = g_string_chunk_new(4096)};
    return counts;
}

void line_counts_free(struct line_counts *counts)
{
    g_tree_unref(counts->ranks);
    g_string_chunk_free(counts->texts);
    g_free(counts);
}

static struct rank_counts *rank_of(struct line_counts *counts, const struct record *record)
{
    if (counts->open && counts->last.id == record->process_id)
        return counts->open;
    const struct record_trace *trace = counts->style->trace;
    struct owner rank = counts->last = (struct owner){record->process_id, record->process};
    if (rank.definition != NO_INDEX) {
        rank.definition = outermost_ancestor(trace, rank.definition);
        rank.id = (uint32_t)trace->defined[rank.definition].id;
    }
    counts->open = g_tree_lookup(counts->ranks, GUINT_TO_POINTER(rank.id));
    if (!counts->open) {
        counts->open = g_new(struct rank_counts, 1);
        *counts->open =
            (struct rank_counts){rank, g_hash_table_new_full(hash_line, equal_lines, g_free, NULL)};
        g_tree_insert(counts->ranks, GUINT_TO_POINTER(rank.id), counts->open);
    }
    return counts->open;
}

void line_counts_add(void *data, const struct text_block *formatted)
{
    struct line_counts *counts = data;
    for (size_t i = 0; i < formatted->block.count; i++) {
        const struct record *record = &formatted->block.records[i];
        struct distinct_line key = {.path = record->path,
                                    .text = formatted->text.text + formatted->starts[i],
                                    .length = formatted->starts[i + 1] - formatted->starts[i]};
        GHashTable *lines = rank_of(counts, record)->lines;
        struct distinct_line *line = g_hash_table_lookup(lines, &key);
        if (!line) {
            enum record_trait trait = counts->style->trace->kinds[record->kind].trait;
            key.is_call = trait == TRAIT_ENTER || trait == TRAIT_LEAVE;
            key.text = g_string_chunk_insert_len(counts->texts, key.text, (gssize)key.length);
            line = g_memdup2(&key, sizeof key);
            g_hash_table_add(lines, line);
        }
        line->count++;
    }
}

/* Spells lines, and keeps the part of the last one's path that the next shares.  */
struct speller {
    const struct style *style;
    const struct path *paths;
    struct buffer path, line;
    GArray *steps; /* struct spelled_step, of "path", so in ascending order */
    GArray *missing;
};

struct spelled_step {
    uint32_t path;
    size_t end;
};

static void append_step(struct speller *speller, uint32_t path)
{
    const struct path *step = &speller->paths[path];
    buffer_put_char(&speller->path, '/');
    text_put_name(&speller->path, speller->style, step->function, step->id);
    if (step->repeats > 1) {
        buffer_put_char(&speller->path, '^');
        buffer_put_unsigned(&speller->path, step->repeats);
    }
    struct spelled_step spelled = {path, speller->path.length};
    g_array_append_val(speller->steps, spelled);
}

static void spell_path(struct speller *speller, uint32_t path)
{
    const struct spelled_step *last =
        &g_array_index(speller->steps, struct spelled_step, speller->steps->len - 1);
    g_array_set_size(speller->missing, 0);
    /* A path's number is higher than its parent's.  */
    while (last->path != path) {
        if (last->path > path) {
            last--;
        } else {
            g_array_append_val(speller->missing, path);
            path = speller->paths[path].parent;
        }
    }
    speller->path.length = last->end;
    g_array_set_size(speller->steps,
                     (guint)(last + 1 - (const struct spelled_step *)speller->steps->data));
    for (guint i = speller->missing->len; i-- > 0;)
        append_step(speller, g_array_index(speller->missing, uint32_t, i));
}

/* Without its LF.  The result lasts until the next call.  */
static const char *spell_line(struct speller *speller, struct owner owner,
                              const struct distinct_line *line)
{
    struct buffer *out = &speller->line;
    spell_path(speller, line->path);
    out->length = 0;
    text_put_name(out, speller->style, owner.definition, owner.id);
    buffer_put_char(out, ' ');
    if (line->path)
        buffer_put(out, speller->path.text, speller->path.length);
    buffer_put_string(out, line->path ? " " : "/ ");
    buffer_put(out, line->text, line->length);
    style_mask_lines(out, speller->style, 0);
    out->text[out->length - 1] = '\0';
    return out->text;
}

/* Functions that share a name, and masks, can give several distinct lines one spelling.  */
struct spelled_count {
    uint64_t count;
    bool polls; /* an enter or leave of a poll, or within one; what a poll receives is counted */
};

/* The spellings from "first" up to "limit", which is not among them.  Either may be NULL.  */
struct round {
    GTree *counts;
    char *first, *limit;
    size_t bytes, most_bytes;
};

static void add_spelling(struct round *round, const char *text, struct spelled_count count)
{
    if (round->limit && strcmp(text, round->limit) >= 0)
        return;
    struct spelled_count *same = g_tree_lookup(round->counts, text);
    if (same) {
        *same = (struct spelled_count){same->count + count.count, same->polls || count.polls};
        return;
    }
    g_tree_insert(round->counts, g_strdup(text), g_memdup2(&count, sizeof count));
    round->bytes += strlen(text);
    while (round->bytes > round->most_bytes && g_tree_nnodes(round->counts) > 1) {
        g_free(round->limit);
        round->limit = g_strdup(g_tree_node_key(g_tree_node_last(round->counts)));
        round->bytes -= strlen(round->limit);
        g_tree_remove(round->counts, round->limit);
    }
}

static int compare_texts(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(a, b);
}

static int compare_paths(const void *left, const void *right)
{
    const struct distinct_line *const *a = left, *const *b = right;
    return COMPARE((*a)->path, (*b)->path);
}

static void write_round(const struct round *round, struct owner owner, lines_function *take,
                        void *data)
{
    for (GTreeNode *node = g_tree_node_first(round->counts); node; node = g_tree_node_next(node)) {
        const struct spelled_count *count = g_tree_node_value(node);
        char number[sizeof " x18446744073709551615\n"] = "\n";
        if (!count->polls)
            g_snprintf(number, sizeof number, " x%" G_GUINT64_FORMAT "\n", count->count);
        g_autofree char *line = g_strconcat(g_tree_node_key(node), number, NULL);
        take(data, owner, line, strlen(line));
    }
}

static void write_rank(struct speller *speller, const struct rank_counts *rank,
                       lines_function *take, void *data)
{
    guint count = 0;
    g_autofree void **lines = g_hash_table_get_keys_as_array(rank->lines, &count);
    qsort((void *)lines, count, sizeof *lines, compare_paths);
    struct round round = {.counts = g_tree_new_full(compare_texts, NULL, g_free, g_free),
                          .most_bytes = MAX(LEAST_ROUND_BYTES, (size_t)count * ROUND_BYTES_A_LINE)};
    do {
        guint left = 0;
        for (guint i = 0; i < count; i++) {
            const struct distinct_line *line = lines[i];
            const char *text = spell_line(speller, rank->owner, line);
            if (round.first && strcmp(text, round.first) < 0)
                continue;
            bool polls = line->is_call && speller->paths[line->path].polls;
            add_spelling(&round, text, (struct spelled_count){line->count, polls});
            lines[left++] = lines[i];
        }
        count = left;
        write_round(&round, rank->owner, take, data);
        g_tree_remove_all(round.counts);
        g_free(round.first);
        round.first = g_steal_pointer(&round.limit);
        round.bytes = 0;
    } while (round.first);
    g_free(round.first);
    g_tree_unref(round.counts);
}

void line_counts_write(const struct line_counts *counts, const GArray *paths, lines_function *take,
                       void *data)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, TRUE, sizeof(struct spelled_step));
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct speller speller = {.style = counts->style,
                              .paths = (const struct path *)paths->data,
                              .steps = g_array_set_size(steps, 1),
                              .missing = missing};
    for (GTreeNode *node = g_tree_node_first(counts->ranks); node; node = g_tree_node_next(node))
        write_rank(&speller, g_tree_node_value(node), take, data);
    buffer_clear(&speller.path);
    buffer_clear(&speller.line);
}
