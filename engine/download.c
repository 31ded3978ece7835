#include "download.h"

#include "gpu_filter.h"
#include "hwctx/download.h"

static int add_output(Turn *turn, Download *download, const Video *video)
{
    const GpuFilter *gpu = turn->gpu;
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return AVERROR(ENOMEM);
    turn_add_output(turn, frame);
    frame->format = video->format;
    frame->width = video->width;
    frame->height = video->height;
    const int status = download->may_pin ? pinned_pool_get(&download->pinned, gpu->stream.device, gpu->depth + 2, frame,
                                                           gpu->filter.log)
                                         : av_frame_get_buffer(frame, 0);
    return status < 0 ? status : frame_describe(gpu, frame, turn->inputs[0], video);
}

/* A stock filter that follows reads the size from its link. */
static int follow_size(GpuFilter *gpu, const Video *video)
{
    if (!gpu->filter.as_stock || (gpu->link.width == video->width && gpu->link.height == video->height))
        return 0;
    gpu->link.width = video->width;
    gpu->link.height = video->height;
    gpu->link.aspect = video->aspect;
    return filter_update_output(&gpu->filter, &gpu->link);
}

int turn_download(Turn *turn, Download *download, Pass *pass)
{
    GpuFilter *gpu = turn->gpu;
    GpuStream *stream = &gpu->stream;
    int status = fusion_join_to_run(gpu, &turn->inputs[0], pass);
    if (status < 0 || (status = follow_size(gpu, &pass->out)) < 0 ||
        (status = add_output(turn, download, &pass->out)) < 0 || (status = turn_measure(turn)) < 0)
        return status;
    const GpuPicture from = fusion_source(gpu, turn->inputs[0]);
    if (pass_changes_nothing(pass, &from))
        return gpu_download_copy(stream, turn->outputs[0], &from);
    GpuPicture converted = {.format = pass->out.format, .width = pass->out.width, .height = pass->out.height};
    if ((status = gpu_scratch_assign(stream, &download->converted, &converted)) >= 0)
        status = pass_run(&gpu->runner, stream, pass, &from, &converted);
    return status < 0 ? status : gpu_download_copy(stream, turn->outputs[0], &converted);
}

void download_free(Download *download, GpuStream *stream)
{
    gpu_buffer_free(stream, &download->converted.buffer);
    pinned_pool_free(&download->pinned);
}
