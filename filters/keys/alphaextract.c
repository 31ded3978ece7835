/* alphaextract_cuvf: a video's alpha, as a grey one. */
#include "engine/gpu_filter.h"
#include "engine/keys/formats.h"
#include "engine/options.h"
#include "engine/pass/fill.h"
#include "engine/view.h"
#include "hwctx/pool.h"
#include "kernels/keys/keys.h"
#include "plugin/quirks.h"

DECLARE_GPU_KERNEL(alphaextract);

typedef struct Alphaextract {
    GpuFilter gpu;
    enum AVPixelFormat in_format, grey, out_format; /* as last chosen; the last holds that grey */
    enum AVColorSpace matrix;
    Converter converter;
} Alphaextract;

#define STATE Alphaextract
static const AVOption options[] = {COMMON_OPTIONS};

static void uninit(Filter *filter)
{
    Alphaextract *self = (Alphaextract *)filter;
    converter_free(&self->converter, &self->gpu.stream);
}

static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    output->matrix = AVCOL_SPC_UNSPECIFIED;
    output->range = AVCOL_RANGE_JPEG;
    return offer_conversion(filter, inputs, output);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    (void)filter;
    return grey_format(input);
}

/* A mask has no colours, and so nothing to tag but its range. */
static Video output_for(Alphaextract *self, Video video)
{
    if (self->in_format != video.format) {
        self->grey = grey_format(video.format);
        self->in_format = video.format;
        self->out_format = self->gpu.filter.as_stock ? self->grey : stored_format(self->grey);
    }
    video.format = self->out_format;
    video.matrix = self->matrix;
    video.range = AVCOL_RANGE_JPEG;
    video.primaries = AVCOL_PRI_UNSPECIFIED;
    video.transfer = AVCOL_TRC_UNSPECIFIED;
    return video;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Alphaextract *self = (Alphaextract *)filter;
    self->in_format = AV_PIX_FMT_NONE;
    self->matrix = output->matrix;
    filter_drop_link_side_data(filter, side_data_depends_on_colour);
    const Video video = output_for(self, input_video(inputs));
    return output_configure(&self->gpu, &video, NULL, output);
}

static int launch(GpuStream *stream, const Image *in, const AVFrame *output)
{
    const GpuPicture picture = gpu_picture_of(output);
    const Video video = video_of_frame(output);
    const Image out = image_of_frame(output);
    const SampleGrid *luma = &out.components[0].grid;
    const bool has_alpha = in->layout.has_alpha;
    const float bias = has_alpha ? 0 : 1;
    ExtractParams params = {.alpha = has_alpha ? in->components[ALPHA].grid : (SampleGrid){0},
                            .luma = {.address = luma->address,
                                     .pitch = luma->pitch,
                                     .count = video.width,
                                     .rows = video.height,
                                     .aligned = grid_is_aligned(luma),
                                     .quantiser = image_quantiser(&out, false),
                                     .bias = {bias, bias, bias, bias}},
                            .mask = image_mask(in),
                            .gain = (float)(1 / in->components[ALPHA].scale),
                            .luma_block_rows = blocks_for(video.height, KEY_THREADS_Y * EXTRACT_ROWS)};
    if (out.layout.has_chroma) {
        const int neutral = (int)out.components[1].zero;
        fill_set_colour(&params.neutral, &picture, &video, (const int[]){0, neutral, neutral, 0});
        fill_add_rect(&params.neutral, &picture, (Rect){0, 0, video.width, video.height});
        params.first_fill_block = params.neutral.jobs[1].first_block;
    }
    const int across = blocks_for(video.width, KEY_THREADS_X * EXTRACT_COLUMNS);
    const int spare_rows = blocks_for(params.neutral.block_count - params.first_fill_block, across);
    const GpuGrid grid = {across, params.luma_block_rows + spare_rows, KEY_THREADS_X, KEY_THREADS_Y};
    return gpu_launch(stream, &GPU_KERNEL(alphaextract), grid, &params);
}

static int process(Filter *filter, Turn *turn)
{
    Alphaextract *self = (Alphaextract *)filter;
    const AVFrame *frame = turn->inputs[0];
    Video input = video_of_frame(frame);
    const Video video = output_for(self, input);
    AVFrame *output;
    int status = turn_new_output(turn, frame, &video, &output);
    if (status < 0)
        return status;
    gpu_pool_set_origin(self->gpu.pool, self->grey);
    drop_stale_side_data(&self->gpu, output, side_data_depends_on_colour);
    if (STOCK_KNOWS_MASKS_ARE_FULL_RANGE)
        turn->tags.range = AVCOL_RANGE_JPEG;

    Image in = image_of_frame(frame);
    if (in.layout.has_alpha && !keys_take(&in.layout)) {
        input.format = format_for_keys(input.format);
        status = view_frame(&self->converter, &self->gpu.stream, frame, &input, &in);
    }
    return status < 0 ? status : launch(&self->gpu.stream, &in, output);
}

const GpuFilterType alphaextract_filter = {
    GPU_FILTER("alphaextract_cuvf", "Make a video's alpha a grey video on the GPU.", options, 0),
    .needs = TIDY_FRAMES,
    .uninit = uninit,
    .offer = offer,
    .predict_format = predict_format,
    .configure = configure,
    .process = process,
};

const Twin alphaextract_twin = {"alphaextract", &alphaextract_filter.type, CHEAP_ON_CPU};
