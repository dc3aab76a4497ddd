#include "trace/otf1/inflater.h"

#include <glib.h>
#include <isa-l/igzip_lib.h>

struct inflater {
    struct inflate_state state;
};

struct inflater *inflater_new(void)
{
    struct inflater *inflater = g_new(struct inflater, 1);
    inflater_reset(inflater);
    return inflater;
}

void inflater_free(struct inflater *inflater)
{
    g_free(inflater);
}

void inflater_reset(struct inflater *inflater)
{
    /* Corrupt data makes ISA-L use parts of its state that it has not set.  */
    memset(&inflater->state, 0, sizeof inflater->state);
    isal_inflate_init(&inflater->state);
}

enum inflate_status inflater_run(struct inflater *inflater, struct span *in, struct span *out)
{
    struct inflate_state *state = &inflater->state;
    state->next_in = in->at;
    state->avail_in = in->size;
    state->next_out = out->at;
    state->avail_out = out->size;
    int status = isal_inflate(state);
    *in = (struct span){state->next_in, state->avail_in};
    *out = (struct span){state->next_out, state->avail_out};
    if (status != ISAL_DECOMP_OK)
        return INFLATE_CORRUPT;
    return state->block_state == ISAL_BLOCK_FINISH ? INFLATE_FINISHED : INFLATE_MORE;
}

unsigned inflater_unused(const struct inflater *inflater)
{
    return (unsigned)MAX(inflater->state.read_in_length, 0) / 8;
}

bool inflater_is_between_blocks(const struct inflater *inflater)
{
    const struct inflate_state *state = &inflater->state;
    return state->block_state <= ISAL_BLOCK_HDR && !state->read_in_length && !state->tmp_in_size &&
           state->tmp_out_processed == state->tmp_out_valid;
}
