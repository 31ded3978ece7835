#include "placer.h"

#include <libavutil/mem.h>

/* As in the stock filters, chroma goes to the next whole sample from an odd place, unless the picture ends first. */
static int chroma_start(int start, int size, int whole, int shift)
{
    return FFMIN(AV_CEIL_RSHIFT(start, shift), AV_CEIL_RSHIFT(whole, shift) - AV_CEIL_RSHIFT(size, shift));
}

static GpuPicture part_of(const GpuPicture *picture, Rect tile)
{
    Layout layout;
    layout_of(picture->format, &layout);
    GpuPicture part = *picture;
    part.width = tile.width;
    part.height = tile.height;
    for (int plane = 0; plane < 4 && part.planes[plane]; plane++) {
        const int shift_x = plane % 3 ? layout.chroma_shift_x : 0;
        const int shift_y = plane % 3 ? layout.chroma_shift_y : 0;
        part.planes[plane] +=
            (int64_t)chroma_start(tile.y, tile.height, picture->height, shift_y) * part.pitches[plane] +
            plane_offset(&layout, plane, chroma_start(tile.x, tile.width, picture->width, shift_x) << shift_x);
    }
    return part;
}

static Pass describe(const AVFrame *frame, const AVFrame *first, Rect tile, const Video *video)
{
    const Video input = video_of_frame(frame);
    Pass pass = pass_copying(&input);
    pass.left = (int)frame->crop_left;
    pass.top = (int)frame->crop_top;
    pass.out = *video;
    pass.out.matrix = video_matrix(video);
    pass.out.width = tile.width;
    pass.out.height = tile.height;
    /* Untagged pictures that are only copied stay as they are, whatever their heights suggest. */
    if (frame->colorspace == AVCOL_SPC_UNSPECIFIED && first->colorspace == AVCOL_SPC_UNSPECIFIED &&
        input.width == tile.width && input.height == tile.height && pass.out.matrix != AVCOL_SPC_RGB)
        pass.in.matrix = pass.out.matrix;
    return pass;
}

int placer_run(Placer *placer, GpuStream *stream, const AVFrame *const *frames, const Rect *tiles, int count,
               const Video *video, const GpuPicture *picture)
{
    if (!placer->runners && !(placer->runners = av_calloc(count, sizeof(*placer->runners))))
        return AVERROR(ENOMEM);
    placer->count = count;
    int status = 0;
    for (int i = 0; status >= 0 && i < count; i++) {
        const Pass pass = describe(frames[i], frames[0], tiles[i], video);
        const GpuPicture from = gpu_picture_of(frames[i]);
        const GpuPicture to = part_of(picture, tiles[i]);
        status = pass_run(&placer->runners[i], stream, &pass, &from, &to);
    }
    return status;
}

void placer_free(Placer *placer, GpuStream *stream)
{
    for (int i = 0; i < placer->count; i++)
        pass_runner_free(&placer->runners[i], stream);
    av_freep(&placer->runners);
}
