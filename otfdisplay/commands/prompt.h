/* Commands from standard input.  */
#pragma once

#include "otfdisplay/session.h"

/* Until "exit" or the end of the input.  An error does not stop it, but unless the input is a
   terminal, fails the session.  */
void prompt_run(struct session *session);
