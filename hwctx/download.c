#include "download.h"

int gpu_download_copy(GpuStream *stream, AVFrame *to, const GpuPicture *from)
{
    const PlaneSizes sizes = plane_sizes(from->format, from->width, from->height);
    int status = 0;
    for (int i = 0; status >= 0 && i < sizes.count; i++) {
        const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .srcDevice = from->planes[i],
                                    .srcPitch = from->pitches[i],
                                    .dstMemoryType = CU_MEMORYTYPE_HOST,
                                    .dstHost = to->data[i],
                                    .dstPitch = to->linesize[i],
                                    .WidthInBytes = sizes.row_bytes[i],
                                    .Height = sizes.rows[i]};
        status = DRIVER_CALL(stream->log, cuMemcpy2DAsync, &copy, stream->handle);
    }
    return status;
}
