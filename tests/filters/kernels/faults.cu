#include <cuvf_kernel.cuh>

CUVF_PARAMS(int when; size_t address = 16;)

CUVF_KERNEL(stray_write)
{
    if (frame.number == params.when)
        *reinterpret_cast<int *>(params.address) = 1;
}
