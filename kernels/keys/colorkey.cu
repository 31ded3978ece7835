/* Alpha from each pixel's distance from the key, in R'G'B'. */
#include "pixels.cuh"

template <int Bytes>
DEVICE void colorkey(const KeyParams &params, Block<Bytes> &block)
{
    read_block<CHROMA_SHIFT_X>(params, false, block);
    each<rows>([&](int row) {
        Pixel pixels[columns];
        rgb_row(params, block, row, pixels);
        set_codes(params, block.alpha[row], [&](int i) {
            const auto apart = [&](int c) { return pixels[i].value[c] - params.key[c]; };
            const float distance = fast_sqrt(apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2));
            return distance * params.alpha_gain + params.alpha_bias;
        });
    });
}

KEY_KERNEL(colorkey, subsampled ? 7 : 8)
