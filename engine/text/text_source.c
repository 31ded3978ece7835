#include "text_source.h"

#include <math.h>

#include <libavutil/mem.h>
#include <libavutil/time.h>

#include "text_file.h"

#define MAX_FILE_MIB 1

static int64_t clock_time(const TextSource *source, double seconds)
{
    const double based = (double)source->base_time + seconds * AV_TIME_BASE;
    return source->base_time != AV_NOPTS_VALUE && fabs(based) < 0x1p62 ? llrint(based) : av_gettime();
}

static int write_words(const TextSource *source, const Expansion *expansion, int64_t index)
{
    const char *text = is_given(source->path) ? source->file_text : source->text ? source->text : "";
    char timecode[AV_TIMECODE_STR_SIZE];
    int status = 0;
    av_bprint_clear(expansion->out);
    if (is_given(source->first_timecode))
        av_bprintf(expansion->out, "%s%s", text, av_timecode_make_string(&source->timecode, timecode, (int)index));
    else if (source->mode == EXPAND_NORMALLY)
        status = expand_text(expansion, text);
    else if (source->mode == EXPAND_STRFTIME)
        expand_clock(expansion->out, text, clock_time(source, expansion->variables->common.t), true);
    else
        av_bprintf(expansion->out, "%s", text);
    return av_bprint_is_complete(expansion->out) ? status : AVERROR(ENOMEM);
}

static int prepare_timecode(TextSource *source, const Filter *filter)
{
    if (source->timecode_rate.num <= 0 || source->timecode_rate.den <= 0)
        return FILTER_ERROR(filter, "A timecode needs its rate, as in timecode_rate=25.");
    const int status =
        av_timecode_init_from_string(&source->timecode, source->timecode_rate, source->first_timecode, filter->log);
    if (source->wraps_daily)
        source->timecode.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
    return status;
}

int text_source_prepare(TextSource *source, const Expansion *expansion)
{
    const Filter *filter = expansion->filter;
    if (is_given(source->text) && is_given(source->path))
        return FILTER_ERROR(filter, "Give text or textfile, not both.");
    if (!source->text && !is_given(source->path) && !is_given(source->first_timecode))
        return FILTER_ERROR(filter, "There is nothing to draw: give text, textfile or timecode.");
    if (source->text && !is_utf8(source->text))
        return FILTER_ERROR(filter, "The text is not UTF-8: convert it, with iconv for example.");
    if (source->reload_interval && !is_given(source->path))
        return FILTER_ERROR(filter, "There is no textfile to reload.");
    int status = is_given(source->first_timecode) ? prepare_timecode(source, filter) : 0;
    if (status >= 0 && is_given(source->path))
        status = read_text_file(filter, source->path, MAX_FILE_MIB, &source->file_text);
    return status < 0 ? status : write_words(source, expansion, 0);
}

int text_source_write(TextSource *source, const Expansion *expansion, int64_t index)
{
    const bool reloads = source->reload_interval && index % source->reload_interval == 0;
    const int status = reloads ? read_text_file(expansion->filter, source->path, MAX_FILE_MIB, &source->file_text) : 0;
    return status < 0 ? status : write_words(source, expansion, index);
}

void text_source_free(TextSource *source)
{
    av_freep(&source->file_text);
}
