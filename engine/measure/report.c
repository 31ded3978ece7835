#include "report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <libavutil/timestamp.h>

#include "plugin/quirks.h"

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

TimeText detector_time(const void *filter, int64_t time, AVRational time_base)
{
    if (!((const Filter *)filter)->as_stock || STOCK_PRINTS_EXACT_TIMES)
        return time_text(time, time_base);
    TimeText result;
    av_ts_make_time_string(result.text, time, &time_base);
    return result;
}

void *detector_log(const void *filter)
{
    const Filter *self = filter;
    return self->as_stock && !STOCK_DETECTORS_LOG_BY_INSTANCE ? (void *)self : self->log;
}

int set_number(AVFrame *frame, const char *key, double value, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    char text[64];
    const double scaled = fabs(value) * scales[decimals];
    const double rounded = rint(scaled);
    /* The product's own rounding may have made a tie, which only exact arithmetic can settle. */
    if (!isless(scaled, 0x1p52) || fabs(scaled - rounded) == 0.5) {
        snprintf(text, sizeof(text), "%.*f", decimals, value);
        return av_dict_set(&frame->metadata, key, text, AV_DICT_MATCH_CASE);
    }

    char *start = text + sizeof(text);
    *--start = '\0';
    uint64_t digits = (uint64_t)rounded;
    for (int place = -decimals; digits || place <= 0; place++, digits /= 10) {
        if (!place && decimals)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (signbit(value))
        *--start = '-';
    /* A search that ignores case would cost several times all the rest. */
    return av_dict_set(&frame->metadata, key, start, AV_DICT_MATCH_CASE);
}
