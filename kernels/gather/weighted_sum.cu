#include "kernels/lib/samples.cuh"
#include "kernels/lib/unaligned.cuh"
#include "weighted_sum.h"

constexpr int COUNT = VECTOR_ALIGNMENT / SAMPLE_BYTES;
constexpr int BATCH = 4; /* loads in flight */
using Vector = Run<SAMPLE_BYTES, COUNT>;

DEVICE SumTerm term_of(const SumParams &params, int picture, int plane)
{
    if (!params.table)
        return params.terms[picture][plane];
    const Words4 words = load<Words4>(indexed(params.table, 4 * picture + plane, sizeof(SumTerm)));
    return {static_cast<uint64_t>(words.word[1]) << 32 | words.word[0], static_cast<int32_t>(words.word[2]),
            as_float(words.word[3])};
}

DEVICE Vector load_term(const SumTerm &term, int offset, int y)
{
    return load_run<SAMPLE_BYTES, COUNT>(indexed(term.address + offset, y, term.pitch));
}

DEVICE void add_term(float (&sums)[COUNT], const Vector &vector, float weight, uint32_t mask)
{
    UNROLL
    for (int i = 0; i < COUNT; i++)
        sums[i] += raw_sample(run_sample(vector, i, mask)) * weight;
}

DEVICE Words4 rounded(const SumParams &params, const float (&sums)[COUNT])
{
    /* Adding 2^23 leaves the code in the low bits. */
    const auto code = [&](int i) {
        return as_bits(smaller(larger(sums[i % COUNT] * params.factor, 0.0F), params.highest_code) + whole_origin);
    };
    Words4 codes;
    UNROLL
    for (int i = 0; i < 4; i++) {
        if (SAMPLE_BYTES == 1)
            codes.word[i] = pick_bytes(pick_bytes(code(4 * i), code(4 * i + 1), 0x40),
                                       pick_bytes(code(4 * i + 2), code(4 * i + 3), 0x40), 0x5410);
        else
            codes.word[i] = pick_bytes(code(2 * i), code(2 * i + 1), 0x5410) << params.shift;
    }
    return codes;
}

KERNEL(KERNEL_NAME, SumParams, SUM_THREADS_X *SUM_THREADS_Y, 4)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < 4; i++)
        index += block_y() >= params.planes[i].first_block_row;
    const SumPlane &plane = params.planes[index];
    const int offset = (block_x() * SUM_THREADS_X + thread_x()) * VECTOR_ALIGNMENT;
    const int y = (block_y() - plane.first_block_row) * SUM_THREADS_Y + thread_y();
    if (offset >= plane.row_bytes || y >= plane.rows)
        return;

    float sums[COUNT];
    UNROLL
    for (int i = 0; i < COUNT; i++)
        sums[i] = params.start;
    UNROLL_BY(1)
    for (int first = 0; first < plane.term_count; first += BATCH) {
        SumTerm terms[BATCH];
        UNROLL
        for (int k = 0; k < BATCH; k++)
            terms[k] = term_of(params, smaller(first + k, plane.term_count - 1), index);
        Vector vectors[BATCH] = {};
        UNROLL
        for (int k = 0; k < BATCH; k++) {
            if (first + k < plane.term_count)
                vectors[k] = load_term(terms[k], offset, y);
        }
        UNROLL
        for (int k = 0; k < BATCH; k++) {
            if (first + k < plane.term_count)
                add_term(sums, vectors[k], raw_weight(terms[k].weight), params.mask);
        }
    }
    Words4 codes = rounded(params, sums);
    if (~plane.summed) {
        const Vector kept = load_term(term_of(params, 0, index), offset, y);
        UNROLL
        for (int i = 0; i < 4; i++)
            codes.word[i] = (codes.word[i] & plane.summed) | (kept.word[i] & params.mask & ~plane.summed);
    }
    store_part(indexed(plane.address + offset, y, plane.pitch), codes, 0, plane.row_bytes - offset);
}
