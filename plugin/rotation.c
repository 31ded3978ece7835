/* Links carry the matrix only from FFmpeg 8.0, and the ffmpeg tool often keeps it off them. So it is also looked up in
 * the file behind the source. */
#include "rotation.h"

#include <string.h>

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

#include "descriptor.h"
#include "tool.h"
#include "tool_inputs.h"

#define FRAMES_SHOW_MATRIX (LIBAVFILTER_VERSION_MAJOR >= 9)
#define CODED_SIDE_DATA_VERSION AV_VERSION_INT(60, 15, 100)

static void take_matrix(KnownRotation *known, const uint8_t *data, size_t size)
{
    if (size >= sizeof(known->matrix))
        memcpy(known->matrix, data, sizeof(known->matrix));
}

static void read_entries(KnownRotation *known, const AVPacketSideData *entries, int count)
{
    for (int i = 0; i < count; i++) {
        if (entries[i].type == AV_PKT_DATA_DISPLAYMATRIX)
            take_matrix(known, entries[i].data, entries[i].size);
    }
}

/* FFmpeg 6.1 has the entries in both places, and 6.0 only in the older one. */
static void read_stream(KnownRotation *known, const AVStream *stream)
{
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    read_entries(known, stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data);
#else
    AV_NOWARN_DEPRECATED(read_entries(known, stream->side_data, stream->nb_side_data);)
#if LIBAVFORMAT_VERSION_INT >= CODED_SIDE_DATA_VERSION
    if (avformat_version() >= CODED_SIDE_DATA_VERSION)
        read_entries(known, stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data);
#endif
#endif
}

static void read_link(KnownRotation *known, const AVFilterLink *link)
{
#if HAS_LINK_SIDE_DATA
    const AVFrameSideData *entry =
        av_frame_side_data_get(link->side_data, link->nb_side_data, AV_FRAME_DATA_DISPLAYMATRIX);
    if (entry)
        take_matrix(known, entry->data, entry->size);
#else
    (void)known, (void)link;
#endif
}

/* Only the filters that the tool adds itself have such plain names. */
static bool turns_upright(const AVFilterContext *context, const Filter *like)
{
    const Filter *ours = our_filter(context);
    return (ours && ours->type == like->type) ||
           (running_in_tool() && context->name && av_match_name(context->name, "transpose,hflip,vflip,rotate"));
}

KnownRotation filter_input_rotation(const Filter *filter)
{
    KnownRotation known = {0};
    const AVFilterLink *input = ((const AVFilterContext *)filter->log)->inputs[0];
    const AVFilterContext *source = input->src;
    for (unsigned steps = source->graph->nb_filters; source->nb_inputs && steps; steps--) {
        known.applied |= turns_upright(source, filter);
        source = source->inputs[0]->src;
    }
    const AVStream *stream = stream_behind(source, NULL);
    if (stream)
        read_stream(&known, stream);
    read_link(&known, input);
    known.may_be_hidden = !stream && !FRAMES_SHOW_MATRIX;
    /* Before 7.1 the tool copies the tag straight from the input stream. */
    known.output_keeps_matrix = stream && avfilter_version() < AV_VERSION_INT(10, 4, 0) && tool_turns_off("autorotate");
    return known;
}
