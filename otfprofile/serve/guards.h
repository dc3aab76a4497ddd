/* Whom the server answers.  Any of the texts from a request may be NULL.  */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A random token.  Free it with g_free.  */
char *token_new(GError **error);

/* The time that this takes does not tell how much of GIVEN is right.  */
bool token_matches(const char *token, const char *given);

/* Whether the Host header names the loopback address.  A web site whose name is made to resolve to
   that address still sends its own name.  Any port will do, as a tunnel may change it.  */
bool host_is_loopback(const char *host);

/* Whether a request to HOST with this Origin header comes from no other site's page.  */
bool origin_is_own(const char *origin, const char *host);
