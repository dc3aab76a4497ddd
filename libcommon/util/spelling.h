/* Suggestions for a mistyped word.  */
#pragma once

/* The one of WORDS, which end with NULL, that TYPED most likely stands for; NULL if none is near.
 */
const char *spelling_nearest(const char *typed, const char *const *words);
