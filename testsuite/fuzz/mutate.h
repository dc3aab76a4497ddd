/* Changes that keep a text parsable, and so reach the code behind the parser.  */
#pragma once

#include <stddef.h>

/* Replaces a number, or repeats, moves or drops a line, in the SIZE bytes at TEXT.  SIZE is not 0.
   Returns the new size, which is at most ROOM.  */
size_t mutate_text(char *text, size_t size, size_t room, unsigned seed);
