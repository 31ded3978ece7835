#include "rgb_stage.h"

#include <math.h>
#include <string.h>

#include "kernels/pass/rgb.h"
#include "video/matrix.h"

DECLARE_GPU_KERNEL(from_rgb);
DECLARE_GPU_KERNEL(to_rgb);

static bool is_semi_planar_420(const Image *image)
{
    const Component *luma = &image->components[0];
    const Component *chroma = &image->components[1];
    const int bytes = image->layout.bytes;
    return image->layout.chroma_shift_y && image->components[2].grid.address == chroma->grid.address + bytes &&
           chroma->grid.step == 2 * bytes && grid_is_aligned_to(&luma->grid, RGB_COLUMNS * bytes) &&
           grid_is_aligned_to(&chroma->grid, RGB_COLUMNS * bytes);
}

static int byte_of(const Image *rgb, int component)
{
    return rgb->layout.components[component].offset;
}

static bool is_packed_rgb(const Image *image)
{
    const SampleGrid pixels = image_plane(image, 0)->grid;
    return image->layout.rgb && image->layout.depth == 8 && pixels.step == 4 && grid_is_aligned(&pixels);
}

static GpuGrid grid_for(const Image *image, int rows)
{
    const Component *luma = &image->components[0];
    return (GpuGrid){blocks_for(luma->x.count, (RGB_THREADS_X - 2 * RGB_MARGIN) * RGB_COLUMNS),
                     blocks_for(luma->y.count, RGB_THREADS_Y * rows), RGB_THREADS_X, RGB_THREADS_Y};
}

static WeightsSpec scaled_spec(const Axis *in, const Axis *out, ResampleKernel kernel, double gain)
{
    WeightsSpec spec = axis_spec(in, out, kernel);
    spec.mix[0][0] = gain;
    return spec;
}

/* Overshoot is clipped where the scratch picture between the other stages would clip it. */
static Coding chroma_in_16_bits(const Image *yuv)
{
    const bool full_range = yuv->components[0].zero == 0;
    return (Coding){full_range ? 1 : 224.0 * 256 / UINT16_MAX, 128.0 * 256 / UINT16_MAX};
}

static int to_rgb(LaunchPlan *plan, const Image *in, const Image *out, const Matrix *from_rgb, ResampleKernel kernel,
                  bool dither)
{
    const Component *chroma = &in->components[1];
    const Component *full = &out->components[0];
    const Coding clipped = chroma_in_16_bits(in);
    const double chroma_gain = clipped.gain / chroma->scale;
    const int first_colour = byte_of(out, 1) - 1;
    ToRgbParams params = {.luma = in->components[0].grid,
                          .chroma = chroma->grid,
                          .pixels = image_plane(out, 0)->grid,
                          .width = full->x.count,
                          .height = full->y.count,
                          .bytes = in->layout.bytes,
                          .mask = image_mask(in),
                          .quantiser = image_quantiser(out, dither),
                          .order = first_colour ? 0x2104 : 0x4210,
                          .chroma_bias = (float)(clipped.bias - chroma->zero * chroma_gain)};
    const WeightsSpec across = scaled_spec(&chroma->x, &full->x, kernel, ldexp(chroma_gain, RESAMPLE_EXPONENT_X));
    const WeightsSpec down = scaled_spec(&chroma->y, &full->y, kernel, ldexp(1, RESAMPLE_EXPONENT_Y));
    if (!weights_for_doubling(&across, &params.x) || !weights_for_doubling(&down, &params.y))
        return 0;

    Affine decoding = image_decoding(in);
    for (int i = 1; i < 3; i++) {
        decoding.at[i][i] = 1 / clipped.gain;
        decoding.at[i][3] = -clipped.bias / clipped.gain;
    }
    float rows[3][4];
    affine_store(affine_then(affine_then(decoding, affine_of(matrix_inverse(*from_rgb))), image_encoding(out)), rows);
    for (int i = 0; i < 3; i++)
        memcpy(params.matrix[byte_of(out, i) - first_colour], rows[i], sizeof(rows[i]));
    const int status = PLAN_LAUNCH(plan, &GPU_KERNEL(to_rgb), grid_for(out, TO_RGB_ROWS), &params);
    return status < 0 ? status : 1;
}

static SampleTarget target_of(const Image *out, int component, double bias, bool dither)
{
    const Component *own = &out->components[component];
    return (SampleTarget){.address = own->grid.address,
                          .pitch = own->grid.pitch,
                          .count = out->components[0].x.count,
                          .rows = own->y.count,
                          .pixel_shift = component,
                          .aligned = true,
                          .quantiser = image_quantiser(out, dither),
                          .bias = {(float)bias, (float)bias, (float)bias, (float)bias}};
}

static int from_rgb(LaunchPlan *plan, const Image *in, const Image *out, const Matrix *matrix, ResampleKernel kernel,
                    bool dither)
{
    const Component *full = &in->components[0];
    const Component *chroma = &out->components[1];
    const Coding lumas = image_coding(out, 0);
    const Coding chromas = image_coding(out, 1);
    FromRgbParams params = {.pixels = image_plane(in, 0)->grid,
                            .luma = target_of(out, 0, lumas.bias - lumas.gain * full->zero / full->scale, dither),
                            .chroma = target_of(out, 1, chromas.bias, dither)};
    const WeightsSpec across = scaled_spec(&full->x, &chroma->x, kernel, ldexp(1, RESAMPLE_EXPONENT_X));
    const WeightsSpec down = scaled_spec(&full->y, &chroma->y, kernel, ldexp(1, RESAMPLE_EXPONENT_Y));
    if (weights_for_halving(&across, &params.x) != HALVE_FEW_TAPS ||
        weights_for_halving(&down, &params.y) != HALVE_FEW_TAPS)
        return 0;

    for (int k = 0; k < 3; k++) {
        params.selectors[k] = 0x4440 + byte_of(in, k);
        params.luma_weights[k] = (float)ldexp(lumas.gain * matrix->at[0][k] / full->scale, RESAMPLE_EXPONENT_Y);
    }
    for (int lane = 0; lane < 2; lane++) {
        params.chroma_weights[lane][0] = (float)(chromas.gain * matrix->at[1 + lane][0] / full->scale);
        params.chroma_weights[lane][1] = (float)(chromas.gain * matrix->at[1 + lane][2] / full->scale);
    }
    const int status = PLAN_LAUNCH(plan, &GPU_KERNEL(from_rgb), grid_for(in, FROM_RGB_ROWS), &params);
    return status < 0 ? status : 1;
}

int rgb_stage_plan(LaunchPlan *plan, const Image *in, const Image *out, ResampleKernel kernel, bool dither)
{
    const Image *rgb = in->layout.rgb ? in : out;
    const Image *yuv = in->layout.rgb ? out : in;
    Matrix matrix;
    if (!is_packed_rgb(rgb) || !is_semi_planar_420(yuv) || !same_sites(&in->components[0], &out->components[0]) ||
        in->components[0].x.count % RGB_COLUMNS || yuv->matrix == AVCOL_SPC_RGB ||
        !matrix_from_rgb(yuv->matrix, &matrix))
        return 0;
    return (in == rgb ? from_rgb : to_rgb)(plan, in, out, &matrix, kernel, dither);
}
