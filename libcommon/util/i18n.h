/* Marks for messages that people read.  */
#pragma once

#include <libintl.h>

#define _(text) dgettext(PACKAGE, text)
/* For tables: marks TEXT for translation where it is defined; _() translates it where used.  */
#define N_(text) text
#define P_(singular, plural, count) dngettext(PACKAGE, singular, plural, (unsigned long)(count))
