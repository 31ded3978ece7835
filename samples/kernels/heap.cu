/* A raw kernel that calls malloc(): kernel_cuvf=file=heap.cu:heap=64Mi,metadata=print
 *
 * It passes the picture on and finds the highest median of any row. Each row needs a histogram whose size depends on
 * the depth, and takes it from the device heap. The host cannot copy from that heap, so a pointer into it would be of
 * no use as a result: the kernel itself copies what is wanted into `results`, which the host allocated.
 */
#include <cuvf_kernel.cuh>

CUVF_RESULTS(unsigned highest_median = 0; unsigned rows_without_memory = 0;)

static __device__ unsigned row_median(const CuvfPicture &picture, int y, unsigned *histogram)
{
    memset(histogram, 0, sizeof(unsigned) << picture.depth);
    for (int x = 0; x < picture.width; x++)
        histogram[cuvf_read(picture, 0, x, y)]++;
    unsigned code = 0;
    for (int count = histogram[0]; 2 * count < picture.width;)
        count += histogram[++code];
    return code;
}

CUVF_KERNEL(medians)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const CuvfPicture &in = frame.in[0];
    for (int plane = 0; plane < 4; plane++)
        cuvf_write(frame.out, plane, x, y, cuvf_read(in, plane, x, y));
    if (x != 0 || y >= in.height)
        return;

    unsigned *histogram = static_cast<unsigned *>(malloc(sizeof(unsigned) << in.depth));
    if (histogram)
        atomicMax(&results->highest_median, row_median(in, y, histogram));
    else
        atomicAdd(&results->rows_without_memory, 1U);
    free(histogram);
}
