#include "hwctx/primary.h"
#include "hwctx/stream.h"
#include "native.h"

int cuvf_python_device_create(AVBufferRef **device, int ordinal)
{
    return gpu_primary_device_create(device, ordinal, NULL);
}

CUstream cuvf_python_device_stream(const AVBufferRef *device)
{
    return gpu_device_stream(device);
}

int cuvf_python_device_wait(const AVBufferRef *device)
{
    int status = gpu_device_enter(device, NULL);
    if (status < 0)
        return status;
    CUevent done = NULL;
    if ((status = gpu_event_record(&done, gpu_device_stream(device), NULL)) >= 0)
        status = gpu_event_wait(done, NULL);
    gpu_event_free(&done);
    return gpu_device_leave(status, NULL);
}

void cuvf_python_reference_free(AVBufferRef **reference)
{
    av_buffer_unref(reference);
}
