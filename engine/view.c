#include "view.h"

#include "hwctx/pool.h"
#include "plugin/frames.h"

/* Whether the frame was uploaded from a format that holds less than its own. `layout` becomes that one's. */
static bool was_widened(const AVFrame *frame, Layout *layout)
{
    Layout origin;
    layout_of(frame_sample_format(frame), layout);
    if (!layout_of(gpu_pool_origin(frame->hw_frames_ctx), &origin) || layout_holds(&origin, layout))
        return false;
    *layout = origin;
    return true;
}

int bits_added(const AVFrame *frame)
{
    Layout held, origin;
    layout_of(frame_sample_format(frame), &held);
    return was_widened(frame, &origin) ? FFMAX(held.depth - origin.depth, 0) : 0;
}

Video measured_video(const AVFrame *frame, bool as_yuv)
{
    const Video own = video_of_frame(frame);
    Video video = own;
    Layout layout;
    const bool widened = was_widened(frame, &layout);
    const bool leaves_rgb = as_yuv && video_matrix(&own) == AVCOL_SPC_RGB;
    layout.rgb &= !leaves_rgb;
    if (widened || leaves_rgb || !is_unpacked(&layout))
        video.format = equivalent_format(&layout, is_unpacked);
    if (video.format == AV_PIX_FMT_NONE)
        video.format = deep_format(&(Layout){0}, layout.has_alpha);
    /* The matrix is the one that FFmpeg's own conversion uses. */
    if (leaves_rgb)
        video_choose_colours(&video, &own, AVCOL_SPC_SMPTE170M, AVCOL_RANGE_MPEG);
    else
        video.range = video_is_full_range(&own) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    return video;
}

/* A matrix that was only guessed is no reason to convert. */
static bool changes_matrix(const Video *own, const Video *wanted)
{
    if ((video_matrix(own) == AVCOL_SPC_RGB) != (video_matrix(wanted) == AVCOL_SPC_RGB))
        return true;
    return own->matrix != wanted->matrix && own->matrix == video_matrix(own) && wanted->matrix == video_matrix(wanted);
}

static Pass conversion(const AVFrame *frame, const Video *wanted)
{
    const Video own = video_of_frame(frame);
    Pass pass;
    pass_start_on(&pass, frame, &own);
    pass.out = *wanted;
    pass.out.siting = own.siting;
    if (!changes_matrix(&own, wanted))
        pass.out.matrix = video_matrix(&own);
    pass.dither = false;
    pass.by_field = frame_is_interlaced(frame);
    Layout layout;
    if (was_widened(frame, &layout) || wanted->width != own.width || wanted->height != own.height)
        pass.kernel = RESAMPLE_NEAREST;
    return pass;
}

static bool is_aligned(const Image *image)
{
    for (int i = 0; i < 4; i++) {
        SampleGrid grid = image->components[i].grid;
        grid.address -= image->layout.components[i].offset;
        if (!grid_is_aligned(&grid))
            return false;
    }
    return true;
}

int convert_frame(Converter *converter, GpuStream *stream, const Pass *pass, const AVFrame *frame, Image *image)
{
    const GpuPicture from = gpu_picture_of(frame);
    GpuPicture to = {pass->out.format, pass->out.width, pass->out.height};
    const int status = gpu_scratch_assign(stream, &converter->scratch, &to);
    *image = image_of(&to, &pass->out, 0, 0);
    return status < 0 ? status : pass_run(&converter->runner, stream, pass, &from, &to);
}

int view_frame(Converter *converter, GpuStream *stream, const AVFrame *frame, const Video *wanted, Image *image)
{
    const Video own = video_of_frame(frame);
    *image = image_of_frame(frame);
    if (own.format == wanted->format && own.width == wanted->width && own.height == wanted->height &&
        video_is_full_range(&own) == video_is_full_range(wanted) && !changes_matrix(&own, wanted) &&
        is_aligned(image) && !(frame->crop_left % 2 || frame->crop_top % 2))
        return 0;

    const Pass pass = conversion(frame, wanted);
    return convert_frame(converter, stream, &pass, frame, image);
}

void converter_free(Converter *converter, GpuStream *stream)
{
    pass_runner_free(&converter->runner, stream);
    gpu_buffer_free(stream, &converter->scratch.buffer);
}
