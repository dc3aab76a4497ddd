#include "otfprofile/irregular/marking.h"

#define MARKER_TYPE "OTF_IRREGULARITY_HINT"

static void append_seconds(GString *text, const struct survey *survey, double ticks,
                           const char *then)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    double seconds = ticks / (double)survey->profile->definitions->ticks_per_second;
    g_string_append(text, g_ascii_formatd(number, sizeof number, "%g", seconds));
    g_string_append(text, then);
}

/* Other tools parse this text, down to its blanks.  */
static char *describe(const struct survey *survey, const struct names *names,
                      const struct subject *subject)
{
    const struct statistics *figures = &subject->statistics;
    GString *text = g_string_new("Irregularity weight: ");
    append_seconds(text, survey, (double)(figures->maximum - figures->high), " Function Name: ");
    g_string_append_printf(text, "%s Dispersion values:  [ ", names_long(names, subject->function));
    append_seconds(text, survey, (double)figures->minimum, " , ");
    append_seconds(text, survey, (double)figures->low, " , ");
    append_seconds(text, survey, (double)figures->median, " , ");
    append_seconds(text, survey, (double)figures->high, " , ");
    append_seconds(text, survey, figures->mean, " , ");
    append_seconds(text, survey, (double)figures->maximum, " ]  ");
    return g_string_free(text, FALSE);
}

bool marking_write(const struct survey *survey, const struct names *names,
                   const struct trace *trace, struct outputs *outputs, GError **error)
{
    size_t count = marking_count(survey);
    g_autofree struct marker *markers = g_new(struct marker, count + 1);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++) {
        const struct call *call = &g_array_index(survey->worst, struct call, i);
        g_ptr_array_add(texts, describe(survey, names, survey_subject_of(survey, call)));
        markers[i] =
            (struct marker){call->enter, call->leave - call->enter, call->process, texts->pdata[i]};
    }
    return markers_replace(trace, &(struct marker_set){MARKER_TYPE, markers, count}, outputs,
                           error);
}
