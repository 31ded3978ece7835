#include "rows.h"

#include "field_work.h"
#include "hwctx/pool.h"

DECLARE_GPU_KERNEL(weave);
DECLARE_GPU_KERNEL(yadif_8);
DECLARE_GPU_KERNEL(yadif_16);
DECLARE_GPU_KERNEL(bwdif_8);
DECLARE_GPU_KERNEL(bwdif_16);

static int prepare(Turn *turn, FieldWork *work, const AVFrame *const *frames, int count)
{
    FieldFilter *self = (FieldFilter *)turn->gpu;
    const int status = field_work_read(self, work, frames, count);
    return status < 0 ? status : field_work_write(self, work, turn);
}

static int launch(Turn *turn, const FieldWork *work, const GpuKernel *kernel, GpuGrid grid, const void *params)
{
    const int status = gpu_launch(&turn->gpu->stream, kernel, grid, params);
    return status < 0 ? status : field_work_finish((FieldFilter *)turn->gpu, work, turn);
}

int turn_weave(Turn *turn, const Weave *weave, const AVFrame *like, AVFrame **output)
{
    FieldWork work = {measured_video(like, false)};
    const Video whole = video_of_frame(like);
    const Video video = resized_video(turn->gpu, &whole, whole.width, blocks_for(whole.height, weave->step));
    int status = turn_new_output(turn, like, &video, output);
    if (status < 0 || (status = prepare(turn, &work, weave->frames, 2)) < 0)
        return status;
    gpu_pool_inherit_origin(turn->gpu->pool, like->hw_frames_ctx);
    WeaveParams params = {.step = weave->step, .offset = weave->offset, .lowpass = weave->lowpass};
    const GpuGrid grid = field_work_describe(&work, (FieldTiling){4, 0, WEAVE_ROWS}, &params.planes);
    return launch(turn, &work, &GPU_KERNEL(weave), grid, &params);
}

int turn_deinterlace(Turn *turn, Deinterlacer method, DeinterlaceParams *params)
{
    static const GpuKernel *const kernels[][2] = {[YADIF] = {&GPU_KERNEL(yadif_8), &GPU_KERNEL(yadif_16)},
                                                  [BWDIF] = {&GPU_KERNEL(bwdif_8), &GPU_KERNEL(bwdif_16)}};
    const AVFrame *const frames[] = {turn_nearest(turn, -1)->inputs[0], turn->inputs[0],
                                     turn_nearest(turn, 1)->inputs[0]};
    const Video video = video_of_frame(frames[NOW]);
    FieldWork work = {measured_video(frames[NOW], false)};
    int status = 0;
    for (int i = 0; status >= 0 && i <= params->field_shift; i++)
        status = turn_new_output(turn, frames[NOW], &video, &(AVFrame *){0});
    if (status < 0 || (status = prepare(turn, &work, frames, FF_ARRAY_ELEMS(frames))) < 0)
        return status;
    GpuGrid grid = field_work_describe(&work, (FieldTiling){4, 0, 2}, &params->planes);
    grid.blocks_x <<= params->field_shift;
    params->edge_rows = FFMIN(params->edge_rows, params->planes.bytes);
    return launch(turn, &work, kernels[method][params->planes.bytes - 1], grid, params);
}
