#include "util/spelling.h"

#include <glib.h>
#include <string.h>

/* Longer words are compared by their start.  */
enum {
    LONGEST = 128
};

/* Counts letters that were added, dropped, changed or swapped, but gives up at ENOUGH.  */
static size_t distance(const char *a, const char *b, size_t enough)
{
    size_t height = strnlen(a, LONGEST), width = strnlen(b, LONGEST);
    if (MAX(height, width) - MIN(height, width) >= enough)
        return enough;
    size_t rows[3][LONGEST + 1];
    for (size_t j = 0; j <= width; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= height; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= width; j++) {
            size_t changed = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + changed);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], older[j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least >= enough)
            return enough;
    }
    return rows[height % 3][width];
}

const char *spelling_nearest(const char *typed, const char *const *words)
{
    const char *nearest = NULL;
    /* With more than a third of the letters wrong, it is another word.  */
    size_t allowed = MAX(strnlen(typed, LONGEST) / 3, 1), least = allowed + 1;
    for (; *words; words++) {
        size_t mistakes = distance(typed, *words, least);
        /* Leaving out "MPI_" or a namespace is a slip, however long it is.  */
        if (mistakes > allowed && strlen(typed) > 3 && strcasestr(*words, typed))
            mistakes = allowed;
        if (mistakes < least) {
            least = mistakes;
            nearest = *words;
        }
    }
    return nearest;
}
