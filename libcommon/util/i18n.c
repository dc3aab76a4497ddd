#include "util/i18n.h"

#include <glib.h>
#include <string.h>

locale_t i18n_suspend(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void i18n_resume(locale_t language)
{
    freelocale(uselocale(language));
}

bool i18n_is_suspended(void)
{
    return uselocale((locale_t)0) != LC_GLOBAL_LOCALE;
}

const char *i18n_strerror(int number)
{
    return i18n_is_suspended() ? strerror_l(number, uselocale((locale_t)0)) : g_strerror(number);
}
