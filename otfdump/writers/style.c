#include "otfdump/writers/style.h"

#include "otfdump/quiet/stable.h"

enum {
    WIDEST_PROCESS = 26
};

/* Takes TEXT, which is valid UTF-8, and returns a new one.  */
static char *apply_masks(const GPtrArray *masks, char *text)
{
    for (guint i = 0; i < masks->len; i++) {
        char *masked = g_regex_replace_literal(masks->pdata[i], text, -1, 0, "*", 0, NULL);
        if (masked) {
            g_free(text);
            text = masked;
        }
    }
    return text;
}

static void put_text(struct buffer *out, const struct style *style, const char *text, size_t length,
                     bool is_path)
{
    const char *slash = is_path && length > 1 ? memrchr(text, '/', length - 1) : NULL;
    if (slash) {
        length -= (size_t)(slash + 1 - text);
        text = slash + 1;
    }
    if (!style->text_masks->len || !g_utf8_validate_len(text, length, NULL)) {
        style->writer->quote(out, text, length);
        return;
    }
    g_autofree char *masked = apply_masks(style->text_masks, g_strndup(text, length));
    style->writer->quote(out, masked, strlen(masked));
}

void style_put_time(struct buffer *out, const struct style *style, uint64_t time)
{
    if (style->settings->seconds)
        buffer_put_seconds(out, time, style->origin, style->trace->ticks_per_second);
    else
        buffer_put_unsigned(out, time);
}

static void put_items(struct buffer *out, const struct style *style, const struct value *value,
                      bool is_path)
{
    bool is_list = value->type == VALUE_LIST;
    buffer_put_char(out, is_list ? '[' : '{');
    for (uint32_t i = 0; i < value->length; i++) {
        if (i)
            buffer_put_char(out, !is_list && i % 2 ? style->writer->pair_mark : ',');
        style_put_value(out, style, &value->items[i], is_path);
    }
    buffer_put_char(out, is_list ? ']' : '}');
}

void style_put_value(struct buffer *out, const struct style *style, const struct value *value,
                     bool is_path)
{
    if (value->type == VALUE_UNSIGNED)
        buffer_put_unsigned(out, value->number);
    else if (value->type == VALUE_SIGNED)
        buffer_put_signed(out, value->integer);
    else if (value->type == VALUE_TIME)
        style_put_time(out, style, value->number);
    else if (value->type == VALUE_TEXT)
        put_text(out, style, value->text, value->length, is_path);
    else if (value_has_items(value))
        put_items(out, style, value, is_path);
    else
        style->writer->value(out, style, value);
}

void style_put_bytes(struct buffer *out, const struct record_bytes *bytes)
{
    for (size_t i = 0; i < bytes->line_count; i++)
        for (size_t k = 0; k < bytes->lines[i].length; k++)
            buffer_put_hex(out, (unsigned char)bytes->lines[i].text[k]);
}

void style_mask_lines(struct buffer *out, const struct style *style, size_t start)
{
    if (!style->settings->masks->len)
        return;
    /* The last LF is kept out of a mask's reach.  */
    g_autofree char *masked =
        apply_masks(style->settings->masks, g_strndup(out->text + start, out->length - start - 1));
    out->length = start;
    buffer_put_string(out, masked);
    buffer_put_char(out, '\n');
}

static void outline_kinds(struct style *style, struct buffer *scratch)
{
    bool quiet = style->settings->quiet;
    unsigned hidden = RECORD_CONTEXT | (quiet ? RECORD_VARIES | RECORD_OWN_ID : 0U) |
                      (style->detailed ? 0U : RECORD_DETAIL);
    style->outlines = g_new0(struct outline, style->trace->kind_count);
    for (uint32_t k = 0; k < style->trace->kind_count; k++) {
        const struct record_kind *kind = &style->trace->kinds[k];
        struct outline *outline = &style->outlines[k];
        style->writer->kind(scratch, style, kind);
        outline->opening = padded_text_take(scratch, style->texts);
        for (unsigned i = 0; i < kind->field_count; i++) {
            if (kind->fields[i].flags & hidden)
                continue;
            style->writer->field(scratch, style, kind, i);
            outline->fields[outline->count++] =
                (struct shown_field){i, quiet && kind->fields[i].flags & RECORD_PATH,
                                     padded_text_take(scratch, style->texts)};
        }
        outline->is_bare_call =
            (kind->trait == TRAIT_ENTER || kind->trait == TRAIT_LEAVE) && outline->count == 1;
    }
}

/* The names of the functions that only their source location tells apart.  */
static GHashTable *find_shared_names(const struct record_trace *trace)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < trace->defined_count; i++) {
        const struct definition *definition = &trace->defined[i];
        if (definition->kind != DEFINITION_FUNCTION)
            continue;
        const struct definition *first = g_hash_table_lookup(firsts, definition->name);
        if (!first)
            g_hash_table_insert(firsts, (char *)definition->name, (void *)definition);
        else if (g_strcmp0(first->source, definition->source) != 0)
            g_hash_table_add(shared, (char *)definition->name);
    }
    return shared;
}

static void name_definitions(struct style *style, struct buffer *scratch)
{
    bool quiet = style->settings->quiet;
    g_autoptr(GHashTable) shared = quiet ? find_shared_names(style->trace) : NULL;
    style->names = g_new0(struct padded_text, style->trace->defined_count);
    for (uint32_t i = 0; i < style->trace->defined_count; i++) {
        const struct definition *definition = &style->trace->defined[i];
        g_autofree char *qualified = NULL;
        if (quiet && definition->source && g_hash_table_contains(shared, definition->name)) {
            g_autofree char *source = g_path_get_basename(definition->source);
            qualified = g_strdup_printf("%s (%s)", definition->name, source);
        }
        const char *name = qualified ? qualified : definition->name;
        put_text(scratch, style, name, strlen(name), quiet && definition->is_path);
        style->names[i] = padded_text_take(scratch, style->texts);
        if (definition->kind == DEFINITION_PROCESS && style->settings->merge)
            style->process_width =
                MAX(style->process_width, MIN(style->names[i].length, WIDEST_PROCESS));
    }
}

static bool wants_colour(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

struct style *style_new(const struct settings *settings, const struct record_trace *trace,
                        bool terminal)
{
    bool is_text = settings->writer == &text_writer;
    bool detailed = settings->decoded || settings->stored || settings->quiet || !is_text;
    struct style *style = g_new(struct style, 1);
    *style = (struct style){
        .settings = settings,
        .trace = trace,
        .writer = settings->writer,
        .colour = terminal && !settings->quiet && !settings->masks->len && wants_colour(),
        .detailed = detailed,
        .with_ids = detailed && !settings->quiet,
        /* The lines of -D on OTF2 had no offsets in earlier releases, and keep their bytes.  */
        .with_offsets = detailed && !settings->quiet &&
                        (!trace->is_binary || settings->stored || settings->hex ||
                         settings->pick == PICK_OFFSET),
        .with_keys = (detailed || settings->full_keys) && !settings->no_keys,
        .with_arrays = settings->full_keys || settings->quiet || !is_text,
        .with_process = true,
        .texts = g_string_chunk_new(4096),
        .text_masks = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
    };
    if (settings->seconds || settings->interval.has_from || settings->interval.has_to)
        style->origin = record_trace_origin(trace);
    if (settings->quiet)
        g_ptr_array_add(style->text_masks, stable_varying_text());
    /* A mask on whole lines could break the syntax of any other format.  */
    for (guint i = 0; !is_text && i < settings->masks->len; i++)
        g_ptr_array_add(style->text_masks, g_regex_ref(settings->masks->pdata[i]));

    struct buffer scratch = {0};
    outline_kinds(style, &scratch);
    name_definitions(style, &scratch);
    style->paths = g_new(struct padded_text, trace->file_count);
    for (uint32_t i = 0; i < trace->file_count; i++) {
        style->writer->quote(&scratch, trace->files[i].path, strlen(trace->files[i].path));
        style->paths[i] = padded_text_take(&scratch, style->texts);
    }
    return style;
}

void style_free(struct style *style)
{
    g_string_chunk_free(style->texts);
    g_free(style->names);
    g_free(style->paths);
    g_free(style->outlines);
    g_ptr_array_unref(style->text_masks);
    g_free(style);
}
