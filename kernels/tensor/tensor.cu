#include "kernels/lib/samples.cuh"
#include "tensor.h"

static constexpr int rows = TENSOR_ROWS;

/* These two make up for raw_sample()'s factor of 2^-149. */
static constexpr float weight_scale = 0x1p100F;
static constexpr float result_scale = 0x1p49F;

DEVICE int64_t centre_of(const TensorAxis &axis, int pixel)
{
    return axis.origin + pixel * axis.advance;
}

/* Samples outside the picture are left out, and the others' weights make up for them. */
DEVICE int first_sample(const TensorAxis &axis, int pixel)
{
    return larger(static_cast<int>((centre_of(axis, pixel) - axis.radius) >> 32) + 1, 0);
}

DEVICE int last_sample(const TensorAxis &axis, int pixel)
{
    return smaller(static_cast<int>((centre_of(axis, pixel) + axis.radius - 1) >> 32), axis.last);
}

/* How far a sample is past a pixel's centre. The two parts keep it precise however far it has come. */
struct Distance {
    float whole, fraction;
};

DEVICE Distance distance_to(const TensorAxis &axis, int pixel, int sample)
{
    const int64_t centre = centre_of(axis, pixel);
    return {static_cast<float>(sample - static_cast<int>(centre >> 32)),
            float_from(static_cast<uint32_t>(centre) >> 9, 0) * -0x1p-23F};
}

/* Gives the sample's weight, and moves on to the next sample. */
DEVICE float take_weight(Distance &distance, float slope)
{
    const float weight = saturate(1 - magnitude(distance.whole + distance.fraction) * slope);
    distance.whole += 1;
    return weight;
}

/* Adjacent columns of a window, which are read together. */
template <int Width>
struct Strip {
    int start;
    uint32_t offsets[Width]; /* in columns */
    float weights[Width];
};

/* The columns from `left` on. At the picture's edge the strip moves back, so that it can be read whole. */
template <int Width>
DEVICE Strip<Width> strip_from(const TensorAxis &axis, int pixel, int left)
{
    Strip<Width> strip;
    strip.start = larger(smaller(left, axis.last + 1 - Width), 0);
    Distance distance = distance_to(axis, pixel, strip.start);
    UNROLL
    for (int i = 0; i < Width; i++) {
        const float weight = take_weight(distance, axis.slope) * weight_scale;
        strip.offsets[i] = smaller(i, axis.last);
        strip.weights[i] = strip.start + i >= left && i <= axis.last ? weight : 0;
    }
    return strip;
}

/* Weighs the strip's rows for each of the thread's pixels. Component 0 goes alone; 1 and 2, which lie on the same
 * sites, go together. `Dense` promises that their samples are adjacent, in order, and as many as the strip's. */
template <int Bytes, int First, bool Dense, int Width>
DEVICE void sum_strip(const TensorItem &item, const Strip<Width> &strip, int y, float (&sums)[rows][First + 1],
                      float (&heights)[rows])
{
    constexpr int count = First + 1;
    const TensorAxis &down = item.y[First];
    const SampleGrid *grids = item.grids + First;
    const int top = first_sample(down, y);
    DeviceAddress lines[count];
    UNROLL
    for (int k = 0; k < count; k++)
        lines[k] = indexed(row_address(grids[k], top), strip.start, grids[k].step);
    Distance distances[rows];
    UNROLL
    for (int row = 0; row < rows; row++) {
        distances[row] = distance_to(down, y + row, top);
        heights[row] = 0;
    }

    UNROLL_BY(4)
    for (int remaining = last_sample(down, y + rows - 1) - top; remaining >= 0; remaining--) {
        float across[count] = {};
        UNROLL
        for (int i = 0; i < Width * count; i++) {
            const int k = i % count;
            const uint32_t sample = load_unsigned<Bytes>(Dense ? lines[0] + i * Bytes
                                                               : lines[k] + strip.offsets[i / count] * grids[k].step);
            across[k] += raw_sample(Bytes == 1 ? sample : sample & item.mask) * raw_weight(strip.weights[i / count]);
        }
        UNROLL
        for (int k = 0; k < count; k++)
            lines[k] += grids[k].pitch;
        UNROLL
        for (int row = 0; row < rows; row++) {
            const float weight = take_weight(distances[row], down.slope);
            heights[row] += weight;
            UNROLL
            for (int k = 0; k < count; k++)
                sums[row][k] += across[k] * weight;
        }
    }
}

template <int Bytes, int First>
DEVICE void resample(const TensorItem &item, int x, int y, float (&samples)[rows][3])
{
    constexpr int count = First + 1;
    constexpr int strip_width = TENSOR_STRIP_SAMPLES / count;
    const int right = last_sample(item.x[First], x);
    int left = first_sample(item.x[First], x);
    float width = 0;
    float heights[rows];
    UNROLL_BY(1)
    do {
        const Strip<strip_width> strip = strip_from<strip_width>(item.x[First], x, left);
        UNROLL
        for (int i = 0; i < strip_width; i++)
            width += strip.weights[i];
        float sums[rows][count] = {};
        if (item.dense[First])
            sum_strip<Bytes, First, true>(item, strip, y, sums, heights);
        else
            sum_strip<Bytes, First, false>(item, strip, y, sums, heights);
        UNROLL
        for (int i = 0; i < rows * count; i++)
            samples[i / count][First + i % count] += sums[i / count][i % count];
        left += strip_width;
    } while (left <= right);

    UNROLL
    for (int i = 0; i < rows * count; i++)
        samples[i / count][First + i % count] *=
            result_scale * fast_reciprocal(width / weight_scale * heights[i / count]);
}

template <int Bytes>
DEVICE void read_samples(const TensorItem &item, int x, int y, float (&samples)[rows][3])
{
    resample<Bytes, 0>(item, x, y, samples);
    if (item.grids[1].address)
        resample<Bytes, 1>(item, x, y, samples);
}

DEVICE void store_pixel(const TensorParams &params, DeviceAddress address, const float (&colour)[3])
{
    UNROLL
    for (int i = 0; i < 3; i++, address += params.channel_step) {
        const float value = colour[i] * params.gain[i] + params.bias[i];
        if (params.element_bytes == 4)
            store_unsigned<4>(address, as_bits(value));
        if (params.element_bytes == 2)
            store_unsigned<2>(address, pack_halves(value, 0) & 0xFFFF);
        if (params.element_bytes == 1)
            store_unsigned<1>(address, as_bits(value + whole_origin) & 0xFF);
    }
}

KERNEL(KERNEL_NAME, TensorParams, TENSOR_THREADS_X *TENSOR_THREADS_Y, 7)
{
    const TensorItem &item = params.items[block_z()];
    const int x = block_x() * TENSOR_THREADS_X + thread_x();
    const int y = (block_y() * TENSOR_THREADS_Y + thread_y()) * rows;
    if (x >= params.width)
        return;

    float samples[rows][3] = {};
    const int picture_x = x - item.left;
    const int picture_y = y - item.top;
    const bool within_columns = picture_x >= 0 && picture_x < item.width;
    if (within_columns && picture_y > -rows && picture_y < item.height) {
        if (item.bytes == 1)
            read_samples<1>(item, picture_x, picture_y, samples);
        else
            read_samples<2>(item, picture_x, picture_y, samples);
    }

    const DeviceAddress start = params.address + block_z() * params.item_step;
    UNROLL
    for (int row = 0; row < rows; row++) {
        const bool inside = within_columns && picture_y + row >= 0 && picture_y + row < item.height;
        float colour[3];
        UNROLL
        for (int i = 0; i < 3; i++) {
            const float *weights = item.matrix[i];
            const float *pixel = samples[row];
            const float value = weights[3] + weights[0] * pixel[0] + weights[1] * pixel[1] + weights[2] * pixel[2];
            colour[i] = inside ? saturate(value) : params.fill[i];
        }
        if (y + row < params.height)
            store_pixel(params, indexed(start, (y + row) * params.width + x, params.pixel_step), colour);
    }
}
