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
    const int cell_rows = 1 << spline.cell_shift;
    const auto add = [&](const Quad(&rows)[COLUMNS_BATCH], int y) {
        const DeviceAddress basis = basis_at(params, spline, Span == COLUMNS_BATCH ? y : 0);
        Floats4 weights[Span];
        UNROLL
        for (int row = 0; row < COLUMNS_BATCH; row++) {
            if (row < Span)
                weights[row % Span] = load_floats(basis + row * sizeof(Floats4));
            UNROLL
            for (int k = 0; k < SPLINE_ORDER; k++)
                add_weighted(sums[k], samples_of(params, rows[row]), raw_weight(weights[row % Span].value[k]));
            if (row % Span == Span - 1 && (Span < COLUMNS_BATCH || !((y + COLUMNS_BATCH) & (cell_rows - 1)))) {
                slot(knots, index++) = sums[0];
                UNROLL
                for (int k = 0; k < CARRIED; k++)
                    sums[k] = sums[k + 1];
                sums[CARRIED] = zero_quad();
            }
        }
    };
    const int origin = knots.lowest - CARRIED;
    each_batch(column_at(job, first, spline.mirrors), (origin + index) * cell_rows, (origin + end) * cell_rows,
               COLUMNS_BATCH, add);
}

template <int Span>
DEVICE void reduce(const DetailParams &params, const DetailJob &job, const Knots &knots, int first)
{
    constexpr int batch_cells = COLUMNS_BATCH / Span;
    const int count = knots.highest - knots.lowest + SPLINE_ORDER;
    const int least = static_cast<uint32_t>(count + COLUMNS_SEGMENTS - 1) / COLUMNS_SEGMENTS;
    const int per_segment = (least + batch_cells - 1) & -batch_cells;
    const int index = own_segment() * per_segment;
    const bool has_column = first < row_samples(job);
    Floats4 sums[SPLINE_ORDER] = {};
    if (has_column && index < count)
        gather<Span>(sums, params, job, knots, first, index, smaller(index + per_segment, count));
    UNROLL
    for (int k = 0; k < CARRIED; k++) {
        /* Short segments add to the same knots. */
        if (k == 0 || per_segment < CARRIED)
            barrier();
        if (has_column && index + per_segment + k < count)
            add_weighted(slot(knots, index + per_segment + k), sums[k], 1);
    }
}

/* sums[i] becomes the convolution at knot `first` + i. Each knot is read once. */
template <int Count>
DEVICE void convolve(Floats4 (&sums)[Count], const DetailParams &params, const SplineSettings &spline,
                     const Knots &knots, int first)
{
    constexpr int group = Count > QUAD ? Count : QUAD;
    int next = first - spline.radius - knots.lowest;
    const auto fetch = [&] { return slot(knots, clamp(next++, 0, knots.highest - knots.lowest) + CARRIED); };
    Floats4 window[Count];
    UNROLL
    for (int i = 0; i < Count - 1; i++)
        window[i] = fetch();
    DeviceAddress taps = params.table + spline.taps;
    Floats4 next_weights = load_floats(taps);
    UNROLL_BY(1)
    for (int left = 2 * spline.radius + 1; left > 0; left -= group) {
        UNROLL
        for (int done = 0; done < group; done += QUAD) {
            if (done && done >= left)
                return;
            const Floats4 weights = next_weights;
            next_weights = load_floats(taps += sizeof(Floats4));
            UNROLL
            for (int tap = done; tap < done + QUAD; tap++) {
                window[(tap + Count - 1) % Count] = fetch();
                UNROLL
                for (int i = 0; i < Count; i++)
                    add_weighted(sums[i], window[(tap + i) % Count], weights.value[tap - done]);
            }
        }
    }
}

/* Replaces the knots by `count` convolved ones, from knot `first` on. Each thread makes `Each`. */
template <int Each>
DEVICE void convolve_in_place(const DetailParams &params, const SplineSettings &spline, const Knots &knots,
                              bool has_column, int first, int count)
{
    const int index = own_segment() * Each;
    const bool works = has_column && index < count;
    Floats4 sums[Each] = {};
    if (works)
        convolve(sums, params, spline, knots, first + index);
    barrier();
    if (works) {
        UNROLL
        for (int i = 0; i < Each; i++)
            slot(knots, index + i) = sums[i];
    }
}

/* For the batch that is `done` rows into the tile. */
template <int Span>
DEVICE void expand(Floats4 (&codes)[COLUMNS_BATCH], const DetailParams &params, const SplineSettings &spline,
                   const Knots &knots, int done)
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
            codes[row] = rounding_terms();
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
    const int knot_count = (((rows - 1) | (COLUMNS_BATCH - 1)) >> spline.cell_shift) + SPLINE_ORDER;
    Knots knots = {shared + own_quad(), first_knot - spline.radius, first_knot + knot_count - 1 + spline.radius};
    if (!spline.mirrors) {
        /* These two are made of an edge's row alone, as are all beyond them. */
        knots.lowest = larger(knots.lowest, -1);
        knots.highest = smaller(knots.highest, ((job.rows - 1) >> spline.cell_shift) + SPLINE_ORDER);
    }
    with_span(spline, [&](auto span) { reduce<decltype(span)::rows>(params, job, knots, first); });
    barrier();

    if (knot_count <= 2 * COLUMNS_SEGMENTS)
        convolve_in_place<2>(params, spline, knots, has_column, first_knot, knot_count);
    else if (knot_count <= 4 * COLUMNS_SEGMENTS)
        convolve_in_place<4>(params, spline, knots, has_column, first_knot, knot_count);
    else
        convolve_in_place<SPLINE_KNOTS_EACH>(params, spline, knots, has_column, first_knot, knot_count);
    barrier();

    UNROLL_BY(1)
    for (int done = own_segment() * COLUMNS_BATCH; has_column && done < rows;
         done += COLUMNS_SEGMENTS * COLUMNS_BATCH) {
        Floats4 codes[COLUMNS_BATCH];
        with_span(spline, [&](auto span) { expand<decltype(span)::rows>(codes, params, spline, knots, done); });
        write_as_rows(params, job, first, top + done, codes);
    }
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, 3)
{
    SHARED(Floats4, shared, DETAIL_THREADS * SPLINE_KNOTS_EACH);
    run_tile(params, [&](const DetailJob &job, int first, int top) { blur_tile(params, job, shared, first, top); });
}
