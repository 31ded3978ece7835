#include "upload.h"

#include "host_copy.h"
#include "pinnable.h"
#include "pool.h"

/* Whatever last used a buffer was queued on the device's stream before the pool gave the buffer out. */
static int set_spare_aside(GpuUpload *upload, AVBufferRef *pool, int width, int height)
{
    GpuStream *stream = &upload->stream;
    av_frame_free(&upload->spare);
    int status = gpu_pool_get(pool, width, height, &upload->spare, stream->log);
    if (status >= 0)
        status = gpu_event_record(&stream->device_reached, gpu_device_stream(stream->device), stream->log);
    if (status < 0)
        av_frame_free(&upload->spare);
    return status;
}

int gpu_upload_begin(GpuUpload *upload, AVBufferRef *pool, int width, int height, AVFrame **frame)
{
    GpuStream *stream = &upload->stream;
    int status = gpu_device_enter(stream->device, stream->log);
    if (status < 0)
        return status;
    if (!upload->spare || upload->spare->hw_frames_ctx->data != pool->data)
        status = set_spare_aside(upload, pool, width, height);
    *frame = upload->spare;
    upload->spare = NULL;
    if (status < 0 ||
        (status = DRIVER_CALL(stream->log, cuStreamWaitEvent, stream->handle, stream->device_reached, 0)) < 0 ||
        (status = set_spare_aside(upload, pool, width, height)) < 0) {
        av_frame_free(frame);
        return gpu_device_leave(status, stream->log);
    }
    (*frame)->width = width;
    (*frame)->height = height;
    return 0;
}

static int stage(GpuUpload *upload, const AVFrame *from, AVFrame **staged)
{
    GpuStream *stream = &upload->stream;
    if (!*staged || (*staged)->format != from->format || (*staged)->width != from->width ||
        (*staged)->height != from->height) {
        av_frame_free(staged);
        if (!(*staged = av_frame_alloc()))
            return AVERROR(ENOMEM);
        (*staged)->format = from->format;
        (*staged)->width = from->width;
        (*staged)->height = from->height;
        const int status = pinned_pool_get(&upload->pinned, stream->device, UPLOAD_SLOTS, *staged, stream->log);
        if (status < 0) {
            av_frame_free(staged);
            return status;
        }
    }
    if (!upload->has_helpers)
        host_copy_join();
    upload->has_helpers = true;
    host_copy_frame(*staged, from);
    return 0;
}

/* Gives the slot a frame that the GPU can read, once it has finished reading the last. */
static int fill_slot(GpuUpload *upload, UploadSlot *slot, const AVFrame *from)
{
    GpuStream *stream = &upload->stream;
    const int status = slot->copied ? gpu_event_wait(slot->copied, stream->log) : 0;
    if (status < 0)
        return status;
    av_frame_free(&slot->held);
    if (!pinnable_frame_pin(from, stream->device, stream->log))
        return stage(upload, from, &slot->staged);
    return (slot->held = av_frame_clone(from)) ? 0 : AVERROR(ENOMEM);
}

static int copy_from_host(GpuUpload *upload, const GpuPicture *to, const AVFrame *from)
{
    GpuStream *stream = &upload->stream;
    UploadSlot *slot = &upload->slots[upload->next_slot];
    upload->next_slot = (upload->next_slot + 1) % UPLOAD_SLOTS;
    int status = fill_slot(upload, slot, from);
    if (status >= 0)
        status = gpu_timer_start(stream->timer, stream->handle);

    const AVFrame *source = slot->held ? slot->held : slot->staged;
    const PlaneSizes sizes = plane_sizes(from->format, from->width, from->height);
    for (int i = 0; status >= 0 && i < sizes.count; i++) {
        const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                                    .srcHost = source->data[i],
                                    .srcPitch = source->linesize[i],
                                    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .dstDevice = to->planes[i],
                                    .dstPitch = to->pitches[i],
                                    .WidthInBytes = sizes.row_bytes[i],
                                    .Height = sizes.rows[i]};
        status = DRIVER_CALL(stream->log, cuMemcpy2DAsync, &copy, stream->handle);
    }
    return status < 0 ? status : gpu_event_record(&slot->copied, stream->handle, stream->log);
}

static void forget_peer(GpuUpload *upload)
{
    if (!upload->peer)
        return;
    const bool entered = gpu_device_enter_quietly(upload->peer);
    gpu_event_free(&upload->peer_reached);
    gpu_device_leave_quietly(entered);
    av_buffer_unref(&upload->peer);
}

static int wait_for_peer(GpuUpload *upload, AVBufferRef *peer)
{
    void *log = upload->stream.log;
    if (!upload->peer || upload->peer->data != peer->data) {
        forget_peer(upload);
        if (!(upload->peer = av_buffer_ref(peer)))
            return AVERROR(ENOMEM);
    }
    int status = gpu_device_enter(peer, log);
    if (status >= 0)
        status = gpu_device_leave(gpu_event_record(&upload->peer_reached, gpu_device_stream(peer), log), log);
    return status < 0 ? status : DRIVER_CALL(log, cuStreamWaitEvent, upload->stream.handle, upload->peer_reached, 0);
}

/* The source's buffer may be reused as soon as it is freed, so its stream has to wait for the copy. */
static int hold_back_peer(GpuUpload *upload)
{
    GpuStream *stream = &upload->stream;
    int status = gpu_event_record(&stream->work_done, stream->handle, stream->log);
    if (status < 0 || (status = gpu_device_enter(upload->peer, stream->log)) < 0)
        return status;
    status = DRIVER_CALL(stream->log, cuStreamWaitEvent, gpu_device_stream(upload->peer), stream->work_done, 0);
    return gpu_device_leave(status, stream->log);
}

static PeerCopySide peer_side(const AVBufferRef *device, const GpuPicture *picture, int plane, int rows)
{
    return (PeerCopySide){.type = CU_MEMORYTYPE_DEVICE,
                          .device = picture->planes[plane],
                          .context = gpu_device_context(device),
                          .pitch = picture->pitches[plane],
                          .height = rows};
}

static int copy_from_peer(GpuUpload *upload, const GpuPicture *to, const AVFrame *frame)
{
    GpuStream *stream = &upload->stream;
    const GpuPicture from = gpu_picture_of(frame);
    const PlaneSizes sizes = plane_sizes(from.format, from.width, from.height);
    int status = wait_for_peer(upload, gpu_frames_device(frame->hw_frames_ctx));
    if (status >= 0)
        status = gpu_timer_start(stream->timer, stream->handle);
    for (int i = 0; status >= 0 && i < sizes.count; i++) {
        const PeerCopy copy = {.from = peer_side(upload->peer, &from, i, sizes.rows[i]),
                               .to = peer_side(stream->device, to, i, sizes.rows[i]),
                               .row_bytes = sizes.row_bytes[i],
                               .rows = sizes.rows[i],
                               .depth = 1};
        status = DRIVER_CALL(stream->log, cuMemcpy3DPeerAsync, &copy, stream->handle);
    }
    return status < 0 ? status : hold_back_peer(upload);
}

int gpu_upload_copy(GpuUpload *upload, const GpuPicture *to, const AVFrame *from)
{
    return from->hw_frames_ctx ? copy_from_peer(upload, to, from) : copy_from_host(upload, to, from);
}

void gpu_upload_close(GpuUpload *upload)
{
    if (!upload->stream.device)
        return;
    const bool entered = gpu_device_enter_quietly(upload->stream.device);
    driver.cuStreamSynchronize(upload->stream.handle);
    for (int i = 0; i < UPLOAD_SLOTS; i++) {
        gpu_event_free(&upload->slots[i].copied);
        av_frame_free(&upload->slots[i].staged);
        av_frame_free(&upload->slots[i].held);
    }
    gpu_device_leave_quietly(entered);
    if (upload->has_helpers)
        host_copy_leave();
    pinned_pool_free(&upload->pinned);
    av_frame_free(&upload->spare);
    forget_peer(upload);
    gpu_stream_close(&upload->stream);
    *upload = (GpuUpload){0};
}
