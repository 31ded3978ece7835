#include "tiler.h"

#include <libavutil/mem.h>

#include "conform.h"
#include "kernels/compose/resample_batch.h"
#include "pieces.h"

DECLARE_GPU_KERNEL(resample_batch_8);
DECLARE_GPU_KERNEL(resample_batch_16);

/* The output, and the tiles that wait to share a launch. */
typedef struct Canvas {
    const GpuFilter *gpu;
    GpuStream *stream;
    const Video *video;
    const GpuPicture *picture;
    MoveParams copies;
    ResampleBatch scalings[2]; /* first planes and the rest, so that jobs of a size go together */
} Canvas;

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

static int launch_scalings(GpuStream *stream, ResampleBatch *batch)
{
    const GpuKernel *kernel =
        batch->jobs[0].source.bytes == 1 ? &GPU_KERNEL(resample_batch_8) : &GPU_KERNEL(resample_batch_16);
    const GpuGrid grid = {batch->block_count, batch->job_count, RESAMPLE_THREADS, 1};
    const int status = batch->job_count ? gpu_launch(stream, kernel, grid, batch) : 0;
    batch->job_count = batch->block_count = 0;
    return status;
}

static int launch_waiting(Canvas *canvas)
{
    int status = pieces_launch(&canvas->copies, canvas->stream);
    for (size_t i = 0; status >= 0 && i < FF_ARRAY_ELEMS(canvas->scalings); i++)
        status = launch_scalings(canvas->stream, &canvas->scalings[i]);
    return status;
}

static int add_scaling(GpuStream *stream, ResampleBatch *batch, const ResampleJob *job)
{
    const bool fits = batch->job_count < RESAMPLE_BATCH_JOBS && batch->jobs[0].source.bytes == job->source.bytes;
    const int status = fits ? 0 : launch_scalings(stream, batch);
    batch->jobs[batch->job_count++] = *job;
    batch->block_count = FFMAX(batch->block_count, job->tiles_x * blocks_for(job->y.groups, RESAMPLE_TILE_GROUPS_Y));
    return status;
}

/* Resampling can wait for the batch unless the colour stage needs its result, or it goes by field. */
static int run_pass(Canvas *canvas, PassRunner *runner, const Pass *pass, const AVFrame *frame, Rect tile)
{
    const GpuPicture from = gpu_picture_of(frame);
    const GpuPicture to = part_of(canvas->picture, tile);
    Layout layout;
    layout_of(to.format, &layout);
    ResampleParams batched = {0};
    runner->fields[0].batched =
        pass->by_field || pass_work(pass).colours || !plane_stage_writes(&layout) ? NULL : &batched;
    int status = pass_run(runner, canvas->stream, pass, &from, &to);
    runner->fields[0].batched = NULL;
    for (int i = 0; status >= 0 && i < batched.job_count; i++)
        status = add_scaling(canvas->stream, &canvas->scalings[i > 0], &batched.jobs[i]);
    return status;
}

static int place(Canvas *canvas, PassRunner *runner, const AVFrame *frame, const AVFrame *first, Rect tile)
{
    Video part = *canvas->video;
    part.matrix = video_matrix(canvas->video);
    part.width = tile.width;
    part.height = tile.height;
    Pass pass;
    const int status = pass_conforming(&pass, frame, &part, canvas->gpu);
    if (status < 0)
        return status;
    if (follows_first(frame, first, tile, &pass.in) && part.matrix != AVCOL_SPC_RGB)
        pass.in.matrix = part.matrix;
    if (pass.in.width != tile.width || pass.in.height != tile.height || !same_samples(&pass.in, &part) ||
        (pass.left | pass.top) % 2)
        return run_pass(canvas, runner, &pass, frame, tile);

    const Image from = image_of_frame(frame);
    const Image to = image_of(canvas->picture, canvas->video, 0, 0);
    /* The extra pixel makes room for the last chroma sample. */
    const Rect reach = {tile.x, tile.y, tile.width + tile.x % 2, tile.height + tile.y % 2};
    return pieces_add(&canvas->copies, canvas->stream, &from, 0, 0, &to, reach);
}

int tiler_run(Tiler *tiler, GpuFilter *gpu, AVFrame *const *frames, const Rect *tiles, int count, const Video *video,
              const GpuPicture *picture)
{
    if (!tiler->runners && !(tiler->runners = av_calloc(count, sizeof(*tiler->runners))))
        return AVERROR(ENOMEM);
    tiler->count = count;
    Canvas canvas = {gpu, &gpu->stream, video, picture};
    for (int i = 0; i < count; i++) {
        int status = covers_earlier(tiles, i) ? launch_waiting(&canvas) : 0;
        if (status < 0 || (status = place(&canvas, &tiler->runners[i], frames[i], frames[0], tiles[i])) < 0)
            return status;
    }
    return launch_waiting(&canvas);
}

void tiler_free(Tiler *tiler, GpuStream *stream)
{
    for (int i = 0; i < tiler->count; i++)
        pass_runner_free(&tiler->runners[i], stream);
    av_freep(&tiler->runners);
}
