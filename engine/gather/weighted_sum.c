#include "weighted_sum.h"

#include <libavutil/mem.h>

#include "engine/gpu_filter.h"
#include "kernels/gather/weighted_sum.h"

/* raw_sample() is 2^-149 of a sample, so the largest weight is brought to this power of two. */
#define WEIGHT_EXPONENT 100
#define SAMPLE_EXPONENT (-149)

DECLARE_GPU_KERNEL(weighted_sum_8);
DECLARE_GPU_KERNEL(weighted_sum_16);

static uint32_t summed_bits(const Image *image, const GpuPicture *picture, int plane, unsigned components)
{
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) {
        const Component *own = &image->components[i];
        if (!own->grid.step || own->plane != plane || !(components >> i & 1))
            continue;
        for (size_t at = own->grid.address - picture->planes[plane]; at < sizeof(bits); at += own->grid.step)
            bits |= (image->layout.bytes == 1 ? 0xFFU : 0xFFFFU) << 8 * at;
    }
    return bits;
}

static GpuGrid list_planes(SumParams *params, const Image *image, const AVFrame *output, const Weights *weights)
{
    const GpuPicture picture = gpu_picture_of(output);
    const PlaneSizes sizes = plane_sizes(picture.format, picture.width, picture.height);
    GpuGrid grid = {0, 0, SUM_THREADS_X, SUM_THREADS_Y};
    for (int i = 0; i < 4; i++) {
        const uint32_t summed = summed_bits(image, &picture, i, weights->components);
        params->planes[i] = (SumPlane){.address = picture.planes[i],
                                       .pitch = picture.pitches[i],
                                       .row_bytes = sizes.row_bytes[i],
                                       .rows = sizes.rows[i],
                                       .first_block_row = i < sizes.count ? grid.blocks_y : INT32_MAX,
                                       .term_count = summed ? weights->count : 0,
                                       .summed = summed};
        grid.blocks_x = FFMAX(grid.blocks_x, blocks_for(sizes.row_bytes[i], SUM_THREADS_X * VECTOR_ALIGNMENT));
        grid.blocks_y += blocks_for(sizes.rows[i], SUM_THREADS_Y);
    }
    return grid;
}

/* Returns the power of two that the weights were raised by. */
static int list_terms(SumTerm (*terms)[4], const Turn *turn, int distance, const Weights *weights)
{
    float largest = 0;
    for (int n = 0; n < weights->count; n++)
        largest = fmaxf(largest, fabsf(weights->each[n]));
    const int raised = largest > 0 ? WEIGHT_EXPONENT - ilogbf(largest) : WEIGHT_EXPONENT;
    for (int n = 0; n < weights->count; n++) {
        const AVFrame *frame = turn_nearest(turn, distance + n)->inputs[0];
        const float weight = ldexpf(weights->each[n], raised);
        for (int i = 0; i < 4; i++)
            terms[n][i] = (SumTerm){(DeviceAddress)frame->data[i], frame->linesize[i], weight};
    }
    return raised;
}

int weighted_sum(const Turn *turn, int distance, const Weights *weights, GpuBuffer *table, const AVFrame *output)
{
    GpuStream *stream = &turn->gpu->stream;
    const Image image = image_of_frame(output);
    const Layout *layout = &image.layout;
    SumParams params = {
        .highest_code = (float)((1 << layout->depth) - 1), .mask = image_mask(&image), .shift = layout->shift};
    SumTerm(*terms)[4] =
        weights->count > SUM_LISTED_PICTURES ? av_malloc_array(weights->count, sizeof(*terms)) : params.terms;
    if (!terms)
        return AVERROR(ENOMEM);
    const int unit = list_terms(terms, turn, distance, weights) + SAMPLE_EXPONENT + layout->shift;
    /* Sums of whole numbers are moved off a tie, but not as far as the next one. */
    params.start = weights->rounds_half_up ? ldexpf(0.25F, unit) : 0;
    params.factor = ldexpf(weights->factor, -unit);

    int status = 0;
    if (terms != params.terms) {
        status = gpu_buffer_write(stream, table, terms, weights->count * sizeof(*terms));
        params.table = table->address;
        av_free(terms);
    }
    const GpuKernel *kernel = layout->bytes == 1 ? &GPU_KERNEL(weighted_sum_8) : &GPU_KERNEL(weighted_sum_16);
    return status < 0 ? status : gpu_launch(stream, kernel, list_planes(&params, &image, output, weights), &params);
}
