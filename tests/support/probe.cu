#include "kernels/lib/device.cuh"
#include "probe.h"

KERNEL(KERNEL_NAME, ProbeParams, PROBE_THREADS, 1)
{
    SHARED(uint32_t, words, PROBE_THREADS);
    const int i = block_x() * PROBE_THREADS + thread_x();
    const DeviceAddress to = indexed(params.to, i, 4);
    if (params.action == PROBE_VECTOR_COPY) {
        store(indexed(params.to, i, 16), load<Words4>(indexed(params.from, i, 16)));
        return;
    }

    uint32_t value = load_unsigned<4>(indexed(params.from, i, 4));
    if (params.action == PROBE_INCREMENT) {
        store_unsigned<4>(to, value + 1);
    } else if (params.action == PROBE_SUM) {
        for (int distance = 16; distance; distance /= 2)
            value += shuffle(value, thread_x() ^ distance);
        if (thread_x() % 32 == 0)
            atomic_add(params.to, value);
    } else {
        words[thread_x()] = value;
        if (params.action == PROBE_REVERSE)
            barrier();
        store_unsigned<4>(to, words[PROBE_THREADS - 1 - thread_x()]);
    }
}
