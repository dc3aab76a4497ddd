/* Names from a trace are arbitrary bytes.  */
#pragma once

/* TEXT as valid UTF-8 in which control characters are spelled out, as in "\x1b": safe for a
   terminal.  Free the result with g_free.  */
char *text_printable(const char *text);
