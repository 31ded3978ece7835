/* On a real GPU, fills the padding of new frames as the emulator does. Kernels may load it with the last samples of a
 * row, so this shows if it reaches a result, and leaves compute-sanitizer's initcheck to watch the picture itself. */
#include <libavutil/hwcontext.h>

#include "gpu.h"
#include "hwctx/picture.h"
#include "hwctx/pool.h"

#define POISON 0xA5

typedef int FillRows(CUdeviceptr address, size_t pitch, unsigned char value, size_t bytes, size_t rows,
                     CUstream stream);

int poison_padding(const AVFrame *frame)
{
    if (driver.emulated)
        return 0;
    FillRows *fill = driver_function("cuMemsetD2D8Async");
    const AVBufferRef *device = gpu_frames_device(frame->hw_frames_ctx);
    const PlaneSizes sizes = plane_sizes(frame_sample_format(frame), frame->width, frame->height);
    int status = gpu_device_enter(device, NULL);
    if (status < 0)
        return status;
    for (int i = 0; !status && i < sizes.count; i++) {
        const int bytes = frame->linesize[i] - sizes.row_bytes[i];
        if (bytes)
            status = fill((CUdeviceptr)frame->data[i] + sizes.row_bytes[i], frame->linesize[i], POISON, bytes,
                          sizes.rows[i], gpu_device_stream(device));
    }
    return gpu_device_leave(driver_check(NULL, status, "cuMemsetD2D8Async"), NULL);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
__typeof__(gpu_pool_get) __real_gpu_pool_get, __wrap_gpu_pool_get;

int __wrap_gpu_pool_get(AVBufferRef *pool, int width, int height, AVFrame **frame, void *log)
{
    int status = __real_gpu_pool_get(pool, width, height, frame, log);
    if (status >= 0 && (status = poison_padding(*frame)) < 0)
        av_frame_free(frame);
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)
