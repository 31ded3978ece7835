/* Variants: CHROMA_SHIFT_X and CHROMA_SHIFT_Y give the main picture's subsampling. */
#include "blend.h"
#include "samples.cuh"

static constexpr int columns = BLEND_COLUMNS;
static constexpr int rows = BLEND_ROWS;
static constexpr int alpha = 3;
/* Keeps a divisor or a logarithm's argument off zero. */
static constexpr float tiny = 1e-12F;

/* A thread's overlay pixels, after a border of one for chroma that is cosited. */
typedef Floats4 Patch[rows + CHROMA_SHIFT_Y][columns + CHROMA_SHIFT_X];

/* Visits the pixels that count, with their places relative to the thread's first. */
template <typename Visit>
DEVICE void each_pixel(const BlendParams &params, Patch &patch, Visit visit)
{
    UNROLL
    for (int row = -CHROMA_SHIFT_Y; row < rows; row++) {
        UNROLL
        for (int i = -CHROMA_SHIFT_X; i < columns; i++) {
            if ((row >= 0 || params.cosited_y) && (i >= 0 || params.cosited_x))
                visit(patch[row + CHROMA_SHIFT_Y][i + CHROMA_SHIFT_X].value, i, row);
        }
    }
}

/* Gives stored values above black, and alpha from 0 to 1. Past its edges, the overlay repeats them. */
DEVICE void read_overlay(const BlendParams &params, int x, int y, Patch &patch)
{
    const auto column = [&](int i) { return clamp(x + i - params.x, 0, params.overlay_width - 1); };
    const auto line = [&](int row) { return clamp(y + row - params.y, 0, params.overlay_height - 1); };
    const auto keep = [&](float *pixel, int component, uint32_t sample) {
        if (component != alpha)
            pixel[component] = float_from(sample, params.zero[component]);
        else
            pixel[alpha] = params.overlay[alpha].address ? float_from(sample, 0) * params.alpha_gain : 1;
    };
    if (params.pixels) {
        each_pixel(params, patch, [&](float *pixel, int i, int row) {
            const DeviceAddress start = params.pixels + static_cast<int64_t>(line(row)) * params.overlay[0].pitch;
            const uint32_t bytes = pick_bytes(load<uint32_t>(indexed(start, column(i), 4)), 0, params.pixel_order);
            UNROLL
            for (int component = 0; component < 4; component++)
                keep(pixel, component, pick_bytes(bytes, 0, 0x4440 + component));
        });
        return;
    }
    each_pixel(params, patch, [&](float *pixel, int i, int row) {
        UNROLL
        for (int component = 0; component < 4; component++) {
            const SampleGrid &grid = params.overlay[component];
            const int halved = component % alpha ? params.subsampled : 0;
            const DeviceAddress at = indexed(row_address(grid, line(row) >> (halved & CHROMA_SHIFT_Y)),
                                             column(i) >> (halved & CHROMA_SHIFT_X), grid.step);
            uint32_t sample = 0;
            if (grid.address)
                sample = params.overlay_bytes == 1 ? load_unsigned<1>(at) : load_unsigned<2>(at);
            keep(pixel, component, sample & params.overlay_mask);
        }
    });
}

DEVICE bool is_invisible(const BlendParams &params, Patch &patch)
{
    uint32_t alphas = 0;
    uint32_t colours = 0;
    each_pixel(params, patch, [&](const float *pixel, int, int) {
        alphas |= as_bits(pixel[alpha]);
        colours |= as_bits(pixel[0]) | as_bits(pixel[1]) | as_bits(pixel[2]);
    });
    return !alphas && !(params.premultiplied && colours);
}

DEVICE float weighed(const float *weights, const float *pixel)
{
    return weights[0] * pixel[0] + weights[1] * pixel[1] + weights[2] * pixel[2];
}

/* ST 2084 and BT.2100. */
DEVICE float encode(const BlendLight &light, float value)
{
    if (light.encoding == BLEND_TO_PQ) {
        const float power = fast_power(value, 2610.0F / 16384);
        return fast_power((3424 + 77216 * power) * fast_reciprocal(4096 + 76544 * power), 2523.0F / 32);
    }
    if (light.encoding == BLEND_TO_HLG)
        return value <= 1.0F / 12 ? fast_sqrt(3 * value)
                                  : 0.12395743F * fast_log2(12 * value - 0.28466892F) + 0.55991073F;
    return value < light.knee ? value * light.slope
                              : (1 + light.offset) * fast_power(value, fast_reciprocal(light.gamma)) - light.offset;
}

DEVICE void convert_light(const BlendLight &light, bool premultiplied, float *pixel)
{
    const float straighten = premultiplied ? fast_reciprocal(larger(pixel[alpha], tiny)) : 1;
    float linear[3];
    UNROLL
    for (int i = 0; i < 3; i++) {
        const float signal = saturate(weighed(light.to_rgb[i], pixel) * straighten);
        linear[i] = signal < light.knee * light.slope
                        ? signal * fast_reciprocal(light.slope)
                        : fast_power((signal + light.offset) * fast_reciprocal(1 + light.offset), light.gamma);
    }
    UNROLL
    for (int i = 0; i < 3; i++)
        pixel[i] = weighed(light.primaries[i], linear);
    /* Undoes the system gamma of 1.2. */
    const float gain =
        light.encoding == BLEND_TO_HLG ? fast_power(larger(weighed(light.luminance, pixel), tiny), -1.0F / 6) : 1;
    UNROLL
    for (int i = 0; i < 3; i++)
        pixel[i] = encode(light, saturate(pixel[i] * gain));
}

/* Leaves each pixel in the main picture's components, times its alpha. */
DEVICE void convert_overlay(const BlendParams &params, Patch &patch)
{
    const bool through_light = params.light.encoding != BLEND_KEEP_SIGNAL;
    if (through_light)
        each_pixel(params, patch,
                   [&](float *pixel, int, int) { convert_light(params.light, params.premultiplied, pixel); });
    each_pixel(params, patch, [&](float *pixel, int, int) {
        const float cover = pixel[alpha] * params.opacity;
        const float weight = params.premultiplied && !through_light ? params.opacity : cover;
        const Floats4 given = {{pixel[0], pixel[1], pixel[2]}};
        UNROLL
        for (int i = 0; i < 3; i++)
            pixel[i] = weighed(params.leave[i], given.value) * weight + params.leave[i][3] * cover;
        pixel[alpha] = cover;
    });
}

DEVICE float mean_at_site(bool cosited, float before, float first, float second)
{
    return 0.5F * first + 0.25F * (second + (cosited ? before : second));
}

/* One component of the overlay at a chroma sample. */
DEVICE float at_chroma(const BlendParams &params, const Patch &patch, int component, int i, int row)
{
    const auto across = [&](int line) {
        const Floats4 *pixels = &patch[line][i << CHROMA_SHIFT_X];
        return CHROMA_SHIFT_X
                   ? mean_at_site(params.cosited_x, pixels[0].value[component], pixels[CHROMA_SHIFT_X].value[component],
                                  pixels[2 * CHROMA_SHIFT_X].value[component])
                   : pixels[0].value[component];
    };
    return CHROMA_SHIFT_Y ? mean_at_site(params.cosited_y, across(0), across(1), across(2 * CHROMA_SHIFT_Y))
                          : across(row);
}

/* A thread's samples of one component of the main picture. */
template <int Bytes, int ShiftX, int ShiftY>
struct Block {
    Run<Bytes, (columns >> ShiftX)> runs[rows >> ShiftY];
};

/* Calls access(row, address, step, vector, available) for each of a block's rows that the overlay covers. */
template <int ShiftX, int ShiftY, typename Access>
DEVICE void each_row(const BlendParams &params, int component, int x, int y, Access access)
{
    const SampleGrid &grid = params.main[component];
    UNROLL
    for (int row = 0; row < rows >> ShiftY; row++) {
        if (grid.address && y + (row << ShiftY) < params.bottom)
            access(row, indexed(row_address(grid, (y >> ShiftY) + row), x >> ShiftX, grid.step), grid.step,
                   params.main_aligned >> component & 1, (params.right - x + ShiftX) >> ShiftX);
    }
}

/* No thread reads what another writes, so load() is safe although the work is in place. */
template <int Bytes, int ShiftX, int ShiftY>
DEVICE Block<Bytes, ShiftX, ShiftY> read_block(const BlendParams &params, int component, int x, int y)
{
    constexpr int count = columns >> ShiftX;
    Block<Bytes, ShiftX, ShiftY> block = {};
    each_row<ShiftX, ShiftY>(params, component, x, y, [&](int row, DeviceAddress at, int step, bool vector, int left) {
        if (vector && left >= count) {
            block.runs[row] = load_run<Bytes, count>(at);
            return;
        }
        uint32_t samples[count];
        UNROLL
        for (int i = 0; i < count; i++)
            samples[i] = load_unsigned<Bytes>(at + smaller(i, left - 1) * step);
        block.runs[row] = make_run<Bytes>(samples);
    });
    return block;
}

template <int Bytes, int ShiftX, int ShiftY>
DEVICE float value_of(const BlendParams &params, const Block<Bytes, ShiftX, ShiftY> &block, int i, int row)
{
    return float_from(run_sample(block.runs[row], i, params.main_mask), 0) * params.main_gain;
}

/* Adds change(value, i, row) to the samples that the overlay covers. */
template <int Bytes, int ShiftX, int ShiftY, typename Change>
DEVICE void change_block(const BlendParams &params, int component, int x, int y,
                         const Block<Bytes, ShiftX, ShiftY> &block, Change change)
{
    constexpr int count = columns >> ShiftX;
    each_row<ShiftX, ShiftY>(params, component, x, y, [&](int row, DeviceAddress at, int step, bool vector, int left) {
        Rounded codes[count];
        UNROLL
        for (int i = 0; i < count; i++) {
            const float value = value_of(params, block, i, row);
            const bool covered = x + (i << ShiftX) >= params.left;
            codes[i] = quantise(params.quantiser, covered ? value + change(value, i, row) : value, 0,
                                row_term<Bytes>(Quantiser{}, 0));
        }
        store_samples(at, step, vector, left, pack_codes<Bytes>(codes, params.quantiser.shift));
    });
}

template <int Bytes>
DEVICE void blend(const BlendParams &params, int x, int y, Patch &patch)
{
    const auto first = read_block<Bytes, 0, 0>(params, 0, x, y);
    const auto second = read_block<Bytes, CHROMA_SHIFT_X, CHROMA_SHIFT_Y>(params, 1, x, y);
    const auto third = read_block<Bytes, CHROMA_SHIFT_X, CHROMA_SHIFT_Y>(params, 2, x, y);
    const auto alphas = read_block<Bytes, 0, 0>(params, alpha, x, y);
    const auto pixel = [&](int i, int row) { return patch[row + CHROMA_SHIFT_Y][i + CHROMA_SHIFT_X].value; };

    /* Where the main picture is transparent, its colour counts for less. */
    const bool straightens = params.main[alpha].address && !params.main_premultiplied;
    const auto over = [&](float value, float colour, float cover, auto main_alpha) {
        const float change = colour - cover * value;
        return straightens ? change * fast_reciprocal(larger(cover + (1 - cover) * main_alpha(), tiny)) : change;
    };
    change_block(params, 0, x, y, first, [&](float value, int i, int row) {
        return over(value, pixel(i, row)[0], pixel(i, row)[alpha], [&] { return value_of(params, alphas, i, row); });
    });
    UNROLL
    for (int component = 1; component < alpha; component++) {
        change_block(params, component, x, y, component == 1 ? second : third, [&](float value, int i, int row) {
            return over(
                value, at_chroma(params, patch, component, i, row), at_chroma(params, patch, alpha, i, row), [&] {
                    const auto across = [&](int line) {
                        return value_of(params, alphas, i << CHROMA_SHIFT_X, line) +
                               value_of(params, alphas, (i << CHROMA_SHIFT_X) + CHROMA_SHIFT_X, line);
                    };
                    return 0.25F * (across(row) + (CHROMA_SHIFT_Y && y + 1 < params.bottom ? across(1) : across(row)));
                });
        });
    }
    change_block(params, alpha, x, y, alphas,
                 [&](float value, int i, int row) { return pixel(i, row)[alpha] * (1 - value); });
}

KERNEL(KERNEL_NAME, BlendParams, BLEND_THREADS_X *BLEND_THREADS_Y, 4)
{
    const int x = (params.left & -columns) + (block_x() * BLEND_THREADS_X + thread_x()) * columns;
    const int y = params.top + (block_y() * BLEND_THREADS_Y + thread_y()) * rows;
    if (x >= params.right || y >= params.bottom)
        return;
    Patch patch = {};
    read_overlay(params, x, y, patch);
    if (is_invisible(params, patch))
        return;
    convert_overlay(params, patch);
    if (params.quantiser.bytes == 1)
        blend<1>(params, x, y, patch);
    else
        blend<2>(params, x, y, patch);
}
