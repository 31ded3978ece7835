#include "colour_tags.h"

#include <libavutil/pixdesc.h>

#include "plugin/frames.h"
#include "video/transfer.h"

int retagging_check(const Retagging *tags, void *state)
{
    if (!av_color_primaries_name(tags->primaries))
        return FILTER_ERROR(state, "There are no primaries numbered %d.", tags->primaries);
    return 0;
}

/* Links do not say what transfer comes in. HDR metadata on the way to PQ is taken to be that of PQ. */
void retagging_shape(const Retagging *tags, PassFilter *filter)
{
    if (tags->transfer != AVCOL_TRC_SMPTE2084 &&
        (tags->transfer != AVCOL_TRC_UNSPECIFIED || tags->primaries != AVCOL_PRI_UNSPECIFIED))
        filter_drop_link_side_data(&filter->gpu.filter, side_data_depends_on_colour);
}

void retagging_describe(Retagging *tags, Pass *pass)
{
    pass->out.primaries = tags->primaries == AVCOL_PRI_UNSPECIFIED ? (int)pass->in.primaries : tags->primaries;
    pass->out.transfer = tags->transfer == AVCOL_TRC_UNSPECIFIED ? (int)pass->in.transfer : tags->transfer;
    tags->changed = pass->out.primaries != pass->in.primaries || pass->out.transfer != pass->in.transfer;
}

void retagging_finish(const Retagging *tags, AVFrame *output)
{
    if (tags->changed)
        frame_drop_side_data(output, side_data_depends_on_colour);
}

void override_input_range(Pass *pass, enum AVColorRange range)
{
    if (pass->out.range == AVCOL_RANGE_UNSPECIFIED)
        pass->out.range = video_is_full_range(&pass->in) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    pass->in.range = range;
}

void override_input_matrix(Pass *pass, enum AVColorSpace matrix)
{
    if (pass->out.matrix == AVCOL_SPC_UNSPECIFIED)
        pass->out.matrix = pass->in.matrix;
    pass->in.matrix = matrix;
}

void assume_bt2020_for_hdr(Video *video)
{
    if (transfer_is_hdr(video->transfer) && video->primaries == AVCOL_PRI_UNSPECIFIED)
        video->primaries = AVCOL_PRI_BT2020;
    if (transfer_is_hdr(video->transfer) && video->matrix == AVCOL_SPC_UNSPECIFIED)
        video->matrix = AVCOL_SPC_BT2020_NCL;
}
