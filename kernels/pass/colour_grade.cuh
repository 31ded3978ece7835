/* The grading operations of the colour kernel. Unlike the rest, they may know where a pixel is, and its alpha. */
#pragma once

#include "colour_ops.cuh"
#include "colour_samples.cuh"
#include "colour_sites.cuh"

/* Alpha becomes value(luma site). */
template <typename Value>
DEVICE void map_alpha(const Tile &tile, Value value)
{
    UNROLL
    for (int i = 0; i < luma_sites; i++)
        alpha_at(tile, i) = value(i);
}

/* With `Stored`, only the components that are written from a site still matter there. */
template <bool Stored>
DEVICE bool matters(int site, int component)
{
    return !Stored || (site < luma_sites) == !component;
}

template <bool Stored, typename Value>
DEVICE void map_samples(Sites &sites, Value value)
{
    UNROLL
    for (int i = 0; i < site_count; i++) {
        const Pixel pixel = sites[i];
        UNROLL
        for (int component = 0; component < 3; component++) {
            if (matters<Stored>(i, component))
                sites[i].value[component] = value(pixel, component);
        }
    }
}

/* Shadows end, and highlights begin, on ramps of twice the lightness. What is neither is a midtone. */
DEVICE Pixel balanced(const float *values, const Pixel &pixel, float lightness)
{
    constexpr float slope = 4;
    constexpr float third = 0.333F;
    const float shadow = saturate(lightness * -slope + (0.5F + slope * third));
    const float highlight = saturate(lightness * slope + (0.5F - slope * (1 - third)));
    Pixel result;
    UNROLL
    for (int i = 0; i < 3; i++)
        result.value[i] = saturate((pixel.value[i] + values[i]) + values[3 + i] * shadow + values[6 + i] * highlight);
    return result;
}

/* With `count` set, the lightness is restored, and a colour that was clipped keeps values[9] of its saturation. */
DEVICE void balance(const ColourOp &op, Sites &sites)
{
    if (!op.count) {
        map_pixels(sites, [&](Pixel p) { return balanced(op.values, p, highest(p) + lowest(p)); });
        return;
    }
    map_pixels(sites, [&](Pixel p) {
        const float lightness = highest(p) + lowest(p);
        p = balanced(op.values, p, lightness);
        const float kept = smaller(1 - highest(p), lowest(p)) > 0 ? 1 : op.values[9];
        return saturated(scaled(p, kept, 0.5F * (lightness - kept * (highest(p) + lowest(p)))));
    });
}

DEVICE Pixel vibrant(const float *values, const Pixel &pixel)
{
    const float saturation = highest(pixel) - lowest(pixel);
    const float luma = dot(values, pixel);
    Pixel result;
    UNROLL
    for (int i = 0; i < 3; i++)
        result.value[i] =
            saturate((pixel.value[i] - luma) * (values[3 + i] + values[6 + i] * saturation) + (luma + values[9]));
    return result;
}

DEVICE float extremes(const float *more, const Pixel &pixel)
{
    return highest(pixel) + more[MIX_TERM] * lowest(pixel);
}

DEVICE float any_measure(int measure, const float *more, const Pixel &pixel)
{
    float sum = more[MIX_TERM];
    UNROLL
    for (int i = 0; i < 3; i++) {
        const float x = pixel.value[i];
        sum += x * (measure >= MIX_KEEPS_SQUARES ? x : 1) * (measure == MIX_KEEPS_CUBES ? x : 1);
    }
    const float root = measure == MIX_KEEPS_CUBES ? 1.0F / 3 : measure == MIX_KEEPS_SQUARES ? 0.5F : 1;
    const float norm = fast_power(larger(sum, 0.0F), root);
    return measure == MIX_KEEPS_EXTREMES ? extremes(more, pixel) : norm;
}

DEVICE float restoring_gain(const float *more, float has, float had, float rest)
{
    const float ratio = had * fast_reciprocal(has);
    return (has > tiny ? ratio : more[MIX_DARK_RATIO]) * more[MIX_AMOUNT] + rest;
}

/* Scales a mixed colour from the measure that it has towards the one that it had. */
DEVICE Pixel restored(const float *more, Pixel pixel, float has, float had)
{
    const float gain = restoring_gain(more, has, had, 0);
    UNROLL
    for (int i = 0; i < 3; i++) {
        float &x = pixel.value[i];
        x = saturate(smaller(x, more[MIX_CEILING]) * gain + (x * (1 - more[MIX_AMOUNT]) + more[MIX_BIAS]));
    }
    return pixel;
}

DEVICE void mix(const ColourOp &op, const ColourOp &further, const Tile &tile, Sites &sites)
{
    const float *more = further.values;
    if (op.count == MIX_KEEPS_EXTREMES && !further.count && more[MIX_CEILING] > 1) {
        map_pixels(sites, [&](Pixel p) {
            const Pixel mixed = transformed(op.values, p);
            const float gain = restoring_gain(more, extremes(more, mixed), extremes(more, p), 1 - more[MIX_AMOUNT]);
            return saturated(scaled(mixed, gain, more[MIX_BIAS]));
        });
        return;
    }
    if (op.count == MIX_KEEPS_EXTREMES && !further.count) {
        map_pixels(sites, [&](Pixel p) {
            const Pixel mixed = transformed(op.values, p);
            return restored(more, mixed, extremes(more, mixed), extremes(more, p));
        });
        return;
    }
    /* The chroma sites come first, while alpha is still as it was. */
    UNROLL
    for (int i = site_count - 1; i >= 0; i--) {
        const float alpha = i < luma_sites ? alpha_at(tile, i)
                                           : block_mean(i - luma_sites, [&](int site) { return alpha_at(tile, site); });
        if (i < luma_sites)
            alpha_at(tile, i) = saturate(dot(more + MIX_TO_ALPHA, sites[i]) + more[MIX_TO_ALPHA + 3] * alpha);
        Pixel mixed = transformed(op.values, sites[i]);
        UNROLL
        for (int component = 0; component < 3; component++)
            mixed.value[component] += more[MIX_FROM_ALPHA + component] * alpha;
        sites[i] = restored(more, mixed, any_measure(op.count, more, mixed), any_measure(op.count, more, sites[i]));
    }
}

template <bool Undoes, bool Stored>
DEVICE void vignette(const ColourParams &params, const ColourOp &op, const Tile &tile, Sites &sites)
{
    const float left = float_from(tile.x, 0);
    UNROLL
    for (int i = 0; i < site_count; i++) {
        const bool is_luma = i < luma_sites;
        const int column = is_luma ? i % columns : (i - luma_sites) % chroma_columns * 2;
        const int row = is_luma ? i / columns : (i - luma_sites) / chroma_columns;
        const int shift = is_luma ? 0 : CHROMA_SHIFT_Y;
        float x = left + static_cast<float>(column);
        float y = float_from(picture_row(params.rows, (tile.y >> shift) + row) << shift, 0);
        if (!is_luma)
            x += op.values[VIGNETTE_CHROMA_SITE];
        if (shift)
            y += op.values[VIGNETTE_CHROMA_SITE + 1];
        const float gain = vignette_gain<Undoes>(op, vignette_term(op, 0, x) + vignette_term(op, 1, y));
        UNROLL
        for (int component = 0; component < 3; component++) {
            if (matters<Stored>(i, component))
                sites[i].value[component] = vignetted(op, !component, sites[i].value[component], gain);
        }
    }
}

/* The grain that a component has at each luma site. */
template <int Component>
DEVICE void read_grain(const ColourParams &params, const ColourOp &op, const Tile &tile, float (&grain)[luma_sites])
{
    constexpr int shift_x = Component % alpha_component ? CHROMA_SHIFT_X : 0;
    constexpr int shift_y = Component % alpha_component ? CHROMA_SHIFT_Y : 0;
    const Graining graining = graining_of(op, Component);
    UNROLL
    for (int row = 0; row < rows >> shift_y; row++) {
        const auto run = grain_run<(columns >> shift_x)>(op, Component, tile.x >> shift_x,
                                                         picture_row(params.rows, (tile.y >> shift_y) + row));
        UNROLL
        for (int i = 0; i < columns << shift_y; i++)
            grain[row * columns + i] = grain_at(graining, run, i % columns >> shift_x);
    }
}

template <int Component, bool Stored = false>
DEVICE void add_grain(const ColourParams &params, const ColourOp &op, const Tile &tile, Sites &sites)
{
    if (!(op.count & HAS_GRAIN(Component)))
        return;
    float grain[luma_sites];
    read_grain<Component>(params, op, tile, grain);
    const Graining graining = graining_of(op, Component);
    if constexpr (Component == alpha_component) {
        map_alpha(tile, [&](int i) { return grainy(graining, alpha_at(tile, i), grain[i]); });
    } else {
        UNROLL
        for (int i = 0; i < site_count; i++) {
            const float own = i < luma_sites ? grain[i % luma_sites]
                              : Component    ? grain[block_corner(i - luma_sites)]
                                             : block_mean(i - luma_sites, [&](int site) { return grain[site]; });
            if (matters<Stored>(i, Component))
                sites[i].value[Component] = grainy(graining, sites[i].value[Component], own);
        }
    }
}

template <bool Stored>
DEVICE void apply_to_each_component(const ColourParams &params, const ColourOp &op, const Tile &tile, Sites &sites)
{
    if (op.kind == COLOUR_OP_GRAIN) {
        add_grain<0, Stored>(params, op, tile, sites);
        add_grain<1, Stored>(params, op, tile, sites);
        add_grain<2, Stored>(params, op, tile, sites);
    } else if (op.kind == COLOUR_OP_VIGNETTE) {
        if (op.count)
            vignette<true, Stored>(params, op, tile, sites);
        else
            vignette<false, Stored>(params, op, tile, sites);
    } else if (op.kind == COLOUR_OP_TABLE) {
        map_samples<Stored>(sites, [&](const Pixel &p, int i) { return looked_up(op, table_of(op, i), p.value[i]); });
    } else if (Stored) {
        map_samples<Stored>(sites, [&](const Pixel &p, int i) { return saturate(affine(op.values + 4 * i, p)); });
    }
}

DEVICE void apply_grading_op(const ColourParams &params, int index, const Tile &tile, Sites &sites)
{
    const ColourOp &op = params.ops[index];
    switch (op.kind) {
    case COLOUR_OP_BALANCE:
        balance(op, sites);
        break;
    case COLOUR_OP_VIBRANCE:
        map_pixels(sites, [&](Pixel p) { return vibrant(op.values, p); });
        break;
    case COLOUR_OP_MIX:
        mix(op, params.ops[index + 1], tile, sites);
        break;
    case COLOUR_OP_ALPHA_LEVELS:
        map_alpha(tile, [&](int i) { return saturate(alpha_at(tile, i) * op.values[0] + op.values[1]); });
        break;
    case COLOUR_OP_ALPHA_TABLE:
        map_alpha(tile, [&](int i) { return looked_up(op, table_of(op, alpha_component), alpha_at(tile, i)); });
        break;
    case COLOUR_OP_ALPHA_GRAIN:
        add_grain<alpha_component>(params, op, tile, sites);
        break;
    default:
        apply_to_each_component<false>(params, op, tile, sites);
        break;
    }
}

/* As enter() and apply_ops(), for a list that has at least one operation. */
DEVICE void apply_ops_and_grades(const ColourParams &params, const Tile &tile, Sites &sites)
{
    enter(params, sites);
    const int mixing = subsampled ? params.mixing_op_count : params.op_count;
    UNROLL_BY(1)
    for (int i = 0; i < mixing; i++) {
        if (params.ops[i].kind >= FIRST_GRADING_OP)
            apply_grading_op(params, i, tile, sites);
        else
            apply_op_as(params.ops[i].kind, params.ops[i], sites);
    }
    UNROLL_BY(1)
    for (int i = mixing; i < params.op_count; i++)
        apply_to_each_component<true>(params, params.ops[i], tile, sites);
}
