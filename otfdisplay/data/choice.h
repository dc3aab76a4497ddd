/* Finds the word that someone meant among those that are right.  Case does not matter.  */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Formats for a word that is not right.  Both get it first.  */
struct refusal {
    const char *near; /* then the word that is fewest typing mistakes away */
    const char *far;  /* if none is near: then the list of all words, which it need not use */
};

/* Both take WORDS that end with NULL.  */

/* Sets an error about TYPED, and returns false.  */
bool choice_refuse(const char *typed, const char *const *words, struct refusal refusal,
                   GError **error);

/* The index of the word that TYPED is, or alone begins.  Else -1, and an error that lists the words
   that it begins, or is a REFUSAL.  */
int choice_find(const char *typed, const char *const *words, struct refusal refusal,
                GError **error);
