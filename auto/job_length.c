#include "job_length.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <libavutil/avstring.h>

#include "command_line.h"
#include "plugin/private_graph.h"
#include "plugin/stock.h"
#include "plugin/tool.h"
#include "plugin/tool_inputs.h"
#include "twins.h"

#define FEW_FRAMES 10

bool auto_moves_always(void)
{
    return switch_is_on("CUVF_AUTO_ALWAYS", false);
}

static bool limits_video(const char *argument, const char *value)
{
    const bool is_limit =
        !strcmp(argument, "-frames") || !strcmp(argument, "-vframes") || av_strstart(argument, "-frames:v", NULL);
    return is_limit && strtol(value, NULL, 10) <= FEW_FRAMES;
}

bool outputs_are_short(void)
{
    bool all_short = running_in_tool() && !auto_moves_always();
    bool is_short = false;
    for (char *const *argument = tool_arguments(); *argument; argument++) {
        if (names_output(*argument)) {
            all_short &= is_short;
            is_short = false;
        } else if (!option_takes_value(*argument)) {
            is_short |= !strcmp(*argument, "-vn");
        } else if (argument[1]) {
            all_short &= !is_graph_option(*argument) || !mentions_twin(argument[1], GATHERS);
            is_short = strcmp(*argument, "-i") != 0 && (is_short || limits_video(*argument, argument[1]));
            argument++;
        }
    }
    return all_short;
}

static bool repeats_input(const char *argument)
{
    return is_tool_option(argument, "loop,stream_loop");
}

/* Or 0 if that is not known. */
static int64_t frames_of(int index, const AVStream *stream)
{
    const AVFormatContext *file = tool_input(index);
    struct stat about;
    if (tool_input_has(index, repeats_input))
        return 0;
    if (stream->nb_frames > 0 || stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return FFMAX(stream->nb_frames, 1);
    if (strstr(file->iformat->name, "_pipe"))
        return !stat(file->url, &about) && S_ISREG(about.st_mode);
    if (stream->avg_frame_rate.num <= 0 || stream->avg_frame_rate.den <= 0)
        return 0;
    const AVRational frame = av_inv_q(stream->avg_frame_rate);
    if (stream->duration > 0)
        return av_rescale_q_rnd(stream->duration, stream->time_base, frame, AV_ROUND_UP);
    return file->duration > 0 ? av_rescale_q_rnd(file->duration, AV_TIME_BASE_Q, frame, AV_ROUND_UP) : 0;
}

static bool is_few(int64_t frames)
{
    return frames > 0 && frames <= FEW_FRAMES && !auto_moves_always();
}

bool input_is_short(int index)
{
    const AVFormatContext *file = tool_input(index);
    bool all_short = file->nb_streams;
    for (unsigned i = 0; i < file->nb_streams; i++)
        all_short &=
            file->streams[i]->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || is_few(frames_of(index, file->streams[i]));
    return all_short;
}

static int64_t frames_from(const AVFilterContext *source)
{
    int index;
    const AVStream *stream = stream_behind(source, &index);
    return stream ? frames_of(index, stream) : 0;
}

/* The checkpoint's own source does not count. */
static bool is_video_source(const AVFilterContext *context)
{
    return !context->nb_inputs && context->nb_outputs && context->outputs[0]->type == AVMEDIA_TYPE_VIDEO &&
           strcmp(context->name ? context->name : "", PRIVATE_NAME) != 0;
}

bool graph_is_short(const AVFilterGraph *graph)
{
    bool sources_are_short = false;
    bool goes_on = false;
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        const AVFilterContext *context = graph->filters[i];
        sources_are_short |= is_video_source(context);
        goes_on |= is_video_source(context) ? !is_few(frames_from(context))
                                            : av_match_name(context->filter->name, "loop,zoompan,tpad");
    }
    return outputs_are_short() || (sources_are_short && !goes_on);
}
