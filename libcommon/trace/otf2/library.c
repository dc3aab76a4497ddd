#include "trace/otf2/library.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>

#include "util/i18n.h"

/* libotf2 has one handler of errors for the whole program.  This is its errno.  */
static _Thread_local OTF2_ErrorCode first_error;

static OTF2_ErrorCode note_error(void *data G_GNUC_UNUSED, const char *file G_GNUC_UNUSED,
                                 uint64_t line G_GNUC_UNUSED, const char *function G_GNUC_UNUSED,
                                 OTF2_ErrorCode code, const char *format G_GNUC_UNUSED,
                                 va_list arguments G_GNUC_UNUSED)
{
    /* Warnings have negative codes.  */
    if (first_error == OTF2_SUCCESS && code > OTF2_SUCCESS)
        first_error = code;
    return code;
}

static void install_handler(void)
{
    OTF2_Error_RegisterCallback(note_error, NULL);
}

void otf2_library_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    first_error = OTF2_SUCCESS;
}

OTF2_ErrorCode otf2_library_take_error(void)
{
    OTF2_ErrorCode code = first_error;
    first_error = OTF2_SUCCESS;
    return code;
}

const char *otf2_library_describe(OTF2_ErrorCode code)
{
    static const struct {
        OTF2_ErrorCode code;
        int number;
    } system_errors[] = {
        {OTF2_ERROR_EACCES, EACCES},    {OTF2_ERROR_EDQUOT, EDQUOT},
        {OTF2_ERROR_EEXIST, EEXIST},    {OTF2_ERROR_EFBIG, EFBIG},
        {OTF2_ERROR_EIO, EIO},          {OTF2_ERROR_EISDIR, EISDIR},
        {OTF2_ERROR_EMFILE, EMFILE},    {OTF2_ERROR_ENAMETOOLONG, ENAMETOOLONG},
        {OTF2_ERROR_ENFILE, ENFILE},    {OTF2_ERROR_ENOENT, ENOENT},
        {OTF2_ERROR_ENOMEM, ENOMEM},    {OTF2_ERROR_ENOSPC, ENOSPC},
        {OTF2_ERROR_ENOTDIR, ENOTDIR},  {OTF2_ERROR_EPERM, EPERM},
        {OTF2_ERROR_EROFS, EROFS},      {OTF2_ERROR_MEM_ALLOC_FAILED, ENOMEM},
        {OTF2_ERROR_MEM_FAULT, ENOMEM}, {OTF2_ERROR_FILE_INTERACTION, EIO},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(system_errors); i++)
        if (system_errors[i].code == code)
            return i18n_strerror(system_errors[i].number);
    return _("not valid OTF2");
}
