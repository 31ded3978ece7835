/* Planes go to and from shared memory as vectors. In between, a thread does a column of pixels in any layout. */
#include "mix.h"
#include "pairs.cuh"

#define TILE_BYTES (PIXELS_TILE_VECTORS * VECTOR_ALIGNMENT)
#define OWN_VECTORS (PIXELS_TILE_VECTORS / PIXELS_TILE_WIDTH)

struct Place {
    int plane, left, y;
    bool exists;
};

DEVICE Place place_of(const MixPixelsParams &params, int vector)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < 4; i++)
        index += vector >= params.planes[i].first_vector;
    const PlanePair &plane = params.pair.planes[index];
    const int shift = params.planes[index].row_shift;
    const int within = vector - params.planes[index].first_vector;
    const int left = ((block_x() << shift) + (within & ((1 << shift) - 1))) * VECTOR_ALIGNMENT;
    const int y = (block_y() * params.tile_rows >> plane.shift_y) + (within >> shift);
    return {index, left, y, vector < params.tile_vectors && left < plane.row_bytes && y < plane.rows};
}

/* `tiles` has the first picture, the second and the result. A sample that pixels share goes with the first of them. */
template <typename Sample, bool ByDistance>
DEVICE void mix_column(const MixPixelsParams &params, uint8_t *tiles)
{
    UNROLL_BY(2)
    for (int y = 0; y < params.tile_rows; y++) {
        Sample *places[4];
        float values[2][4];
        float totals[2] = {};
        UNROLL
        for (int c = 0; c < 4; c++) {
            const TileComponent &own = params.components[c];
            places[c] = reinterpret_cast<Sample *>(tiles + own.offset + (thread_x() >> own.shift_x) * own.step +
                                                   (y >> own.shift_y) * own.pitch);
            if (c == 3 && !own.step)
                continue;
            UNROLL
            for (int i = 0; i < 2; i++)
                values[i][c] = as_float(places[c][i * TILE_BYTES / sizeof(Sample)] | as_bits(WHOLE_NUMBERS));
            if constexpr (ByDistance) {
                values[0][c] -= values[1][c];
                totals[0] += values[0][c] * own.weight * values[0][c];
            } else {
                UNROLL
                for (int i = 0; i < 2; i++)
                    totals[i] += own.weight * (values[i][c] -= WHOLE_NUMBERS);
            }
        }
        float greys[2];
        UNROLL
        for (int i = 0; i < 2; i++)
            greys[i] = multiply_add_down(totals[i] + 0.5F, 1 / 3.0F, WHOLE_NUMBERS) - WHOLE_NUMBERS;
        UNROLL
        for (int c = 0; c < 4; c++) {
            const TileComponent &own = params.components[c];
            if (!own.step || thread_x() & own.shift_x || y & own.shift_y)
                continue;
            const float raised = ByDistance
                                     ? values[0][c] * (totals[0] <= params.furthest ? own.gains[0] : 0) + values[1][c]
                                     : values[0][c] * own.gains[0] + values[1][c] * own.gains[1] +
                                           greys[0] * own.grey_gains[0] + greys[1] * own.grey_gains[1] + WHOLE_NUMBERS;
            places[c][2 * TILE_BYTES / sizeof(Sample)] = static_cast<Sample>(as_bits(raised));
        }
    }
}

template <typename Sample>
DEVICE void mix_column(const MixPixelsParams &params, Words4 *tiles)
{
    if (params.furthest >= 0)
        mix_column<Sample, true>(params, reinterpret_cast<uint8_t *>(tiles));
    else
        mix_column<Sample, false>(params, reinterpret_cast<uint8_t *>(tiles));
}

KERNEL(KERNEL_NAME, MixPixelsParams, PIXELS_TILE_WIDTH, 4)
{
    SHARED(Words4, tiles, 3 * PIXELS_TILE_VECTORS);
    const PicturePair &pair = params.pair;
    const bool is_deep = pair.bytes == 2;
    Place places[OWN_VECTORS];
    Words4 loaded[OWN_VECTORS][2] = {};
    UNROLL
    for (int i = 0; i < OWN_VECTORS; i++) {
        const Place place = places[i] = place_of(params, i * PIXELS_TILE_WIDTH + thread_x());
        UNROLL
        for (int source = 0; source < 2; source++) {
            if (place.exists)
                loaded[i][source] =
                    load<Words4>(row_address(pair.planes[place.plane].sources[source], place.y) + place.left);
        }
    }
    UNROLL
    for (int i = 0; i < 2 * OWN_VECTORS; i++) {
        const Words4 vector = loaded[i % OWN_VECTORS][i / OWN_VECTORS];
        tiles[i * PIXELS_TILE_WIDTH + thread_x()] = is_deep ? plain_codes<2>(pair, vector) : vector;
    }
    barrier();
    if (is_deep)
        mix_column<uint16_t>(params, tiles);
    else
        mix_column<uint8_t>(params, tiles);
    barrier();
    UNROLL
    for (int i = 0; i < OWN_VECTORS; i++) {
        const PlanePair &plane = pair.planes[places[i].plane];
        if (places[i].exists)
            store_part(row_address(plane.target, places[i].y) + places[i].left,
                       stored_codes<2>(pair, tiles[2 * PIXELS_TILE_VECTORS + i * PIXELS_TILE_WIDTH + thread_x()]), 0,
                       plane.row_bytes - places[i].left);
    }
}
