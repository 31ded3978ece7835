/* Setting a filter up on a device, and taking it down again. */
#include "gpu_filter.h"

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "hwctx/pool.h"
#include "loop.h"

static int init(Filter *filter)
{
    GpuFilter *gpu = (GpuFilter *)filter;
    gpu->ordinal = ANY_GPU;
    return type_of(gpu)->init ? type_of(gpu)->init(filter) : 0;
}

static void uninit(Filter *filter)
{
    GpuFilter *gpu = (GpuFilter *)filter;
    if (type_of(gpu)->uninit)
        type_of(gpu)->uninit(filter);
    loop_free(gpu);
    pass_runner_free(&gpu->runner, &gpu->stream);
    for (int i = 0; gpu->inputs && i < filter->input_count; i++)
        input_free(&gpu->inputs[i]);
    av_freep(&gpu->inputs);
    gpu_stream_close(&gpu->stream);
    av_buffer_unref(&gpu->pool);
}

/* Inputs take CUDA frames, and every software format that can be imported. */
static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    const GpuFilterType *type = type_of((GpuFilter *)filter);
    offer_format(inputs, AV_PIX_FMT_CUDA);
    Layout layout;
    for (enum AVPixelFormat next = AV_PIX_FMT_NONE; (next = next_addressable_format(next, &layout)) != AV_PIX_FMT_NONE;)
        offer_format(inputs, next);
    if (!(filter->type->flags & FILTER_SOFTWARE_OUTPUT))
        offer_format(output, AV_PIX_FMT_CUDA);
    return type->offer ? type->offer(filter, inputs, output) : 0;
}

int offer_conversion(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    (void)filter, (void)inputs;
    output->converts_colour = true;
    return 0;
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    const GpuFilterType *type = type_of((const GpuFilter *)filter);
    return type->predict_format ? type->predict_format(filter, input) : input;
}

int check_picture(const GpuFilter *gpu, const char *which, enum AVPixelFormat format, int width, int height)
{
    Layout layout;
    if (width < 1 || height < 1 || width > GPU_MAX_SIDE || height > GPU_MAX_SIDE)
        return FILTER_ERROR(gpu, "The %s size %dx%d is out of range: each side must be from 1 to %d.", which, width,
                            height, GPU_MAX_SIDE);
    if (!layout_of(format, &layout))
        return FILTER_ERROR(gpu, "The %s format %s is not supported: use 8- to 16-bit YUV or RGB, such as nv12.", which,
                            av_get_pix_fmt_name(format));
    return 0;
}

/* Returns 1 if the device will do, 0 if not, or an AVERROR. */
static int suits(const AVBufferRef *device, int ordinal, void *log)
{
    if (!gpu_device_is_cuda(device) || ordinal == ANY_GPU)
        return gpu_device_is_cuda(device);
    const int actual = gpu_device_ordinal(device, log);
    return actual < 0 ? actual : actual == ordinal;
}

/* That of the first CUDA input, else the user's, else cuvf's own; with an `ordinal`, the first of those on that GPU.
 * A twin is given one. */
static int choose_device(const Filter *filter, const LinkInfo *inputs, int ordinal, AVBufferRef **device)
{
    if (filter->as_stock) {
        AVBufferRef *pool = filter->as_stock->output.frames;
        *device = pool ? gpu_frames_device(pool) : filter_user_device(filter);
        return 0;
    }
    for (int i = 0; i <= filter->input_count; i++) {
        if (i == filter->input_count)
            *device = filter_user_device(filter);
        else
            *device = inputs[i].frames ? gpu_frames_device(inputs[i].frames) : NULL;
        const int verdict = suits(*device, ordinal, filter->log);
        if (verdict)
            return FFMIN(verdict, 0);
    }
    return gpu_device_default(device, FFMAX(ordinal, 0), filter->log);
}

static int open_device(GpuFilter *gpu, const LinkInfo *inputs)
{
    const Filter *filter = &gpu->filter;
    int status = 0;
    for (int i = 0; status >= 0 && i < filter->input_count; i++) {
        if (inputs[i].format == AV_PIX_FMT_CUDA && !inputs[i].frames)
            return FILTER_ERROR(gpu,
                                "The input has CUDA frames but no frames context: set hw_frames_ctx on its source.");
        status = check_picture(gpu, "input", link_sample_format(&inputs[i]), inputs[i].width, inputs[i].height);
    }
    AVBufferRef *device;
    if (status < 0 || gpu->stream.device || (status = choose_device(filter, inputs, gpu->ordinal, &device)) < 0)
        return status;
    if (!gpu->inputs && !(gpu->inputs = av_calloc(filter->input_count, sizeof(*gpu->inputs))))
        return AVERROR(ENOMEM);
    for (int i = 0; i < filter->input_count; i++)
        gpu->inputs[i].importer.keeps_planes = filter->as_stock;
    status = gpu_stream_open(&gpu->stream, device, gpu->priority, filter->log);
    return status < 0 ? status : gpu_formats_load(device);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    GpuFilter *gpu = (GpuFilter *)filter;
    const GpuFilterType *type = type_of(gpu);
    int status = open_device(gpu, inputs);
    if (status < 0 || (status = loop_configure(gpu, inputs, output)) < 0)
        return status;
    fusion_open(&gpu->fusion);
    if (type->needs & OUTPUT_LIKE_INPUT) {
        const Video video = input_video(&inputs[gpu->lead]);
        status = output_configure(gpu, &video, &inputs[gpu->lead], output);
    }
    if (status >= 0 && type->configure)
        status = type->configure(filter, inputs, output);
    gpu->link = *output;
    return status;
}

static int options_changed(Filter *filter)
{
    const GpuFilterType *type = type_of((GpuFilter *)filter);
    return type->options_changed ? type->options_changed(filter) : 0;
}

const FilterOps gpu_filter_ops = {.init = init,
                                  .uninit = uninit,
                                  .offer = offer,
                                  .predict_format = predict_format,
                                  .configure = configure,
                                  .receive = loop_receive,
                                  .request = loop_request,
                                  .rescue = loop_rescue,
                                  .options_changed = options_changed};
