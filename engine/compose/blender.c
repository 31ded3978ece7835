#include "blender.h"

#include "conform.h"
#include "engine/pass/colour_light.h"
#include "engine/pass/paint.h"
#include "kernels/compose/blend.h"
#include "pieces.h"
#include "plugin/frames.h"
#include "video/transfer.h"
#include "wide_blend.h"

DECLARE_GPU_KERNEL(blend_444);
DECLARE_GPU_KERNEL(blend_422);
DECLARE_GPU_KERNEL(blend_420);

typedef struct Side {
    Video video;
    Image image;
} Side;

static Side side_of(const AVFrame *frame)
{
    return (Side){video_of_frame(frame), image_of_frame(frame)};
}

Rect layer_area(const Layer *layer, const Video *main)
{
    const Video video = video_of_frame(layer->frame);
    Rect area = {FFMAX(layer->x, 0), FFMAX(layer->y, 0)};
    area.width = FFMIN(layer->x + video.width, main->width) - area.x;
    area.height = FFMIN(layer->y + video.height, main->height) - area.y;
    return area.width > 0 && area.height > 0 && layer->opacity > 0 ? area : (Rect){0};
}

static bool same_chroma_grid(const Image *a, const Image *b)
{
    const Component *p = &a->components[1];
    const Component *q = &b->components[1];
    return p->x.spacing == q->x.spacing && p->y.spacing == q->y.spacing && p->x.origin == q->x.origin &&
           p->y.origin == q->y.origin;
}

/* The kernel cannot resample chroma, keep fields apart as it subsamples, or take HDR to other colours. A pass does that
 * first. */
static int prepare(Converter *converter, GpuFilter *gpu, const AVFrame *frame, const Side *main, Side *overlay)
{
    const bool same_colours = same_light(&overlay->video, &main->video);
    const bool same_grid = same_chroma_grid(&overlay->image, &main->image);
    const bool by_field = keeps_fields_apart(gpu, frame) && main->image.layout.chroma_shift_y &&
                          !(same_grid && same_colours && overlay->image.matrix == main->image.matrix);
    const bool subsampled = overlay->image.layout.chroma_shift_x || by_field;
    const bool recolours = !same_colours && (by_field || transfer_is_hdr(overlay->video.transfer));
    if (!recolours && !by_field && (!subsampled || same_grid))
        return 0;

    Video video = overlay->video;
    if (recolours) {
        video.transfer = main->video.transfer;
        video.primaries = main->video.primaries;
    }
    video.format = deep_format(subsampled ? &main->image.layout : &overlay->image.layout, true);
    video.siting = main->video.siting;
    video.matrix = by_field ? main->image.matrix : overlay->image.matrix;
    video.range = video_is_full_range(&overlay->video) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    Pass pass;
    const int status = pass_conforming(&pass, frame, &video, gpu);
    overlay->video = video;
    return status < 0 ? status : convert_frame(converter, &gpu->stream, &pass, frame, &overlay->image);
}

static void store_matrix(float rows[3][3], Matrix matrix)
{
    for (int i = 0; i < 9; i++)
        rows[i / 3][i % 3] = (float)matrix.at[i / 3][i % 3];
}

static BlendLight light_between(const Video *overlay, const Video *main, Matrix to_rgb)
{
    const bool hdr = transfer_is_hdr(main->transfer);
    const bool pq = main->transfer == AVCOL_TRC_SMPTE2084;
    const PowerCurve curve = sdr_curve(hdr ? overlay->transfer : main->transfer);
    BlendLight light = {.encoding = !hdr ? BLEND_TO_SDR
                                    : pq ? BLEND_TO_PQ
                                         : BLEND_TO_HLG,
                        .gamma = (float)curve.gamma,
                        .offset = (float)curve.offset,
                        .knee = (float)curve.knee,
                        .slope = (float)curve.slope};
    const Matrix primaries =
        matrix_scaled(matrix_between_primaries(graphics_primaries(overlay), graphics_primaries(main), ADAPT_BRADFORD),
                      hdr ? REFERENCE_WHITE_NITS / (pq ? PQ_PEAK_NITS : HLG_PEAK_NITS) : 1);
    Matrix to;
    matrix_to_xyz(graphics_primaries(main), &to);
    store_matrix(light.to_rgb, to_rgb);
    store_matrix(light.primaries, primaries);
    for (int i = 0; i < 3; i++)
        light.luminance[i] = (float)to.at[1][i];
    return light;
}

static int set_colours(BlendParams *params, const Side *overlay, const Side *main, void *log)
{
    const bool through_light = !same_light(&overlay->video, &main->video);
    const enum AVColorSpace middle = through_light ? AVCOL_SPC_RGB : overlay->image.matrix;
    Matrix enter;
    Matrix leave;
    int status = matrix_between(overlay->image.matrix, middle, &enter, log);
    if (status < 0 || (status = matrix_between(middle, main->image.matrix, &leave, log)) < 0)
        return status;
    enter = matrix_product(enter, image_gains(&overlay->image));
    if (through_light)
        params->light = light_between(&overlay->video, &main->video, enter);
    else
        leave = matrix_product(leave, enter);
    affine_store(affine_then(affine_of(leave), image_encoding(&main->image)), params->leave);
    for (int i = 0; i < 3; i++)
        params->zero[i] = (float)overlay->image.components[i].zero;
    return 0;
}

static void set_samples(BlendParams *params, const Image *overlay, const Image *main)
{
    const DeviceAddress first = image_plane(overlay, 0)->grid.address;
    for (int i = 0; i < 4; i++) {
        const SampleGrid *grid = &overlay->components[i].grid;
        params->pixel_order |= (uint32_t)(grid->address & 3) << 4 * i;
        params->overlay[i] = image_has(overlay, i) ? *grid : overlay->components[0].grid;
        if (image_has(main, i))
            params->main[i] = main->components[i].grid;
    }
    const SampleGrid *red = &params->overlay[0];
    if (overlay->layout.bytes == 1 && red->step == 4 && first % 4 == 0 && red->pitch % 4 == 0)
        params->pixels = first;
}

static int launch(GpuStream *stream, const Layer *layer, Rect area, const Side *overlay, const Side *main,
                  bool main_premultiplied)
{
    const Layout *layout = &main->image.layout;
    const Component *chroma = &main->image.components[1];
    const bool subsampled = overlay->image.layout.chroma_shift_x;
    const bool has_alpha = overlay->image.layout.has_alpha;
    BlendParams params = {.overlay_mask = image_mask(&overlay->image) >> (32 - 8 * overlay->image.layout.bytes),
                          .main_mask = image_mask(&main->image) >> (32 - 8 * layout->bytes),
                          .overlay_width = overlay->video.width,
                          .overlay_height = overlay->video.height,
                          .x = layer->x,
                          .y = layer->y,
                          .left = area.x,
                          .top = area.y,
                          .right = area.x + area.width,
                          .bottom = area.y + area.height,
                          .subsampled = subsampled,
                          .cosited_x = !subsampled && layout->chroma_shift_x && chroma->x.origin < 1,
                          .cosited_y = !subsampled && layout->chroma_shift_y && chroma->y.origin < 1,
                          .premultiplied = layer->premultiplied,
                          .main_premultiplied = main_premultiplied,
                          .alpha_gain = has_alpha ? (float)(1 / overlay->image.components[ALPHA].scale) : 0,
                          .alpha_bias = has_alpha ? 0 : 1,
                          .opacity = (float)layer->opacity,
                          .main_gain = (float)(1 / main->image.components[ALPHA].scale),
                          .quantiser = image_quantiser(&main->image, false)};
    set_samples(&params, &overlay->image, &main->image);
    const int status = set_colours(&params, overlay, main, stream->log);
    if (status < 0)
        return status;
    if (wide_blend_suits(&params, &overlay->image, &main->image))
        return wide_blend_launch(stream, &params, &overlay->image, &main->image);

    static const GpuKernel *const kernels[] = {&GPU_KERNEL(blend_444), &GPU_KERNEL(blend_422), &GPU_KERNEL(blend_420)};
    const GpuGrid grid = {blocks_for(area.width, BLEND_THREADS_X - (params.cosited_x ? BLEND_SPARE_THREADS : 0)),
                          blocks_for(area.height, BLEND_THREADS_Y * BLEND_ROWS), BLEND_THREADS_X, BLEND_THREADS_Y};
    return gpu_launch(stream, kernels[layout->chroma_shift_x + layout->chroma_shift_y], grid, &params);
}

static bool only_replaces(const Layer *layer, const Side *overlay, const Side *main)
{
    return layer->opacity == 1 && !overlay->image.layout.has_alpha && same_samples(&overlay->video, &main->video) &&
           same_chroma_grid(&overlay->image, &main->image);
}

int blender_run(Converter *converter, GpuFilter *gpu, const Layer *layer, AVFrame *main)
{
    GpuStream *stream = &gpu->stream;
    const Side below = side_of(main);
    Side above = side_of(layer->frame);
    const Rect area = layer_area(layer, &below.video);
    if (only_replaces(layer, &above, &below)) {
        MoveParams batch = {0};
        const int status =
            pieces_add(&batch, stream, &above.image, area.x - layer->x, area.y - layer->y, &below.image, area);
        return status < 0 ? status : pieces_launch(&batch, stream);
    }
    const int status = prepare(converter, gpu, layer->frame, &below, &above);
    return status < 0 ? status : launch(stream, layer, area, &above, &below, frame_is_premultiplied(main));
}
