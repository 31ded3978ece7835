#include "importer.h"

#include "hwctx/pool.h"
#include "kernels/transfer/expand_indices.h"

DECLARE_GPU_KERNEL(expand_indices);

static bool keeps_format(const Importer *importer, const AVBufferRef *frames)
{
    return frames && (importer->keeps_planes || is_kept_on_gpu(gpu_frames_format(frames)));
}

static bool is_ready(const Importer *importer, const GpuStream *owner, const AVBufferRef *frames)
{
    return keeps_format(importer, frames) && gpu_frames_device(frames)->data == owner->device->data;
}

int importer_pool(Importer *importer, const GpuStream *owner, AVBufferRef *frames, const Video *video,
                  AVBufferRef **pool)
{
    *pool = frames;
    if (is_ready(importer, owner, frames))
        return 0;
    const enum AVPixelFormat origin = keeps_format(importer, frames) ? gpu_pool_origin(frames) : video->format;
    if (!importer->pool || importer->pool_source != video->format || gpu_pool_origin(importer->pool) != origin ||
        !gpu_pool_fits(importer->pool, owner->device, gpu_frames_format(importer->pool), video->width, video->height)) {
        const enum AVPixelFormat format = keeps_format(importer, frames) ? video->format
                                          : importer->keeps_planes       ? held_format(video->format)
                                                                         : stored_format(video->format);
        const int status =
            gpu_pool_create(&importer->pool, owner->device, format, video->width, video->height, owner->log);
        if (status < 0)
            return status;
        importer->pool_source = video->format;
        gpu_pool_set_origin(importer->pool, origin);
    }
    *pool = importer->pool;
    return 0;
}

/* Crop fields travel with the frame, so all of it is imported. */
static Video whole_video(const AVFrame *frame)
{
    Video video = video_of_frame(frame);
    video.format = expanded_format(video.format);
    video.width = frame->width;
    video.height = frame->height;
    return video;
}

static int repack(Importer *importer, const AVFrame *frame, const GpuPicture *stored)
{
    GpuStream *stream = &importer->upload.stream;
    GpuPicture staged = {.format = frame_sample_format(frame), .width = frame->width, .height = frame->height};
    int status = gpu_scratch_assign(stream, &importer->staging, &staged);
    if (status < 0 || (status = gpu_upload_copy(&importer->upload, &staged, frame)) < 0)
        return status;

    Pass pass = {.in = whole_video(frame)};
    pass.out = stored_video(&pass.in, stored->format);
    pass.kernel = widening_kernel(&pass.in);
    return pass_run(&importer->runner, stream, &pass, &staged, stored);
}

/* `stored` has four bytes for each pixel. */
static int expand_palette(Importer *importer, const AVFrame *frame, const GpuPicture *stored)
{
    GpuStream *stream = &importer->upload.stream;
    AVFrame indices = *frame;
    indices.format = AV_PIX_FMT_GRAY8;
    GpuPicture staged = {.format = indices.format, .width = frame->width, .height = frame->height};
    int status = gpu_scratch_assign(stream, &importer->staging, &staged);
    if (status < 0 || (status = gpu_upload_copy(&importer->upload, &staged, &indices)) < 0)
        return status;

    ExpandParams params = {staged.planes[0],   stored->planes[0], staged.pitches[0],
                           stored->pitches[0], frame->width,      frame->height};
    Layout given;
    Layout wanted;
    layout_of(AV_PIX_FMT_RGB32, &given);
    layout_of(stored->format, &wanted);
    for (size_t i = 0; i < AVPALETTE_SIZE; i += 4) {
        for (int c = 0; c < 4; c++)
            ((uint8_t *)params.palette)[i + wanted.components[c].offset] =
                frame->data[1][i + given.components[c].offset];
    }
    const GpuGrid grid = {blocks_for(frame->width, EXPAND_THREADS_X * EXPAND_COLUMNS),
                          blocks_for(frame->height, EXPAND_THREADS_Y), EXPAND_THREADS_X, EXPAND_THREADS_Y};
    return gpu_launch(stream, &GPU_KERNEL(expand_indices), grid, &params);
}

static int import(Importer *importer, const AVFrame *frame, AVBufferRef *pool, AVFrame **imported)
{
    const Video original = whole_video(frame);
    int status = pool ? 0 : importer_pool(importer, &importer->upload.stream, frame->hw_frames_ctx, &original, &pool);
    if (status < 0 || (status = gpu_upload_begin(&importer->upload, pool, frame->width, frame->height, imported)) < 0)
        return status;
    const GpuPicture stored = gpu_picture_of(*imported);
    if (frame->format == AV_PIX_FMT_PAL8)
        status = expand_palette(importer, frame, &stored);
    else if (stored.format == without_implied_range(frame_sample_format(frame)))
        status = gpu_upload_copy(&importer->upload, &stored, frame);
    else
        status = repack(importer, frame, &stored);
    if ((status = gpu_end(&importer->upload.stream, status)) < 0 ||
        (status = av_frame_copy_props(*imported, frame)) < 0)
        return status;

    const Video video = stored_video(&original, stored.format);
    (*imported)->colorspace = video.matrix;
    (*imported)->color_range = video.range;
    return 0;
}

int importer_run(Importer *importer, const GpuStream *owner, int priority, AVBufferRef *home, AVFrame **frame)
{
    if (is_ready(importer, owner, (*frame)->hw_frames_ctx))
        return 0;
    GpuStream *stream = &importer->upload.stream;
    AVFrame *imported = NULL;
    int status = stream->device ? 0 : gpu_stream_open(stream, owner->device, priority, owner->log);
    if (status >= 0 && (status = import(importer, *frame, home, &imported)) < 0)
        av_frame_free(&imported);
    av_frame_free(frame);
    *frame = imported;
    return status;
}

void importer_free(Importer *importer)
{
    pass_runner_free(&importer->runner, &importer->upload.stream);
    gpu_buffer_free(&importer->upload.stream, &importer->staging.buffer);
    gpu_upload_close(&importer->upload);
    av_buffer_unref(&importer->pool);
}
