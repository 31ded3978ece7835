/* One or two box blurs down the columns, as running sums. From row to row, one box's sum changes by two samples. That
 * of two boxes changes by a slope, which changes by three. Each segment sums from zero, and then adds what came before
 * it. The floats hold whole numbers, so the slopes are exact for all but the widest boxes of 16-bit samples. */
#include "columns.cuh"

/* Each thread's part of the sums and slopes. */
struct Parts {
    Floats4 sums[DETAIL_THREADS], slopes[DETAIL_THREADS];
};

DEVICE float &of_own_column(Floats4 *parts, int segment)
{
    return reinterpret_cast<float *>(parts)[segment * COLUMNS_TILE_SAMPLES + thread_x()];
}

/* The sums and slopes of the row above the tile are weighted sums of rows, which the segments share out. */
template <int Power>
DEVICE void add_opening(Floats4 &sum, Floats4 &slope, const DetailParams &params, const DetailJob &job,
                        const Column &column, int top)
{
    const BoxesSettings &boxes = job.settings.boxes;
    const int from = BOXES_OPENING_TOP(boxes, top);
    const DeviceAddress table = indexed(params.table + boxes.openings, block_y() - job.first_block_row,
                                        boxes.opening_rows * sizeof(BoxesWeight));
    UNROLL_BY(1)
    for (int done = own_segment() * COLUMNS_BATCH; done < boxes.opening_rows;
         done += COLUMNS_SEGMENTS * COLUMNS_BATCH) {
        Quad rows[COLUMNS_BATCH];
        load_quads(rows, column, from + done);
        Floats4 part = {};
        UNROLL
        for (int pair = 0; pair < COLUMNS_BATCH; pair += 2) {
            const Floats4 weights = load_floats(indexed(table, done, sizeof(BoxesWeight)) + pair * sizeof(BoxesWeight));
            UNROLL
            for (int i = 0; i < 2 * QUAD; i++) {
                const float sample = quad_sample(params, rows[pair + i / QUAD], i % QUAD);
                part.value[i % QUAD] += sample * raw_weight(weights.value[i / QUAD * 2]);
                if (Power == 2)
                    slope.value[i % QUAD] += sample * raw_weight(weights.value[i / QUAD * 2 + 1]);
            }
        }
        UNROLL
        for (int i = 0; i < QUAD; i++)
            sum.value[i] += part.value[i];
    }
}

template <int Power>
DEVICE void sum_segment(Floats4 (&sums)[COLUMNS_RUN], Floats4 &slope, const DetailParams &params, const DetailJob &job,
                        const Column &column, int top)
{
    const int reach = job.settings.boxes.reach;
    Quad entering[COLUMNS_RUN], middle[COLUMNS_RUN], leaving[COLUMNS_RUN];
    load_quads(entering, column, top + reach);
    load_quads(leaving, column, top - reach - Power);
    if (Power == 2)
        load_quads(middle, column, top - 1);
    const float one = raw_weight(BLUR_WEIGHT_SCALE);
    UNROLL
    for (int row = 0; row < COLUMNS_RUN; row++) {
        UNROLL
        for (int i = 0; i < QUAD; i++) {
            const float before = row ? sums[larger(row - 1, 0)].value[i] : -0.0F;
            const float in = quad_sample(params, entering[row], i);
            const float out = quad_sample(params, leaving[row], i);
            if constexpr (Power == 1) {
                sums[row].value[i] = before + (in - out) * one;
            } else {
                slope.value[i] += (in + out - 2 * quad_sample(params, middle[row], i)) * one;
                sums[row].value[i] = before + slope.value[i];
            }
        }
    }
}

/* Those of one column, where its segments have come to. */
struct Totals {
    float sum, slope;
};

template <int Power>
DEVICE Totals total_of(Parts &parts)
{
    Totals totals = {};
    UNROLL_BY(8)
    for (int segment = 0; segment < COLUMNS_SEGMENTS; segment++) {
        totals.sum += of_own_column(parts.sums, segment);
        if (Power == 2)
            totals.slope += of_own_column(parts.slopes, segment);
    }
    return totals;
}

/* Replaces what each segment adds by what it starts from. */
template <int Power>
DEVICE void accumulate(Totals &totals, Parts &parts)
{
    UNROLL_BY(8)
    for (int segment = 0; segment < COLUMNS_SEGMENTS; segment++) {
        const Totals before = totals;
        if (Power == 2) {
            totals.sum += of_own_column(parts.sums, segment) + COLUMNS_RUN * before.slope;
            totals.slope += of_own_column(parts.slopes, segment);
            of_own_column(parts.slopes, segment) = before.slope;
        } else {
            totals.sum += of_own_column(parts.sums, segment);
        }
        of_own_column(parts.sums, segment) = before.sum;
    }
}

template <int Power>
DEVICE void blur_tile(const DetailParams &params, const DetailJob &job, Parts &opening, Parts &parts, int first,
                      int top)
{
    first += own_quad() * QUAD;
    const bool has_column = first < row_samples(job);
    const Column column = column_at(job, first, true);
    Floats4 opening_sum = {}, opening_slope = {};
    if (has_column)
        add_opening<Power>(opening_sum, opening_slope, params, job, column, top);
    opening.sums[thread_x()] = opening_sum;
    if (Power == 2)
        opening.slopes[thread_x()] = opening_slope;

    Totals totals = {};
    const int end = smaller(top + job.tile_rows, job.rows);
    UNROLL_BY(1)
    for (int start = top; start < end; start += COLUMNS_SEGMENTS * COLUMNS_RUN) {
        const int y = start + own_segment() * COLUMNS_RUN;
        const bool works = has_column && y < end;
        Floats4 sums[COLUMNS_RUN], slope = {};
        sums[COLUMNS_RUN - 1] = {};
        if (works)
            sum_segment<Power>(sums, slope, params, job, column, y);
        parts.sums[thread_x()] = sums[COLUMNS_RUN - 1];
        if (Power == 2)
            parts.slopes[thread_x()] = slope;
        barrier();
        if (thread_x() < COLUMNS_TILE_SAMPLES) {
            if (start == top)
                totals = total_of<Power>(opening);
            accumulate<Power>(totals, parts);
        }
        barrier();
        if (!works)
            continue;

        const float gain = job.settings.boxes.gain;
        const Floats4 before = parts.sums[thread_x()];
        if (Power == 2)
            slope = parts.slopes[thread_x()];
        UNROLL
        for (int i = 0; i < QUAD; i++) {
            const float base = before.value[i] * gain + rounding_term();
            UNROLL
            for (int row = 0; row < COLUMNS_RUN; row++) {
                float &sum = sums[row].value[i];
                sum = (Power == 2 ? sum + slope.value[i] * static_cast<float>(row + 1) : sum) * gain + base;
            }
        }
        write_as_rows(params, job, first, y, sums);
    }
}

#ifndef BLOCKS
#define BLOCKS (COLUMNS_RUN == 8 && SAMPLE_BYTES == 1 ? 4 : COLUMNS_RUN == 8 ? 3 : 2)
#endif
KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, BLOCKS)
{
    SHARED(Parts, parts, 2);
    run_tile(params, [&](const DetailJob &job, int first, int top) {
        if (job.settings.boxes.power == 1)
            blur_tile<1>(params, job, parts[0], parts[1], first, top);
        else
            blur_tile<2>(params, job, parts[0], parts[1], first, top);
    });
}
