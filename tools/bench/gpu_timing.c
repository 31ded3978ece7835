/* Times taken with GPU events, on a graph in this process. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "bench.h"
#include "hwctx/memory.h"
#include "hwctx/pool.h"
#include "plain_copy.h"
#include "stopwatch.h"

#define BATCH 64 /* few enough to fit the launch queue */
#define BATCHES 9
#define IDLE_STEPS_PER_MICROSECOND 170 /* with room to spare, on an H100 */
#define LEAST_IDLE 40                  /* microseconds for each frame of a batch */
#define MOST_IDLE 320
#define WAITED_BY 4 /* frames, in the deepest queue of any case */

DECLARE_GPU_KERNEL(plain_copy);

typedef struct Rig {
    const Case *measured;
    AVBufferRef *device;
    GpuStream stream;
    Stopwatch watch;
    AVFrame *inputs[ROTATION], *outputs[ROTATION];
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    int64_t sent, received;
    size_t in_bytes, out_bytes;
    size_t read_bytes, written_bytes; /* by the floor */
    GpuBuffer copy_space;
    void *pinned;
} Rig;

static size_t frame_bytes(const AVFrame *frame)
{
    return av_image_get_buffer_size(frame_sample_format(frame), frame->width, frame->height, 1);
}

static int make_input(Rig *rig, const Setup *setup, const uint8_t *data, AVBufferRef *pool, AVFrame **frame)
{
    AVFrame view = {.format = gpu_frames_format(pool), .width = setup->width, .height = setup->height};
    av_image_fill_arrays(view.data, view.linesize, data, view.format, view.width, view.height, 1);
    const bool is_pq = view.format == AV_PIX_FMT_P010;
    view.color_trc = is_pq ? AVCOL_TRC_SMPTE2084 : AVCOL_TRC_BT709;
    view.color_primaries = is_pq ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    view.colorspace = is_pq ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    view.extended_data = view.data;
    if (rig->measured->floor == FLOOR_UPLOAD)
        return (*frame = av_frame_clone(&view)) ? 0 : AVERROR(ENOMEM);
    int status = gpu_pool_get(pool, view.width, view.height, frame, NULL);
    if (status >= 0)
        status = av_hwframe_transfer_data(*frame, &view, 0);
    return status < 0 ? status : av_frame_copy_props(*frame, &view);
}

/* Decoding takes far longer than a case, so each format and size is kept. */
static const uint8_t *source_frames(const Setup *setup, const Case *measured, size_t frame_size)
{
    static struct {
        const char *format, *source;
        size_t frame_size;
        uint8_t *data;
    } kept[8];
    static size_t next;
    const char *source = measured->source ? measured->source : "";
    for (size_t i = 0; i < FF_ARRAY_ELEMS(kept); i++) {
        if (kept[i].data && kept[i].frame_size == frame_size && !strcmp(kept[i].source, source) &&
            !strcmp(kept[i].format, measured->format))
            return kept[i].data;
    }
    const size_t slot = next++ % FF_ARRAY_ELEMS(kept);
    av_free(kept[slot].data);
    kept[slot].format = measured->format;
    kept[slot].source = source;
    kept[slot].frame_size = frame_size;
    kept[slot].data = av_malloc(frame_size * ROTATION);
    if (kept[slot].data && !read_source(setup, measured, kept[slot].data, frame_size * ROTATION, ROTATION))
        av_freep(&kept[slot].data);
    return kept[slot].data;
}

static int make_inputs(Rig *rig, const Setup *setup)
{
    const enum AVPixelFormat format = av_get_pix_fmt(rig->measured->format);
    rig->in_bytes = av_image_get_buffer_size(format, setup->width, setup->height, 1);
    const uint8_t *data = source_frames(setup, rig->measured, rig->in_bytes);
    if (!data)
        return AVERROR(EIO);
    AVBufferRef *pool = NULL;
    int status = gpu_pool_create(&pool, rig->device, format, setup->width, setup->height, NULL);
    for (int i = 0; status >= 0 && i < ROTATION; i++) {
        status = make_input(rig, setup, data + i * rig->in_bytes, pool, &rig->inputs[i]);
        if (status >= 0 && rig->measured->decorate)
            status = rig->measured->decorate(rig->inputs[i]);
    }
    av_buffer_unref(&pool);
    return status;
}

static int make_graph(Rig *rig)
{
    const AVFrame *first = rig->inputs[0];
    AVBufferSrcParameters *parameters = av_buffersrc_parameters_alloc();
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    rig->graph = avfilter_graph_alloc();
    rig->source = avfilter_graph_alloc_filter(rig->graph, avfilter_get_by_name("buffer"), "in");
    parameters->format = first->format;
    parameters->width = first->width;
    parameters->height = first->height;
    parameters->time_base = (AVRational){1, 25};
    parameters->frame_rate = av_inv_q(parameters->time_base);
    parameters->hw_frames_ctx = first->hw_frames_ctx;
    int status = av_buffersrc_parameters_set(rig->source, parameters);
    if (status >= 0 && (status = avfilter_init_str(rig->source, NULL)) >= 0 &&
        (status = avfilter_graph_create_filter(&rig->sink, avfilter_get_by_name("buffersink"), "out", NULL, NULL,
                                               rig->graph)) >= 0 &&
        (status = avfilter_graph_parse2(rig->graph, rig->measured->filters, &inputs, &outputs)) >= 0 &&
        (status = avfilter_link(rig->source, 0, inputs->filter_ctx, inputs->pad_idx)) >= 0 &&
        (status = avfilter_link(outputs->filter_ctx, outputs->pad_idx, rig->sink, 0)) >= 0)
        status = avfilter_graph_config(rig->graph, NULL);
    av_free(parameters);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return status;
}

static int filter_one(Rig *rig)
{
    AVFrame *input = rig->inputs[rig->sent % ROTATION];
    input->pts = rig->sent++;
    const int keep = rig->measured->writable ? 0 : AV_BUFFERSRC_FLAG_KEEP_REF;
    int status = av_buffersrc_add_frame_flags(rig->source, input, keep | AV_BUFFERSRC_FLAG_NO_CHECK_FORMAT);
    AVFrame *output = av_frame_alloc();
    while (status >= 0 && (status = av_buffersink_get_frame(rig->sink, output)) >= 0) {
        /* A frame that was given away comes back to be used again. Software frames are in no GPU cache. */
        rig->out_bytes = frame_bytes(output);
        if (output->hw_frames_ctx)
            FFSWAP(AVFrame *, output, (keep ? rig->outputs : rig->inputs)[rig->received % ROTATION]);
        av_frame_free(&output);
        output = av_frame_alloc();
        rig->received++;
    }
    av_frame_free(&output);
    return status == AVERROR(EAGAIN) ? 0 : status;
}

static int launch_copy(Rig *rig, const PlainCopyParams *params)
{
    const int vectors = FFMAX(FFMAX(params->read_vectors, params->written_vectors), 1);
    const GpuGrid grid = {blocks_for(vectors, PLAIN_COPY_THREADS * PLAIN_COPY_VECTORS), 1, PLAIN_COPY_THREADS, 1};
    return gpu_launch(&rig->stream, &GPU_KERNEL(plain_copy), grid, params);
}

static size_t copy_slot_bytes(const Rig *rig)
{
    return FFALIGN(rig->read_bytes, 512) + FFALIGN(rig->written_bytes + 1, 512);
}

static int copy_one(Rig *rig)
{
    const DeviceAddress from = rig->copy_space.address + rig->sent++ % ROTATION * copy_slot_bytes(rig);
    CUstream stream = rig->stream.handle;
    if (rig->measured->floor == FLOOR_UPLOAD)
        return DRIVER_CALL(NULL, cuMemcpyHtoDAsync, from, rig->pinned, rig->in_bytes, stream);
    if (rig->measured->floor == FLOOR_DOWNLOAD)
        return DRIVER_CALL(NULL, cuMemcpyDtoHAsync, rig->pinned, from, rig->in_bytes, stream);
    const PlainCopyParams params = {from, from + FFALIGN(rig->read_bytes, 512), (int)(rig->read_bytes / 16),
                                    (int)(rig->written_bytes / 16)};
    return launch_copy(rig, &params);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times)
{
    qsort(times, BATCHES, sizeof(*times), compare_times);
    return times[BATCHES / 2];
}

/* For kernels, the GPU is kept busy while a batch is queued, so that the events time the GPU and not the host.
 * The first batch shows how long that takes. A filter that waits for its results would only sleep through it. */
static int time_batches(Rig *rig, int (*step)(Rig *rig), CUstream stream, double *gpu, double *host)
{
    double gpu_times[BATCHES];
    double host_times[BATCHES];
    bool waits = false;
    for (int batch = 0; batch < BATCHES; batch++) {
        const double covered = batch && !waits ? av_clipd(host_times[0], LEAST_IDLE, MOST_IDLE) : 0;
        const int steps = (int)(covered * BATCH * IDLE_STEPS_PER_MICROSECOND);
        const PlainCopyParams idle = {.to = rig->copy_space.address,
                                      .idle_steps = rig->measured->floor == FLOOR_COPY ? steps : 0};
        int status = gpu_begin(&rig->stream);
        if (status < 0 || (status = gpu_end(&rig->stream, launch_copy(rig, &idle))) < 0 ||
            (status = stopwatch_start(&rig->watch, stream)) < 0)
            return status;
        const double began = seconds_now();
        for (int i = 0; status >= 0 && i < BATCH; i++) {
            status = step(rig);
            if (batch == 1 && i == WAITED_BY)
                waits = driver.cuEventQuery(rig->watch.start) == DRIVER_OK;
        }
        host_times[batch] = (seconds_now() - began) * 1e6 / BATCH;

        if (status < 0)
            return status;
        gpu_times[batch] = stopwatch_stop(&rig->watch, stream) / BATCH;
        if (isnan(gpu_times[batch]))
            return AVERROR_EXTERNAL;
    }
    *gpu = median(gpu_times);
    *host = median(host_times);
    return 0;
}

static double available_memory(void)
{
    size_t available = 0;
    size_t total;
    driver.cuMemGetInfo(&available, &total);
    return (double)available;
}

static bool is_input(const Rig *rig, const AVFrame *frame)
{
    for (int i = 0; i < ROTATION; i++) {
        if (frame->data[0] == rig->inputs[i]->data[0])
            return true;
    }
    return false;
}

static int warm_up(Rig *rig, GpuTimes *times)
{
    const double available = available_memory();
    const double began = seconds_now();
    int status = make_graph(rig);
    if (status >= 0 && (status = filter_one(rig)) >= 0)
        status = DRIVER_CALL(NULL, cuStreamSynchronize, gpu_device_stream(rig->device));
    times->first_frame = (seconds_now() - began) * 1e6;
    for (int i = 1; status >= 0 && i < 3 * ROTATION; i++)
        status = filter_one(rig);
    /* The driver hands memory out in steps of 2 MiB, which would hide smaller frames. */
    const AVFrame *output = rig->outputs[0] ? rig->outputs[0] : rig->inputs[0];
    if (status >= 0 && rig->measured->floor != FLOOR_DOWNLOAD && output->hw_frames_ctx &&
        output->buf[0]->size > 2 << 20) {
        const double frame = (double)FFALIGN(output->buf[0]->size, 2 << 20);
        int held = 0;
        for (int i = 0; i < ROTATION; i++)
            held += rig->outputs[i] && !is_input(rig, rig->outputs[i]);
        times->memory_frames = (available - available_memory()) / frame - (held ? held + 1 : 0);
        times->memory_bytes = times->memory_frames * frame;
    }
    return status;
}

static int measure(Rig *rig, const Setup *setup, GpuTimes *times)
{
    const Case *measured = rig->measured;
    int status = make_inputs(rig, setup);
    if (status < 0 || (measured->filters && (status = warm_up(rig, times)) < 0))
        return status;
    rig->read_bytes = rig->in_bytes;
    rig->written_bytes = rig->out_bytes;
    if (measured->frames_read > 0) {
        rig->read_bytes = (size_t)(measured->frames_read * (double)rig->in_bytes);
        rig->written_bytes = (size_t)(measured->frames_written * (double)rig->in_bytes);
    }

    double ignored;
    if ((status = gpu_buffer_reserve(&rig->stream, &rig->copy_space, ROTATION * copy_slot_bytes(rig))) < 0 ||
        (status = DRIVER_CALL(NULL, cuMemHostAlloc, &rig->pinned, rig->in_bytes, 0)) < 0 ||
        (status = stopwatch_open(&rig->watch)) < 0)
        return status;
    if (measured->time_peer)
        times->peer = measured->time_peer(setup);
    if (measured->time_ours)
        times->gpu = measured->time_ours(setup);
    else
        status = time_batches(rig, filter_one, gpu_device_stream(rig->device), &times->gpu, &times->host);
    return status < 0 ? status : time_batches(rig, copy_one, rig->stream.handle, &times->floor, &ignored);
}

GpuTimes time_on_gpu(const Setup *setup, const Case *measured)
{
    GpuTimes times = {NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    Rig rig = {.measured = measured};
    if (gpu_device_default(&rig.device, 0, NULL) < 0 || gpu_device_enter(rig.device, NULL) < 0)
        return times;
    if (gpu_stream_open(&rig.stream, rig.device, 0, NULL) >= 0)
        measure(&rig, setup, &times);

    avfilter_graph_free(&rig.graph);
    for (int i = 0; i < ROTATION; i++) {
        av_frame_free(&rig.inputs[i]);
        av_frame_free(&rig.outputs[i]);
    }
    if (rig.pinned)
        driver.cuMemFreeHost(rig.pinned);
    stopwatch_close(&rig.watch);
    gpu_buffer_free(&rig.stream, &rig.copy_space);
    gpu_stream_close(&rig.stream);
    gpu_device_leave(0, NULL);
    return times;
}
