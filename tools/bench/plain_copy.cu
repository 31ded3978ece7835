#include "kernels/lib/device.cuh"
#include "plain_copy.h"

KERNEL(KERNEL_NAME, PlainCopyParams, PLAIN_COPY_THREADS, 4)
{
    float idle = 1;
    for (int64_t step = 0; step < params.idle_steps; step++)
        idle = fast_exp2(-idle);

    const int first = block_x() * PLAIN_COPY_THREADS * PLAIN_COPY_VECTORS + thread_x();
    Words4 vectors[PLAIN_COPY_VECTORS] = {};
    UNROLL
    for (int i = 0; i < PLAIN_COPY_VECTORS; i++) {
        const int index = first + i * PLAIN_COPY_THREADS;
        if (index < params.read_vectors)
            vectors[i] = load<Words4>(params.from + index * sizeof(Words4));
    }
    UNROLL
    for (int i = 0; i < PLAIN_COPY_VECTORS; i++) {
        /* What is read and not written must still seem to matter, or the compiler drops the read. */
        const int index = first + i * PLAIN_COPY_THREADS;
        const uint32_t *words = vectors[i].word;
        if (index < params.written_vectors)
            store(params.to + index * sizeof(Words4), vectors[i]);
        else if ((words[0] ^ words[1] * 3 ^ words[2] * 5 ^ words[3] * 7) == as_bits(idle))
            store(params.to, vectors[i]);
    }
}
