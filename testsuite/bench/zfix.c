/* Preloaded into the tools of OTF 1.12.5, so that they can serve as peers on compressed traces.
   They reset a stream that inflateSync has left in raw mode, where zlib 1.2.12 and later no longer
   accept the header.  This reset also restores the mode.  */
#include <dlfcn.h>
#include <stdbool.h>
#include <zlib.h>

int inflateReset(z_streamp stream)
{
    /* zlib's inflateReset2 calls inflateReset, and must get the real one.  */
    static _Thread_local bool nested;
    if (nested)
        return ((int (*)(z_streamp))dlsym(RTLD_NEXT, "inflateReset"))(stream);

    nested = true;
    int status = inflateReset2(stream, MAX_WBITS);
    nested = false;
    return status;
}
