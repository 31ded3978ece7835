/* alphamerge_cuvf: makes the luma of one video the alpha of another. */
#include "engine/keys/key_filter.h"
#include "engine/options.h"
#include "plugin/quirks.h"

DECLARE_KEY_KERNELS(alphamerge);

typedef struct Alphamerge {
    KeyFilter base;
    Converter mask;
} Alphamerge;

#define STATE Alphamerge
static const AVOption options[] = {SYNC_OPTIONS, COMMON_OPTIONS};

static void uninit(Filter *filter)
{
    Alphamerge *self = (Alphamerge *)filter;
    converter_free(&self->mask, &self->base.gpu.stream);
    key_filter_uninit(filter);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    if (inputs[0].width != inputs[1].width || inputs[0].height != inputs[1].height)
        return FILTER_ERROR(filter, "The mask is %dx%d, but the picture is %dx%d: put scale_cuvf before one of them.",
                            inputs[1].width, inputs[1].height, inputs[0].width, inputs[0].height);
    return key_filter_configure(filter, inputs, output);
}

/* The mask with its luma in a plane, at the picture's size. RGB is weighed as FFmpeg's own conversion does it. */
static Video readable_mask(const AVFrame *frame, const Video *picture)
{
    const Video own = video_of_frame(frame);
    Video video = own;
    video.width = picture->width;
    video.height = picture->height;
    Layout layout;
    layout_of(own.format, &layout);
    const bool is_rgb = video_matrix(&own) == AVCOL_SPC_RGB;
    if (is_rgb || layout.components[0].step != layout.bytes) {
        video.format = AV_PIX_FMT_GRAY16;
        video.matrix = is_rgb ? AVCOL_SPC_SMPTE170M : own.matrix;
        video.range = AVCOL_RANGE_JPEG;
    }
    return video;
}

static int describe(void *state, KeyWork *work)
{
    Alphamerge *self = state;
    GpuFilter *gpu = &self->base.gpu;
    const AVFrame *frame = work->turn->inputs[1];
    const Video wanted = readable_mask(frame, &work->video);
    Image mask;
    const int status = view_frame(&self->mask, &gpu->stream, frame, &wanted, &mask);
    if (status < 0)
        return status;

    const bool as_stock = gpu->filter.as_stock;
    if (as_stock && STOCK_KNOWS_MASKS_ARE_FULL_RANGE && gpu->inputs[1].tags.range == AVCOL_RANGE_MPEG)
        av_log(gpu->filter.log, AV_LOG_WARNING, "alpha plane color range tagged as tv, output will be wrong!\n");
    /* The stock filter copies codes, which is to take them for those of alpha. */
    const Component *levels = &mask.components[as_stock ? ALPHA : 0];
    work->in.components[ALPHA].grid = mask.components[0].grid;
    work->params.mask_bytes = mask.layout.bytes;
    work->params.mask_bits = image_mask(&mask);
    work->params.alpha_gain = (float)(1 / levels->scale);
    work->params.alpha_bias = (float)(-levels->zero / levels->scale);
    return 0;
}

const GpuFilterType alphamerge_filter = {
    GPU_FILTER("alphamerge_cuvf", "Make one video the alpha of another on the GPU.", options, FILTER_TIMELINE),
    KEY_FILTER(alphamerge, describe, .straightens_alpha = true),
    .type.input_names = {"main", "alpha"},
    .pairing = &pairing_to_first,
    .configure = configure,
    .uninit = uninit,
};

const Twin alphamerge_twin = {"alphamerge", &alphamerge_filter.type};
