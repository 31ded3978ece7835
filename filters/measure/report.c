#include "report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

TimeText time_text(int64_t time, AVRational time_base)
{
    TimeText result = {"NOPTS"};
    if (time == AV_NOPTS_VALUE)
        return result;
    /* Six decimals, or six significant digits if that is more. */
    const double seconds = av_q2d(time_base) * (double)time;
    const int decimals = time && fabs(seconds) < 1 ? 5 - (int)floor(log10(fabs(seconds))) : 6;
    snprintf(result.text, sizeof(result.text), "%.*f", decimals, seconds);
    size_t length = strlen(result.text);
    while (result.text[length - 1] == '0')
        length--;
    result.text[length - (result.text[length - 1] == '.')] = '\0';
    return result;
}

int set_metadata(AVFrame *frame, const char *key, const char *format, ...)
{
    char value[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof(value), format, arguments);
    va_end(arguments);
    return av_dict_set(&frame->metadata, key, value, 0);
}
