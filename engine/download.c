#include "download.h"

#include "gpu_filter.h"
#include "hwctx/download.h"

int turn_new_software_output(Turn *turn, PinnedPool *pinned, const Video *video)
{
    const GpuFilter *gpu = turn->gpu;
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return AVERROR(ENOMEM);
    frame->format = video->format;
    frame->width = video->width;
    frame->height = video->height;
    int status = pinned ? pinned_pool_get(pinned, gpu->stream.device, gpu->depth + 2, frame, gpu->filter.log)
                        : av_frame_get_buffer(frame, 0);
    if (status >= 0)
        status = frame_describe(gpu, frame, turn->inputs[0], video);
    turn_add_output(turn, frame);
    return status;
}

int turn_download(Turn *turn, Download *download, Pass *pass)
{
    GpuFilter *gpu = turn->gpu;
    GpuStream *stream = &gpu->stream;
    int status = fusion_join_to_run(gpu, &turn->inputs[0], pass);
    if (status < 0 || (gpu->filter.as_stock && (status = output_follow_size(gpu, &pass->out)) < 0) ||
        (status = turn_new_software_output(turn, download->may_pin ? &download->pinned : NULL, &pass->out)) < 0 ||
        (status = turn_measure(turn)) < 0)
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
