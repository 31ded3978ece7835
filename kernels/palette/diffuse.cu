/* Error diffusion, with the result that a scan from the top left would have.
 *
 * A block is one warp, which takes a band of rows with a thread for each. A row stays REACH + 1 pixels behind the one
 * above, and so has all the errors that it needs, which come by shuffle. The last row hands its own to the next band
 * through memory. Bands are given out as blocks start, so a block only ever waits for one that is running or done.
 */
#include "atomics.cuh"
#include "colours.cuh"

constexpr int LAG = REACH + 1;
constexpr uint32_t WRITTEN = 1U << 31;

struct Channels {
    int of[3];
};

struct Window {
    int x, y, width, height;
};

/* Where nothing has changed it is the last pixel, as in stock FFmpeg. */
DEVICE Window window_of(const MapParams &params)
{
    if (!params.only_changes)
        return {0, 0, params.width, params.height};
    const Words4 reach = load<Words4>(params.state);
    if (!reach.word[0])
        return {params.width - 1, params.height - 1, 1, 1};
    const int x = params.width - static_cast<int>(reach.word[0]);
    const int y = params.height - static_cast<int>(reach.word[1]);
    return {x, y, static_cast<int>(reach.word[2]) - x, static_cast<int>(reach.word[3]) - y};
}

DEVICE Channels channels_of(uint32_t colour)
{
    return {
        {static_cast<int>(colour & 0xFF), static_cast<int>(colour >> 8 & 0xFF), static_cast<int>(colour >> 16 & 0xFF)}};
}

DEVICE uint32_t packed(const Channels &error)
{
    return (error.of[0] & 0x3FF) | (error.of[1] & 0x3FF) << 10 | (error.of[2] & 0x3FF) << 20;
}

DEVICE Channels unpacked(uint32_t word)
{
    return {
        {static_cast<int>(word << 22) >> 22, static_cast<int>(word << 12) >> 22, static_cast<int>(word << 2) >> 22}};
}

template <int Count>
DEVICE void push(Channels (&errors)[Count], const Channels &newest)
{
    UNROLL
    for (int i = 0; i + 1 < Count; i++)
        errors[i] = errors[i + 1];
    errors[Count - 1] = newest;
}

/* The first error is from `Left` pixels to the left. Each share is cut to a whole number and clamped in turn. */
template <int Left, int Count>
DEVICE void receive(Channels &value, const Channels (&errors)[Count], const int32_t (&shares)[5])
{
    UNROLL
    for (int i = 0; i < Count; i++) {
        UNROLL
        for (int c = 0; c < 3; c++)
            value.of[c] = clamp(value.of[c] + errors[i].of[c] * shares[2 + Left - i] / DIFFUSION_UNIT, 0, 255);
    }
}

KERNEL(KERNEL_NAME, MapParams, BAND_ROWS, 4)
{
    SHARED(Point, choices, PALETTE_COLOURS);
    SHARED(uint32_t, colours, PALETTE_COLOURS);
    const ColourSearch &search = params.search;
    const int lane = thread_x();
    const int band = static_cast<int>(
        shuffle(lane ? 0 : atomic_fetch_add_32(params.state + offsetof(DiffusionState, bands_begun), 1), 0));
    const Window window = window_of(params);
    const int rows_left = window.height - band * BAND_ROWS;
    if (rows_left <= 0)
        return;
    for (int i = lane; i < PALETTE_COLOURS; i += BAND_ROWS)
        colours[i] = palette_colour(search, i);
    if (!search.table)
        load_choices(search, choices, lane, BAND_ROWS);
    barrier();

    const int y = window.y + band * BAND_ROWS + lane;
    const DeviceAddress pixels = item_at(params.pixels, window.x, y);
    const DeviceAddress indices = item_at(params.indices, window.x, y);
    const int edge_bytes = 8 * BAND_EDGE_WORDS(params.width);
    const DeviceAddress own_edge = indexed(params.state + sizeof(DiffusionState), band, edge_bytes);
    const uint32_t columns = lane < rows_left ? window.width : 0;
    const uint32_t columns_to_hand_on = lane == BAND_ROWS - 1 && rows_left > BAND_ROWS ? window.width + REACH : 0;
    const int columns_handed = band ? window.width + REACH : 0;
    const auto read_edge = [&](int column) -> uint64_t {
        return column < columns_handed ? load_fresh_64(indexed(own_edge - edge_bytes, column, 8)) : WRITTEN;
    };

    Channels two_above[3] = {}, above[2 * REACH + 1] = {}, before[REACH] = {};
    uint32_t own_error = 0, relayed_error = 0; /* for the row below: of this row, and of the one above */
    /* These are loaded a step ahead, while the nearest colour is looked up. */
    uint32_t next_pixel = 0;
    uint64_t next_edge = read_edge(0);
    const int steps = window.width + 2 * REACH + LAG * (smaller(rows_left, BAND_ROWS) - 1);
    UNROLL_BY(1)
    for (int step = 0; step < steps; step++) {
        const uint32_t x = step - REACH - LAG * lane; /* huge before the row starts */
        uint64_t edge = next_edge;
        while (!(edge & WRITTEN))
            edge = read_edge(step);
        const uint32_t pixel = next_pixel;
        next_edge = read_edge(step + 1);
        next_pixel = x + 1 < columns ? load<uint32_t>(indexed(pixels, x + 1, 4)) : 0;

        Channels value = channels_of(pixel);
        if (REACH > 1) {
            push(two_above, unpacked(either(!lane, shuffle(relayed_error, lane - 1), edge >> 32)));
            receive<1>(value, two_above, params.shares[2]);
        }
        push(above, unpacked(either(!lane, shuffle(own_error, lane - 1), static_cast<uint32_t>(edge))));
        receive<REACH>(value, above, params.shares[1]);
        receive<REACH>(value, before, params.shares[0]);

        Channels error = {};
        if (x < columns) {
            uint32_t index = PALETTE_COLOURS - 1;
            if (pixel >= search.clear_below) {
                index = nearest_index(search, choices,
                                      (pixel & 0xFF000000) | value.of[2] << 16 | value.of[1] << 8 | value.of[0]);
                const Channels shown = channels_of(colours[index]);
                error = {{value.of[0] - shown.of[0], value.of[1] - shown.of[1], value.of[2] - shown.of[2]}};
            }
            store_unsigned<1>(indices + x, index);
        }
        push(before, error);
        own_error = packed(error);
        relayed_error = REACH > 1 ? packed(above[REACH - 1]) : 0;
        if (x < columns_to_hand_on)
            store_fresh_64(indexed(own_edge, x, 8), static_cast<uint64_t>(relayed_error) << 32 | own_error | WRITTEN);
    }
}
