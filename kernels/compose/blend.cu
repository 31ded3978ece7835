/* Variants: CHROMA_SHIFT_X and CHROMA_SHIFT_Y give the main picture's subsampling.
 *
 * Most overlays are small, so the time is that of one thread. It therefore has only one column of two pixels, starts
 * all its loads at once, and gets its neighbours' pixels by shuffles. */
#include "blend_light.cuh"
#include "kernels/lib/samples.cuh"

static constexpr int rows = BLEND_ROWS;
static constexpr int chroma_rows = rows >> CHROMA_SHIFT_Y;
/* Two threads that share a chroma sample take one of its components each. */
static constexpr int chroma_components = 2 >> CHROMA_SHIFT_X;

DEVICE DeviceAddress sample_at(const SampleGrid &grid, int x, int y)
{
    return indexed(row_address(grid, y), x, grid.step);
}

/* A sample of either size, with its neighbour if it is a byte. A choice of loads would make them wait for each other.
 */
struct Sample {
    DeviceAddress address;
    uint32_t bits;
};

/* No thread uses what another writes, so load() is safe although the work is in place. */
DEVICE Sample read_sample(const SampleGrid &grid, int x, int y)
{
    const DeviceAddress address = sample_at(grid, x, y);
    return {address, load_unsigned<2>(address & ~DeviceAddress{1})};
}

DEVICE uint32_t stored_value(const Sample &sample, uint32_t mask)
{
    return pick_bytes(sample.bits, 0, 0x4410 + (sample.address & 1)) & mask;
}

/* Gives stored values above black, and alpha from 0 to 1. Past its edges, the overlay repeats them. */
template <int Count>
DEVICE void read_overlay(const BlendParams &params, int x, int top, Floats4 (&pixels)[Count])
{
    const int column = clamp(x - params.x, 0, params.overlay_width - 1);
    const auto line = [&](int row) { return clamp(top + row - params.y, 0, params.overlay_height - 1); };
    uint32_t samples[Count][4] = {};
    if (params.pixels) {
        const SampleGrid grid = {params.pixels, params.overlay[0].pitch, 4};
        each<Count>([&](int row) {
            const uint32_t bytes =
                pick_bytes(load<uint32_t>(sample_at(grid, column, line(row))), 0, params.pixel_order);
            each<4>([&](int i) { samples[row][i] = pick_bytes(bytes, 0, 0x4440 + i); });
        });
    } else {
        each<4 * Count>([&](int i) {
            const int halved = i % 4 % alpha ? params.subsampled : 0;
            const Sample sample = read_sample(params.overlay[i % 4], column >> (halved & CHROMA_SHIFT_X),
                                              line(i / 4) >> (halved & CHROMA_SHIFT_Y));
            samples[i / 4][i % 4] = stored_value(sample, params.overlay_mask);
        });
    }
    each<Count>([&](int row) {
        each<3>([&](int i) { pixels[row].value[i] = float_from(samples[row][i], params.zero[i]); });
        pixels[row].value[alpha] = float_from(samples[row][alpha], 0) * params.alpha_gain + params.alpha_bias;
    });
}

template <int Count>
DEVICE bool is_visible(const BlendParams &params, const Floats4 (&pixels)[Count])
{
    uint32_t alphas = 0;
    uint32_t colours = 0;
    each<4 * Count>([&](int i) { (i % 4 == alpha ? alphas : colours) |= as_bits(pixels[i / 4].value[i % 4]); });
    return alphas || (params.premultiplied && colours);
}

/* Leaves each pixel in the main picture's components, times its alpha. */
template <int Count>
DEVICE void convert_overlay(const BlendParams &params, Floats4 (&pixels)[Count])
{
    const bool through_light = params.light.encoding != BLEND_KEEP_SIGNAL;
    if (through_light) {
        decode_light<false>(params.light, params.premultiplied, pixels);
        encode_light(params.light, pixels, [](float light) { return pq_signal(light); });
    }
    each<Count>([&](int row) {
        const Floats4 given = pixels[row];
        const float cover = given.value[alpha] * params.opacity;
        const float weight = params.premultiplied && !through_light ? params.opacity : cover;
        each<3>([&](int i) {
            pixels[row].value[i] = weighed(params.leave[i], given.value) * weight + params.leave[i][3] * cover;
        });
        pixels[row].value[alpha] = cover;
    });
}

DEVICE float mean_at_site(bool cosited, float before, float first, float second)
{
    return 0.5F * first + 0.25F * (second + (cosited ? before : second));
}

/* From a value for each thread to its mean at the site of the thread's chroma sample. */
DEVICE float mean_across(bool cosited, float value)
{
    const int first = thread_x() & ~1;
    const auto at = [&](int lane) { return from_lane(value, lane & (BLEND_THREADS_X - 1)); };
    return CHROMA_SHIFT_X ? mean_at_site(cosited, at(first - 1), at(first), at(first + 1)) : value;
}

DEVICE float value_of(const BlendParams &params, const Sample &sample)
{
    return float_from(stored_value(sample, params.main_mask), 0) * params.main_gain;
}

/* Where the main picture is less than opaque, its colour counts for less. */
DEVICE void write_over(const BlendParams &params, const Sample &sample, float colour, float cover, float opaque)
{
    const float value = value_of(params, sample);
    const float gain = opaque < 1 ? fast_reciprocal(larger(opaque + (1 - opaque) * cover, tiny)) : 1;
    const float mixed = value + (colour - cover * value) * gain;
    const Rounded code = quantise(params.quantiser, mixed, 0, row_term<2>(Quantiser{}, 0));
    const uint32_t stored = pack_codes<2, 1>({code}, params.quantiser.shift).word[0];
    if (params.quantiser.bytes == 1)
        store_unsigned<1>(sample.address, stored & 0xFF);
    else
        store_unsigned<2>(sample.address, stored & 0xFFFF);
}

/* The plain case has no alpha in the main picture, and needs no row above the thread's own. */
template <bool Plain>
DEVICE void blend(const BlendParams &params, int x, int y, bool writes)
{
    constexpr int border = Plain ? 0 : CHROMA_SHIFT_Y;
    const int column = clamp(x, params.left, params.right - 1);
    const auto line = [&](int row) { return smaller(y + row, params.bottom - 1); };
    const auto is_second = [&](int i) { return CHROMA_SHIFT_X ? x & 1 : i; };
    const bool has_alpha = !Plain && params.main[alpha].address;
    Sample lumas[rows];
    Sample chromas[chroma_rows][chroma_components];
    Sample alphas[rows] = {};
    each<rows>([&](int row) { lumas[row] = read_sample(params.main[0], column, line(row)); });
    each<chroma_rows * chroma_components>([&](int i) {
        const SampleGrid grid = is_second(i % chroma_components) ? params.main[2] : params.main[1];
        chromas[i / chroma_components][i % chroma_components] =
            read_sample(grid, column >> CHROMA_SHIFT_X, line(i / chroma_components) >> CHROMA_SHIFT_Y);
    });
    if (has_alpha)
        each<rows>([&](int row) { alphas[row] = read_sample(params.main[alpha], column, line(row)); });

    Floats4 pixels[border + rows];
    read_overlay(params, x, y - border, pixels);
    if (!vote(is_visible(params, pixels)))
        return;
    convert_overlay(params, pixels);

    const Floats4 *own = pixels + border;
    const bool straightens = has_alpha && !params.main_premultiplied;
    const auto opaque = [&](int row) { return straightens ? value_of(params, alphas[row]) : 1; };
    each<chroma_rows>([&](int row) {
        const auto at_site = [&](int i) {
            const float down =
                mean_at_site(!Plain && params.cosited_y, pixels[0].value[i], own[0].value[i], own[1].value[i]);
            return mean_across(params.cosited_x, CHROMA_SHIFT_Y ? down : own[row].value[i]);
        };
        const float colours[] = {at_site(1), at_site(2)};
        const float cover = at_site(alpha);
        const float below = straightens ? mean_across(false, 0.5F * (opaque(row) + opaque(row + CHROMA_SHIFT_Y))) : 1;
        if (writes && (x & ~CHROMA_SHIFT_X) < params.right && y + row < params.bottom)
            each<chroma_components>([&](int i) {
                write_over(params, chromas[row][i], is_second(i) ? colours[1] : colours[0], cover, below);
            });
    });
    each<rows>([&](int row) {
        if (!writes || x >= params.right || y + row >= params.bottom)
            return;
        const float cover = own[row].value[alpha];
        write_over(params, lumas[row], own[row].value[0], cover, opaque(row));
        if (has_alpha)
            write_over(params, alphas[row], cover, cover, 1);
    });
}

KERNEL(KERNEL_NAME, BlendParams, BLEND_THREADS_X *BLEND_THREADS_Y, 10)
{
    const int spare = params.cosited_x ? BLEND_SPARE_THREADS : 0;
    const int x = params.left + block_x() * (BLEND_THREADS_X - spare) + thread_x() - spare;
    const int y = params.top + (block_y() * BLEND_THREADS_Y + thread_y()) * rows;
    if (y >= params.bottom)
        return;
    if (params.cosited_y || params.main[alpha].address)
        blend<false>(params, x, y, thread_x() >= spare);
    else
        blend<true>(params, x, y, thread_x() >= spare);
}
