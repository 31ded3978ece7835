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

int gpu_download_end(GpuStream *stream, int status, DownloadQueue *queue, AVFrame *source, AVFrame *result)
{
    Download *entry = &queue->entries[(queue->first + queue->count) % DOWNLOAD_MAX_DEPTH];
    if (status >= 0)
        status = gpu_timer_stop(stream->timer, stream->handle);
    if (status >= 0)
        status = gpu_event_record(&entry->done, stream->handle, stream->log);
    if (status < 0) {
        status = gpu_end(stream, status);
        av_frame_free(&source);
        av_frame_free(&result);
        return status;
    }
    entry->source = source;
    entry->result = result;
    queue->count++;
    return gpu_device_leave(0, stream->log);
}

int gpu_download_take(GpuStream *stream, DownloadQueue *queue, AVFrame **result)
{
    Download *entry = &queue->entries[queue->first];
    int status = gpu_device_enter(stream->device, stream->log);
    if (status >= 0)
        status = gpu_device_leave(gpu_event_wait(entry->done, stream->log), stream->log);
    if (status < 0)
        return status;
    av_frame_free(&entry->source);
    *result = entry->result;
    entry->result = NULL;
    queue->first = (queue->first + 1) % DOWNLOAD_MAX_DEPTH;
    queue->count--;
    return 0;
}

void gpu_download_free(GpuStream *stream, DownloadQueue *queue)
{
    if (!stream->device)
        return;
    const bool entered = gpu_device_enter_to_free(stream->device);
    driver.cuStreamSynchronize(stream->handle);
    for (int i = 0; i < DOWNLOAD_MAX_DEPTH; i++) {
        gpu_event_free(&queue->entries[i].done);
        av_frame_free(&queue->entries[i].source);
        av_frame_free(&queue->entries[i].result);
    }
    gpu_device_leave_after_freeing(entered);
    *queue = (DownloadQueue){0};
}
