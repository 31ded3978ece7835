/* Takes the local mean out of a tile of a small plane, and adds the patches that start there to the moments. Each
 * thread has one moment. */
#include "speed.cuh"

constexpr int THREADS = 32 * SPEED_MOMENTS_WARPS;
constexpr int OVERLAP = SPEED_PATCH_SIDE - 1;
constexpr int COLUMNS = SPEED_TILE_COLUMNS + OVERLAP;
constexpr int ROWS = SPEED_TILE_ROWS + OVERLAP;
constexpr int PITCH = 37; /* spreads a patch over the banks */
static_assert(COLUMNS * ROWS <= THREADS, "a thread for each value");

DEVICE int mirrored(int index, int count)
{
    return index < 0 ? -index : index < count ? index : 2 * (count - 1) - index;
}

DEVICE float detail_at(const SpeedMomentsParams &params, int x, int y)
{
    constexpr int centre = SPEED_MAX_MEAN_TAPS / 2;
    const SpeedPlanes &small = params.small;
    const auto blurred = [&](auto value_at) {
        float sum = params.mean_weights[centre] * value_at(0);
        UNROLL
        for (int i = 1; i <= centre; i++) {
            if (i == 1 || i <= params.mean_radius)
                sum += params.mean_weights[centre + i] * (value_at(-i) + value_at(i));
        }
        return sum;
    };
    const auto value = [&](int dx, int dy) {
        return load_float(
            value_address(small, block_z(), mirrored(x + dx, small.width), mirrored(y + dy, small.height)));
    };
    return value(0, 0) - blurred([&](int dx) { return blurred([&](int dy) { return value(dx, dy); }); });
}

/* Where a patch's value lies in the tile. The constant is below the tile's own rows. */
DEVICE int place_of(int value)
{
    return value == SPEED_PATCH ? ROWS * PITCH : value / SPEED_PATCH_SIDE * PITCH + value % SPEED_PATCH_SIDE;
}

KERNEL(KERNEL_NAME, SpeedMomentsParams, THREADS, 2)
{
    SHARED(double, tile, (ROWS + SPEED_TILE_ROWS) * PITCH);
    const SpeedPlanes &detail = params.detail;
    const int index = thread_y() * 32 + thread_x();
    const int left = block_x() * SPEED_TILE_COLUMNS;
    const int top = block_y() * SPEED_TILE_ROWS;
    const int columns = smaller(SPEED_TILE_COLUMNS, detail.width - OVERLAP - left);
    const int rows = smaller(SPEED_TILE_ROWS, detail.height - OVERLAP - top);

    const int x = index % COLUMNS;
    const int y = index / COLUMNS;
    if (x < columns + OVERLAP && y < rows + OVERLAP) {
        const float value = detail_at(params, left + x, top + y);
        tile[y * PITCH + x] = value;
        if ((x >= OVERLAP || !left) && (y >= OVERLAP || !top))
            store_unsigned<4>(value_address(detail, block_z(), left + x, top + y), as_bits(value));
    }
    if (y < SPEED_TILE_ROWS)
        tile[(ROWS + y) * PITCH + x] = 1;
    barrier();
    if (index >= SPEED_MOMENTS)
        return;

    const int i = static_cast<int>((fast_sqrt(8 * index + 2) - 1) / 2);
    const double *first = tile + place_of(i);
    const double *second = tile + place_of(index - i * (i + 1) / 2);
    double sum = 0;
    for (int row = 0; row < rows; row++) {
        UNROLL_BY(8)
        for (int column = 0; column < columns; column++)
            sum += first[row * PITCH + column] * second[row * PITCH + column];
    }
    atomic_add(moment_address(params.results, block_z(), index),
               static_cast<int64_t>(nearest_even(sum * params.units_per_position)));
}
