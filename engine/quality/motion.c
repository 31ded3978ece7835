/* Motion: the mean difference between the reference's blurred frames, in 8-bit codes. */
#include "kernels/quality/motion.h"

#include <math.h>

#include "hwctx/memory.h"
#include "luma.h"

#define SMALLEST_SIDE 3 /* more than the blur's radius */
#define LONGEST_GAP 2

DECLARE_GPU_KERNEL(blurred_difference_8);
DECLARE_GPU_KERNEL(blurred_difference_16);

typedef struct Motion {
    Feature feature;
    int debug, is_zero, has_wide_window, averages;
    double blend_factor, blend_offset, rate_weight, highest;
    int width, height;
    int64_t frames;
    GpuBuffer history;
    SampleGrid
        kept[LONGEST_GAP + 1]; /* a ring, with one more than the gap, since blocks read their neighbours' samples */
} Motion;

#define NAMING(name, alias, kind, field, preset, most)                                    \
    {                                                                                     \
        name, alias, kind, offsetof(Motion, field), preset, 0, most, .names_scores = true \
    }
static const FeatureSetting settings[] = {
    NAMING("motion_force_zero", "force_0", SETTING_BOOL, is_zero, 0, 1),
    NAMING("motion_blend_factor", "mbf", SETTING_NUMBER, blend_factor, 1, 1),
    NAMING("motion_blend_offset", "mbo", SETTING_NUMBER, blend_offset, 40, 1000),
    NAMING("motion_fps_weight", "mfw", SETTING_NUMBER, rate_weight, 1, 5),
    NAMING("motion_max_val", "mmxv", SETTING_NUMBER, highest, 10000, 10000),
    NAMING("motion_five_frame_window", "mffw", SETTING_BOOL, has_wide_window, 0, 1),
    NAMING("motion_moving_average", "mma", SETTING_BOOL, averages, 0, 1),
    {"debug", NULL, SETTING_BOOL, offsetof(Motion, debug), 0, 0, 1},
    {0},
};

enum { DIFFERENCE, MOTION, MOTION2, MOTION3 };
static const ScoreName score_names[] = {
    OWN_KEY("VMAF_integer_feature_motion_sad_score"),
    {"VMAF_integer_feature_motion_score", "integer_motion"},
    {"VMAF_integer_feature_motion2_score", "integer_motion2"},
    {"VMAF_integer_feature_motion3_score", "integer_motion3"},
    {0},
};

/* How far apart the frames are that are compared. */
static int gap_of(const Motion *motion)
{
    return motion->has_wide_window ? LONGEST_GAP : 1;
}

static const GpuKernel *kernel_for(const PicturePair *pair)
{
    return pair->reference.layout.bytes == 1 ? &GPU_KERNEL(blurred_difference_8) : &GPU_KERNEL(blurred_difference_16);
}

static int start(Feature *feature, GpuStream *stream, const PicturePair *pair)
{
    Motion *motion = (Motion *)feature;
    feature->result_size = sizeof(WideSum);
    int status = luma_size(feature, pair, SMALLEST_SIDE, &motion->width, &motion->height);
    if (status < 0 || motion->is_zero)
        return status;
    size_t size = 0;
    for (int i = 0; i <= gap_of(motion); i++)
        motion->kept[i] = plan_grid(&size, motion->width, motion->height, pair->reference.layout.bytes);
    status = gpu_buffer_reserve(stream, &motion->history, size);
    for (int i = 0; i <= gap_of(motion); i++)
        motion->kept[i].address += motion->history.address;
    return status;
}

static int measure(Feature *feature, GpuStream *stream, const PicturePair *pair, DeviceAddress results)
{
    Motion *motion = (Motion *)feature;
    if (motion->is_zero)
        return 0;
    const int gap = gap_of(motion);
    const int64_t frame = motion->frames++;
    DifferenceParams params = {luma_of(pair), motion->kept[frame % (gap + 1)], results, motion->width, motion->height};
    params.frames.second = params.frames.first;
    if (frame >= gap) /* the first ones are compared with themselves */
        params.frames.first = motion->kept[(frame - gap) % (gap + 1)];
    const GpuGrid grid = {blocks_for(params.width, DIFFERENCE_TILE_WIDTH),
                          blocks_for(params.height, DIFFERENCE_TILE_HEIGHT), DIFFERENCE_THREADS, 1};
    return gpu_launch(stream, kernel_for(pair), grid, &params);
}

static void score(Feature *feature, const void *results, double *scores)
{
    const Motion *motion = (Motion *)feature;
    const double mean =
        wide_sum_value(*(const WideSum *)results) / DIFFERENCE_CODE / ((double)motion->width * motion->height);
    scores[DIFFERENCE] = fmin(mean * motion->rate_weight, motion->highest);
    if (motion->debug)
        scores[MOTION] = scores[DIFFERENCE];
}

/* Of what lies above the offset, only a share counts. */
static double softened(const Motion *motion, double value)
{
    return value - (1 - motion->blend_factor) * fmax(value - motion->blend_offset, 0);
}

/* motion2 is the lesser of the differences on either side of a frame, so that a cut does not count. motion3 is that,
 * softened and averaged, and starts at the first difference instead of 0. */
static void finish(Feature *feature, double *rows, size_t stride, int64_t frames)
{
    const Motion *motion = (Motion *)feature;
    const int gap = gap_of(motion);
    double previous = frames > gap ? softened(motion, rows[gap * stride + DIFFERENCE]) : 0;
    for (int64_t frame = 0; frame < frames; frame++) {
        double *row = rows + frame * stride;
        if (frame < gap) {
            row[MOTION2] = 0;
            row[MOTION3] = previous;
            continue;
        }
        const int64_t earlier = frame + 1 - gap;
        const double before = earlier >= gap ? rows[earlier * stride + DIFFERENCE] : INFINITY;
        row[MOTION2] = frame + 1 < frames ? fmin(before, row[stride + DIFFERENCE]) : row[DIFFERENCE];
        const double current = softened(motion, row[MOTION2]);
        row[MOTION3] = motion->averages ? (previous + current) / 2 : current;
        previous = current;
    }
}

static void close_motion(Feature *feature, GpuStream *stream)
{
    gpu_buffer_free(stream, &((Motion *)feature)->history);
}

const FeatureType motion_feature = {
    .name = "motion",
    .size = sizeof(Motion),
    .settings = settings,
    .scores = score_names,
    .temporal = true,
    .start = start,
    .measure = measure,
    .score = score,
    .finish = finish,
    .close = close_motion,
};
