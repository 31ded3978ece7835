#include "wording.h"

#include <math.h>

#include <libavutil/mem.h>
#include <libavutil/time.h>

#include "text_file.h"

static int64_t clock_time(const Wording *wording, double seconds)
{
    const double based = (double)wording->base_time + seconds * AV_TIME_BASE;
    return wording->base_time != AV_NOPTS_VALUE && fabs(based) < 0x1p62 ? llrint(based) : av_gettime();
}

static int write_words(const Wording *wording, const Expansion *expansion, int64_t index)
{
    const char *text = is_given(wording->path) ? wording->file_text : wording->text ? wording->text : "";
    char timecode[AV_TIMECODE_STR_SIZE];
    int status = 0;
    av_bprint_clear(expansion->out);
    if (is_given(wording->first_timecode))
        av_bprintf(expansion->out, "%s%s", text, av_timecode_make_string(&wording->timecode, timecode, (int)index));
    else if (wording->mode == EXPAND_NORMALLY)
        status = expand_text(expansion, text);
    else if (wording->mode == EXPAND_STRFTIME)
        expand_clock(expansion->out, text, clock_time(wording, expansion->variables->time), true);
    else
        av_bprintf(expansion->out, "%s", text);
    return av_bprint_is_complete(expansion->out) ? status : AVERROR(ENOMEM);
}

static int prepare_timecode(Wording *wording, const Filter *filter)
{
    if (wording->timecode_rate.num <= 0 || wording->timecode_rate.den <= 0)
        return FILTER_ERROR(filter, "A timecode needs its rate, as in timecode_rate=25.");
    const int status =
        av_timecode_init_from_string(&wording->timecode, wording->timecode_rate, wording->first_timecode, filter->log);
    if (wording->wraps_daily)
        wording->timecode.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
    return status;
}

int wording_prepare(Wording *wording, const Expansion *expansion)
{
    const Filter *filter = expansion->filter;
    if (is_given(wording->text) && is_given(wording->path))
        return FILTER_ERROR(filter, "Give text or textfile, not both.");
    if (!wording->text && !is_given(wording->path) && !is_given(wording->first_timecode))
        return FILTER_ERROR(filter, "There is nothing to draw: give text, textfile or timecode.");
    if (wording->text && !is_utf8(wording->text))
        return FILTER_ERROR(filter, "The text is not UTF-8: convert it, with iconv for example.");
    if (wording->reload_interval && !is_given(wording->path))
        return FILTER_ERROR(filter, "There is no textfile to reload.");
    int status = is_given(wording->first_timecode) ? prepare_timecode(wording, filter) : 0;
    if (status >= 0 && is_given(wording->path))
        status = read_text_file(filter, wording->path, &wording->file_text);
    return status < 0 ? status : write_words(wording, expansion, 0);
}

int wording_write(Wording *wording, const Expansion *expansion, int64_t index)
{
    const bool reloads = wording->reload_interval && index % wording->reload_interval == 0;
    const int status = reloads ? read_text_file(expansion->filter, wording->path, &wording->file_text) : 0;
    return status < 0 ? status : write_words(wording, expansion, index);
}

void wording_free(Wording *wording)
{
    av_freep(&wording->file_text);
}
