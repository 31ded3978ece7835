#include "transition.h"

#include <libavutil/common.h>

#include "engine/pass/paint.h"
#include "kernels/compose/mix.h"
#include "pieces.h"

/* The first picture has gone into the colour after this much of the transition. */
#define DIP_PHASE 0.2

DECLARE_GPU_KERNEL(mix);

/* What lies before the edge and after it. */
typedef struct Split {
    int edge;
    int sources[2];
    int starts[2]; /* in those sources */
} Split;

/* Floats, and a wipe's extra pixel, put the edge exactly where the twin has it. */
static Split split_at(Transition transition, float remaining, int size)
{
    const int left_over = (int)((float)size * remaining);
    const int done = (int)((float)size * (1 - remaining));
    switch (transition) {
    case WIPE_LEFT:
    case WIPE_UP:
        return (Split){FFMIN(left_over + 1, size), {0, 1}, {0, left_over + 1}};
    case WIPE_RIGHT:
    case WIPE_DOWN:
        return (Split){FFMIN(done + 1, size), {1, 0}, {0, done + 1}};
    case SLIDE_LEFT:
    case SLIDE_UP:
        return (Split){left_over, {0, 1}, {size - left_over, 0}};
    default:
        return (Split){size - left_over, {1, 0}, {left_over, 0}};
    }
}

static int move(GpuStream *stream, Transition transition, float remaining, const Image *sources, const AVFrame *output)
{
    const bool down = (transition - WIPE_LEFT) % 4 >= WIPE_UP - WIPE_LEFT;
    const int size = down ? output->height : output->width;
    const Split split = split_at(transition, remaining, size);
    const Image target = image_of_frame(output);
    MoveParams batch = {0};
    int status = 0;
    for (int side = 0; status >= 0 && side < 2; side++) {
        const int start = side ? split.edge : 0;
        const int length = side ? size - split.edge : split.edge;
        const Rect place = down ? (Rect){0, start, output->width, length} : (Rect){start, 0, length, output->height};
        status = pieces_add(&batch, stream, &sources[split.sources[side]], down ? 0 : split.starts[side],
                            down ? split.starts[side] : 0, &target, place);
    }
    return status < 0 ? status : pieces_launch(&batch, stream);
}

static double smooth_rise(double from, double x)
{
    const double t = av_clipd((x - from) / (1 - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* `colour` has what each stored sample gets on top of the two pictures. */
static int launch_mix(GpuStream *stream, MixParams *params, const Image *sources, const AVFrame *output,
                      const double colour[4])
{
    const Image image = image_of_frame(output);
    const Layout *layout = &image.layout;
    for (int i = 0; i < 4; i++) {
        const Component *component = &image.components[i];
        if (!component->grid.address)
            continue;
        const SampleGrid grid = image_plane(&image, component->plane)->grid;
        const int period = grid.step / layout->bytes;
        MixJob *job = &params->jobs[component->plane];
        if (!job->target.address)
            *job = (MixJob){.sources = {image_plane(&sources[0], component->plane)->grid,
                                        image_plane(&sources[1], component->plane)->grid},
                            .target = {.address = grid.address,
                                       .pitch = grid.pitch,
                                       .count = component->x.count * period,
                                       .rows = component->y.count,
                                       .pixel_shift = period / 2,
                                       .aligned = grid_is_aligned(&grid),
                                       .quantiser = image_quantiser(&image, false)},
                            .shift_x = component->x.spacing / 2,
                            .shift_y = component->y.spacing / 2};
        for (int place = (int)(component->grid.address - grid.address) / layout->bytes; place < 4; place += period)
            job->target.bias[place] = (float)colour[i];
    }
    params->mask = image_mask(&image);
    const PlaneSizes sizes = plane_sizes(frame_sample_format(output), output->width, output->height);
    const GpuGrid grid = {blocks_for(FFMAX(sizes.row_bytes[0], sizes.row_bytes[1]), MIX_THREADS_X * VECTOR_ALIGNMENT),
                          blocks_for(output->height, MIX_THREADS_Y * MIX_ROWS), MIX_THREADS_X, MIX_THREADS_Y,
                          sizes.count};
    return gpu_launch(stream, &GPU_KERNEL(mix), grid, params);
}

/* The stock filter takes the ends of the codes' range, whatever the video's is. */
static void paint_extremes(const Image *image, bool is_white, Paint *paint)
{
    const int highest = (1 << image->layout.depth) - 1;
    for (int i = 0; i < 3; i++)
        paint->samples[i] = (i && image->matrix != AVCOL_SPC_RGB ? highest / 2 : is_white * highest)
                            << image->layout.shift;
}

static int mix(GpuFilter *gpu, Transition transition, double remaining, const Image *sources, const AVFrame *output)
{
    const double gain = 1 / sources[0].components[ALPHA].scale;
    double shares[] = {remaining, 1 - remaining};
    double colour[4] = {0};
    MixParams params = {0};
    if (transition == DISSOLVE && remaining > 0 && remaining < 1) {
        params.threshold = (uint32_t)ceil(remaining * UINT32_MAX);
        shares[0] = shares[1] = 1;
    } else if (transition == FADE_BLACK || transition == FADE_WHITE) {
        shares[0] *= smooth_rise(1 - DIP_PHASE, remaining);
        shares[1] *= 1 - smooth_rise(DIP_PHASE, remaining);
        const uint8_t level = transition == FADE_WHITE ? 255 : 0;
        const Video video = video_of_frame(output);
        Paint paint;
        const int status = paint_of((const uint8_t[]){level, level, level, 255}, &video, &paint, gpu->filter.log);
        if (status < 0)
            return status;
        if (gpu->filter.as_stock)
            paint_extremes(sources, transition == FADE_WHITE, &paint);
        for (int i = 0; i < 4; i++)
            colour[i] = (1 - shares[0] - shares[1]) * paint.samples[i] * gain;
    }
    params.gains[0] = (float)(shares[0] * gain);
    params.gains[1] = (float)(shares[1] * gain);
    return launch_mix(&gpu->stream, &params, sources, output, colour);
}

int transition_run(GpuFilter *gpu, Transition transition, float remaining, const Image sources[2],
                   const AVFrame *output)
{
    if (transition >= WIPE_LEFT && transition <= SLIDE_DOWN)
        return move(&gpu->stream, transition, remaining, sources, output);
    return mix(gpu, transition, remaining, sources, output);
}
