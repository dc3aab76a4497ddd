#include "saved/document.h"

#include <errno.h>
#include <math.h>
#include <yajl/yajl_parse.h>

#include "saved/schema.h"
#include "util/error.h"
#include "util/i18n.h"
#include "util/plain.h"

enum {
    CHUNK_SIZE = 1 << 20,
    /* So many digits cannot overflow, and need no check.  */
    SAFE_DIGITS = 19
};

struct builder {
    struct document *document;
    size_t count, capacity;
    size_t open;     /* the innermost open container; until it ends, it holds the one around it */
    bool has_format; /* the text has named our format, so an error means damage */
};

bool document_fail_foreign(GError **error)
{
    return fail(error, _("this is not a profile that otfprofile --json saved"));
}

/* Like yajl's callbacks, it returns 0 to stop: the text must be an object.  */
static int add_node(struct builder *builder, struct node node)
{
    if (builder->count == builder->capacity) {
        builder->capacity = 2 * builder->capacity + 1024;
        builder->document->root = g_renew(struct node, builder->document->root, builder->capacity);
    }
    builder->document->root[builder->count++] = node;
    return builder->document->root->type == NODE_OBJECT;
}

static int add_null(void *builder)
{
    return add_node(builder, (struct node){.type = NODE_NULL});
}

static int add_bool(void *builder, int value)
{
    return add_node(builder, (struct node){NODE_BOOL, .integer = value != 0});
}

/* yajl's own integers have only 63 bits.  */
static int add_number(void *builder, const char *text, size_t length)
{
    uint64_t integer = 0;
    size_t i = 0;
    for (; i < MIN(length, SAFE_DIGITS) && (unsigned)(text[i] - '0') < 10; i++)
        integer = 10 * integer + (unsigned)(text[i] - '0');
    for (; i < length; i++) {
        if (!g_ascii_isdigit(text[i]) || __builtin_mul_overflow(integer, 10, &integer) ||
            __builtin_add_overflow(integer, text[i] - '0', &integer)) {
            g_autofree char *copy = g_strndup(text, length);
            return add_node(builder, (struct node){NODE_REAL, .real = g_ascii_strtod(copy, NULL)});
        }
    }
    return add_node(builder, (struct node){NODE_INTEGER, .integer = integer});
}

static int add_string(void *data, const unsigned char *text, size_t length)
{
    struct builder *builder = data;
    const char *kept =
        g_string_chunk_insert_len(builder->document->strings, (const char *)text, (gssize)length);
    builder->has_format = builder->has_format || strcmp(kept, SAVED_FORMAT) == 0;
    return add_node(builder, (struct node){NODE_STRING, .text = kept});
}

static int begin_container(struct builder *builder, uint8_t type)
{
    struct node node = {type, .descendants = builder->open};
    builder->open = builder->count;
    return add_node(builder, node);
}

static int begin_object(void *builder)
{
    return begin_container(builder, NODE_OBJECT);
}

static int begin_array(void *builder)
{
    return begin_container(builder, NODE_ARRAY);
}

static int end_container(void *data)
{
    struct builder *builder = data;
    struct node *node = &builder->document->root[builder->open];
    size_t descendants = builder->count - builder->open - 1;
    builder->open = node->descendants;
    node->descendants = descendants;
    return 1;
}

static bool parse_file(yajl_handle parser, const struct builder *builder, FILE *file,
                       GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK_SIZE + 1);
    for (size_t size, line = 1; (size = fread(chunk, 1, CHUNK_SIZE, file));) {
        chunk[size] = '\0';
        size_t mark = builder->count ? 0 : plain_mark_length(chunk);
        bool valid =
            yajl_parse(parser, (unsigned char *)chunk + mark, size - mark) == yajl_status_ok;
        for (size_t i = valid ? size : mark + yajl_get_bytes_consumed(parser); i-- > 0;)
            line += chunk[i] == '\n';
        if (!valid)
            return builder->has_format
                       ? fail(error, _("the saved profile is damaged: line %zu is not valid JSON"),
                              line)
                       : document_fail_foreign(error);
    }
    if (ferror(file))
        return fail(error, "%s", g_strerror(errno));
    return yajl_complete_parse(parser) == yajl_status_ok ||
           fail(error, _("the saved profile is cut short; save it again"));
}

bool document_parse(struct document *document, FILE *file, GError **error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = add_null,
        .yajl_boolean = add_bool,
        .yajl_number = add_number,
        .yajl_string = add_string,
        .yajl_start_map = begin_object,
        .yajl_map_key = add_string,
        .yajl_end_map = end_container,
        .yajl_start_array = begin_array,
        .yajl_end_array = end_container,
    };
    struct builder builder = {.document = document};
    document->strings = g_string_chunk_new(CHUNK_SIZE);
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &builder);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    bool parsed = parse_file(parser, &builder, file, error);
    yajl_free(parser);
    return parsed;
}

void document_clear(struct document *document)
{
    g_free(document->root);
    g_string_chunk_free(document->strings);
}

size_t node_length(const struct node *array)
{
    size_t length = 0;
    FOR_EACH_ELEMENT (element, array)
        length++;
    return length;
}

const struct node *node_member(const struct node *object, const char *key)
{
    static const struct node absent = {0};
    for (const struct node *name = object + 1;
         object->type == NODE_OBJECT && name < node_next(object); name = node_next(name + 1))
        if (strcmp(name->text, key) == 0)
            return name + 1;
    return &absent;
}

const char *node_text(const struct node *node)
{
    return node->type == NODE_STRING ? node->text : NULL;
}

double node_number(const struct node *node)
{
    if (node->type == NODE_INTEGER)
        return (double)node->integer;
    return node->type == NODE_REAL ? node->real : NAN;
}
