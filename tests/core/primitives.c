#include "primitives.h"

#include <math.h>

#include <libavutil/lfg.h>

#include "hwctx/memory.h"
#include "tests/support/check.h"
#include "tests/support/gpu.h"

#define BLOCKS 8
#define CASES (BLOCKS * PRIMITIVES_THREADS)

DECLARE_GPU_KERNEL(primitives);

typedef struct Run {
    PrimitiveCase cases[CASES];
    PrimitiveTotals totals;
} Run;

static const Run *run_kernel(void)
{
    Run *run = scratch(sizeof(*run));
    AVLFG random;
    av_lfg_init(&random, 1);
    EACH(item, run->cases) {
        item->a = av_lfg_get(&random);
        item->b = av_lfg_get(&random);
        item->x = (float)(av_lfg_get(&random) * 0x1p-32 * 6 - 3);
    }

    GpuStream stream;
    GpuBuffer buffer = {0};
    CHECK_OK(gpu_stream_open(&stream, test_device(), 0, NULL));
    CHECK_OK(gpu_begin(&stream));
    CHECK_OK(gpu_buffer_write(&stream, &buffer, run, sizeof(*run)));
    const PrimitivesParams params = {buffer.address, buffer.address + offsetof(Run, totals)};
    CHECK_OK(gpu_launch(&stream, &GPU_KERNEL(primitives), (GpuGrid){1, BLOCKS, PRIMITIVES_THREADS, 1}, &params));
    CHECK_OK(DRIVER_CALL(NULL, cuMemcpyDtoHAsync, run, buffer.address, sizeof(*run), stream.handle));
    CHECK_OK(gpu_end(&stream, 0));
    gpu_buffer_free(&stream, &buffer);
    gpu_stream_close(&stream);
    return run;
}

static void check_half(uint32_t bits, double expected)
{
    const int exponent = bits >> 10 & 31;
    const double step = ldexp(1, FFMAX(exponent, 1) - 25);
    CHECK_NEAR((bits & 0x8000 ? -step : step) * ((bits & 1023) + (exponent ? 1024 : 0)), expected, step / 2);
}

TEST(integer_operations)
{
    const Run *run = run_kernel();
    for (int i = 0; i < CASES; i++) {
        const PrimitiveCase *item = &run->cases[i];
        const uint8_t *a = (const uint8_t *)&item->a;
        const uint8_t *b = (const uint8_t *)&item->b;
        int distances = 7, dot = 7, signed_dot = 7;
        for (int k = 0; k < 4; k++) {
            distances += abs(a[k] - b[k]);
            dot += a[k] * b[k];
            signed_dot += a[k] * (int8_t)b[k];
        }
        CHECK_EQUAL(item->distances, distances);
        CHECK_EQUAL(item->dot, dot);
        CHECK_EQUAL((int32_t)item->signed_dot, signed_dot);
        CHECK_EQUAL(item->shorts_dot, 7 + (a[0] + 256 * a[1]) * b[0] + (a[2] + 256 * a[3]) * b[1]);
        CHECK_EQUAL(item->funnel, (uint32_t)((item->a | (uint64_t)item->b << 32) >> i % 32));
        CHECK_EQUAL(item->bits, av_popcount(item->a));
        CHECK_EQUAL(run->cases[i / 32 * 32].votes >> i % 32 & 1, item->a > item->b);
    }
}

TEST(float_operations)
{
    const Run *run = run_kernel();
    EACH(item, run->cases) {
        const double x = item->x;
        CHECK_NEAR(item->root, sqrt(fabs(x)), 1e-6);
        CHECK_NEAR(item->inverse_root, 1 / sqrt(1 + fabs(x)), 1e-6);
        CHECK_NEAR(item->cosine, cos(x), 1e-6);
        CHECK_EQUAL(item->floor, floor(x));
        check_half(item->halves & 0xFFFF, x);
        check_half(item->halves >> 16, x * 0x1p-16);
    }
}

TEST(reductions)
{
    const Run *run = run_kernel();
    uint32_t sum = 0, largest = 0;
    EACH(item, run->cases) {
        sum += item->a;
        largest = FFMAX(largest, item->a);
    }
    CHECK_EQUAL(run->totals.sum_seen_last, sum);
    CHECK_EQUAL(run->totals.largest, largest);
    CHECK_EQUAL(run->totals.grid_height, BLOCKS);
}
