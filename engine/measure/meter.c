#include "meter.h"

#include "hwctx/pool.h"

static const MeterOps *ops_of(const Meter *meter)
{
    return (const MeterOps *)meter->gpu.filter.type->ops;
}

static Measurement *in_flight(const Meter *meter, int index)
{
    return (Measurement *)&meter->queue[(meter->first + index) % meter->depth];
}

static void release_frames(Measurement *measurement)
{
    av_frame_free(&measurement->frame);
    av_frame_free(&measurement->other);
}

/* NVDEC has only a few surfaces to map, and fails once they are all held. */
static bool would_starve_decoder(const Meter *meter, const AVFrame *frame)
{
    return meter->depth > 1 && frame_is_decoder_surface(frame);
}

/* With `fenced`, the frames may go as soon as this returns. */
static int start(Meter *meter, Measurement *measurement, bool fenced)
{
    GpuStream *stream = &meter->gpu.stream;
    Reduction *reduction = &measurement->reduction;
    if (!reduction->components)
        return 0;
    int status = gpu_begin(stream);
    if (status < 0)
        return status;
    Image images[2];
    status = view_frame(&meter->viewers[0], stream, measurement->frame, &measurement->video, &images[0]);
    images[1] = images[0];
    if (status >= 0 && measurement->other)
        status = view_frame(&meter->viewers[1], stream, measurement->other, &measurement->video, &images[1]);
    if (status >= 0)
        status = reduction_run(reduction, stream, images);
    if (!fenced)
        return gpu_readback_end(stream, status, &reduction->readback);
    return gpu_end(stream, status < 0 ? status : gpu_readback_mark(stream, &reduction->readback));
}

static int wait_for(Meter *meter, Measurement *measurement)
{
    Reduction *reduction = &measurement->reduction;
    return reduction->components ? gpu_readback_wait(&meter->gpu.stream, &reduction->readback) : 0;
}

int meter_repeat(Meter *meter, Measurement *measurement)
{
    const int status = start(meter, measurement, false);
    return status < 0 ? status : wait_for(meter, measurement);
}

/* Leaves `*frame` alone if the frame is not to be sent. After a failure the GPU may still be reading its frames, so
 * they stay where they are until the filter is freed, and nothing more is reported. */
static int report_oldest(Meter *meter, AVFrame **frame)
{
    Measurement *oldest = in_flight(meter, 0);
    int status = wait_for(meter, oldest);
    if (status >= 0 && !oldest->ignored)
        status = ops_of(meter)->report(meter, oldest);
    if (status < 0)
        return meter->failure = status;
    if (!oldest->unwanted)
        FFSWAP(AVFrame *, *frame, oldest->frame);
    release_frames(oldest);
    meter->first = (meter->first + 1) % meter->depth;
    meter->count--;
    return 0;
}

static int send_all_but(Meter *meter, int kept)
{
    int status = meter->failure;
    while (status >= 0 && meter->count > kept) {
        AVFrame *frame = NULL;
        status = report_oldest(meter, &frame);
        if (frame)
            status = filter_send(&meter->gpu.filter, frame);
    }
    return status;
}

int meter_flush(Meter *meter)
{
    return send_all_but(meter, 0);
}

/* Applies crop fields. The frame is freed on failure. */
static int forward(Meter *meter, AVFrame **frame)
{
    GpuFilter *gpu = &meter->gpu;
    const Video video = video_of_frame(*frame);
    const enum AVPixelFormat origin = gpu_pool_origin((*frame)->hw_frames_ctx);
    const bool changes_link = video.width != gpu->link.width || video.height != gpu->link.height ||
                              video.format != gpu_frames_format(gpu->pool);
    int status = changes_link ? meter_flush(meter) : meter->failure;
    if (status < 0) {
        av_frame_free(frame);
        return status;
    }
    status =
        would_starve_decoder(meter, *frame) ? gpu_filter_make_writable(gpu, frame) : gpu_filter_forward(gpu, frame);
    if (status >= 0 && origin != AV_PIX_FMT_NONE && gpu_pool_origin(gpu->pool) == AV_PIX_FMT_NONE &&
        gpu_pool_fits(gpu->pool, gpu->stream.device, video.format, video.width, video.height))
        gpu_pool_set_origin(gpu->pool, origin);
    return status;
}

int meter_submit(Meter *meter, AVFrame *frame, const AVFrame *other, bool ignored)
{
    int status = forward(meter, &frame);
    if (status < 0)
        return status;
    Measurement *measurement = in_flight(meter, meter->count);
    *measurement = (Measurement){.frame = frame,
                                 .other = other ? av_frame_clone(other) : NULL,
                                 .slot = (int)(measurement - meter->queue),
                                 .video = measured_video(frame, ops_of(meter)->measures_yuv),
                                 .reduction.readback = measurement->reduction.readback,
                                 .ignored = ignored};
    layout_of(measurement->video.format, &measurement->layout);
    const bool lets_other_go = other && would_starve_decoder(meter, other);
    if (other && !measurement->other)
        status = AVERROR(ENOMEM);
    else if (!ignored && (status = ops_of(meter)->plan(meter, measurement)) >= 0)
        status = start(meter, measurement, lets_other_go);
    if (status < 0) {
        release_frames(measurement);
        return status;
    }
    if (lets_other_go)
        av_frame_free(&measurement->other);
    meter->count++;
    return send_all_but(meter, meter->depth - 1);
}

const AVFrame *meter_frame_in_flight(const Meter *meter)
{
    return meter->count ? in_flight(meter, meter->count - 1)->frame : NULL;
}

int measurement_compare(Measurement *measurement, const AVFrame *other, unsigned components)
{
    av_frame_free(&measurement->other);
    measurement->reduction.components = 0;
    if (!other || other->width != measurement->frame->width || other->height != measurement->frame->height)
        return 0;
    if (!(measurement->other = av_frame_clone(other)))
        return AVERROR(ENOMEM);
    measurement->reduction.quantity = ABSOLUTE_ERROR;
    measurement->reduction.components = components;
    return 0;
}

int meter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Meter *meter = (Meter *)filter;
    const int status = gpu_filter_open(&meter->gpu, inputs, ANY_GPU);
    return status < 0 ? status : gpu_filter_configure_in_place(&meter->gpu, inputs, output);
}

int meter_receive(Filter *filter, int input, AVFrame *frame)
{
    Meter *meter = (Meter *)filter;
    const int status = gpu_filter_import(&meter->gpu, input, &frame);
    return status < 0 ? status : meter_submit(meter, frame, NULL, filter_is_disabled(filter));
}

int meter_request(Filter *filter)
{
    const int status = filter_request(filter, 0);
    const int flushed = status == AVERROR_EOF ? meter_flush((Meter *)filter) : 0;
    return flushed < 0 ? flushed : status;
}

/* A graph may be freed without being flushed. Its last frames are lost then, but still logged and counted. */
void meter_uninit(Filter *filter)
{
    Meter *meter = (Meter *)filter;
    GpuStream *stream = &meter->gpu.stream;
    while (meter->count && !meter->failure) {
        AVFrame *frame = NULL;
        report_oldest(meter, &frame);
        av_frame_free(&frame);
    }
    for (int i = 0; i < METER_MAX_DEPTH; i++) {
        gpu_readback_free(stream, &meter->queue[i].reduction.readback);
        release_frames(&meter->queue[i]);
    }
    if (ops_of(meter)->finish)
        ops_of(meter)->finish(meter);
    for (int i = 0; i < 2; i++)
        viewer_free(&meter->viewers[i], stream);
    sync_uninit(filter);
}
