/* Takes a screen's colour out of the picture. As in the colour kernel, subsampled chroma is worked out at its own site,
 * with the mean luma of its pixels. */
#include "pixels.cuh"

template <int Changed>
DEVICE float remove_spill(const KeyParams &params, Pixel &pixel)
{
    float *value = pixel.value;
    const float spill = saturate(value[0] - params.spill_weights[0] * value[1] - params.spill_weights[1] * value[2]);
    each<Changed>([&](int c) { value[c] = saturate(value[c] + spill * params.spill_gains[c]); });
    return spill;
}

template <int Bytes>
DEVICE void set_chroma(const KeyParams &params, const Pixel *sites, int row, Block<Bytes> &block)
{
    each<2>([&](int c) {
        set_codes(params, block.lines[1 + c][1 + row].own,
                  [&](int i) { return affine(params.leave[1 + c], sites[i]); });
    });
}

template <int Changed, int Bytes>
DEVICE void despill_colours(const KeyParams &params, Block<Bytes> &block)
{
    float lumas[chroma_columns];
    if constexpr (subsampled) {
        const auto down = [&](int i) { return code(params, block.first[0], i) + code(params, block.first[1], i); };
        each<chroma_columns>([&](int i) {
            lumas[i] = 0.25F * (down(2 * i) + (block.x + 2 * i + 1 < params.width ? down(2 * i + 1) : down(2 * i)));
        });
    }
    each<rows>([&](int row) {
        Pixel pixels[columns];
        float spills[columns];
        rgb_row(params, block, row, pixels);
        each<columns>([&](int i) { spills[i] = remove_spill<Changed>(params, pixels[i]); });
        set_codes(params, block.first[row], [&](int i) { return affine(params.leave[0], pixels[i]); });
        if constexpr (!subsampled)
            set_chroma(params, pixels, row, block);
        if (!params.keeps_alpha)
            set_codes(params, block.alpha[row], [&](int i) { return spills[i] * params.alpha_gain + 1; });
    });
    if constexpr (subsampled) {
        Pixel sites[chroma_columns];
        each<chroma_columns>([&](int i) {
            sites[i] = to_rgb(params, {{lumas[i], colour_difference(params, block.lines[1][1], i),
                                        colour_difference(params, block.lines[2][1], i)}});
            remove_spill<Changed>(params, sites[i]);
        });
        set_chroma(params, sites, 0, block);
    }
}

/* By default only the screen's own colour changes. */
template <int Bytes>
DEVICE void despill(const KeyParams &params, Block<Bytes> &block)
{
    read_block<CHROMA_SHIFT_X>(params, params.keeps_alpha, block);
    if (subsampled && params.spill_gains[1] == 0 && params.spill_gains[2] == 0)
        despill_colours<1>(params, block);
    else
        despill_colours<3>(params, block);
}

KEY_KERNEL(despill, subsampled ? 7 : 8)
