/* The files in page/, as build-aux/embed-page puts them into the program.  */
#pragma once

extern const unsigned char page_style[], page_script[];

/* The texts that the script marks with _("..."), untranslated; then NULL.  */
extern const char *const page_messages[];
