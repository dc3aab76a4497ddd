/* The JSON of a saved profile, as one array of nodes in the order of the text.  yajl's own tree
   would take ten times the memory.  Private to saved/.  */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum node_type {
    NODE_ABSENT,
    NODE_NULL,
    NODE_BOOL,
    NODE_INTEGER, /* from 0 to UINT64_MAX */
    NODE_REAL,    /* any other number */
    NODE_STRING,
    NODE_ARRAY,  /* its elements follow it */
    NODE_OBJECT, /* its keys and values follow it in turn */
};

struct __attribute__((packed)) node {
    uint8_t type;
    union {
        uint64_t integer; /* of a bool too */
        double real;
        const char *text;
        size_t descendants; /* of an array or object */
    };
};

struct document {
    struct node *root;
    GStringChunk *strings;
};

/* DOCUMENT starts as zeros.  Clear it after a failure too.  */
bool document_parse(struct document *document, FILE *file, GError **error);
void document_clear(struct document *document);

bool document_fail_foreign(GError **error);

/* The node after NODE and all that it holds.  */
static inline const struct node *node_next(const struct node *node)
{
    return node + 1 + (node->type >= NODE_ARRAY ? node->descendants : 0);
}

#define FOR_EACH_ELEMENT(element, array)                                                           \
    for (const struct node *(element) = (array) + 1; (element) < node_next(array);                 \
         (element) = node_next(element))

size_t node_length(const struct node *array);

/* Never NULL: what is not there has the type NODE_ABSENT.  */
const struct node *node_member(const struct node *object, const char *key);

/* NULL, and NAN, for a node of another type.  */
const char *node_text(const struct node *node);
double node_number(const struct node *node);
