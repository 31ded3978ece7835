/* A smooth blur down the columns, on a reduced picture: the rows are gathered into the knots of a cubic spline, those
 * are convolved, and the spline through them is the result. The rows between two knots are a cell, and cell i has to do
 * with the four knots from i on. `Span` is a cell's rows, or a batch's if those are fewer. */
#include "columns.cuh"

#define CARRIED (SPLINE_ORDER - 1)

/* The knots that the tile reads. Shared memory has them from CARRIED before the lowest, where their cells begin. */
struct Knots {
    Floats4 *column;
    int lowest, highest;
};

DEVICE Floats4 &slot(const Knots &knots, int index)
{
    return knots.column[index * TILE_QUADS];
}

DEVICE void add_weighted(Floats4 &sum, const Floats4 &quad, float weight)
{
    UNROLL
    for (int i = 0; i < QUAD; i++)
        sum.value[i] += quad.value[i] * weight;
}

/* The weights of a cell's knots, for each row from `top` to the cell's end. */
DEVICE DeviceAddress basis_at(const DetailParams &params, const SplineSettings &spline, int top)
{
    return indexed(params.table + spline.basis, top & ((1 << spline.cell_shift) - 1), sizeof(Floats4));
}

/* Stores the knots that end with the cells from slot `index` to `end`, and leaves in `sums` what those add to later
 * ones. */
template <int Span>
DEVICE void gather(Floats4 (&sums)[SPLINE_ORDER], const DetailParams &params, const DetailJob &job, const Knots &knots,
                   int first, int index, int end)
{
    const SplineSettings &spline = job.settings.spline;
    const Column column = column_at(job, first, spline.mirrors);
    const int cell_rows = 1 << spline.cell_shift;
    int top = (knots.lowest - CARRIED + index) * cell_rows;
    const int bottom = top + (end - index) * cell_rows;
    Quad next[COLUMNS_BATCH];
    load_quads(next, column, top);
    UNROLL_BY(1)
    while (top < bottom) {
        Quad rows[COLUMNS_BATCH];
        UNROLL
        for (int row = 0; row < COLUMNS_BATCH; row++)
            rows[row] = next[row];
        const DeviceAddress basis = basis_at(params, spline, Span == COLUMNS_BATCH ? top : 0);
        top += COLUMNS_BATCH;
        if (top < bottom)
            load_quads(next, column, top);
        Floats4 weights[Span];
        UNROLL
        for (int row = 0; row < COLUMNS_BATCH; row++) {
            if (row < Span)
                weights[row % Span] = load_floats(basis + row * sizeof(Floats4));
            Floats4 samples;
            UNROLL
            for (int i = 0; i < QUAD; i++)
                samples.value[i] = quad_sample(params, rows[row], i);
            UNROLL
            for (int k = 0; k < SPLINE_ORDER; k++)
                add_weighted(sums[k], samples, raw_weight(weights[row % Span].value[k]));
            if (row % Span == Span - 1 && (Span < COLUMNS_BATCH || !(top & (cell_rows - 1)))) {
                slot(knots, index++) = sums[0];
                UNROLL
                for (int k = 0; k < CARRIED; k++)
                    sums[k] = sums[k + 1];
                sums[CARRIED] = {{-0.0F, -0.0F, -0.0F, -0.0F}};
            }
        }
    }
}

template <int Span>
DEVICE void reduce(const DetailParams &params, const DetailJob &job, const Knots &knots, int first)
{
    constexpr int batch_cells = COLUMNS_BATCH / Span;
    const int count = knots.highest - knots.lowest + SPLINE_ORDER;
    /* With fewer cells, a segment would carry knots on to more than the next. */
    const int least = larger(static_cast<uint32_t>(count + COLUMNS_SEGMENTS - 1) / COLUMNS_SEGMENTS, CARRIED);
    const int each = (least + batch_cells - 1) & -batch_cells;
    const int index = own_segment() * each;
    const bool has_column = first < row_samples(job);
    Floats4 sums[SPLINE_ORDER] = {};
    if (has_column && index < count)
        gather<Span>(sums, params, job, knots, first, index, smaller(index + each, count));
    barrier();
    UNROLL
    for (int k = 0; k < CARRIED; k++) {
        if (has_column && index + each + k < count)
            add_weighted(slot(knots, index + each + k), sums[k], 1);
    }
}

/* sums[i] becomes the convolution at knot `first` + i. Each knot is read once. */
DEVICE void convolve(Floats4 (&sums)[SPLINE_KNOTS_EACH], const DetailParams &params, const SplineSettings &spline,
                     const Knots &knots, int first)
{
    int next = first - spline.radius - knots.lowest;
    const auto fetch = [&] { return slot(knots, clamp(next++, 0, knots.highest - knots.lowest) + CARRIED); };
    Floats4 window[SPLINE_KNOTS_EACH];
    UNROLL
    for (int i = 0; i < SPLINE_KNOTS_EACH - 1; i++)
        window[i] = fetch();
    DeviceAddress taps = params.table + spline.taps;
    UNROLL_BY(1)
    for (int left = 2 * spline.radius + 1; left > 0; left -= SPLINE_KNOTS_EACH) {
        UNROLL
        for (int done = 0; done < SPLINE_KNOTS_EACH; done += QUAD) {
            if (done && done >= left)
                return;
            const Floats4 weights = load_floats(taps + done * sizeof(float));
            UNROLL
            for (int tap = done; tap < done + QUAD; tap++) {
                window[(tap + SPLINE_KNOTS_EACH - 1) % SPLINE_KNOTS_EACH] = fetch();
                UNROLL
                for (int i = 0; i < SPLINE_KNOTS_EACH; i++)
                    add_weighted(sums[i], window[(tap + i) % SPLINE_KNOTS_EACH], weights.value[tap - done]);
            }
        }
        taps += SPLINE_KNOTS_EACH * sizeof(float);
    }
}

/* Fills a batch of `codes`, for the row that is `done` rows into the tile and those after it. */
template <int Span>
DEVICE void expand(Floats4 *codes, const DetailParams &params, const SplineSettings &spline, const Knots &knots,
                   int done)
{
    Floats4 near[COLUMNS_BATCH / Span + CARRIED];
    UNROLL
    for (int i = 0; i < COLUMNS_BATCH / Span + CARRIED; i++)
        near[i] = slot(knots, (done >> spline.cell_shift) + i);
    const DeviceAddress basis = basis_at(params, spline, Span == COLUMNS_BATCH ? done : 0);
    UNROLL
    for (int phase = 0; phase < Span; phase++) {
        const Floats4 weights = load_floats(basis + phase * sizeof(Floats4));
        UNROLL
        for (int row = phase; row < COLUMNS_BATCH; row += Span) {
            codes[row] = {{rounding_term(), rounding_term(), rounding_term(), rounding_term()}};
            UNROLL
            for (int k = 0; k < SPLINE_ORDER; k++)
                add_weighted(codes[row], near[row / Span + k], weights.value[k]);
        }
    }
}

template <int Rows>
struct Spanning {
    static constexpr int rows = Rows;
};

template <typename Work>
DEVICE void with_span(const SplineSettings &spline, Work work)
{
    if (spline.cell_shift > 2)
        work(Spanning<COLUMNS_BATCH>{});
    else if (spline.cell_shift == 2)
        work(Spanning<4>{});
    else if (spline.cell_shift == 1)
        work(Spanning<2>{});
    else
        work(Spanning<1>{});
}

DEVICE void blur_tile(const DetailParams &params, const DetailJob &job, Floats4 *shared, int first, int top)
{
    const SplineSettings &spline = job.settings.spline;
    first += own_quad() * QUAD;
    const bool has_column = first < row_samples(job);
    const int rows = smaller(job.tile_rows, job.rows - top);
    const int first_knot = top >> spline.cell_shift;
    const int knot_count = (((rows - 1) | (COLUMNS_RUN - 1)) >> spline.cell_shift) + SPLINE_ORDER;
    Knots knots = {shared + own_quad(), first_knot - spline.radius, first_knot + knot_count - 1 + spline.radius};
    if (!spline.mirrors) {
        /* These two are made of an edge's row alone, as are all beyond them. */
        knots.lowest = larger(knots.lowest, -1);
        knots.highest = smaller(knots.highest, ((job.rows - 1) >> spline.cell_shift) + SPLINE_ORDER);
    }
    with_span(spline, [&](auto span) { reduce<decltype(span)::rows>(params, job, knots, first); });
    barrier();

    const int index = own_segment() * SPLINE_KNOTS_EACH;
    const bool convolves = has_column && index < knot_count;
    Floats4 sums[SPLINE_KNOTS_EACH] = {};
    if (convolves)
        convolve(sums, params, spline, knots, first_knot + index);
    barrier();
    if (convolves) {
        UNROLL
        for (int i = 0; i < SPLINE_KNOTS_EACH; i++)
            slot(knots, index + i) = sums[i];
    }
    barrier();

    UNROLL_BY(1)
    for (int done = own_segment() * COLUMNS_RUN; has_column && done < rows; done += COLUMNS_SEGMENTS * COLUMNS_RUN) {
        Floats4 codes[COLUMNS_RUN];
        with_span(spline, [&](auto span) {
            UNROLL
            for (int row = 0; row < COLUMNS_RUN; row += COLUMNS_BATCH)
                expand<decltype(span)::rows>(codes + row, params, spline, knots, done + row);
        });
        write_as_rows(params, job, first, top + done, codes);
    }
}

#ifndef BLOCKS
#define BLOCKS (COLUMNS_RUN == 8 ? 3 : 2)
#endif
KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, BLOCKS)
{
    SHARED(Floats4, shared, DETAIL_THREADS * SPLINE_KNOTS_EACH);
    run_tile(params, [&](const DetailJob &job, int first, int top) { blur_tile(params, job, shared, first, top); });
}
