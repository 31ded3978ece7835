#include "rgb_stage.h"

#include <math.h>

#include "kernels/pass/rgb.h"
#include "video/matrix.h"

DECLARE_GPU_KERNEL(from_rgb_420_8);
DECLARE_GPU_KERNEL(from_rgb_420_16);
DECLARE_GPU_KERNEL(from_rgb_422);
DECLARE_GPU_KERNEL(rgb_444);
DECLARE_GPU_KERNEL(to_rgb_420);
DECLARE_GPU_KERNEL(to_rgb_422);

/* What the three kinds of conversion are given. */
typedef struct Conversion {
    const Image *in, *out;
    Matrix from_rgb;
    ResampleKernel kernel;
    bool dither;
} Conversion;

/* Whether the component's grid holds nothing else, and can be read `count` samples at a time. */
static bool is_own_plane(const Image *image, int component, int count)
{
    const SampleGrid *grid = &image->components[component].grid;
    return !grid->address || (grid->step == image->layout.bytes && grid_is_aligned_to(grid, count * grid->step));
}

static bool is_reversed(const Image *image, int first, int last)
{
    const Component *own = image->components;
    return own[first].plane == own[last].plane && own[last].grid.address < own[first].grid.address;
}

/* The component at a place in memory, among a pixel's colours. */
static int colour_at(const Image *image, int place)
{
    return is_reversed(image, 0, 2) ? 2 - place : place;
}

/* The same within a pair of chroma. */
static int chroma_at(const Image *image, int place)
{
    return is_reversed(image, 1, 2) ? 2 - place : 1 + place;
}

static bool describe_pixels(Pixels *pixels, const Image *image, bool dither)
{
    const int bytes = image->layout.bytes;
    const SampleGrid *start = &image_plane(image, 0)->grid;
    *pixels = (Pixels){.quantiser = image_quantiser(image, dither),
                       .width = image->components[0].x.count,
                       .height = image->components[0].y.count,
                       .samples = start->step / bytes,
                       .mask = image_mask(image)};
    bool planar = true;
    for (int i = 0; i < 4; i++) {
        pixels->components[i] = image->components[i == ALPHA ? i : colour_at(image, i)].grid;
        planar &= is_own_plane(image, i, RGB_COLUMNS);
    }
    if (planar || !image->layout.rgb)
        return planar;
    pixels->leading = pixels->components[0].address != start->address;
    return pixels->samples >= 3 && (bytes == 1 || !pixels->leading) &&
           grid_is_aligned_to(start, RGB_PIECE(pixels->samples, bytes));
}

static bool has_pairs(const Image *yuv)
{
    return yuv->components[1].plane == yuv->components[2].plane;
}

/* `chroma_run` samples of a plane of one chroma are read or written at once. */
static bool suits_subsampled(const Image *yuv, int chroma_run)
{
    if (yuv->layout.chroma_shift_x != 1 || has_rare_chroma(&yuv->layout) || !is_own_plane(yuv, 0, RGB_COLUMNS) ||
        !is_own_plane(yuv, ALPHA, RGB_COLUMNS) || yuv->components[1].x.count != (yuv->components[0].x.count + 1) / 2)
        return false;
    if (has_pairs(yuv))
        return grid_is_aligned_to(&yuv->components[chroma_at(yuv, 0)].grid, RGB_COLUMNS * yuv->layout.bytes);
    return is_own_plane(yuv, 1, chroma_run) && is_own_plane(yuv, 2, chroma_run);
}

/* From a stored sample to what a Quantiser takes, or 0 where the output is opaque. */
static float alpha_gain(const Conversion *job)
{
    return job->in->layout.has_alpha && job->out->layout.has_alpha ? (float)(1 / job->in->components[ALPHA].scale) : 0;
}

static GpuGrid grid_for(const Pixels *pixels, int margin, int rows)
{
    return (GpuGrid){blocks_for(pixels->width, (RGB_THREADS_X - 2 * margin) * RGB_COLUMNS),
                     blocks_for(pixels->height, RGB_THREADS_Y * rows), RGB_THREADS_X, RGB_THREADS_Y};
}

/* The kernels see to an odd edge, so the weights are those of whole pairs of pixels. */
static WeightsSpec paired_spec(const Axis *in, const Axis *out, ResampleKernel kernel, double gain)
{
    WeightsSpec spec = axis_spec(in, out, kernel);
    spec.mix[0][0] = gain;
    if (spec.step < 1)
        spec.out_pixels = 2 * spec.in_pixels;
    else
        spec.in_pixels = 2 * spec.out_pixels;
    return spec;
}

/* Whether chroma has the rows of luma. */
static bool shares_rows(const Image *yuv)
{
    const Axis *luma = &yuv->components[0].y;
    const Axis *chroma = &yuv->components[1].y;
    return chroma->spacing == luma->spacing && chroma->origin == luma->origin;
}

/* Column k of the result is the input's component `inputs[k]`. */
static void store_in_memory_order(Affine map, const int inputs[3], const Image *out, float rows[3][4])
{
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 4; k++)
            rows[i][k] = (float)map.at[colour_at(out, i)][k < 3 ? inputs[k] : k];
    }
}

/* Overshoot is clipped where the scratch picture between the other stages would clip it. */
static Coding chroma_in_16_bits(const Image *yuv)
{
    const bool full_range = yuv->components[0].zero == 0;
    return (Coding){full_range ? 1 : 224.0 * 256 / UINT16_MAX, 128.0 * 256 / UINT16_MAX};
}

static int planned(int status)
{
    return status < 0 ? status : 1;
}

/* Takes the fewest taps that do. With no `down`, chroma keeps its rows. */
static bool choose_doubling(ToRgbParams *params, const WeightsSpec *across, const WeightsSpec *down)
{
    for (params->taps = DOUBLING_FEW_TAPS; params->taps <= DOUBLING_MAX_TAPS; params->taps += 2) {
        if (weights_for_doubling(across, params->taps, &params->x) &&
            (!down || weights_for_doubling(down, params->taps, &params->y)))
            return true;
    }
    return false;
}

static int to_rgb(LaunchPlan *plan, const Conversion *job)
{
    const Image *in = job->in;
    const Component *chroma = &in->components[1];
    const Component *full = &job->out->components[0];
    const Coding clipped = chroma_in_16_bits(in);
    const double chroma_gain = clipped.gain / chroma->scale;
    const int inputs[] = {0, chroma_at(in, 0), chroma_at(in, 1)};
    const float unit = ldexpf(1, RESAMPLE_EXPONENT_Y);
    ToRgbParams params = {.luma = in->components[0].grid,
                          .chroma[0] = in->components[inputs[1]].grid,
                          .chroma_width = chroma->x.count,
                          .chroma_height = chroma->y.count,
                          .bytes = in->layout.bytes,
                          .mask = image_mask(in),
                          .y = {{{unit}, {unit}}},
                          .chroma_bias = (float)(clipped.bias - chroma->zero * chroma_gain),
                          .alpha_gain = alpha_gain(job)};
    if (!has_pairs(in))
        params.chroma[1] = in->components[inputs[2]].grid;
    if (params.alpha_gain != 0)
        params.alpha = in->components[ALPHA].grid;
    const WeightsSpec across = paired_spec(&chroma->x, &full->x, job->kernel, ldexp(chroma_gain, RESAMPLE_EXPONENT_X));
    const WeightsSpec down = paired_spec(&chroma->y, &full->y, job->kernel, unit);
    if (!suits_subsampled(in, RGB_COLUMNS / 2) || !describe_pixels(&params.out, job->out, job->dither) ||
        !choose_doubling(&params, &across, shares_rows(in) ? NULL : &down))
        return 0;

    Affine decoding = image_decoding(in);
    for (int i = 1; i < 3; i++) {
        decoding.at[i][i] = 1 / clipped.gain;
        decoding.at[i][3] = -clipped.bias / clipped.gain;
    }
    const Affine colours = affine_then(decoding, affine_of(matrix_inverse(job->from_rgb)));
    store_in_memory_order(affine_then(colours, image_encoding(job->out)), inputs, job->out, params.matrix);
    const GpuKernel *kernel = shares_rows(in) ? &GPU_KERNEL(to_rgb_422) : &GPU_KERNEL(to_rgb_420);
    return planned(PLAN_LAUNCH(plan, kernel, grid_for(&params.out, TO_RGB_MARGIN(params.taps), TO_RGB_ROWS), &params));
}

static SampleTarget target_of(const Conversion *job, int component, double bias)
{
    const Component *own = &job->out->components[component];
    const int pixel_shift = own->grid.step > job->out->layout.bytes;
    return (SampleTarget){.address = own->grid.address,
                          .pitch = own->grid.pitch,
                          .count = own->x.count << pixel_shift,
                          .rows = own->y.count,
                          .pixel_shift = pixel_shift,
                          .aligned = true,
                          .quantiser = image_quantiser(job->out, job->dither),
                          .bias = {(float)bias, (float)bias, (float)bias, (float)bias}};
}

static int from_rgb(LaunchPlan *plan, const Conversion *job)
{
    const Image *in = job->in;
    const Image *out = job->out;
    const Component *full = &in->components[0];
    const Component *chroma = &out->components[1];
    const Coding lumas = image_coding(out, 0);
    const Coding chromas = image_coding(out, 1);
    const float unit = ldexpf(1, RESAMPLE_EXPONENT_Y);
    FromRgbParams params = {.luma = target_of(job, 0, lumas.bias - lumas.gain * full->zero / full->scale),
                            .alpha = target_of(job, ALPHA, alpha_gain(job) == 0),
                            .chroma[0] = target_of(job, chroma_at(out, 0), chromas.bias),
                            .y = {{unit}},
                            .alpha_gain = alpha_gain(job)};
    if (!has_pairs(out))
        params.chroma[1] = target_of(job, chroma_at(out, 1), chromas.bias);
    const WeightsSpec across = paired_spec(&full->x, &chroma->x, job->kernel, ldexp(1, RESAMPLE_EXPONENT_X));
    const WeightsSpec down = paired_spec(&full->y, &chroma->y, job->kernel, unit);
    params.taps = weights_for_halving(&across, &params.x);
    if (!suits_subsampled(out, RGB_COLUMNS) || !describe_pixels(&params.in, in, false) || !params.taps ||
        !(shares_rows(out) || weights_for_halving(&down, &params.y) == params.taps))
        return 0;

    for (int k = 0; k < 3; k++)
        params.luma_weights[k] = (float)(lumas.gain * job->from_rgb.at[0][colour_at(in, k)] / full->scale * unit);
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < 2; k++)
            params.chroma_weights[i][k] =
                (float)(chromas.gain * job->from_rgb.at[chroma_at(out, i)][colour_at(in, 2 * k)] / full->scale);
    }
    const GpuKernel *for_420 = in->layout.bytes == 1 ? &GPU_KERNEL(from_rgb_420_8) : &GPU_KERNEL(from_rgb_420_16);
    const GpuGrid grid =
        grid_for(&params.in, FROM_RGB_MARGIN(params.taps), FROM_RGB_ROWS(!shares_rows(out), in->layout.bytes));
    return planned(PLAN_LAUNCH(plan, shares_rows(out) ? &GPU_KERNEL(from_rgb_422) : for_420, grid, &params));
}

static int without_subsampling(LaunchPlan *plan, const Conversion *job)
{
    const Image *in = job->in;
    Rgb444Params params = {.alpha_gain = alpha_gain(job), .alpha_bias = alpha_gain(job) == 0};
    if (!describe_pixels(&params.in, in, false) || !describe_pixels(&params.out, job->out, job->dither))
        return 0;
    const Matrix matrix = in->matrix == AVCOL_SPC_RGB ? job->from_rgb : matrix_inverse(job->from_rgb);
    store_in_memory_order(affine_then(affine_then(image_decoding(in), affine_of(matrix)), image_encoding(job->out)),
                          (const int[]){colour_at(in, 0), 1, colour_at(in, 2)}, job->out, params.matrix);
    return planned(PLAN_LAUNCH(plan, &GPU_KERNEL(rgb_444), grid_for(&params.in, 0, RGB_444_ROWS), &params));
}

bool rgb_stage_is_aligned(const Image *image)
{
    const int bytes = image->layout.bytes;
    bool aligned = true;
    for (int plane = 0; plane < 4; plane++) {
        const Component *first = image_plane(image, plane);
        if (!first)
            continue;
        const int samples = first->grid.step / bytes;
        const int sharing = samples == 1 ? first->x.spacing : 1;
        aligned &= grid_is_aligned_to(&first->grid, FFMAX(RGB_PIECE(samples, bytes) / sharing, 1));
    }
    return aligned;
}

int rgb_stage_plan(LaunchPlan *plan, const Image *in, const Image *out, ResampleKernel kernel, bool dither)
{
    const Image *rgb = in->matrix == AVCOL_SPC_RGB ? in : out;
    const Image *yuv = in->matrix == AVCOL_SPC_RGB ? out : in;
    Conversion job = {in, out, .kernel = kernel, .dither = dither};
    if (rgb->matrix != AVCOL_SPC_RGB || yuv->matrix == AVCOL_SPC_RGB || !in->layout.has_chroma ||
        !out->layout.has_chroma || !same_sites(&in->components[0], &out->components[0]) ||
        !same_sites(&rgb->components[0], &rgb->components[1]) || !matrix_from_rgb(yuv->matrix, &job.from_rgb))
        return 0;
    if (same_sites(&yuv->components[0], &yuv->components[1]))
        return without_subsampling(plan, &job);
    return (in == rgb ? from_rgb : to_rgb)(plan, &job);
}
