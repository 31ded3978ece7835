/* An NCHW tensor of the benchmark's size to nv12, with calls queued back to back. */
#include <math.h>

#include "cuvf.h"
#include "hwctx/memory.h"
#include "hwctx/pool.h"
#include "tools/bench/bench.h"

#define SLOTS 8 /* so that tensors do not sit in the L2 cache */
#define CALLS 64
#define ROUNDS 4

typedef struct ReaderRig {
    GpuStream stream;
    GpuBuffer tensors;
    size_t tensor_bytes;
    AVFrame *frames[SLOTS];
    CuvfTensorReader *reader;
    CUevent start, end;
} ReaderRig;

static double time_round(const ReaderRig *rig, CUstream stream)
{
    int status = DRIVER_CALL(NULL, cuEventRecord, rig->start, stream);
    for (int i = 0; status >= 0 && i < CALLS; i++) {
        const void *tensor = (const void *)(rig->tensors.address + i % SLOTS * rig->tensor_bytes);
        status = cuvf_tensor_read(rig->reader, &rig->frames[i % SLOTS], 1, tensor, rig->tensor_bytes, NULL, stream);
    }
    float milliseconds;
    if (status < 0 || DRIVER_CALL(NULL, cuEventRecord, rig->end, stream) < 0 ||
        DRIVER_CALL(NULL, cuEventSynchronize, rig->end) < 0 ||
        DRIVER_CALL(NULL, cuEventElapsedTime, &milliseconds, rig->start, rig->end) < 0)
        return NAN;
    return milliseconds * 1e3 / CALLS;
}

/* The kernel's time does not depend on the values, so the tensors are left as they come. */
static int make_rig(ReaderRig *rig, const Setup *setup, enum CuvfTensorType type)
{
    const CuvfTensorFormat format = {
        .struct_size = sizeof(format), .width = setup->width, .height = setup->height, .type = type};
    rig->tensor_bytes = (size_t)3 * setup->width * setup->height * (type == CUVF_TENSOR_F16 ? 2 : 4);
    AVBufferRef *device;
    AVBufferRef *pool = NULL;
    int status = gpu_device_default(&device, 0, NULL);
    if (status < 0 || (status = cuvf_tensor_reader_create(&rig->reader, &format)) < 0 ||
        (status = gpu_stream_open(&rig->stream, device, 0, NULL)) < 0 ||
        (status = gpu_buffer_reserve(&rig->stream, &rig->tensors, rig->tensor_bytes * SLOTS)) < 0 ||
        (status = DRIVER_CALL(NULL, cuEventCreate, &rig->start, 0)) < 0 ||
        (status = DRIVER_CALL(NULL, cuEventCreate, &rig->end, 0)) < 0)
        return status;
    status = gpu_pool_create(&pool, device, AV_PIX_FMT_NV12, setup->width, setup->height, NULL);
    for (int i = 0; status >= 0 && i < SLOTS; i++)
        status = gpu_pool_get(pool, setup->width, setup->height, &rig->frames[i], NULL);
    av_buffer_unref(&pool);
    return status;
}

/* On the frames' own stream, as the Python package does it. */
static double time_reader(const Setup *setup, enum CuvfTensorType type)
{
    ReaderRig rig = {0};
    double best = NAN;
    const int status = make_rig(&rig, setup, type);
    for (int round = 0; status >= 0 && round < ROUNDS; round++)
        best = fmin(best, time_round(&rig, gpu_device_stream(rig.stream.device)));
    cuvf_tensor_reader_free(&rig.reader);
    for (int i = 0; i < SLOTS; i++)
        av_frame_free(&rig.frames[i]);
    gpu_event_free(&rig.start);
    gpu_event_free(&rig.end);
    gpu_buffer_free(&rig.stream, &rig.tensors);
    gpu_stream_close(&rig.stream);
    return best;
}

static double time_floats(const Setup *setup)
{
    return time_reader(setup, CUVF_TENSOR_F32);
}

static double time_halves(const Setup *setup)
{
    return time_reader(setup, CUVF_TENSOR_F16);
}

/* A pixel takes 1.5 bytes as nv12, 12 as floats and 6 as halves. */
BENCH_CASES({"tensor-to-nv12", "nv12", .must_floor = 1.5, .time_ours = time_floats, .frames_read = 8,
             .frames_written = 1},
            {"tensor-f16-to-nv12", "nv12", .must_floor = 1.5, .time_ours = time_halves, .frames_read = 4,
             .frames_written = 1})
