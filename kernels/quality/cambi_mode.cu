/* Makes a scale: each level becomes the commonest of three across, then of three down. */
#include "cambi.h"
#include "kernels/lib/device.cuh"

/* The least, if all differ. */
DEVICE int commonest(int a, int b, int c)
{
    return a == b || a == c ? a : b == c ? b : smaller(a, smaller(b, c));
}

KERNEL(KERNEL_NAME, CambiModeParams, 32 * CAMBI_MODE_WARPS, 8)
{
    const CambiPlane &target = params.target;
    const int x = 2 * (block_x() * 32 + thread_x());
    const int top = (block_y() * CAMBI_MODE_WARPS + thread_y()) * CAMBI_MODE_ROWS;
    if (x >= target.pitch || top >= target.height)
        return;

    uint32_t own[CAMBI_MODE_ROWS + 2];
    int across[CAMBI_MODE_ROWS + 2][2];
    UNROLL
    for (int row = 0; row < CAMBI_MODE_ROWS + 2; row++) {
        const int start = clamp(top + row - 1, 0, target.height - 1) * params.source.pitch;
        uint32_t levels[4];
        UNROLL
        for (int i = 0; i < 4; i++) {
            const int index = start + clamp(x + i - 1, 0, target.width - 1);
            levels[i] = load_unsigned<2>(indexed(params.source.levels, index, 2 * params.spacing));
        }
        own[row] = levels[1] | levels[2] << 16;
        UNROLL
        for (int i = 0; i < 2; i++)
            across[row][i] =
                commonest(levels[i] & ~CAMBI_BUSY, levels[i + 1] & ~CAMBI_BUSY, levels[i + 2] & ~CAMBI_BUSY);
    }

    UNROLL
    for (int row = 0; row < CAMBI_MODE_ROWS; row++) {
        const int y = top + row;
        uint32_t pair = own[row + 1] & CAMBI_BUSY * 0x10001;
        UNROLL
        for (int i = 0; i < 2; i++)
            pair |= commonest(across[row][i], across[row + 1][i], across[row + 2][i]) << 16 * i;
        if (y >= target.height)
            continue;
        /* libvmaf leaves the first and last rows as they are. */
        store_unsigned<4>(indexed(target.levels, y * target.pitch + x, 2),
                          either(y == 0 || y == target.height - 1, pair, own[row + 1]));
        store(indexed(params.keys, y * target.pitch + x, 4), Words2{});
    }
}
