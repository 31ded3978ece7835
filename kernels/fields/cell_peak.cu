/* The largest sum of two by two cells. */
#include "fields.cuh"

KERNEL(KERNEL_NAME, TallyParams, FIELD_THREADS, 8)
{
    const int column = block_x() * FIELD_THREADS_X + thread_x();
    const int top = (block_y() * FIELD_THREADS_Y + thread_y()) * PEAK_ROWS;
    const auto cell = [&](int x, int y) {
        const Words2 words =
            x < params.cells_across && y < params.cells_down ? load<Words2>(cell_address(params, x, y)) : Words2{};
        return static_cast<uint64_t>(words.word[1]) << 32 | words.word[0];
    };
    uint64_t peak = 0;
    uint64_t above = 0;
    UNROLL
    for (int i = 0; i <= PEAK_ROWS; i++) {
        const uint64_t pair = cell(column, top + i) + cell(column + 1, top + i);
        peak = above + pair > peak ? above + pair : peak;
        above = pair;
    }
    if (peak)
        atomic_max(params.tally + offsetof(Tally, peak), peak);
}
