/* scale_cuvf: size, format and colours. */
#include "scale.h"

#include <libavutil/pixdesc.h>

#include "engine/convert/recoding.h"
#include "engine/convert/swscale_flags.h"
#include "engine/pass/colour_light.h"
#include "plugin/frames.h"

#define POSITION_UNITS 256.0

static int choose_resampler(Scale *scale, ResampleKernel bicubic)
{
    int kernel = scale->algorithm;
    const int status = swscale_flags_read(&scale->base.gpu.filter, scale->flags, &kernel);
    if (status < 0)
        return status;
    scale->resampler = (Resampler){kernel == NO_KERNEL || kernel == RESAMPLE_BICUBIC ? (int)bicubic : kernel};
    const char *takes = resampler_tune(&scale->resampler, scale->params[0], scale->params[1]);
    return takes ? FILTER_ERROR(scale, "param0 or param1 does not fit this kernel, which takes %s.", takes) : 0;
}

int scale_init(Scale *scale, ResampleKernel bicubic)
{
    Filter *filter = &scale->base.gpu.filter;
    int status = choose_resampler(scale, bicubic);
    if (status < 0 || (status = retagging_check(&scale->retagging, scale)) < 0 ||
        (status = retagging_check(&(Retagging){scale->in_primaries}, scale)) < 0 ||
        (status = size_options_check(filter, &scale->size)) < 0)
        return status;
    const bool needs_reference = scale->size.uses_reference && scale->size.rules != SIZE_AS_SCALE2REF;
    if (!scale->has_started) {
        scale->has_started = true;
        return needs_reference ? filter_add_second_input(filter) : 0;
    }
    if (needs_reference && filter->input_count == 1)
        return FILTER_ERROR(scale, "A command cannot add a reference: use rw or the like from the start.");
    return 0;
}

ChromaShift scale_place_chroma(const ChromaPlace *place, Video *video)
{
    static const enum AVChromaLocation sitings[3][2] = {{AVCHROMA_LOC_TOPLEFT, AVCHROMA_LOC_TOP},
                                                        {AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER},
                                                        {AVCHROMA_LOC_BOTTOMLEFT, AVCHROMA_LOC_BOTTOM}};
    if (place->positions[0] == NO_POSITION && place->positions[1] == NO_POSITION)
        return (ChromaShift){0};
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(video->format);
    const int shifts[] = {format->log2_chroma_w, format->log2_chroma_h};
    double sites[] = {site_across(video->siting), site_down(video->siting)};
    for (int i = 0; i < 2; i++) {
        /* To swscale, -1 is the middle. */
        if (shifts[i] && place->positions[i] != NO_POSITION)
            sites[i] = place->positions[i] == -1 ? 0.5 : place->positions[i] / POSITION_UNITS;
    }
    video->siting = sitings[av_clip((int)lrint(2 * sites[1]), 0, 2)][sites[0] > 0.25];
    return (ChromaShift){sites[0] - site_across(video->siting), sites[1] - site_down(video->siting)};
}

static int init(void *state, PassOutput *output)
{
    Scale *scale = state;
    *output = (PassOutput){scale->format, scale->out_matrix, scale->out_range};
    return scale_init(scale, RESAMPLE_BICUBIC);
}

static void uninit(void *state)
{
    size_options_free(&((Scale *)state)->size);
}

static int shape(void *state, Pass *pass)
{
    Scale *scale = state;
    pass_set_resampler(pass, &scale->resampler);
    pass->dither = scale->dither;

    const bool is_yuv = video_matrix(&pass->in) != AVCOL_SPC_RGB;
    if (is_yuv && scale->in_range != AVCOL_RANGE_UNSPECIFIED)
        override_input_range(pass, scale->in_range);
    if (is_yuv && scale->in_matrix != AVCOL_SPC_UNSPECIFIED)
        override_input_matrix(pass, scale->in_matrix);
    if (scale->in_primaries != AVCOL_PRI_UNSPECIFIED)
        pass->in.primaries = scale->in_primaries;
    if (scale->in_transfer != AVCOL_TRC_UNSPECIFIED)
        pass->in.transfer = scale->in_transfer;
    if (scale->retagging.primaries != AVCOL_PRI_UNSPECIFIED || scale->retagging.transfer != AVCOL_TRC_UNSPECIFIED)
        assume_bt2020_for_hdr(&pass->in);
    retagging_shape(&scale->retagging, &scale->base);

    if (scale->in_chroma.siting != AVCHROMA_LOC_UNSPECIFIED)
        pass->in.siting = scale->in_chroma.siting;
    if (scale->out_chroma.siting != AVCHROMA_LOC_UNSPECIFIED)
        pass->out.siting = scale->out_chroma.siting;
    pass->in_shift = scale_place_chroma(&scale->in_chroma, &pass->in);
    pass->out_shift = scale_place_chroma(&scale->out_chroma, &pass->out);
    return size_options_apply(state, &scale->size, &pass->in, &pass->out);
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    Scale *scale = state;
    pass->by_field = scale->interlaced == FROM_FRAME ? frame_is_interlaced(frame) : scale->interlaced;
    retagging_describe(&scale->retagging, pass);
    if (!scale->retagging.changed)
        return 0;
    Recoding recoding = {colours_of(&pass->in),
                         {video_matrix(&pass->out), pass->out.transfer, pass->out.primaries},
                         REFERENCE_WHITE_NITS};
    if (recoding.to.primaries == AVCOL_PRI_UNSPECIFIED)
        pass->out.primaries = recoding.to.primaries = recoding.from.primaries;
    void *log = scale->base.gpu.filter.log;
    int status = colour_steps_decode(&pass->steps, &recoding, log);
    if (status >= 0 && (status = colour_steps_encode(&pass->steps, &recoding, log)) >= 0 && pass->steps.count &&
        pass->steps.last_codes == AVCOL_SPC_RGB)
        colour_steps_clip(&pass->steps);
    return status;
}

static int finish(void *state, AVFrame *output)
{
    retagging_finish(&((const Scale *)state)->retagging, output);
    return 0;
}

static int process(Filter *filter, Turn *turn)
{
    scale_follow_time((Scale *)filter, turn);
    return pass_filter_process(filter, turn);
}

#define STATE Scale
const GpuFilterType scale_filter =
    SCALE_FILTER(process, "scale_cuvf", "Change size, format and colours on the GPU.", .init = init, .uninit = uninit,
                 .shape = shape, .describe = describe, .finish = finish);
