#include "colour_stage.h"

#include <string.h>

#include <libavutil/pixdesc.h>

DECLARE_GPU_KERNEL(colour_444);
DECLARE_GPU_KERNEL(colour_422);
DECLARE_GPU_KERNEL(colour_420);

int model_from_rgb(enum AVColorSpace model, Matrix *matrix, void *log)
{
    if (matrix_from_rgb(model, matrix))
        return 0;
    const char *name = av_color_space_name(model);
    av_log(log, AV_LOG_ERROR, "Cannot convert the colour space '%s'. If the tag is wrong, correct it with setparams.\n",
           name ? name : "invalid");
    return AVERROR(EINVAL);
}

bool colour_stage_connects(const Image *in, const Image *out)
{
    return same_sites(&in->components[0], &out->components[0]) && same_sites(&in->components[1], &out->components[1]);
}

static DeviceAddress first_byte(const Image *image)
{
    DeviceAddress first = UINT64_MAX;
    for (int i = 0; i < 4; i++) {
        if (image->components[i].grid.address)
            first = FFMIN(first, image->components[i].grid.address);
    }
    return first;
}

static bool is_own_plane(const Image *image, int component)
{
    const SampleGrid *grid = &image->components[component].grid;
    return !grid->address || (grid->step == image->layout.bytes && grid_is_aligned(grid));
}

static enum Packing packing_of(const Image *image)
{
    const int bytes = image->layout.bytes;
    const SampleGrid *u = &image->components[1].grid;
    if (is_own_plane(image, 0) && is_own_plane(image, ALPHA)) {
        if (is_own_plane(image, 1) && is_own_plane(image, 2))
            return PACKING_PLANAR;
        const bool paired = u->step == 2 * bytes && image->components[2].grid.address == u->address + bytes;
        return paired && grid_is_aligned(u) && !image->layout.has_alpha ? PACKING_SEMI_PLANAR : PACKING_ANY;
    }
    const int step = image->components[0].grid.step;
    const SampleGrid pixels = {first_byte(image), u->pitch, step};
    if (bytes == 1 && step >= 3 && grid_is_aligned(&pixels))
        return step == 3 ? PACKING_3_BYTES : PACKING_4_BYTES;
    return PACKING_ANY;
}

static uint32_t byte_order(const Image *image)
{
    uint32_t selector = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const DeviceAddress address = image->components[i].grid.address;
        if (address)
            selector |= i << 4 * ((address - first_byte(image)) & 3);
    }
    return selector;
}

/* From 0 at the first of the two pixels that share a chroma sample to 1 at the second. */
static float site_of(const Axis *chroma, const Axis *luma)
{
    return (float)av_clipd((chroma->origin - luma->origin) / luma->spacing, 0, 1);
}

static int set_matrices(ColourParams *params, const Image *in, const Image *out, void *log)
{
    Matrix enter = matrix_identity();
    Matrix leave = enter;
    if (params->op_count || in->model != out->model) {
        int status = model_from_rgb(in->model, &enter, log);
        if (status < 0 || (status = model_from_rgb(out->model, &leave, log)) < 0)
            return status;
        enter = matrix_inverse(enter);
    }
    for (int i = 0; i < 9; i++)
        enter.at[i / 3][i % 3] /= in->components[i % 3].scale;
    if (!params->op_count)
        leave = matrix_product(leave, enter);
    for (int i = 0; i < 3; i++) {
        const Coding coding = image_coding(out, i);
        for (int k = 0; k < 3; k++) {
            params->enter[i][k] = (float)enter.at[i][k];
            params->leave[i][k] = (float)(leave.at[i][k] * coding.gain);
        }
        params->leave[i][3] = (float)coding.bias;
        params->zero[i] = (float)in->components[i].zero;
    }
    return 0;
}

int colour_stage_run(GpuStream *stream, const ColourProgram *program, const Image *in, const Image *out, bool dither)
{
    const Component *luma = &out->components[0];
    const Component *chroma = &out->components[1];
    const bool keeps_alpha = in->layout.has_alpha && out->layout.has_alpha;
    ColourParams params = {.in_packing = packing_of(in),
                           .out_packing = packing_of(out),
                           .in_bytes = in->layout.bytes,
                           .in_mask = image_mask(in),
                           .out_order = byte_order(out),
                           .width = luma->x.count,
                           .height = luma->y.count,
                           .chroma_height = chroma->y.count,
                           .quantiser = image_quantiser(out, dither),
                           .site_x = site_of(&chroma->x, &luma->x),
                           .site_y = site_of(&chroma->y, &luma->y),
                           .alpha_gain = keeps_alpha ? (float)(1 / in->components[ALPHA].scale) : 0,
                           .alpha_bias = keeps_alpha ? 0 : 1,
                           .op_count = program->op_count};
    for (int i = 0; i < 4; i++) {
        if (i != ALPHA || keeps_alpha)
            params.in[i] = in->components[i].grid;
        params.out[i] = out->components[i].grid;
    }
    memcpy(params.ops, program->ops, program->op_count * sizeof(*params.ops));
    const int status = set_matrices(&params, in, out, stream->log);
    if (status < 0)
        return status;

    static const GpuKernel *const kernels[] = {&GPU_KERNEL(colour_444), &GPU_KERNEL(colour_422),
                                               &GPU_KERNEL(colour_420)};
    const GpuGrid grid = {blocks_for(params.width, COLOUR_THREADS_X * COLOUR_COLUMNS),
                          blocks_for(params.height, COLOUR_THREADS_Y * COLOUR_ROWS), COLOUR_THREADS_X,
                          COLOUR_THREADS_Y};
    return gpu_launch(stream, kernels[out->layout.chroma_shift_x + out->layout.chroma_shift_y], grid, &params);
}
