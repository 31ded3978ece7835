#include "probe_rig.h"

#define BYTES (PROBE_THREADS * sizeof(uint32_t))

static void release(void *resource)
{
    ProbeRig *rig = resource;
    gpu_buffer_free(&rig->stream, &rig->from);
    gpu_buffer_free(&rig->stream, &rig->to);
    gpu_stream_close(&rig->stream);
    gpu_device_leave_quietly(true);
}

ProbeRig *new_probe_rig(void)
{
    ProbeRig *rig = scratch(sizeof(*rig));
    rig->device = new_device(0, 0);
    CHECK_OK(gpu_device_enter(rig->device, NULL));
    at_test_end(release, rig);
    CHECK_OK(gpu_stream_open(&rig->stream, rig->device, 0, NULL));

    uint32_t words[PROBE_THREADS] = {0};
    CHECK_OK(gpu_buffer_write(&rig->stream, &rig->to, words, BYTES));
    for (uint32_t i = 0; i < PROBE_THREADS; i++)
        words[i] = i;
    CHECK_OK(gpu_buffer_write(&rig->stream, &rig->from, words, BYTES));
    CHECK_OK(DRIVER_CALL(NULL, cuStreamSynchronize, rig->stream.handle));
    return rig;
}

int launch_probe(ProbeRig *rig, enum ProbeAction action, DeviceAddress from, DeviceAddress to)
{
    const ProbeParams params = {from, to, action};
    return gpu_launch(&rig->stream, &GPU_KERNEL(probe), (GpuGrid){1, 1, PROBE_THREADS, 1}, &params);
}

const uint32_t *read_words(const GpuBuffer *buffer, CUstream stream)
{
    uint32_t *words = scratch(BYTES);
    CHECK_OK(DRIVER_CALL(NULL, cuMemcpyDtoHAsync, words, buffer->address, BYTES, stream));
    CHECK_OK(DRIVER_CALL(NULL, cuStreamSynchronize, stream));
    return words;
}
