#include "compiler.h"

#include <string.h>

#include <libavutil/error.h>
#include <libavutil/log.h>

#define MAX_MESSAGE_BYTES 8000

int compiler_report(const Source *source, bool compiled, const char *messages, void *log)
{
    int length = (int)strnlen(messages, MAX_MESSAGE_BYTES);
    while (length && messages[length - 1] == '\n')
        length--;
    if (!compiled)
        av_log(log, AV_LOG_ERROR, "Cannot compile %s:\n%.*s\n", source->path, length, messages);
    else if (length)
        av_log(log, AV_LOG_WARNING, "%.*s\n", length, messages);
    return compiled ? 0 : AVERROR_INVALIDDATA;
}
