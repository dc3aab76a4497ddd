#include "writers.h"

static const struct writer *const writers[] = {
    &writer_otf,
#ifdef HAVE_OTF2
    &writer_otf2,
#endif
};

const struct writer *writer_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++)
        if (g_str_equal(writers[i]->name, name))
            return writers[i];
    return NULL;
}
