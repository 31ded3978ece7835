#include "placer.h"

#include <libavutil/mem.h>

#include "conform.h"
#include "pieces.h"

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

/* Untagged pictures that are only copied stay as they are, whatever their heights suggest. */
static bool follows_first(const AVFrame *frame, const AVFrame *first, Rect tile, const Video *input)
{
    return frame->colorspace == AVCOL_SPC_UNSPECIFIED && first->colorspace == AVCOL_SPC_UNSPECIFIED &&
           input->width == tile.width && input->height == tile.height;
}

/* All that a tile may write, with the chroma that an odd place moves. */
static Rect reach_of(Rect tile)
{
    return (Rect){tile.x & ~1, tile.y & ~1, FFALIGN(tile.width, 2) + tile.x % 2 * 2,
                  FFALIGN(tile.height, 2) + tile.y % 2 * 2};
}

static bool covers_earlier(const Rect *tiles, int index)
{
    const Rect own = reach_of(tiles[index]);
    for (int i = 0; i < index; i++) {
        const Rect other = reach_of(tiles[i]);
        if (own.x < other.x + other.width && other.x < own.x + own.width && own.y < other.y + other.height &&
            other.y < own.y + own.height)
            return true;
    }
    return false;
}

static int place(PassRunner *runner, GpuStream *stream, MoveParams *batch, const AVFrame *frame, const AVFrame *first,
                 Rect tile, const Video *video, const GpuPicture *picture)
{
    Video part = *video;
    part.matrix = video_matrix(video);
    part.width = tile.width;
    part.height = tile.height;
    Pass pass;
    const int status = pass_conforming(&pass, frame, &part, stream->log);
    if (status < 0)
        return status;
    if (follows_first(frame, first, tile, &pass.in) && part.matrix != AVCOL_SPC_RGB)
        pass.in.matrix = part.matrix;

    if (pass.in.width == tile.width && pass.in.height == tile.height && same_samples(&pass.in, &part) &&
        (pass.left | pass.top) % 2 == 0) {
        const Image from = image_of_frame(frame);
        const Image to = image_of(picture, video, 0, 0);
        /* The extra pixel makes room for the last chroma sample. */
        return pieces_add(batch, stream, &from, 0, 0, &to,
                          (Rect){tile.x, tile.y, tile.width + tile.x % 2, tile.height + tile.y % 2});
    }
    const GpuPicture from = gpu_picture_of(frame);
    const GpuPicture to = part_of(picture, tile);
    return pass_run(runner, stream, &pass, &from, &to);
}

int placer_run(Placer *placer, GpuStream *stream, const AVFrame *const *frames, const Rect *tiles, int count,
               const Video *video, const GpuPicture *picture)
{
    if (!placer->runners && !(placer->runners = av_calloc(count, sizeof(*placer->runners))))
        return AVERROR(ENOMEM);
    placer->count = count;
    MoveParams batch = {0};
    for (int i = 0; i < count; i++) {
        int status = covers_earlier(tiles, i) ? pieces_launch(&batch, stream) : 0;
        if (status < 0 ||
            (status = place(&placer->runners[i], stream, &batch, frames[i], frames[0], tiles[i], video, picture)) < 0)
            return status;
    }
    return pieces_launch(&batch, stream);
}

void placer_free(Placer *placer, GpuStream *stream)
{
    for (int i = 0; i < placer->count; i++)
        pass_runner_free(&placer->runners[i], stream);
    av_freep(&placer->runners);
}
