/* Runs a strip's operations. STRIP_OPS is one of the lists in colour_strips.h, whose curve has STRIP_INTERVALS. Without
 * it, any list is run that neither grades nor reshapes. */
#pragma once

#define CHROMA_SHIFT_X 1
#define CHROMA_SHIFT_Y 1
#define COLOUR_EVERY_OP 1
#define COLOUR_GRADES 0
#define COLOUR_RESHAPES 0
#include "colour_ops.cuh"
#include "colour_sites.cuh"
#include "colour_strips.h"

#ifndef STRIP_OPS
static constexpr bool enters_codes = false;
static constexpr bool gives_luma = false;

DEVICE void hold_curve(const ColourParams &)
{
}

DEVICE void apply_list(const ColourParams &params, Sites &sites)
{
    apply_ops(params, sites);
}
#else
#ifndef STRIP_INTERVALS
#define STRIP_INTERVALS COARSE_INTERVALS
#endif

static constexpr int list[] = {STRIP_OPS};
static constexpr bool enters_codes = list[0] == COLOUR_OP_RESHAPE;
static constexpr bool gives_luma = list[0] == COLOUR_OP_TETRAHEDRAL;
static constexpr int first_curve = enters_codes ? 2 : 0;

/* Shared memory needs less arithmetic for an address. */
DEVICE Words4 *held_curve()
{
    SHARED(Words4, pairs, STRIP_INTERVALS / 2 + 1);
    return pairs;
}

/* The whole block must call it, and then pass a barrier. */
DEVICE void hold_curve(const ColourParams &params)
{
    const DeviceAddress table = params.ops[first_curve].table;
    const int thread = thread_y() * COLOUR_THREADS_X + thread_x();
    Words4 *pairs = held_curve();
    UNROLL
    for (int first = 0; first < STRIP_INTERVALS / 2; first += block_threads)
        pairs[first + thread] = load<Words4>(indexed(table, first + thread, sizeof(Words4)));
    if (!thread)
        reinterpret_cast<Words2 *>(pairs)[STRIP_INTERVALS] = load<Words2>(entry_address(table, STRIP_INTERVALS));
}

/* A product that lands among the subnormals has its whole part for its bits. */
DEVICE float through_held_curve(const Words2 *pieces, float x)
{
    const uint32_t index = as_bits(multiply_add_down(x, as_float(STRIP_INTERVALS), 0));
    const Words2 piece = pieces[index];
    return saturate(as_float(piece.word[0]) + as_float(piece.word[1]) * x);
}

template <int Kind>
DEVICE void apply_known_op(const ColourOp &op, Sites &sites)
{
    const float *values = op.values;
    if constexpr (Kind == COLOUR_OP_CURVE) {
        const Words2 *pieces = reinterpret_cast<const Words2 *>(held_curve());
        map_components(sites, [&](float x) { return through_held_curve(pieces, x); });
    } else if constexpr (Kind == COLOUR_OP_AFFINE) {
        map_pixels(sites, [&](Pixel p) { return Pixel{{dot(values, p), dot(values + 4, p), dot(values + 8, p)}}; });
    } else if constexpr (Kind == COLOUR_OP_OCTAVE_CURVE) {
        map_components(sites, [&](float x) { return saturate(within_octave_curve(op, x)); });
    } else if constexpr (Kind == COLOUR_OP_INTO_GAMUT) {
        map_pixels(sites, [&](Pixel p) { return into_gamut(values, p); });
    } else if constexpr (Kind == COLOUR_OP_RESHAPE) {
        reshape_usually(op, sites);
    } else if constexpr (Kind == COLOUR_OP_TETRAHEDRAL) {
        UNROLL
        for (int i = 0; i < site_count; i++)
            sites[i] = i < luma_sites ? Pixel{{cube_tetrahedral_luma(op, sites[i])}} : cube_tetrahedral(op, sites[i]);
    } else {
        apply_op_as(Kind, op, sites);
    }
}

/* The rest of the list comes twice around INTO_GAMUT, since joining the two ways would move every value. */
template <int Kind, int... Rest>
DEVICE void apply_from(const ColourOp *op, Sites &sites)
{
    if constexpr (Kind == COLOUR_OP_INTO_GAMUT) {
        if (!(op->kind == Kind && any_negative(sites))) {
            apply_from<Rest...>(op + 1, sites);
            return;
        }
    }
    if (Kind != COLOUR_OP_LUMA_GAIN || op->kind == Kind)
        apply_known_op<Kind>(*op, sites);
    if constexpr (sizeof...(Rest) > 0)
        apply_from<Rest...>(op + 1, sites);
}

DEVICE void apply_list(const ColourParams &params, Sites &sites)
{
    apply_from<STRIP_OPS>(params.ops, sites);
}
#endif
