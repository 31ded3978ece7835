/* Atomic operations that only these kernels need, for both back ends of device.cuh. */
#pragma once

#include "kernels/lib/device.cuh"

#ifdef CUVF_EMULATED

DEVICE uint64_t fill_if_zero(DeviceAddress address, uint64_t value)
{
    const uint64_t before = load<uint64_t>(address);
    store(address, before ? before : value);
    return before;
}

DEVICE uint32_t replace_shared(uint32_t *word, uint32_t expected, uint32_t value)
{
    const uint32_t before = *word;
    *word = before == expected ? value : before;
    return before;
}

DEVICE void atomic_max_shared(uint32_t *word, uint32_t value)
{
    *word = value > *word ? value : *word;
}

DEVICE void store_fresh_64(DeviceAddress address, uint64_t value)
{
    store(address, value);
}

#else

/* These two compare and swap, and return what was there before. */
DEVICE uint64_t fill_if_zero(DeviceAddress address, uint64_t value)
{
    asm volatile("atom.global.cas.b64 %0, [%1], 0, %0;" : "+l"(value) : "l"(address) : "memory");
    return value;
}

DEVICE uint32_t replace_shared(uint32_t *word, uint32_t expected, uint32_t value)
{
    return DEVICE_INTRINSIC(__nvvm_atom_cas_gen_i(reinterpret_cast<int *>(word), expected, value),
                            atomicCAS(word, expected, value));
}

DEVICE void atomic_max_shared(uint32_t *word, uint32_t value)
{
    DEVICE_INTRINSIC(__nvvm_atom_max_gen_ui, atomicMax)(word, value);
}

/* For load_fresh_64() in another block. */
DEVICE void store_fresh_64(DeviceAddress address, uint64_t value)
{
    asm volatile("st.volatile.global.u64 [%0], %1;" ::"l"(address), "l"(value));
}

#endif
