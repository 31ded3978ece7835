#include "passes.h"

#include <libavutil/avassert.h>

#include "engine/gpu_filter.h"

Pass *passes_split(Passes *passes, Video between)
{
    av_assert0(passes->count < MAX_PASSES);
    Pass *last = passes_last(passes);
    Pass *next = &passes->at[passes->count++];
    between.format = deep_format(&(Layout){0}, format_has_alpha(last->in.format) && format_has_alpha(last->out.format));
    pass_start(next, &between);
    next->out = last->out;
    next->out_shift = last->out_shift;
    next->kernel = last->kernel;
    next->kernel_params[0] = last->kernel_params[0];
    next->kernel_params[1] = last->kernel_params[1];
    next->by_field = last->by_field;
    next->as_swscale = last->as_swscale;
    next->dither = last->dither;
    last->out = between;
    last->out_shift = (ChromaShift){0};
    return next;
}

int turn_run_passes(Turn *turn, Passes *passes, Converter *converters, AVFrame **output)
{
    if (passes->count == 1)
        return turn_run_pass(turn, passes->at, output);
    GpuFilter *gpu = turn->gpu;
    int status = fusion_join_to_run(gpu, &turn->inputs[0], passes->at);
    if (status < 0 || (status = turn_new_output(turn, turn->inputs[0], &passes_last(passes)->out, output)) < 0)
        return status;
    GpuPicture from = fusion_source(gpu, turn->inputs[0]);
    for (int i = 0; i < passes->count - 1; i++) {
        const Pass *pass = &passes->at[i];
        GpuPicture between = {pass->out.format, pass->out.width, pass->out.height};
        if ((status = gpu_scratch_assign(&gpu->stream, &converters[i].scratch, &between)) < 0 ||
            (status = pass_run(&converters[i].runner, &gpu->stream, pass, &from, &between)) < 0)
            return status;
        from = between;
    }
    const GpuPicture to = gpu_picture_of(*output);
    return pass_run(&gpu->runner, &gpu->stream, passes_last(passes), &from, &to);
}
