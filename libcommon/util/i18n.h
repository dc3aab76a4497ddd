/* Marks for messages that people read.  */
#pragma once

#include <libintl.h>
#include <locale.h>
#include <stdbool.h>

#define _(text) dgettext(PACKAGE, text)
/* For tables: marks TEXT for translation where it is defined; _() translates it where used.  */
#define N_(text) text
#define P_(singular, plural, count) dngettext(PACKAGE, singular, plural, (unsigned long)(count))

/* Between these, the calling thread is in the C locale, and nothing is translated: for sentences
   that go into data.  The second takes the result of the first.  */
locale_t i18n_suspend(void);
void i18n_resume(locale_t language);
bool i18n_is_suspended(void);

/* Like g_strerror, which would keep the language of its first answer.  */
const char *i18n_strerror(int number);
