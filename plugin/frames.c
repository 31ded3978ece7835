#include "frames.h"

/* FFmpeg 6.1 to 7.1 have both flags and the older fields, and 6.0 has only those. */
#ifdef AV_FRAME_FLAG_INTERLACED
#define FRAMES_HAVE_FIELD_FLAGS (avutil_version() >= AV_VERSION_INT(58, 7, 100))
#endif

#if LIBAVUTIL_VERSION_MAJOR >= 59

bool frame_is_interlaced(const AVFrame *frame)
{
    return frame->flags & AV_FRAME_FLAG_INTERLACED;
}

bool frame_is_top_first(const AVFrame *frame)
{
    return frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
}

#else

bool frame_is_interlaced(const AVFrame *frame)
{
#ifdef FRAMES_HAVE_FIELD_FLAGS
    if (FRAMES_HAVE_FIELD_FLAGS)
        return frame->flags & AV_FRAME_FLAG_INTERLACED;
#endif
    AV_NOWARN_DEPRECATED(return frame->interlaced_frame;)
}

bool frame_is_top_first(const AVFrame *frame)
{
#ifdef FRAMES_HAVE_FIELD_FLAGS
    if (FRAMES_HAVE_FIELD_FLAGS)
        return frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#endif
    AV_NOWARN_DEPRECATED(return frame->top_field_first;)
}

#endif

void frame_set_fields(AVFrame *frame, bool interlaced, bool top_first)
{
#ifdef FRAMES_HAVE_FIELD_FLAGS
    if (FRAMES_HAVE_FIELD_FLAGS) {
        frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
        frame->flags |= (interlaced ? AV_FRAME_FLAG_INTERLACED : 0) | (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
    }
#endif
#if LIBAVUTIL_VERSION_MAJOR < 60
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    frame->interlaced_frame = interlaced;
    frame->top_field_first = top_first;
#pragma GCC diagnostic pop
#endif
}

#if LIBAVUTIL_VERSION_MAJOR >= 60

static bool has_property(enum AVFrameSideDataType type, unsigned property)
{
    const AVSideDataDescriptor *descriptor = av_frame_side_data_desc(type);
    return descriptor && descriptor->props & property;
}

bool side_data_depends_on_size(enum AVFrameSideDataType type)
{
    return has_property(type, AV_SIDE_DATA_PROP_SIZE_DEPENDENT);
}

bool side_data_depends_on_colour(enum AVFrameSideDataType type)
{
    return has_property(type, AV_SIDE_DATA_PROP_COLOR_DEPENDENT) || type == AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT;
}

#else

bool side_data_depends_on_size(enum AVFrameSideDataType type)
{
    switch (type) {
    case AV_FRAME_DATA_PANSCAN:
    case AV_FRAME_DATA_MOTION_VECTORS:
    case AV_FRAME_DATA_REGIONS_OF_INTEREST:
    case AV_FRAME_DATA_DETECTION_BBOXES:
    case AV_FRAME_DATA_SPHERICAL:
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(58, 29, 100)
    case AV_FRAME_DATA_VIDEO_HINT:
#endif
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(59, 39, 100)
    case AV_FRAME_DATA_LCEVC:
#endif
        return true;
    default:
        return false;
    }
}

bool side_data_depends_on_colour(enum AVFrameSideDataType type)
{
    switch (type) {
    case AV_FRAME_DATA_MASTERING_DISPLAY_METADATA:
    case AV_FRAME_DATA_CONTENT_LIGHT_LEVEL:
    case AV_FRAME_DATA_DYNAMIC_HDR_PLUS:
    case AV_FRAME_DATA_DYNAMIC_HDR_VIVID:
    case AV_FRAME_DATA_DOVI_RPU_BUFFER:
    case AV_FRAME_DATA_DOVI_METADATA:
    case AV_FRAME_DATA_ICC_PROFILE:
#if LIBAVUTIL_VERSION_MAJOR >= 58
    case AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT:
#endif
        return true;
    default:
        return false;
    }
}

#endif

bool side_data_stock_drops_with_colour(enum AVFrameSideDataType type)
{
#if LIBAVUTIL_VERSION_MAJOR >= 60
    return has_property(type, AV_SIDE_DATA_PROP_COLOR_DEPENDENT);
#else
    (void)type;
    return false;
#endif
}

void frame_drop_side_data(AVFrame *frame, bool (*is_stale)(enum AVFrameSideDataType type))
{
    for (int i = 0; i < frame->nb_side_data;) {
        if (is_stale(frame->side_data[i]->type))
            av_frame_remove_side_data(frame, frame->side_data[i]->type);
        else
            i++;
    }
}
