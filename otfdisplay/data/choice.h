/* Finds the word that someone meant among those that are right.  Case does not matter.  */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Both take WORDS that end with NULL.  */

/* The word that is fewest typing mistakes from TYPED, or NULL if there are no WORDS.  */
const char *choice_nearest(const char *typed, const char *const *words);

/* The index of the word that TYPED is, or alone begins.  Else -1, and an error that lists the words
   that it begins, or is UNKNOWN: a format for TYPED and the nearest word.  */
int choice_find(const char *typed, const char *const *words, const char *unknown, GError **error);
