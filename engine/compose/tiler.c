#include "tiler.h"

#include <string.h>

#include <libavutil/mem.h>

#include "conform.h"
#include "kernels/compose/resample_batch.h"
#include "pieces.h"

DECLARE_GPU_KERNEL(resample_batch_8);
DECLARE_GPU_KERNEL(resample_batch_16);

/* All that a tile's launches depend on, besides its picture. There is no padding. */
typedef struct Tile {
    Rect place;
    Video video;
    int left, top;
    int keeps_fields_apart;
} Tile;

typedef struct TilerJob {
    ReplayJob job; /* its pictures are the inputs, and then the output */
    const Tiler *tiler;
    const GpuFilter *gpu;
    AVFrame *const *frames;
} TilerJob;

/* The output, and the tiles that wait to share a launch. */
typedef struct Canvas {
    const GpuFilter *gpu;
    LaunchPlan *plan;
    Recording *recording;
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

static bool covers_earlier(const Tile *tiles, int index)
{
    const Rect own = reach_of(tiles[index].place);
    for (int i = 0; i < index; i++) {
        const Rect other = reach_of(tiles[i].place);
        if (own.x < other.x + other.width && other.x < own.x + own.width && own.y < other.y + other.height &&
            other.y < own.y + own.height)
            return true;
    }
    return false;
}

static int launch_scalings(Canvas *canvas, ResampleBatch *batch)
{
    const GpuKernel *kernel =
        batch->jobs[0].source.bytes == 1 ? &GPU_KERNEL(resample_batch_8) : &GPU_KERNEL(resample_batch_16);
    const GpuGrid grid = {batch->block_count, batch->job_count, RESAMPLE_THREADS, 1};
    const int status = batch->job_count ? PLAN_LAUNCH(canvas->plan, kernel, grid, batch) : 0;
    batch->job_count = batch->block_count = 0;
    return status < 0 ? status : recording_take(canvas->recording, canvas->plan);
}

static int launch_copies(Canvas *canvas)
{
    const int status = move_stage_plan_batch(canvas->plan, &canvas->copies);
    canvas->copies.job_count = canvas->copies.block_count = 0;
    return status < 0 ? status : recording_take(canvas->recording, canvas->plan);
}

static int launch_waiting(Canvas *canvas)
{
    int status = launch_copies(canvas);
    for (size_t i = 0; status >= 0 && i < FF_ARRAY_ELEMS(canvas->scalings); i++)
        status = launch_scalings(canvas, &canvas->scalings[i]);
    return status;
}

static int add_scaling(Canvas *canvas, ResampleBatch *batch, const ResampleJob *job)
{
    const bool fits = batch->job_count < RESAMPLE_BATCH_JOBS && batch->jobs[0].source.bytes == job->source.bytes;
    const int status = fits ? 0 : launch_scalings(canvas, batch);
    batch->jobs[batch->job_count++] = *job;
    batch->block_count = FFMAX(batch->block_count, job->tiles_x * blocks_for(job->y.groups, RESAMPLE_TILE_GROUPS_Y));
    return status;
}

/* Resampling can wait for the batch unless the colour stage needs its result, or it goes by field. */
static int add_pass(Canvas *canvas, PassRunner *runner, const Pass *pass, const GpuPicture *from, Rect tile)
{
    const GpuPicture to = part_of(canvas->picture, tile);
    Layout layout;
    layout_of(to.format, &layout);
    ResampleParams batched = {0};
    runner->fields[0].batched =
        pass->by_field || pass_work(pass).colours || !plane_stage_writes(&layout) ? NULL : &batched;
    int status = pass_plan(runner, canvas->plan, pass, from, &to);
    runner->fields[0].batched = NULL;
    if (status >= 0)
        status = recording_take(canvas->recording, canvas->plan);
    for (int i = 0; status >= 0 && i < batched.job_count; i++)
        status = add_scaling(canvas, &canvas->scalings[i > 0], &batched.jobs[i]);
    return status;
}

static int add_copy(Canvas *canvas, const Image *from, Rect tile)
{
    Image ends[] = {*from, image_of(canvas->picture, canvas->video, 0, 0)};
    /* The extra pixel makes room for the last chroma sample. */
    pieces_cut(ends, 0, 0, (Rect){tile.x, tile.y, tile.width + tile.x % 2, tile.height + tile.y % 2});
    int status = 0;
    while (status >= 0 && !move_stage_add(&canvas->copies, &ends[0], &ends[1]))
        status = launch_copies(canvas);
    return status;
}

static int place(Canvas *canvas, const TilerJob *job, int index, const GpuPicture *picture)
{
    const AVFrame *frame = job->frames[index];
    const Tile *own = &job->tiler->tiles[index];
    const Rect tile = own->place;
    Video part = *canvas->video;
    part.matrix = video_matrix(canvas->video);
    part.width = tile.width;
    part.height = tile.height;
    Pass pass;
    const int status = pass_conforming(&pass, frame, &part, canvas->gpu);
    if (status < 0)
        return status;
    if (follows_first(frame, job->frames[0], tile, &pass.in) && part.matrix != AVCOL_SPC_RGB)
        pass.in.matrix = part.matrix;
    if (pass.in.width != tile.width || pass.in.height != tile.height || !same_samples(&pass.in, &part) ||
        (pass.left | pass.top) % 2)
        return add_pass(canvas, &job->tiler->runners[index], &pass, picture, tile);
    const Image from = image_of(picture, &own->video, own->left, own->top);
    return add_copy(canvas, &from, tile);
}

static int plan_tiles(const ReplayJob *job, const GpuPicture *pictures, LaunchPlan *plan, Recording *recording)
{
    const TilerJob *self = (const TilerJob *)job;
    const Tiler *tiler = self->tiler;
    Canvas canvas = {self->gpu, plan, recording, &tiler->video, &pictures[tiler->count]};
    for (int i = 0; i < tiler->count; i++) {
        int status = covers_earlier(tiler->tiles, i) ? launch_waiting(&canvas) : 0;
        if (status < 0 || (status = place(&canvas, self, i, &pictures[i])) < 0)
            return status;
    }
    return launch_waiting(&canvas);
}

int tiler_run(Tiler *tiler, GpuFilter *gpu, AVFrame *const *frames, const Rect *tiles, int count, const Video *video,
              const GpuPicture *picture)
{
    if ((!tiler->runners && !(tiler->runners = av_calloc(count, sizeof(*tiler->runners)))) ||
        (!tiler->tiles && !(tiler->tiles = av_calloc(count, sizeof(*tiler->tiles)))))
        return AVERROR(ENOMEM);
    tiler->count = count;
    bool repeats = !memcmp(&tiler->video, video, sizeof(*video));
    tiler->video = *video;
    GpuPicture pictures[FILTER_MAX_INPUTS + 1];
    for (int i = 0; i < count; i++) {
        const AVFrame *frame = frames[i];
        const Tile tile = {tiles[i], video_of_frame(frame), (int)frame->crop_left, (int)frame->crop_top,
                           keeps_fields_apart(gpu, frame)};
        repeats &= !memcmp(&tiler->tiles[i], &tile, sizeof(tile));
        tiler->tiles[i] = tile;
        pictures[i] = gpu_picture_of(frame);
    }
    pictures[count] = *picture;
    const TilerJob self = {{plan_tiles, pictures, count + 1, repeats}, tiler, gpu, frames};
    return replay_run(&tiler->replay, &gpu->stream, &self.job);
}

void tiler_free(Tiler *tiler, GpuStream *stream)
{
    for (int i = 0; i < tiler->count; i++)
        pass_runner_free(&tiler->runners[i], stream);
    av_freep(&tiler->runners);
    av_freep(&tiler->tiles);
    replay_free(&tiler->replay);
}
