/* POWER box blurs down the columns, as running sums. From row to row, one box's sum changes by two samples. With two
 * boxes it is the sum's slope that changes by three, and so on. Each segment sums from zero, and then adds what came
 * before it. The floats hold whole numbers, so the highest difference, whose error would grow most, is nearly always
 * exact. */
#include "columns.cuh"

/* Each thread's part of the sum, and of its differences from the row before. */
struct Parts {
    Floats4 orders[POWER][DETAIL_THREADS];
};

DEVICE float &of_own_column(Parts &parts, int order, int segment)
{
    return reinterpret_cast<float *>(parts.orders[order])[segment * COLUMNS_TILE_SAMPLES + thread_x()];
}

/* Those of the row above the tile are weighted sums of rows, which the segments share out. */
DEVICE void add_opening(Floats4 (&orders)[POWER], const DetailParams &params, const DetailJob &job,
                        const Column &column, int top)
{
    const BoxesSettings &boxes = job.settings.boxes;
    const int from = BOXES_OPENING_TOP(boxes, top);
    const DeviceAddress table = indexed(params.table + boxes.openings, block_y() - job.first_block_row,
                                        boxes.opening_rows * POWER * sizeof(float));
    const auto add = [&](const Quad(&rows)[COLUMNS_BATCH], int y) {
        const DeviceAddress batch = indexed(table, y - from, POWER * sizeof(float));
        /* One long sum would lose the last bits of 16-bit samples. */
        const Floats4 before = orders[0];
        if (SAMPLE_BYTES == 2)
            orders[0] = zero_quad();
        UNROLL
        for (int done = 0; done < COLUMNS_BATCH; done += QUAD) {
            UNROLL
            for (int order = 0; order < POWER; order++) {
                const Floats4 weights = load_floats(batch + (order * COLUMNS_BATCH + done) * sizeof(float));
                UNROLL
                for (int row = 0; row < QUAD; row++)
                    add_weighted(orders[order], samples_of(params, rows[done + row]), raw_weight(weights.value[row]));
            }
        }
        if (SAMPLE_BYTES == 2)
            add_weighted(orders[0], before, 1);
    };
    each_batch(column, from + own_segment() * COLUMNS_BATCH, from + boxes.opening_rows,
               COLUMNS_SEGMENTS * COLUMNS_BATCH, add);
}

/* Leaves the last row's sum and differences in `orders`, which start at zero. */
DEVICE void sum_segment(Floats4 (&sums)[COLUMNS_BATCH], Floats4 (&orders)[POWER], const DetailParams &params,
                        const DetailJob &job, const Column &column, int top)
{
    const BoxesSettings &boxes = job.settings.boxes;
    Quad taps[POWER + 1][COLUMNS_BATCH];
    UNROLL
    for (int tap = 0; tap <= POWER; tap++)
        load_quads(taps[tap], column, top + boxes.reach - tap * boxes.size);
    UNROLL
    for (int row = 0; row < COLUMNS_BATCH; row++) {
        int binomial = 1;
        UNROLL
        for (int tap = 0; tap <= POWER; tap++) {
            add_weighted(orders[POWER - 1], samples_of(params, taps[tap][row]),
                         raw_weight(binomial * BLUR_WEIGHT_SCALE));
            binomial = binomial * (tap - POWER) / (tap + 1);
        }
        UNROLL
        for (int order = POWER - 2; order >= 0; order--)
            add_weighted(orders[order], orders[order + 1], 1);
        sums[row] = orders[0];
    }
}

/* How often a difference is added, in so many rows, to what is one or two orders below it. */
DEVICE float times_added(int orders_below, int rows)
{
    return static_cast<float>(orders_below == 1 ? rows : rows * (rows + 1) / 2);
}

DEVICE void add_up(float (&totals)[POWER], Parts &parts)
{
    UNROLL_BY(8)
    for (int segment = 0; segment < COLUMNS_SEGMENTS; segment++) {
        UNROLL
        for (int order = 0; order < POWER; order++)
            totals[order] += of_own_column(parts, order, segment);
    }
}

/* Replaces what each segment adds to a column by what it starts from. */
DEVICE void accumulate(float (&totals)[POWER], Parts &parts)
{
    UNROLL_BY(8)
    for (int segment = 0; segment < COLUMNS_SEGMENTS; segment++) {
        UNROLL
        for (int order = 0; order < POWER; order++) {
            float &part = of_own_column(parts, order, segment);
            float change = part;
            UNROLL
            for (int higher = order + 1; higher < POWER; higher++)
                change += totals[higher] * times_added(higher - order, COLUMNS_BATCH);
            part = totals[order];
            totals[order] += change;
        }
    }
}

DEVICE void make_codes(Floats4 (&sums)[COLUMNS_BATCH], const Parts &parts, float gain)
{
    Floats4 before[POWER];
    UNROLL
    for (int order = 0; order < POWER; order++)
        before[order] = parts.orders[order][thread_x()];
    Floats4 base = rounding_terms();
    add_weighted(base, before[0], gain);
    UNROLL
    for (int row = 0; row < COLUMNS_BATCH; row++) {
        Floats4 sum = sums[row];
        UNROLL
        for (int order = 1; order < POWER; order++)
            add_weighted(sum, before[order], times_added(order, row + 1));
        sums[row] = base;
        add_weighted(sums[row], sum, gain);
    }
}

DEVICE void blur_tile(const DetailParams &params, const DetailJob &job, Parts &opening, Parts &parts, int first,
                      int top)
{
    first += own_quad() * QUAD;
    const bool has_column = first < row_samples(job);
    const Column column = column_at(job, first, true);
    const auto fill = [&](Parts &filled, bool works, auto work) {
        Floats4 orders[POWER];
        UNROLL
        for (int order = 0; order < POWER; order++)
            orders[order] = zero_quad();
        if (works)
            work(orders);
        UNROLL
        for (int order = 0; order < POWER; order++)
            filled.orders[order][thread_x()] = orders[order];
    };
    fill(opening, has_column, [&](Floats4(&orders)[POWER]) { add_opening(orders, params, job, column, top); });

    float totals[POWER] = {};
    const int end = smaller(top + job.tile_rows, job.rows);
    UNROLL_BY(1)
    for (int start = top; start < end; start += COLUMNS_SEGMENTS * COLUMNS_BATCH) {
        const int y = start + own_segment() * COLUMNS_BATCH;
        const bool works = has_column && y < end;
        Floats4 sums[COLUMNS_BATCH];
        fill(parts, works, [&](Floats4(&orders)[POWER]) { sum_segment(sums, orders, params, job, column, y); });
        barrier();
        if (thread_x() < COLUMNS_TILE_SAMPLES) {
            if (start == top)
                add_up(totals, opening);
            accumulate(totals, parts);
        }
        barrier();
        if (works) {
            make_codes(sums, parts, job.settings.boxes.gain);
            write_as_rows(params, job, first, y, sums);
        }
    }
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, SAMPLE_BYTES == 1 && POWER < 3 ? 4 : 3)
{
    SHARED(Parts, parts, 2);
    run_tile(params,
             [&](const DetailJob &job, int first, int top) { blur_tile(params, job, parts[0], parts[1], first, top); });
}
