#include "tensor_rig.h"

#include <math.h>

#include "hwctx/pool.h"
#include "tools/bench/stopwatch.h"

#define CALLS 64
#define ROUNDS 4

typedef struct TensorRig {
    GpuStream stream;
    GpuBuffer tensors;
    AVFrame *frames[CALLS];
    Stopwatch watch;
} TensorRig;

static int make_rig(TensorRig *rig, const Setup *setup, const TensorTiming *timing)
{
    AVBufferRef *device;
    AVBufferRef *pool = NULL;
    int status = gpu_device_default(&device, 0, NULL);
    if (status < 0 || (status = gpu_stream_open(&rig->stream, device, 0, NULL)) < 0 ||
        (status = gpu_buffer_reserve(&rig->stream, &rig->tensors, timing->tensor_bytes * timing->slots)) < 0 ||
        (status = stopwatch_open(&rig->watch)) < 0)
        return status;
    status = gpu_pool_create(&pool, device, AV_PIX_FMT_NV12, setup->width, setup->height, NULL);
    for (int i = 0; status >= 0 && i < FFMIN(timing->slots, CALLS); i++)
        status = gpu_pool_get(pool, setup->width, setup->height, &rig->frames[i], NULL);
    av_buffer_unref(&pool);
    return status;
}

static double time_round(const TensorRig *rig, const TensorTiming *timing)
{
    CUstream stream = timing->has_own_stream ? rig->stream.handle : gpu_device_stream(rig->stream.device);
    int status = stopwatch_start(&rig->watch, stream);
    for (int i = 0; status >= 0 && i < CALLS; i++) {
        const int slot = i % timing->slots;
        void *tensor = (void *)(rig->tensors.address + slot * timing->tensor_bytes);
        status = timing->call(timing->converter, rig->frames[slot], tensor, timing->tensor_bytes, stream);
    }
    return status < 0 ? NAN : stopwatch_stop(&rig->watch, stream) / CALLS;
}

double time_tensor_calls(const Setup *setup, const TensorTiming *timing)
{
    TensorRig rig = {0};
    double best = NAN;
    const int status = make_rig(&rig, setup, timing);
    for (int round = 0; status >= 0 && round < ROUNDS; round++)
        best = fmin(best, time_round(&rig, timing));
    for (int i = 0; i < CALLS; i++)
        av_frame_free(&rig.frames[i]);
    stopwatch_close(&rig.watch);
    gpu_buffer_free(&rig.stream, &rig.tensors);
    gpu_stream_close(&rig.stream);
    return best;
}
