#include "conform.h"

#include "engine/pass/colour_tone.h"
#include "engine/pass/paint.h"
#include "video/transfer.h"

bool same_light(const Video *a, const Video *b)
{
    return graphics_primaries(a) == graphics_primaries(b) &&
           (a->transfer == b->transfer || (!transfer_is_hdr(a->transfer) && !transfer_is_hdr(b->transfer)));
}

static enum AVColorSpace plain_matrix(const Video *video)
{
    return video_matrix(video) == AVCOL_SPC_BT470BG ? AVCOL_SPC_SMPTE170M : video_matrix(video);
}

static enum AVChromaLocation plain_siting(const Video *video)
{
    Layout layout;
    layout_of(video->format, &layout);
    return video->siting == AVCHROMA_LOC_UNSPECIFIED || !layout.chroma_shift_x ? AVCHROMA_LOC_LEFT : video->siting;
}

bool same_samples(const Video *a, const Video *b)
{
    return a->format == b->format && plain_matrix(a) == plain_matrix(b) && plain_siting(a) == plain_siting(b) &&
           video_is_full_range(a) == video_is_full_range(b) && same_light(a, b);
}

int pass_conforming(Pass *pass, const AVFrame *frame, const Video *video, const GpuFilter *gpu)
{
    const Video input = video_of_frame(frame);
    pass_start_on(pass, frame, &input);
    pass->out = *video;
    const bool both_sdr = !transfer_is_hdr(input.transfer) && !transfer_is_hdr(video->transfer);
    const ColourSpace from = {graphics_primaries(&input), both_sdr ? video->transfer : input.transfer};
    const ColourSpace to = {graphics_primaries(video), video->transfer};
    const int status = same_light(&input, video) ? 0 : colour_steps_adapt(&pass->steps, from, to, gpu->filter.log);
    if (keeps_fields_apart(gpu, frame))
        pass_keep_fields_apart(pass);
    return status;
}
