#include <cuvf_kernel.cuh>

struct Cell {
    double sum;
    char mark;
};

#define SIDE 2
#define HEADER_BYTES (sizeof(int[3]) + 4)

CUVF_NEEDS(1, HEADER_BYTES + w * h * sizeof(Cell) + if (gt(w, 8), 1Ki, 0))
CUVF_PARAMS(bool on = true; short m[SIDE * SIDE] = {1, -2, 3}, alone = 7; double pair[2] = {0.5, 1.5};
            uint8_t curve[256];)
CUVF_RESULTS(bool on; short m[4], alone; double pair[2]; uint8_t curve[256]; unsigned counted[1024] = {5};
             size_t state_size; int history, filled, firsts[4];)

/* Gives back its parameters, and the first sample of each earlier frame. */
CUVF_KERNEL(tables)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int plane = 0; plane < 4; plane++)
        cuvf_write(frame.out, plane, x, y, 0);
    if (x < frame.out.width && y < frame.out.height)
        atomicAdd(&results->counted[cuvf_read(frame.in[0], 0, x, y)], 1U);
    if (x || y)
        return;
    results->on = params.on;
    results->alone = params.alone;
    for (int i = 0; i < 256; i++) {
        results->m[i % 4] = params.m[i % 4];
        results->pair[i % 2] = params.pair[i % 2];
        results->curve[i] = params.curve[i];
    }
    results->state_size = frame.state_size;
    results->history = cuvf_history.length;
    results->filled = cuvf_history.filled;
    for (int i = 0; i < 4; i++)
        results->firsts[i] = cuvf_read(cuvf_history.at[i], 0, 0, 0);
}
