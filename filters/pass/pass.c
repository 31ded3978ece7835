/* Chooses the stages that carry out a pass: the plane stage, the colour stage, or one after the other. */
#include "pass.h"

#include <libavutil/avassert.h>

#include "colour_stage.h"

/* With fewer rows, a field of 4:2:0 video has no chroma of its own. */
#define MIN_INTERLACED_ROWS 4

Pass pass_copying(const Video *video)
{
    return (Pass){.in = *video, .out = *video, .kernel = RESAMPLE_BICUBIC, .dither = true};
}

void pass_add_step(Pass *pass, ColourStep step)
{
    av_assert0(pass->steps.count < PASS_MAX_STEPS);
    pass->steps.at[pass->steps.count++] = step;
}

/* The two BT.601 tags name one matrix, and luma alone has none. */
static void drop_needless_conversion(Image *in, Image *out)
{
    const bool both_bt601 = (in->model == AVCOL_SPC_BT470BG || in->model == AVCOL_SPC_SMPTE170M) &&
                            (out->model == AVCOL_SPC_BT470BG || out->model == AVCOL_SPC_SMPTE170M);
    if (in->model == AVCOL_SPC_RGB || out->model == AVCOL_SPC_RGB)
        return;
    if (both_bt601 || !in->layout.has_chroma)
        in->model = out->model;
    else if (!out->layout.has_chroma)
        out->model = in->model;
}

bool pass_changes_nothing(const Pass *pass, const GpuPicture *picture)
{
    if (pass->steps.count || without_implied_range(pass->out.format) != picture->format ||
        pass->in.width != picture->width || pass->in.height != picture->height)
        return false;
    Image in = image_of(picture, &pass->in, 0, 0);
    Image out = image_of(picture, &pass->out, 0, 0);
    drop_needless_conversion(&in, &out);
    return in.model == out.model && in.components[0].scale == out.components[0].scale &&
           colour_stage_connects(&in, &out);
}

/* What the plane stage hands to the colour stage: 16 bits, on the output's sites, in the input's colours. Subsampled
 * RGB has no meaning, so that takes the output's matrix at once. */
static int assign_scratch(PassRunner *runner, GpuStream *stream, const Pass *pass, const Image *in, const Image *out,
                          Image *scratch)
{
    static const enum AVPixelFormat formats[2][3] = {
        {AV_PIX_FMT_YUV444P16, AV_PIX_FMT_YUV422P16, AV_PIX_FMT_P016},
        {AV_PIX_FMT_YUVA444P16, AV_PIX_FMT_YUVA422P16, AV_PIX_FMT_YUVA420P16}};
    const int subsampling = out->layout.chroma_shift_x + out->layout.chroma_shift_y;
    Video video = pass->out;
    video.format = formats[in->layout.has_alpha && out->layout.has_alpha][subsampling];
    if (in->model != AVCOL_SPC_RGB || !subsampling) {
        video.matrix = in->model;
        video.range = video_is_full_range(&pass->in) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    }
    GpuPicture picture = {.format = video.format, .width = video.width, .height = video.height};
    const int status = gpu_scratch_assign(stream, &runner->scratch, &picture);
    *scratch = image_of(&picture, &video, 0, 0);
    return status;
}

int pass_run(PassRunner *runner, GpuStream *stream, const Pass *pass, const GpuPicture *in, const GpuPicture *out)
{
    enum { IN, SCRATCH, OUT };
    Image images[] = {[IN] = image_of(in, &pass->in, pass->left, pass->top),
                      [OUT] = image_of(out, &pass->out, pass->out_left, pass->out_top)};
    drop_needless_conversion(&images[IN], &images[OUT]);

    const bool connects = colour_stage_connects(&images[IN], &images[OUT]);
    const bool weights_convert =
        images[IN].model == images[OUT].model || (images[IN].model == AVCOL_SPC_RGB && !connects);
    const bool colours = pass->steps.count || !weights_convert || !plane_stage_writes(&images[OUT].layout);
    const bool planes = !colours || !connects;
    const bool dither = pass->dither && (pass->steps.count || images[OUT].layout.depth < images[IN].layout.depth);
    const bool by_field = pass->by_field && FFMIN(pass->in.height, pass->out.height) >= MIN_INTERLACED_ROWS;

    int status = colours ? colour_program_update(&runner->program, stream, &pass->steps) : 0;
    if (status >= 0 && planes && colours)
        status = assign_scratch(runner, stream, pass, &images[IN], &images[OUT], &images[SCRATCH]);

    for (int field = 0; status >= 0 && field <= by_field; field++) {
        Image parts[FF_ARRAY_ELEMS(images)];
        for (int i = IN; i <= OUT; i++)
            parts[i] = by_field ? image_field(&images[i], field) : images[i];
        if (planes)
            status = plane_stage_run(&runner->fields[field], stream, &parts[IN], &parts[colours ? SCRATCH : OUT],
                                     pass->kernel, dither && !colours);
        if (status >= 0 && colours)
            status = colour_stage_run(stream, &runner->program, &parts[planes ? SCRATCH : IN], &parts[OUT], dither);
    }
    return status;
}

void pass_runner_free(PassRunner *runner, GpuStream *stream)
{
    for (int field = 0; field < 2; field++)
        plane_stage_free(&runner->fields[field], stream);
    colour_program_free(&runner->program, stream);
    gpu_buffer_free(stream, &runner->scratch.buffer);
}
