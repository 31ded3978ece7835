/* smartblur: across, then down, then the threshold. Unlike in `blur`, the order counts, because of the ceiling. */
#include "strips.cuh"

#define PITCH (STRIP_TILE_SAMPLES + 2 * 4 * (SMARTBLUR_MAX_REACH + 1))

/* The pass down is written out for these reaches and the greatest. */
#define SHORT_REACH 2
#define MIDDLE_REACH 4

DEVICE int padded(int reach)
{
    return reach <= SHORT_REACH ? SHORT_REACH : reach <= MIDDLE_REACH ? MIDDLE_REACH : SMARTBLUR_MAX_REACH;
}

template <int Down>
DEVICE void blur_strip(float (&sums)[STRIP_ROWS], const DetailParams &params, const DetailJob &job,
                       const uint16_t *column)
{
    const SmartblurSettings &settings = job.settings.smartblur;
    const DeviceAddress table = params.table + settings.weights;
    float rows[STRIP_ROWS + 2 * Down] = {};
    UNROLL_BY(1)
    for (int x = -settings.reach; x <= settings.reach; x++, column += 1 << job.channel_shift) {
        const float weight = raw_weight(as_float(load<uint32_t>(indexed(table, larger(x, -x), sizeof(float)))));
        UNROLL
        for (int row = 0; row < STRIP_ROWS + 2 * Down; row++)
            rows[row] += raw_sample(column[row * PITCH]) * weight;
    }
    UNROLL
    for (int row = 0; row < STRIP_ROWS + 2 * Down; row++)
        rows[row] = smaller(rows[row], settings.ceiling);

    const auto weights = load_run<4, SMARTBLUR_MAX_REACH + 1>(table);
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row++) {
        sums[row] = rows[row + Down] * as_float(weights.word[0]);
        UNROLL
        for (int y = 1; y <= Down; y++)
            sums[row] += (rows[row + Down - y] + rows[row + Down + y]) * as_float(weights.word[y]);
    }
}

DEVICE void make_strip(const DetailParams &params, const DetailJob &job, int x, int top, const uint16_t *corner)
{
    const SmartblurSettings &settings = job.settings.smartblur;
    float sums[STRIP_ROWS];
    if (settings.reach <= SHORT_REACH)
        blur_strip<SHORT_REACH>(sums, params, job, corner);
    else if (settings.reach <= MIDDLE_REACH)
        blur_strip<MIDDLE_REACH>(sums, params, job, corner);
    else
        blur_strip<SMARTBLUR_MAX_REACH>(sums, params, job, corner);

    const uint16_t *own = corner + padded(settings.reach) * PITCH + (settings.reach << job.channel_shift);
    const float gain = params.unit * (1 / (SMARTBLUR_ROW_SCALE * SMARTBLUR_WEIGHT_SCALE));
    const float limit = magnitude(settings.threshold);
    uint32_t codes[STRIP_ROWS];
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row++) {
        /* From 2^23 on, floats are whole numbers, and their low bits are the code. */
        const float source = as_float(own[row * PITCH] >> params.quantiser.shift | whole_origin_bits);
        const float blurred = saturate(sums[row] * gain) * params.quantiser.highest_code + whole_origin;
        const float change = blurred - source;
        const float small_change = magnitude(change) > 2 * limit ? 0 : larger(smaller(change, limit), -limit);
        codes[row] = as_bits(settings.threshold > 0 ? source + small_change : blurred - small_change);
    }
    write_strip(params, job, x, top, codes);
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, 4)
{
    SHARED(Words4, shared, (STRIP_TILE_ROWS + 2 * SMARTBLUR_MAX_REACH) * PITCH / HELD_RUN);
    run_tile(params, [&](const DetailJob &job, int first, int top) {
        const int reach = job.settings.smartblur.reach;
        run_strips(
            params, job, shared, PITCH, {reach << job.channel_shift, padded(reach)}, first, top,
            [](int index, int count) { return inside(index, count); },
            [&](int x, int y, const uint16_t *corner) { make_strip(params, job, x, y, corner); });
    });
}
