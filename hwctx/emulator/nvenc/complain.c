/* Reports of misuse. */
#include <stdarg.h>
#include <stdio.h>

#include "encoder.h"

/* A structure's version is the API's, with a revision of its own in these bits. */
#define REVISION_BITS 0x80ff0000u
#define VERSION_MARK 0x70000000u

NVENCSTATUS complain(Session *session, NVENCSTATUS status, const char *format, ...)
{
    char own[sizeof(session->error)];
    char *text = session ? session->error : own;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(own), format, arguments);
    va_end(arguments);
    fprintf(stderr, "cuvf emulator: NVENC: %s\n", text);
    return status;
}

NVENCSTATUS check_version(Session *session, const uint32_t *version, const char *call)
{
    if (session && version && (*version & ~REVISION_BITS) == (session->api | VERSION_MARK))
        return NV_ENC_SUCCESS;
    return complain(session, NV_ENC_ERR_INVALID_VERSION, "%s needs a session, and parameters of its version", call);
}
