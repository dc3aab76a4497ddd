/* The errors of libotf2, which it would print, and does not always return.  Private to trace/.  */
#pragma once

#include <otf2/otf2.h>

/* Call this before any use of libotf2; otf2_create_archive does.  It silences the library, and
   forgets this thread's earlier errors.  */
void otf2_library_prepare(void);

/* The first error that libotf2 has met in this thread since it was last prepared or asked, or
   OTF2_SUCCESS.  Ask after writing: not every failure is returned.  */
OTF2_ErrorCode otf2_library_take_error(void);

/* The cause behind CODE, to end a message with.  */
const char *otf2_library_describe(OTF2_ErrorCode code);
