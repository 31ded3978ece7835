#include "backlog.h"

#include <stdatomic.h>

#include "gpu_filter.h"
#include "held.h"
#include "hwctx/abilities.h"
#include "hwctx/download.h"
#include "hwctx/pool.h"

/* Inputs that keep in step have no more waiting. */
#define USUAL_LENGTH 4
#define SHARE_OF_FREE_MEMORY 4

static atomic_size_t bytes_on_gpu;

size_t backlog_length(const Backlog *backlog)
{
    return backlog->length;
}

static int copy_to_host(GpuStream *stream, const AVFrame *frame, AVFrame *copy)
{
    const GpuPicture from = gpu_picture_of(frame);
    copy->format = from.format;
    copy->width = frame->width;
    copy->height = frame->height;
    int status = av_frame_get_buffer(copy, 0);
    if (status < 0 || (status = av_frame_copy_props(copy, frame)) < 0 || (status = gpu_begin(stream)) < 0)
        return status;
    status = gpu_download_copy(stream, copy, &from);
    if (status >= 0)
        status = DRIVER_CALL(stream->log, cuStreamSynchronize, stream->handle);
    return gpu_end(stream, status);
}

static int park(GpuFilter *gpu, int input, WaitingFrame *waiting)
{
    int status = input_import(gpu, input, &waiting->frame);
    if (status < 0)
        return status;
    AVBufferRef *pool = waiting->frame->hw_frames_ctx;
    AVFrame *copy = av_frame_alloc();
    status = copy ? av_buffer_replace(&waiting->home, gpu_pool_is_ours(pool) ? pool : NULL) : AVERROR(ENOMEM);
    if (status >= 0 && (status = copy_to_host(&gpu->stream, waiting->frame, copy)) >= 0)
        FFSWAP(AVFrame *, waiting->frame, copy);
    av_frame_free(&copy);
    waiting->is_parked = true;
    return status;
}

/* NVDEC has only a few surfaces, so those never stay. */
static int find_room(Backlog *backlog, GpuFilter *gpu, int input, WaitingFrame *waiting)
{
    const AVFrame *frame = waiting->frame;
    const AVBufferRef *device = gpu->stream.device;
    if (!backlog->knows_limit)
        backlog->limit = FFMIN(held_limit(device), gpu_free_memory(device) / SHARE_OF_FREE_MEMORY);
    backlog->knows_limit = true;
    const size_t bytes = picture_bytes(frame_sample_format(frame), frame->width, frame->height);
    if (frame_is_decoder_surface(frame) || bytes_on_gpu + bytes > backlog->limit)
        return park(gpu, input, waiting);
    bytes_on_gpu += waiting->counted = bytes;
    return 0;
}

int backlog_add(Backlog *backlog, GpuFilter *gpu, int input, AVFrame *frame, bool disabled)
{
    WaitingFrame waiting = {frame, disabled};
    /* An application may push as many frames as it likes, as it may to a stock filter. */
    if (!backlog->queue && (backlog->queue = av_fifo_alloc2(2, sizeof(waiting), AV_FIFO_FLAG_AUTO_GROW)))
        av_fifo_auto_grow_limit(backlog->queue, INT_MAX);
    int status = backlog->queue ? 0 : AVERROR(ENOMEM);
    if (backlog_length(backlog) >= USUAL_LENGTH && frame->format == AV_PIX_FMT_CUDA && frame->hw_frames_ctx)
        status = find_room(backlog, gpu, input, &waiting);
    if (status >= 0 && (status = av_fifo_write(backlog->queue, &waiting, 1)) >= 0) {
        if (!backlog->length++)
            backlog->oldest = waiting.frame;
        return 0;
    }
    bytes_on_gpu -= waiting.counted;
    av_frame_free(&waiting.frame);
    av_buffer_unref(&waiting.home);
    return status;
}

const AVFrame *backlog_peek(const Backlog *backlog)
{
    return backlog->oldest;
}

WaitingFrame backlog_take(Backlog *backlog)
{
    WaitingFrame waiting = {0};
    WaitingFrame next = {0};
    if (!backlog->length)
        return waiting;
    av_fifo_read(backlog->queue, &waiting, 1);
    if (--backlog->length)
        av_fifo_peek(backlog->queue, &next, 1, 0);
    backlog->oldest = next.frame;
    if (waiting.counted)
        bytes_on_gpu -= waiting.counted;
    return waiting;
}

void backlog_free(Backlog *backlog)
{
    av_fifo_freep2(&backlog->queue);
}
