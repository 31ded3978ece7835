/* A thread makes a square tile of one component. Each path has a weight for each sample: less the further its corner
 * is, the worse it fits the tile's cell, and the more its two ends differ around the sample. */
#include "between.cuh"
#include "kernels/lib/samples.cuh"

constexpr int TAPS = 4;
constexpr float SHARPNESS = 0.7F;       /* more than Catmull-Rom's 0.5, since the mix softens */
constexpr float NOISE = 2;              /* in 8-bit codes */
constexpr float STANDING_WEIGHT = 0.6F; /* where the outer lattices have 1, and the middle one 2 */

/* Together they make up for the 2^-149 of raw samples. */
constexpr float GAIN_ACROSS = 0x1p100F;
constexpr float GAIN_DOWN = 0x1p49F;

struct Taps {
    int first;
    float weight[TAPS];
};

DEVICE Taps cubic_taps(float shift, float gain)
{
    const float whole = round_down(shift);
    const float t = shift - whole;
    const float outer[] = {-SHARPNESS * t * (1 - t) * (1 - t), -SHARPNESS * t * t * (1 - t)};
    const float eased = t * t * (3 - 2 * t);
    return {static_cast<int>(whole) - 1,
            {gain * outer[0], gain * (1 - eased - outer[1]), gain * (eased - outer[0]), gain * outer[1]}};
}

template <int Side>
struct Tile {
    float at[Side][Side];
    float inside_x[Side], inside_y[Side]; /* nearly 0 for what lies beyond the picture, and otherwise 1 */
};

DEVICE float insideness(float place, int size)
{
    return larger(saturate(smaller(place + 1, static_cast<float>(size) - place)), 0x1p-8F);
}

template <int Side>
DEVICE Tile<Side> fetch(const RenderParams &params, const RenderComponent &component, int frame, Point corner, float x,
                        float y)
{
    const SampleGrid &grid = component.from[frame];
    const Taps across = cubic_taps(x, GAIN_ACROSS);
    const Taps down = cubic_taps(y, GAIN_DOWN);
    uint32_t columns[Side + TAPS - 1];
    UNROLL
    for (int i = 0; i < Side + TAPS - 1; i++)
        columns[i] = clamp(corner.x + across.first + i, 0, component.width - 1);
    Tile<Side> tile = {};
    UNROLL
    for (int row = 0; row < Side + TAPS - 1; row++) {
        const DeviceAddress start = row_address(grid, clamp(corner.y + down.first + row, 0, component.height - 1));
        float samples[Side + TAPS - 1];
        UNROLL
        for (int i = 0; i < Side + TAPS - 1; i++) {
            const uint32_t stored = load_unsigned<SAMPLE_BYTES>(indexed(start, columns[i], grid.step));
            samples[i] = raw_sample(SAMPLE_BYTES == 1 ? stored : stored & params.mask);
        }
        UNROLL
        for (int i = 0; i < Side; i++) {
            float sum = 0;
            UNROLL
            for (int k = 0; k < TAPS; k++)
                sum += samples[i + k] * raw_weight(across.weight[k]);
            UNROLL
            for (int k = 0; k < TAPS; k++) {
                if (row - k >= 0 && row - k < Side)
                    tile.at[row - k][i] += sum * down.weight[k];
            }
        }
    }
    UNROLL
    for (int i = 0; i < Side; i++) {
        tile.inside_x[i] = insideness(static_cast<float>(corner.x + i) + x, component.width);
        tile.inside_y[i] = insideness(static_cast<float>(corner.y + i) + y, component.height);
    }
    return tile;
}

/* By 1 1 1 each way, within the tile. It comes out 9 times as large. */
template <int Side>
DEVICE void smooth(float (&values)[Side][Side])
{
    float across[Side][Side];
    UNROLL
    for (int i = 0; i < Side * Side; i++) {
        const int x = i % Side, y = i / Side;
        across[y][x] = values[y][larger(x - 1, 0)] + values[y][x] + values[y][smaller(x + 1, Side - 1)];
    }
    UNROLL
    for (int i = 0; i < Side * Side; i++) {
        const int x = i % Side, y = i / Side;
        values[y][x] = across[larger(y - 1, 0)][x] + across[y][x] + across[smaller(y + 1, Side - 1)][x];
    }
}

/* From 1 at a lattice's corner to 0 at the next. */
DEVICE float nearness(int sample, float cells, int corner, int period)
{
    const float away = (static_cast<float>(sample) + 0.5F) * cells - static_cast<float>(corner);
    return saturate(1 - magnitude(away) * fast_reciprocal(static_cast<float>(period)));
}

template <int Side>
struct Mix {
    float sums[Side][Side], totals[Side][Side];
};

template <int Side>
DEVICE void add_path(Mix<Side> &mix, const RenderParams &params, const RenderComponent &component, Point corner,
                     Node node, Words2 path, float weight)
{
    const float x = static_cast<float>(unpacked(path.word[0]).x) * component.step_x;
    const float y = static_cast<float>(unpacked(path.word[0]).y) * component.step_y;
    const float share = static_cast<float>(path.word[1] >> 16) / WHOLE_SHARE;
    const float back_x =
        -params.time * x - static_cast<float>(static_cast<signed char>(path.word[1])) * component.step_x;
    const float back_y =
        -params.time * y - static_cast<float>(static_cast<signed char>(path.word[1] >> 8)) * component.step_y;
    const Tile<Side> a = fetch<Side>(params, component, 0, corner, back_x, back_y);
    const Tile<Side> b = fetch<Side>(params, component, 1, corner, back_x + x, back_y + y);
    float unlike[Side][Side], values[Side][Side], near_x[Side], near_y[Side];
    UNROLL
    for (int i = 0; i < Side * Side; i++) {
        const int column = i % Side, row = i / Side;
        const float in_a = a.inside_x[column] * a.inside_y[row];
        const float in_b = b.inside_x[column] * b.inside_y[row];
        const float change = b.at[row][column] - a.at[row][column];
        values[row][column] =
            a.at[row][column] + change * share * in_b * fast_reciprocal(share * in_b + (1 - share) * in_a);
        unlike[row][column] = magnitude(change);
    }
    smooth(unlike);
    UNROLL
    for (int i = 0; i < Side; i++) {
        near_x[i] = nearness(corner.x + i, component.cells_x, node.corner.x, node.period) * weight;
        near_y[i] = nearness(corner.y + i, component.cells_y, node.corner.y, node.period);
    }
    UNROLL
    for (int i = 0; i < Side * Side; i++) {
        const int column = i % Side, row = i / Side;
        const float own = near_x[column] * near_y[row] * fast_rsqrt(unlike[row][column] * params.to_8_bits + 9 * NOISE);
        mix.sums[row][column] += own * values[row][column];
        mix.totals[row][column] += own;
    }
}

template <int Side>
DEVICE void render(const RenderParams &params, const RenderComponent &component)
{
    const Point corner = (own_cell() - Point{0, component.first_block_row * MOTION_THREADS_Y}) * Side;
    if (corner.x >= component.width || corner.y >= component.height)
        return;
    const Point cell = {static_cast<int>(static_cast<float>(corner.x) * component.cells_x),
                        static_cast<int>(static_cast<float>(corner.y) * component.cells_y)};
    const uint64_t misfits = load_64(cell_address(params.misfits, cell));
    Mix<Side> mix = {};
    const bool repeats = is_cut(params.cut_score, params.cut_threshold);
    const uint32_t standing_share = share_bits(repeats ? static_cast<float>(params.time > 0.5F) : params.time);
    UNROLL_BY(1)
    for (int i = repeats ? STANDING : 0; i <= STANDING; i++) {
        const bool stands = i == STANDING;
        const Node node = node_of(cell, i);
        const Words2 path = load<Words2>(cell_address(params.paths, node.corner));
        /* The weight goes by the root of the cost. */
        const float fitness = fast_exp2(static_cast<float>(misfit_in(misfits, i)) * (-0.5F / MISFIT_STEPS));
        add_path(mix, params, component, corner, {node.corner, stands ? 1 << 30 : node.period},
                 {{either(stands, path.word[0], 0), either(stands, path.word[1], standing_share)}},
                 fitness * (stands       ? STANDING_WEIGHT
                            : i / 4 == 1 ? 2
                                         : 1));
    }
    UNROLL
    for (int i = 0; i < Side * Side; i++) {
        const int column = i % Side, row = i / Side;
        const float value = mix.sums[row][column] * fast_reciprocal(mix.totals[row][column]) * params.to_code;
        /* Adding 2^23 leaves the code in the low bits. */
        const uint32_t code = as_bits(smaller(larger(value, 0.0F), params.highest_code) + whole_origin) & 0xFFFF;
        if (corner.x + column < component.width && corner.y + row < component.height)
            store_unsigned<SAMPLE_BYTES>(
                indexed(row_address(component.to, corner.y + row), corner.x + column, component.to.step),
                code << params.shift);
    }
}

KERNEL(KERNEL_NAME, RenderParams, MOTION_THREADS_X *MOTION_THREADS_Y, 8)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < 4; i++)
        index = block_y() >= params.components[i].first_block_row ? i : index;
    const RenderComponent &component = params.components[index];
    if (component.tile == 2)
        render<2>(params, component);
    else
        render<4>(params, component);
}
