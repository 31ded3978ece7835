/* Alpha from a plane of another picture, of any depth and range. */
#include "block.cuh"

template <int MaskBytes, int Bytes>
DEVICE void merge_mask(const KeyParams &params, Block<Bytes> &block)
{
    Run<MaskBytes, columns> mask[rows];
    each<rows>([&](int row) {
        mask[row] = load_run<MaskBytes, columns>(sample_at(params.in[3], block.x, row_of(block, row)));
    });
    read_block<0>(params, false, block);
    each<rows>([&](int row) {
        set_codes(params, block.alpha[row], [&](int i) {
            return float_from(run_sample(mask[row], i, params.mask_bits), 0) * params.alpha_gain + params.alpha_bias;
        });
    });
}

template <int Bytes>
DEVICE void alphamerge(const KeyParams &params, Block<Bytes> &block)
{
    if (params.mask_bytes == 1)
        merge_mask<1>(params, block);
    else
        merge_mask<2>(params, block);
}

KEY_KERNEL(alphamerge, 10)
