#include "light_levels.h"

#include <math.h>

#include <libavutil/hdr_dynamic_metadata.h>
#include <libavutil/mastering_display_metadata.h>

#include "engine/pass/colour_tone.h"
#include "video/transfer.h"

static const void *side_data(const AVFrame *frame, enum AVFrameSideDataType type)
{
    const AVFrameSideData *found = av_frame_get_side_data(frame, type);
    return found ? found->data : NULL;
}

static double value_of(AVRational fraction)
{
    return fraction.den ? av_q2d(fraction) : 0;
}

/* The first window is the whole picture. Some encoders leave its maxima at 0 and give only percentiles. */
static double scene_peak(const AVDynamicHDRPlus *metadata)
{
    const AVHDRPlusColorTransformParams *window = &metadata->params[0];
    const size_t percentiles = window->num_distribution_maxrgb_percentiles;
    double peak = 0;
    for (int i = 0; i < 3; i++)
        peak = fmax(peak, value_of(window->maxscl[i]));
    if (peak == 0 && percentiles && percentiles <= FF_ARRAY_ELEMS(window->distribution_maxrgb))
        peak = value_of(window->distribution_maxrgb[percentiles - 1].percentile);
    return peak * PQ_PEAK_NITS;
}

void light_levels_follow(LightLevels *levels, const AVFrame *frame)
{
    const AVDynamicHDRPlus *dynamic = side_data(frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS);
    const AVContentLightMetadata *content = side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const AVMasteringDisplayMetadata *display = side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    const bool is_other_video = frame->color_trc != levels->transfer;
    if (dynamic || is_other_video || frame->pict_type == AV_PICTURE_TYPE_I)
        levels->scene = dynamic && frame->color_trc == AVCOL_TRC_SMPTE2084 ? scene_peak(dynamic) : 0;
    if (content || display || is_other_video) {
        levels->content = content ? content->MaxCLL : 0;
        levels->mastering = display && display->has_luminance ? value_of(display->max_luminance) : 0;
    }
    levels->transfer = frame->color_trc;
}

double light_levels_peak(const LightLevels *levels)
{
    const double stated = levels->scene > 0 ? levels->scene : levels->content > 0 ? levels->content : levels->mastering;
    return fmin(stated > 0 ? stated : DEFAULT_PEAK_NITS,
                levels->transfer == AVCOL_TRC_ARIB_STD_B67 ? HLG_PEAK_NITS : PQ_PEAK_NITS);
}
