/* Alpha from the sum, over 3x3 pixels, of their chroma's distances from the key. */
#include "pixels.cuh"

template <int Bytes>
DEVICE float distance_at(const KeyParams &params, const Block<Bytes> &block, int line, int i)
{
    float apart[2];
    each<2>([&](int c) {
        /* Subsampled video is YUV, so `enter` only takes a whole code off. */
        if constexpr (subsampled)
            apart[c] = raised(params, block.lines[1 + c][line], i) - (whole_origin - params.enter[c][3]);
        else
            apart[c] =
                affine(params.enter[c], {{code(params, block.lines[0][line], i), code(params, block.lines[1][line], i),
                                          code(params, block.lines[2][line], i)}});
    });
    return fast_sqrt(apart[0] * apart[0] + apart[1] * apart[1]);
}

template <int Bytes>
DEVICE void chromakey(const KeyParams &params, Block<Bytes> &block)
{
    read_block<1>(params, false, block);
    /* Pixels that share a sample count it once each. */
    float sums[rows][chroma_columns + 2];
    each<chroma_columns + 2>([&](int i) {
        float down[chroma_rows + 2];
        each<chroma_rows + 2>([&](int line) { down[line] = distance_at(params, block, line, i - 1); });
        sums[0][i] = down[0] + down[1] + (subsampled && params.shift_y ? down[1] : down[2]);
        sums[1][i] = down[1] + down[chroma_rows] + down[chroma_rows + 1];
    });
    each<rows>([&](int row) {
        const auto column = [&](int x) { return sums[row][(x >> CHROMA_SHIFT_X) + 1]; };
        set_codes(params, block.alpha[row], [&](int x) {
            return (column(x - 1) + column(x) + column(x + 1)) * params.alpha_gain + params.alpha_bias;
        });
    });
}

KEY_KERNEL(chromakey, subsampled ? 8 : 6)
