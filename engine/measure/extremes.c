#include "extremes.h"

#include "engine/gpu_filter.h"
#include "kernels/measure/extremes.h"

#define MOST_BLOCKS 128

DECLARE_GPU_KERNEL(extremes);

static int view_as_rgb(Converter *converter, GpuStream *stream, const AVFrame *frame, Image *image)
{
    const Video video = video_of_frame(frame);
    *image = image_of_frame(frame);
    if (image->matrix == AVCOL_SPC_RGB)
        return 0;
    Pass pass;
    pass_start_on(&pass, frame, &video);
    pass.out.format = image->layout.has_alpha ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRP16;
    pass.kernel = RESAMPLE_BILINEAR;
    pass.by_field = frame_is_interlaced(frame);
    return convert_frame(converter, stream, &pass, frame, image);
}

/* Each warp takes whole rows, so a small picture needs fewer. */
static int warps_for(const Image *image)
{
    return FFMIN(blocks_for(image->components[0].y.count, EXTREMES_WARPS), MOST_BLOCKS) * EXTREMES_WARPS;
}

static int launch(GpuStream *stream, const Image *image, Readback *results)
{
    const int count = ALPHA + image->layout.has_alpha;
    const int warps = warps_for(image);
    ExtremesParams params = {.width = image->components[0].x.count,
                             .height = image->components[0].y.count,
                             .bytes = image->layout.bytes,
                             .mask = image_mask(image)};
    for (int i = 0; i < count; i++)
        params.components[i] = image->components[i].grid;
    const int status = gpu_readback_map(stream, results, sizeof(SampleRange) * warps * count, &params.results);
    const GpuGrid grid = {warps / EXTREMES_WARPS, 1, 32, EXTREMES_WARPS};
    return status < 0 ? status : gpu_launch(stream, &GPU_KERNEL(extremes), grid, &params);
}

int turn_find_extremes(Turn *turn, Converter *converter, Extremes *extremes)
{
    GpuStream *stream = &turn->gpu->stream;
    Image image;
    int status = fusion_finish(&turn->inputs[0]);
    if (status < 0 || (status = turn_measure(turn)) < 0 ||
        (status = view_as_rgb(converter, stream, turn->inputs[0], &image)) < 0 ||
        (status = launch(stream, &image, &turn->results)) < 0 || (status = turn_wait(turn)) < 0)
        return status;

    const SampleRange *ranges = turn->results.bytes;
    *extremes = (Extremes){.highest[ALPHA] = 1};
    for (int i = 0; i < ALPHA + image.layout.has_alpha; i++) {
        SampleRange all = *ranges;
        for (const SampleRange *end = ranges + warps_for(&image); ranges < end; ranges++)
            all = (SampleRange){FFMIN(all.lowest, ranges->lowest), FFMAX(all.highest, ranges->highest)};
        const Component *component = &image.components[i];
        extremes->lowest[i] = av_clipd((all.lowest - component->zero) / component->scale, 0, 1);
        extremes->highest[i] = av_clipd((all.highest - component->zero) / component->scale, 0, 1);
    }
    return 0;
}
