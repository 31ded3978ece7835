/* Planes go to and from shared memory as vectors. In between, a thread does a column of pixels in any layout. */
#include "kernels/lib/ieee.cuh"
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

/* One component of a pixel. The tiles of the first picture, the second and the result follow each other. */
template <typename Sample>
struct Cell {
    Sample *place;
    float first, second; /* plus whole_origin */
};

template <typename Sample>
DEVICE Cell<Sample> read_cell(uint8_t *place)
{
    Sample *samples = reinterpret_cast<Sample *>(place);
    return {samples, as_float(samples[0] | whole_origin_bits),
            as_float(samples[TILE_BYTES / sizeof(Sample)] | whole_origin_bits)};
}

/* On the limit itself the twin's rounding decides, and in grey video many pixels are there. */
template <typename Sample>
DEVICE bool rounds_to_near(const MixPixelsParams &params, const Cell<Sample> (&cells)[4])
{
    const auto as_share = [&](float raised) {
        const float guess = product(raised - whole_origin, params.to_share);
        return fused(fused(-guess, params.highest, raised - whole_origin), params.to_share, guess);
    };
    float distance = 0;
    UNROLL
    for (int c = 0; c < 4; c++) {
        const float gap = params.components[c].weight * (as_share(cells[c].first) - as_share(cells[c].second));
        distance += product(gap, gap);
    }
    return distance <= params.furthest_share;
}

/* Gives each component's result, plus whole_origin. */
template <bool ByDistance, typename Sample>
DEVICE void mix_pixel(const MixPixelsParams &params, const Cell<Sample> (&cells)[4], float (&results)[4])
{
    if constexpr (ByDistance) {
        float distance = 0;
        UNROLL
        for (int c = 0; c < 4; c++) {
            results[c] = cells[c].first - cells[c].second;
            distance += results[c] * params.components[c].weight * results[c];
        }
        bool is_near = distance <= params.furthest;
        if (magnitude(distance - params.furthest) < params.doubt)
            is_near = rounds_to_near(params, cells);
        const float share = is_near ? params.components[0].gains[0] : 0;
        UNROLL
        for (int c = 0; c < 4; c++)
            results[c] = results[c] * share + cells[c].second;
    } else {
        float greys[] = {0.5F, 0.5F};
        UNROLL
        for (int c = 0; c < 3; c++) {
            greys[0] += cells[c].first - whole_origin;
            greys[1] += cells[c].second - whole_origin;
        }
        UNROLL
        for (int i = 0; i < 2; i++)
            greys[i] = multiply_add_down(greys[i], 1 / 3.0F, whole_origin) - whole_origin;
        UNROLL
        for (int c = 0; c < 4; c++) {
            const TileComponent &own = params.components[c];
            results[c] = (cells[c].first - whole_origin) * own.gains[0] +
                         (cells[c].second - whole_origin) * own.gains[1] + greys[0] * own.grey_gains[0] +
                         greys[1] * own.grey_gains[1] + whole_origin;
        }
    }
}

/* A sample that pixels share goes with the first of them. */
template <typename Sample, bool ByDistance, bool SharesRows>
DEVICE void mix_column(const MixPixelsParams &params, uint8_t *tiles)
{
    int offsets[4];
    bool writes[4];
    UNROLL
    for (int c = 0; c < 4; c++) {
        const TileComponent &own = params.components[c];
        offsets[c] = own.offset + (thread_x() >> own.shift_x) * own.step;
        writes[c] = own.step && !(thread_x() & own.shift_x);
    }
    Cell<Sample> cells[4] = {};
    cells[3].first = cells[3].second = whole_origin;
    UNROLL_BY(1)
    for (int top = 0; top < params.tile_rows; top += 2) {
        UNROLL
        for (int row = 0; row < 2; row++) {
            const auto is_new = [&](int c) { return !(SharesRows && row && (c == 1 || c == 2)); };
            UNROLL
            for (int c = 0; c < 4; c++) {
                if (is_new(c) && (c < 3 || writes[c]))
                    cells[c] = read_cell<Sample>(tiles + offsets[c]);
                offsets[c] += is_new(c) ? params.components[c].pitch : 0;
            }
            float results[4];
            mix_pixel<ByDistance>(params, cells, results);
            UNROLL
            for (int c = 0; c < 4; c++) {
                if (is_new(c) && writes[c])
                    cells[c].place[2 * TILE_BYTES / sizeof(Sample)] = static_cast<Sample>(as_bits(results[c]));
            }
        }
    }
}

template <typename Sample>
DEVICE void mix_column(const MixPixelsParams &params, Words4 *tiles)
{
    uint8_t *bytes = reinterpret_cast<uint8_t *>(tiles);
    if (params.furthest < 0)
        mix_column<Sample, false, false>(params, bytes);
    else if (params.pair.planes[1].shift_y)
        mix_column<Sample, true, true>(params, bytes);
    else
        mix_column<Sample, true, false>(params, bytes);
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
