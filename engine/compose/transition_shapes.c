/* The transitions in which a shape sweeps over the picture. Each column and each row has a fixed value, and a frame
 * says with a few numbers how the two make a share. */
#include <libavutil/mem.h>

#include "kernels/compose/mix.h"
#include "pair.h"
#include "transition_kinds.h"

#define SLICES 10
#define SHARP 0x1p60F

DECLARE_GPU_KERNEL(mix);

typedef float Profile(int place, int size);

static float flat(int place, int size)
{
    (void)place, (void)size;
    return 1;
}

static float rising(int place, int size)
{
    return (float)place / (float)size;
}

static float falling(int place, int size)
{
    return rising(size - 1 - place, size);
}

static float valley(int place, int size)
{
    return fabsf(2 * rising(place, size) - 1);
}

static float peak(int place, int size)
{
    return 1 - valley(place, size);
}

static float offset(int place, int size)
{
    const int middle = size / 2;
    return (float)(place - middle);
}

static float distance(int place, int size)
{
    return fabsf(offset(place, size));
}

static float squared(int place, int size)
{
    return offset(place, size) * offset(place, size);
}

/* The least `remaining` at which a line still shows the first picture. Each slice fills as a soft front goes by. */
static float slice_time(float along, float in_slices)
{
    float low = 0;
    float high = 1;
    for (int i = 0; i < 36; i++) {
        const float middle = (low + high) / 2;
        *(smooth_step(-0.5F, 0, along - middle * 1.5F) > in_slices - floorf(in_slices) ? &low : &high) = middle;
    }
    return high;
}

static float slices_rising(int place, int size)
{
    return slice_time(rising(place, size), rising(SLICES * place, size));
}

static float slices_falling(int place, int size)
{
    return slice_time(falling(place, size), SLICES * falling(place, size));
}

/* The sine hash that shaders use, which gives the twin's streaks. */
static float streak(float angle)
{
    const float large = sinf(angle) * 43758.545F;
    return large - floorf(large);
}

static float column_streaks(int place, int size)
{
    (void)size;
    return streak((float)place * 12.9898F);
}

static float row_streaks(int place, int size)
{
    (void)size;
    return streak((float)place * 78.233F);
}

static Profile *const profiles[TRANSITION_COUNT][2] = {
    [SMOOTH_LEFT] = {rising, flat},       [SMOOTH_RIGHT] = {falling, flat},     [SMOOTH_UP] = {flat, rising},
    [SMOOTH_DOWN] = {flat, falling},      [VERT_OPEN] = {peak, flat},           [VERT_CLOSE] = {valley, flat},
    [HORZ_OPEN] = {flat, peak},           [HORZ_CLOSE] = {flat, valley},        [DIAG_TL] = {rising, rising},
    [DIAG_TR] = {falling, rising},        [DIAG_BL] = {rising, falling},        [DIAG_BR] = {falling, falling},
    [HL_SLICE] = {slices_rising, flat},   [HR_SLICE] = {slices_falling, flat},  [VU_SLICE] = {flat, slices_rising},
    [VD_SLICE] = {flat, slices_falling},  [HL_WIND] = {rising, row_streaks},    [HR_WIND] = {rising, row_streaks},
    [VU_WIND] = {column_streaks, rising}, [VD_WIND] = {column_streaks, rising}, [CIRCLE_OPEN] = {squared, squared},
    [CIRCLE_CLOSE] = {squared, squared},  [CIRCLE_CROP] = {squared, squared},   [RECT_CROP] = {distance, distance},
    [RADIAL] = {offset, offset},
};

bool transition_has_shape(Transition transition)
{
    return profiles[transition][0];
}

/* Points `params` at the tables, which are made anew for another format or size. */
static int use_tables(const TransitionFrame *frame, MixParams *params)
{
    ShapeTables *tables = frame->tables;
    const Video *video = &frame->video;
    const PicturePair *pair = &params->pair;
    const int length = params->lane_length = FFALIGN(pair_row_bytes(pair) / pair->bytes, 16) / 4;
    const int columns = 4 * length * pair->plane_count;
    const int count = columns + video->height + 2;
    if (tables->format != video->format || tables->width != video->width || tables->height != video->height) {
        float *values = av_malloc_array(count, sizeof(*values));
        if (!values)
            return AVERROR(ENOMEM);
        for (int i = 0; i < columns; i++) {
            const PlanePair *plane = &pair->planes[i / length / 4];
            const int sample = i % length * 4 + i / length % 4;
            values[i] = profiles[frame->transition][0](sample >> plane->pixel_shift << plane->shift_x, video->width);
        }
        for (int i = columns; i < count; i++)
            values[i] = profiles[frame->transition][1](i - columns, video->height);
        const int status = gpu_buffer_write(&frame->gpu->stream, &tables->buffer, values, count * sizeof(*values));
        av_free(values);
        *tables = (ShapeTables){tables->buffer, video->format, status < 0 ? 0 : video->width, video->height};
        if (status < 0)
            return status;
    }
    for (int i = 0; i < pair->plane_count; i++)
        params->columns[i] = tables->buffer.address + i * 4 * length * sizeof(float);
    params->rows = tables->buffer.address + columns * sizeof(float);
    return 0;
}

/* The largest squared distance that is within the radius, once its root is a float. */
static float squared_reach(float radius)
{
    double reach = floor((double)radius * radius);
    while ((float)sqrt(reach + 1) <= radius)
        reach++;
    return (float)reach;
}

/* Its function gives the share of the second picture, of the first for circleopen, and for a crop of the one in it. */
static MixParams describe(const TransitionFrame *frame)
{
    const float left = frame->remaining;
    const float from_half = fabsf(left - 0.5F);
    const Video *video = &frame->video;
    const float corner = hypotf(offset(0, video->width), offset(0, video->height));
    const float gust = 6 * (1 - left);
    switch (frame->transition) {
    case CIRCLE_OPEN:
        return (MixParams){.kind = MIX_CIRCLE, .k = {0, 1 / fmaxf(corner, 1), 0, 3 * (left - 0.5F)}};
    case CIRCLE_CLOSE:
        return (MixParams){.kind = MIX_CIRCLE, .k = {0, 1 / fmaxf(corner, 1), 0, 3 * (0.5F - left)}};
    case RADIAL:
        return (MixParams){.kind = MIX_SWEEP, .k[3] = (float)(2.5 * M_PI * (0.5 - left))};
    case CIRCLE_CROP:
        return (MixParams){.kind = MIX_RAMP,
                           .k = {0, -1, -1, squared_reach(powf(2 * from_half, 3) * corner) + 1, INFINITY}};
    case RECT_CROP:
        return (MixParams){
            .kind = MIX_RAMP,
            .k = {0, -1, 0, floorf(from_half * (float)video->width), floorf(from_half * (float)video->height)}};
    case HL_SLICE:
    case HR_SLICE:
    case VU_SLICE:
    case VD_SLICE:
        return (MixParams){.kind = MIX_RAMP, .k = {SHARP, 0, 0, -SHARP * left, INFINITY}};
    case HL_WIND:
        return (MixParams){.kind = MIX_RAMP, .k = {0, 4, -1, gust - 4, INFINITY}};
    case HR_WIND:
        return (MixParams){.kind = MIX_RAMP, .k = {0, -4, -1, gust, INFINITY}};
    case VU_WIND:
        return (MixParams){.kind = MIX_RAMP, .k = {0, -1, 4, gust - 4, INFINITY}};
    case VD_WIND:
        return (MixParams){.kind = MIX_RAMP, .k = {0, -1, -4, gust, INFINITY}};
    default:
        return (MixParams){.kind = MIX_RAMP, .k = {1, 0, 0, 1 - 2 * left, INFINITY}};
    }
}

int transition_by_shape(const TransitionFrame *frame)
{
    const bool crops = frame->transition == CIRCLE_CROP || frame->transition == RECT_CROP;
    const int shaped = crops ? frame->remaining < 0.5F : frame->transition != CIRCLE_OPEN;
    MixParams params = describe(frame);
    params.pair = pair_of(&frame->sources[shaped], crops ? NULL : &frame->sources[!shaped], &frame->target);
    int black[4] = {0};
    int status = crops ? transition_colour(frame, false, black) : 0;
    for (int i = 0; i < 4 * params.pair.plane_count; i++)
        params.lanes[i / 4][i % 4].colour = (float)black[lane_component(&frame->target, i / 4, i % 4)];
    if (status < 0 || (status = use_tables(frame, &params)) < 0)
        return status;
    return gpu_launch(&frame->gpu->stream, &GPU_KERNEL(mix), pair_grid(&params.pair), &params);
}
