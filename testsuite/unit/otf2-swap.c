/* Turns a little-endian file big-endian.  libotf2 reads the result, and so checks this too.  */

#include <check.h>

#include "testsuite/unit/otf2-random.h"
#include "trace/otf2/versions.h"

/* Each function passes what *AT points to, and returns its value.  */
static uint64_t swap_fixed(uint8_t **at, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = size; i--;)
        value = value << 8 | (*at)[i];
    for (unsigned i = size; i--;)
        *(*at)++ = (uint8_t)(value >> 8 * i);
    return value;
}

static uint64_t swap_compressed(uint8_t **at)
{
    unsigned size = *(*at)++;
    return size == OTF2_ESCAPE ? UINT64_MAX : swap_fixed(at, size);
}

static uint64_t swap_typed(uint8_t **at, uint64_t type)
{
    static const unsigned sizes[] = {
        [OTF2_TYPE_UINT8] = 1, [OTF2_TYPE_INT8] = 1,  [OTF2_TYPE_UINT16] = 2,
        [OTF2_TYPE_INT16] = 2, [OTF2_TYPE_FLOAT] = 4, [OTF2_TYPE_DOUBLE] = 8};
    return type < G_N_ELEMENTS(sizes) && sizes[type] ? swap_fixed(at, sizes[type])
                                                     : swap_compressed(at);
}

/* BEFORE is the last number.  */
static uint64_t swap_argument(uint8_t **at, const struct parameter *parameter, uint64_t before)
{
    if (parameter->encoding != ENCODING_COMPOUND)
        return parameter->encoding == ENCODING_FIXED ? swap_fixed(at, parameter->width)
                                                     : swap_compressed(at);
    if (parameter->form == FORM_TYPED)
        return swap_typed(at, before);
    if (parameter->form == FORM_TEXT)
        *at += strlen((char *)*at) + 1;
    if (parameter->form == FORM_TEXT || parameter->form == FORM_HIDDEN)
        return before;
    if (parameter->form == FORM_MAPPING) {
        before = swap_compressed(at);
        before *= 1 + swap_fixed(at, 1);
    }
    for (uint64_t i = 0; i < before; i++) {
        *at += parameter->form == FORM_SAMPLES || parameter->form == FORM_PROPERTIES;
        swap_typed(at, parameter->form == FORM_PROPERTIES ? swap_fixed(at, 1) : OTF2_TYPE_UINT64);
    }
    return before;
}

static void swap_body(uint8_t **at, enum otf2_row row)
{
    const struct parameter *parameters = otf2_kinds[row].parameters;
    uint64_t before = 0;
    for (const char *step = otf2_layouts[row].order ? otf2_layouts[row].order : "0123456789"; *step;
         step++) {
        if (*step == 'b' || *step == 'w')
            swap_typed(at, *step == 'b' ? OTF2_TYPE_UINT8 : OTF2_TYPE_UINT32);
        else if (*step != '|' && parameters[*step - '0'].name)
            before = swap_argument(at, &parameters[*step - '0'], before);
    }
}

static void swap_record(uint8_t **at, enum otf2_content content)
{
    uint8_t type = *(*at)++;
    bool of_events = content == CONTENT_EVENTS;
    if (of_events && type == TYPE_TIME) {
        swap_fixed(at, 8);
        return;
    }
    bool has_length = !of_events || !strchr("\14\15\20\21\24\25\30\34\35\36", type);
    if (has_length && swap_fixed(at, 1) == OTF2_ESCAPE)
        swap_fixed(at, 8);
    if (!of_events || type != TYPE_ATTRIBUTES) {
        swap_body(at, otf2_row_of(content, type));
        return;
    }
    for (uint64_t count = swap_compressed(at); count; count--) {
        swap_compressed(at);
        swap_typed(at, swap_fixed(at, 1));
    }
}

void random_archive_swap(const char *path, enum otf2_content content)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
    for (size_t chunk = 0; chunk < size; chunk += RANDOM_CHUNK_SIZE) {
        uint8_t *at = (uint8_t *)bytes + chunk + 1;
        ck_assert_int_eq(*at, OTF2_LITTLE_ENDIAN);
        *at++ = OTF2_BIG_ENDIAN;
        swap_fixed(&at, 8);
        swap_fixed(&at, 8);
        while (*at > TYPE_CHUNK_HEADER)
            swap_record(&at, content);
    }
    ck_assert(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}
