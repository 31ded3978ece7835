#include <cuvf_kernel.cuh>
#include <math.h>
#include <stdint.h>

CUVF_RESULTS(double time; long long number, calls_before; int width, height, pitch, chroma_step, depth, inputs;
             unsigned state_size, threads = 1000; int block_width, block_height;)

CUVF_KERNEL(facts)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int plane = 0; plane < 4; plane++)
        cuvf_write(frame.out, plane, x, y, x + y + plane);
    if (x < frame.out.width && y < frame.out.height)
        atomicAdd(&results->threads, 1U);
    if (x || y)
        return;
    results->time = frame.time;
    results->number = frame.number;
    results->calls_before = frame.state ? static_cast<long long *>(frame.state)[frame.state_size / 8 - 1]++ : -1;
    results->width = frame.in[0].width;
    results->height = frame.in[0].height;
    results->pitch = frame.in[0].plane[0].pitch;
    results->chroma_step = frame.in[0].plane[2].step;
    results->depth = frame.in[0].depth;
    results->inputs = frame.inputs;
    results->state_size = frame.state_size;
    results->block_width = blockDim.x;
    results->block_height = blockDim.y;
}

/* Reverses each run of 32 luma samples by way of shared memory, and adds them up by shuffles. */
CUVF_KERNEL(cooperates)
{
    __shared__ uint8_t tile[32][32];
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const CuvfPlane &luma = frame.in[0].plane[0];
    unsigned sum = tile[threadIdx.y][threadIdx.x] = luma.data[y * luma.pitch + x * luma.step];
    __syncthreads();
    cuvf_write(frame.out, 0, x, y, tile[threadIdx.y][31 - threadIdx.x]);
    for (int plane = 1; plane < 3; plane++)
        cuvf_write(frame.out, plane, x, y, 128);
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x == 0)
        atomicAdd(&results->threads, sum);
}

/* Keeps about a hundred values alive at once. */
CUVF_KERNEL(hungry)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned values[100];
#pragma unroll
    for (int i = 0; i < 100; i++)
        values[i] = x + i;
    for (int round = 0; round < frame.inputs; round++) {
#pragma unroll
        for (int i = 0; i < 100; i++)
            values[i] = values[i] * values[(i + 37) % 100] + y;
    }
    for (int plane = 0; plane < 4; plane++)
        cuvf_write(frame.out, plane, x, y, values[99] & 0xFF);
    results->block_width = blockDim.x;
    results->block_height = blockDim.y;
}
