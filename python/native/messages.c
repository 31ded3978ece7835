#include <stdarg.h>
#include <string.h>

#include "native.h"

static _Thread_local char kept[1024];
static _Thread_local bool is_taken;

void log_and_keep(void *context, int level, const char *format, ...)
{
    va_list arguments;
    if (level <= AV_LOG_ERROR && (is_taken || !kept[0])) {
        va_start(arguments, format);
        vsnprintf(kept, sizeof(kept), format, arguments);
        va_end(arguments);
        is_taken = false;
    }
    va_start(arguments, format);
    av_vlog(context, level, format, arguments);
    va_end(arguments);
}

const char *cuvf_python_take_message(void)
{
    const char *message = is_taken ? "" : kept;
    is_taken = true;
    return message;
}
