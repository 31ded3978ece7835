/* For components that have a sample for each pixel. COLOURS is the network's: 1 or 3. */
#include "write.cuh"

static constexpr int pairs = WRITE_ROWS / 2;

DEVICE void write_packed(const WriteParams &params, int x, int y, const float (&values)[3][columns])
{
    float alpha[columns] = {255, 255, 255, 255};
    if (params.grids[3].address)
        read_present(params, 3, x, y, params.tile.right - x, alpha);
    const bool alpha_leads = params.storage == STORED_ALPHA_FIRST;
    write_block_of<1, 1, 4 * columns>(params.planes[0], 4 * x, y, [&](int, int i) {
        const auto part = [&](int k) { return as_bits(k == 3 ? alpha[i / 4] * (1.0F / 255) : values[k % 3][i / 4]); };
        return as_float(either(alpha_leads, part(i % 4), part((i + 3) % 4)));
    });
}

DEVICE void write_all_three(const WriteParams &params, int x, int y, const Line<COLOURS> &line)
{
    float values[3][columns];
    UNROLL
    for (int k = 0; k < 3; k++)
        encode(params.matrix[k], line, values[k]);
    if (params.mixes) {
        UNROLL
        for (int from = 0; from < 3; from++) {
            float present[columns];
            read_present(params, from, x, y, params.tile.right - x, present);
            UNROLL
            for (int i = 0; i < 3 * columns; i++)
                values[i / columns][i % columns] += params.kept[i / columns][from] * present[i % columns];
        }
    }
    if (params.storage >= STORED_ALPHA_LAST)
        return write_packed(params, x, y, values);
    write_plane(params.planes[0], x, y, values[0]);
    write_second_and_third(params, x, y, values[1], values[2]);
}

KERNEL(KERNEL_NAME, WriteParams, WRITE_THREADS_X *WRITE_THREADS_Y, COLOURS == 1 ? 8 : 6)
{
    const int x = params.tile.left + (block_x() * WRITE_THREADS_X + thread_x()) * columns;
    const int top = params.tile.top + (block_y() * WRITE_THREADS_Y + thread_y()) * WRITE_ROWS;
    if (x >= params.tile.right || top >= params.tile.bottom)
        return;

    if (COLOURS == 1 && params.storage == STORED_LUMA_ONLY) {
        RowPair<COLOURS> read[pairs];
        UNROLL
        for (int i = 0; i < pairs; i++)
            read[i] = read_pair<COLOURS>(params, x, top + 2 * i);
        UNROLL
        for (int i = 0; i < pairs; i++) {
            const Line<COLOURS> lines[] = {line_of(read[i], 0), line_of(read[i], 1)};
            if (top + 2 * i < params.tile.bottom)
                write_luma(params, x, top + 2 * i, lines);
        }
        return;
    }
    UNROLL_BY(1)
    for (int y = top; y < smaller(top + WRITE_ROWS, params.tile.bottom); y += 2) {
        const RowPair<COLOURS> pair = read_pair<COLOURS>(params, x, y);
        write_all_three(params, x, y, line_of(pair, 0));
        if (y + 1 < params.tile.bottom)
            write_all_three(params, x, y + 1, line_of(pair, 1));
    }
}
