#include "display.h"

#include <math.h>

#include <libavutil/csp.h>
#include <libavutil/mastering_display_metadata.h>

/* In the units of ST 2086, which some muxers and encoders expect. */
static AVRational in_units(double value, int per_one)
{
    return (AVRational){(int)lrint(value * per_one), per_one};
}

static void set_chromaticity(AVRational to[2], AVCIExy from)
{
    to[0] = in_units(av_q2d(from.x), 50000);
    to[1] = in_units(av_q2d(from.y), 50000);
}

static AVMasteringDisplayMetadata mastering_of(const Display *display)
{
    const AVColorPrimariesDesc *described = av_csp_primaries_desc_from_id(display->primaries);
    AVMasteringDisplayMetadata mastering = {.min_luminance = in_units(display->black_nits, 10000),
                                            .max_luminance = in_units(display->peak_nits, 10000),
                                            .has_primaries = 1,
                                            .has_luminance = 1};
    set_chromaticity(mastering.display_primaries[0], described->prim.r);
    set_chromaticity(mastering.display_primaries[1], described->prim.g);
    set_chromaticity(mastering.display_primaries[2], described->prim.b);
    set_chromaticity(mastering.white_point, described->wp);
    return mastering;
}

static AVContentLightMetadata content_of(const Display *display)
{
    return (AVContentLightMetadata){.MaxCLL = (unsigned)ceil(display->peak_nits)};
}

int display_describe_on_link(const Display *display, Filter *filter)
{
    const AVMasteringDisplayMetadata mastering = mastering_of(display);
    const AVContentLightMetadata content = content_of(display);
    const int status =
        filter_add_link_side_data(filter, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, &mastering, sizeof(mastering));
    return status < 0 ? status
                      : filter_add_link_side_data(filter, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, &content, sizeof(content));
}

int display_describe_on_frame(const Display *display, AVFrame *frame)
{
    AVMasteringDisplayMetadata *mastering = av_mastering_display_metadata_create_side_data(frame);
    AVContentLightMetadata *content = av_content_light_metadata_create_side_data(frame);
    if (!mastering || !content)
        return AVERROR(ENOMEM);
    *mastering = mastering_of(display);
    *content = content_of(display);
    return 0;
}
