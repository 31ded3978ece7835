/* Gives each calm pixel its contrast, from how often its level and those near it occur in the window around it.
 *
 * A warp walks down a tile. Each thread keeps the histograms of two neighbouring windows in the halves of its own
 * words, so that one addition serves both. They hold only a span of the levels: the grid's first row of blocks takes
 * the darkest span of each tile, and the next row the next, if there is one. */
#include "cambi.cuh"

constexpr int THREADS = 32 * CAMBI_CONTRAST_WARPS;
constexpr int SLOTS = CAMBI_HISTOGRAM_LEVELS + 1;
constexpr uint32_t SPARE_SLOT = SLOTS - 1; /* takes whatever is busy, outside the picture or outside the span */
constexpr int NO_LEVEL = CAMBI_BUSY;
constexpr uint32_t LEFT = 1;
constexpr uint32_t RIGHT = 0x10000;
static_assert(SLOTS <= 256 && THREADS * sizeof(uint32_t) == 256, "see slot_of()");

struct Tile {
    CambiScale scale;
    int x; /* the first of this thread's two columns */
    int top, bottom;
};

/* One walk: the levels that it gives contrasts to, and the rows that have them. */
struct Span {
    int darkest, brightest;
    int first_row, last_row;
};

/* What a thread reads for one move of the windows. With its neighbours, that covers the two rows that change. */
struct Move {
    uint32_t changed[2][4]; /* by the pair of columns: two levels that enter, and two that leave */
    uint32_t centres[2];
};

DEVICE uint32_t level_at(const CambiPlane &plane, int x, int y)
{
    uint32_t level = NO_LEVEL;
    if (static_cast<uint32_t>(x) < static_cast<uint32_t>(plane.width) &&
        static_cast<uint32_t>(y) < static_cast<uint32_t>(plane.height))
        level = load_unsigned<2>(indexed(plane.levels, y * plane.pitch + x, 2));
    return level;
}

DEVICE int least_in_warp(int value)
{
    UNROLL
    for (int distance = 16; distance; distance /= 2)
        value = smaller(value, static_cast<int>(shuffle(value, thread_x() ^ distance)));
    return value;
}

template <typename Visit>
DEVICE void visit_own_levels(const Tile &tile, Visit visit)
{
    const CambiPlane &plane = tile.scale.plane;
    if (tile.x >= plane.width)
        return;
    const uint32_t padding = tile.x + 1 < plane.width ? 0 : CAMBI_BUSY;
    UNROLL_BY(8)
    for (int y = tile.top; y < tile.bottom; y++) {
        const uint32_t pair = load<uint32_t>(indexed(plane.levels, y * plane.pitch + tile.x, 2));
        visit(static_cast<int>(pair & 0xFFFF), y);
        visit(static_cast<int>(pair >> 16 | padding), y);
    }
}

DEVICE int darkest_from(const Tile &tile, int floor)
{
    int darkest = NO_LEVEL;
    visit_own_levels(tile, [&](int level, int) { darkest = smaller(darkest, level >= floor ? level : NO_LEVEL); });
    return least_in_warp(darkest);
}

DEVICE Span span_from(const Tile &tile, int darkest, const CambiContrastParams &params)
{
    const int brightest = smaller(darkest + params.span_levels - 1, params.brightest);
    int first = tile.bottom;
    int last = tile.top;
    visit_own_levels(tile, [&](int level, int y) {
        if (level >= darkest && level <= brightest) {
            first = smaller(first, y);
            last = y;
        }
    });
    return {darkest, brightest, least_in_warp(first), tile.bottom - least_in_warp(tile.bottom - last)};
}

/* Moves before the span's first row fill the windows, so both of their rows enter. */
DEVICE Move read_move(const Tile &tile, const Span &span, int y, int radius)
{
    const int early = smaller(y - span.first_row, 0);
    const int entering = y + radius + early;
    const int leaving = early ? entering + 1 : y > span.first_row ? y - radius - 1 : -1;
    Move move;
    UNROLL
    for (int pair = 0; pair < 2; pair++) {
        const int x = pair && thread_x() >= radius ? -2 : tile.x - radius + pair * CAMBI_TILE_COLUMNS;
        UNROLL
        for (int i = 0; i < 4; i++)
            move.changed[pair][i] = level_at(tile.scale.plane, x + i % 2, i < 2 ? entering : leaving);
        move.centres[pair] = level_at(tile.scale.plane, tile.x + pair, early ? -1 : y);
    }
    return move;
}

DEVICE uint32_t slot_numbers(const uint32_t (&levels)[4], int origin)
{
    uint32_t numbers = 0;
    UNROLL
    for (int i = 0; i < 4; i++) {
        const uint32_t number = levels[i] - origin;
        numbers |= either(number < SPARE_SLOT, SPARE_SLOT, number) << 8 * i;
    }
    return numbers;
}

/* This thread's word for one of four slot numbers. A slot's words fill 256 bytes, so one instruction finds it. */
DEVICE uint32_t *slot_of(uint32_t *counts, uint32_t numbers, int byte)
{
    const uint32_t own = (thread_y() * 32 + thread_x()) * sizeof(uint32_t);
    return reinterpret_cast<uint32_t *>(reinterpret_cast<char *>(counts) +
                                        pick_bytes(numbers, own, 0x5504 + 16 * byte));
}

DEVICE void apply_move(uint32_t *counts, const Move &move, int origin, int radius, bool filling)
{
    const uint32_t near = slot_numbers(move.changed[0], origin);
    const uint32_t far = slot_numbers(move.changed[1], origin);
    const auto matters = [&](uint32_t numbers) {
        return filling ? numbers != SPARE_SLOT * 0x01010101 : numbers >> 16 != (numbers & 0xFFFF);
    };
    if (!vote(matters(near) || matters(far)))
        return;

    const uint32_t sign = filling ? 1 : -1;
    const auto fetch = [&](int pair) {
        return shuffle(either(thread_x() < pair, near, far), (thread_x() + pair) & 31);
    };
    /* No other thread touches these words. Atomics only spare it the wait for each. */
    const auto count = [&](uint32_t numbers, uint32_t even, uint32_t odd) {
        atomic_add_shared(slot_of(counts, numbers, 0), even);
        atomic_add_shared(slot_of(counts, numbers, 1), odd);
        atomic_add_shared(slot_of(counts, numbers, 2), even * sign);
        atomic_add_shared(slot_of(counts, numbers, 3), odd * sign);
    };
    uint32_t numbers = near;
    uint32_t even = LEFT;
    UNROLL_BY(4)
    for (int pair = 1; pair <= radius; pair++) {
        const uint32_t next = fetch(pair);
        count(numbers, even, LEFT | RIGHT);
        numbers = next;
        even = LEFT | RIGHT;
    }
    count(numbers, even, RIGHT);
}

/* `own` is the word of the pixel's level. */
DEVICE float contrast_of(const uint32_t *own, int half, int level, const CambiContrastParams &params)
{
    const auto count_at = [&](int step) { return static_cast<int>(own[step * THREADS] >> 16 * half & 0xFFFF); };
    const float same = float_from(count_at(0), 0);
    float contrast = 0;
    UNROLL
    for (int group = 0; group < CAMBI_MAX_STEP; group += CAMBI_STEP_GROUP) {
        if (group >= params.step_count)
            break;
        UNROLL
        for (int i = group; i < group + CAMBI_STEP_GROUP; i++) {
            const CambiStep &step = params.steps[i];
            const float other = float_from(larger(count_at(i + 1), count_at(-i - 1)), 0);
            const float value = step.weight * same * other * fast_reciprocal(same + other);
            contrast = larger(contrast, level >= step.darkest && level <= step.brightest ? value : 0.0F);
        }
    }
    return contrast;
}

DEVICE void walk(uint32_t *counts, const Tile &tile, const Span &span, const CambiContrastParams &params)
{
    uint32_t *own = counts + thread_y() * 32 + thread_x();
    UNROLL_BY(16)
    for (int slot = 0; slot < SLOTS; slot++)
        own[slot * THREADS] = 0;

    const int origin = span.darkest - params.step_count;
    Move next = read_move(tile, span, span.first_row - params.radius, params.radius);
    for (int y = span.first_row - params.radius; y <= span.last_row; y++) {
        const Move move = next;
        next = read_move(tile, span, y + 1, params.radius);
        apply_move(counts, move, origin, params.radius, y < span.first_row);
        UNROLL
        for (int half = 0; half < 2; half++) {
            const int level = move.centres[half];
            if (level < span.darkest || level > span.brightest)
                continue;
            const float contrast = contrast_of(own + (level - origin) * THREADS, half, level, params);
            if (contrast > 0)
                store_unsigned<4>(indexed(tile.scale.keys, y * tile.scale.plane.pitch + tile.x + half, 4),
                                  as_bits(contrast) - CAMBI_KEY_ORIGIN);
        }
    }
}

KERNEL(KERNEL_NAME, CambiContrastParams, THREADS, 6)
{
    SHARED(uint32_t, counts, SLOTS * THREADS);
    const int number = block_x() * CAMBI_CONTRAST_WARPS + thread_y();
    if (number >= params.tile_count)
        return;
    const CambiScale scale = find_scale(params.scales, [&](int i) { return number < params.scales[i - 1].first_tile; });
    const int across = (scale.plane.width + CAMBI_TILE_COLUMNS - 1) / CAMBI_TILE_COLUMNS;
    const int top = (number - scale.first_tile) / across * params.tile_rows;
    const Tile tile = {scale, (number - scale.first_tile) % across * CAMBI_TILE_COLUMNS + 2 * thread_x(), top,
                       smaller(top + params.tile_rows, scale.plane.height)};

    int darkest = darkest_from(tile, params.darkest);
    for (int earlier = 0; earlier < block_y() && darkest <= params.brightest; earlier++)
        darkest = darkest_from(tile, darkest + params.span_levels);
    if (darkest <= params.brightest)
        walk(counts, tile, span_from(tile, darkest, params), params);
}
