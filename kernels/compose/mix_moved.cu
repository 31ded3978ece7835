#include "kernels/lib/ieee.cuh"
#include "mix.h"
#include "pairs.cuh"

#define OUTSIDE (-1)
#define ROWS (MOVED_TILE_ROWS / MOVED_THREADS_Y)
#define ROWS_IN_FLIGHT 4

/* The pixel that `place` shows. Each operation rounds as the twin's does, so that both pick the same one. */
DEVICE int origin_of(const MixMovedParams &params, int axis, int place)
{
    const float size = params.sizes[axis];
    const float from_middle = place / size - 0.5F;
    switch (params.movements[axis]) {
    case MOVE_SQUEEZE: {
        const float along = 0.5F + from_middle / params.amount;
        const int nearest = static_cast<int>(as_bits(product(along, size - 1) + whole_origin) & 0xFFFF);
        return along >= 0 && along <= 1 ? nearest : OUTSIDE;
    }
    case MOVE_ZOOM:
        return -static_cast<int>(round_down((0.5F + product(from_middle, params.amount)) * (1 - size)));
    case MOVE_BLOCKS:
        return static_cast<int>(smaller((round_down(place / params.amount) + 0.5F) * params.amount, size - 1));
    default:
        return place;
    }
}

/* Where a row or a column is in each picture, in rows or samples. Only the first may be OUTSIDE. */
struct Origins {
    int first, second;
};

DEVICE Origins origins_of(const MixMovedParams &params, int axis, int index, int interleaving, int shift)
{
    const int pixel = origin_of(params, axis, index >> interleaving << shift);
    const int first = pixel == OUTSIDE ? OUTSIDE : pixel >> shift << interleaving | (index & ((1 << interleaving) - 1));
    return {first, params.movements[axis] == MOVE_BLOCKS ? first : index};
}

/* A squeeze only picks one picture or the other. */
template <int Bytes, bool Squeezes>
DEVICE void mix_rows(const MixMovedParams &params, const PlanePair &plane, const Origins (&columns)[4],
                     const Origins *rows, int first, int top)
{
    const PicturePair &pair = params.pair;
    uint32_t samples[ROWS_IN_FLIGHT][4][2] = {};
    UNROLL
    for (int y = 0; y < ROWS_IN_FLIGHT; y++) {
        const Origins row = rows[y];
        const DeviceAddress from = indexed(plane.sources[0].address, row.first, plane.sources[0].pitch);
        const DeviceAddress to = indexed(plane.sources[1].address, row.second, plane.sources[1].pitch);
        UNROLL
        for (int x = 0; x < 4; x++) {
            const bool outside = Squeezes && (row.first | columns[x].first) < 0;
            samples[y][x][0] = load_unsigned<Bytes>(
                indexed(outside ? to : from, either(outside, columns[x].first, columns[x].second), Bytes));
            if (!Squeezes)
                samples[y][x][1] = load_unsigned<Bytes>(indexed(to, columns[x].second, Bytes));
        }
    }
    const auto raised = [&](uint32_t sample) {
        return as_float((Bytes == 1 ? sample : sample >> pair.shift & pair.highest) | whole_origin_bits);
    };
    UNROLL
    for (int y = 0; y < ROWS_IN_FLIGHT; y++) {
        Words4 codes = {};
        UNROLL
        for (int x = 0; x < 4; x++) {
            const float over = raised(samples[y][x][0]);
            const float under = raised(samples[y][x][1]);
            push_code<Bytes>(codes, 0, as_bits(Squeezes ? over : (over - under) * params.share + under));
        }
        codes = stored_codes<Bytes>(pair, codes);
        Run<Bytes, 4> run;
        UNROLL
        for (int i = 0; i < run.words; i++)
            run.word[i] = codes.word[i];
        if (top + y < plane.rows)
            store_samples(row_address(plane.target, top + y) + first * Bytes, Bytes, true,
                          plane.row_bytes / Bytes - first, run);
    }
}

KERNEL(KERNEL_NAME, MixMovedParams, 32 * MOVED_THREADS_Y, 8)
{
    SHARED(Origins, origins, MOVED_TILE_SAMPLES + MOVED_TILE_ROWS);
    const PlanePair &plane = params.pair.planes[block_z()];
    const int count = plane.row_bytes >> (params.pair.bytes - 1);
    const int left = block_x() * MOVED_TILE_SAMPLES;
    const int top = block_y() * MOVED_TILE_ROWS;
    if (left >= count || top >= plane.rows)
        return;
    const int thread = thread_y() * 32 + thread_x();
    origins[thread] = origins_of(params, 0, smaller(left + thread, count - 1), plane.pixel_shift, plane.shift_x);
    if (thread < MOVED_TILE_ROWS)
        origins[MOVED_TILE_SAMPLES + thread] =
            origins_of(params, 1, smaller(top + thread, plane.rows - 1), 0, plane.shift_y);
    barrier();

    const int first = left + 4 * thread_x();
    const bool squeezes = params.movements[0] == MOVE_SQUEEZE || params.movements[1] == MOVE_SQUEEZE;
    Origins columns[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        columns[i] = origins[4 * thread_x() + i];
    UNROLL_BY(1)
    for (int y = thread_y() * ROWS; y < (thread_y() + 1) * ROWS && top + y < plane.rows && first < count;
         y += ROWS_IN_FLIGHT) {
        const Origins *rows = origins + MOVED_TILE_SAMPLES + y;
        if (params.pair.bytes == 1 && squeezes)
            mix_rows<1, true>(params, plane, columns, rows, first, top + y);
        else if (params.pair.bytes == 1)
            mix_rows<1, false>(params, plane, columns, rows, first, top + y);
        else if (squeezes)
            mix_rows<2, true>(params, plane, columns, rows, first, top + y);
        else
            mix_rows<2, false>(params, plane, columns, rows, first, top + y);
    }
}
