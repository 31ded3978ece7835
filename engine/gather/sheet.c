#include "sheet.h"

#include "engine/compose/pieces.h"
#include "engine/held.h"
#include "hwctx/pool.h"
#include "outputs.h"

static int64_t side_of(const Sheet *sheet, int axis, int cell)
{
    return (int64_t)sheet->grid[axis] * (cell + sheet->padding) - sheet->padding + 2 * sheet->margin;
}

int sheet_video(const Sheet *sheet, const GpuFilter *gpu, const Video *cell, Video *video)
{
    const int64_t width = side_of(sheet, 0, cell->width);
    const int64_t height = side_of(sheet, 1, cell->height);
    if (width > GPU_MAX_SIDE || height > GPU_MAX_SIDE)
        return FILTER_ERROR(gpu,
                            "Its size would be %" PRId64 "x%" PRId64
                            ", past %d a side: use a smaller layout, or scale the frames first.",
                            width, height, GPU_MAX_SIDE);
    *video = *cell;
    video->width = (int)width;
    video->height = (int)height;
    video_choose_colours(video, cell, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED);
    return check_held_frames(gpu, sheet->overlap ? 2 : 1, video);
}

static Rect cell_at(const Sheet *sheet, int index)
{
    const Video *cell = &sheet->cell;
    return (Rect){sheet->margin + index % sheet->grid[0] * (cell->width + sheet->padding),
                  sheet->margin + index / sheet->grid[0] * (cell->height + sheet->padding), cell->width, cell->height};
}

/* At an odd place, a cell's chroma starts with the sample that it shares with the pixel before. */
static Image cell_of(const Sheet *sheet, const AVFrame *frame, int index)
{
    const GpuPicture picture = gpu_picture_of(frame);
    const Rect place = cell_at(sheet, index);
    const Image placed = image_of(&picture, &sheet->cell, place.x, place.y);
    Image image = image_of(&picture, &sheet->cell, 0, 0);
    for (int i = 0; i < 4; i++)
        image.components[i].grid = placed.components[i].grid;
    return image;
}

/* Whether cells end within a chroma sample, which the next may then start in. */
static bool shares_chroma(const Sheet *sheet)
{
    Layout layout;
    layout_of(sheet->cell.format, &layout);
    return sheet->cell.width % (1 << layout.chroma_shift_x) || sheet->cell.height % (1 << layout.chroma_shift_y);
}

static int begin(Sheet *sheet, Turn *turn)
{
    GpuFilter *gpu = turn->gpu;
    Video video;
    sheet->cell = video_of_frame(turn->inputs[0]);
    if (!turn->place)
        av_frame_free(&sheet->previous);
    int status = sheet_video(sheet, gpu, &sheet->cell, &video);
    if (status < 0 || (status = output_update(gpu, &video, NULL)) < 0 ||
        (status = frame_like(gpu, gpu->pool, turn->inputs[0], &video, &sheet->frame)) < 0 ||
        (status = turn_prepare_to_write(turn)) < 0)
        return status;
    const bool has_gaps = sheet->margin || sheet->padding || sheet->count < sheet->grid[0] * sheet->grid[1] ||
                          (sheet->next && !sheet->previous) || shares_chroma(sheet);
    return has_gaps ? paint_frame(gpu, sheet->frame, (Rect){0, 0, video.width, video.height}, sheet->colour) : 0;
}

static int copy_overlap(const Sheet *sheet, GpuStream *stream)
{
    const bool one_by_one = shares_chroma(sheet);
    MoveParams batch = {0};
    int status = 0;
    for (int i = 0; status >= 0 && i < sheet->overlap; i++) {
        const Image from = cell_of(sheet, sheet->previous, sheet->count - sheet->overlap + i);
        const Image to = cell_of(sheet, sheet->frame, i);
        while (status >= 0 && !move_stage_add(&batch, &from, &to))
            status = pieces_launch(&batch, stream);
        if (status >= 0 && (one_by_one || i + 1 == sheet->overlap))
            status = pieces_launch(&batch, stream);
    }
    return status;
}

static int paint_rest(Sheet *sheet, GpuFilter *gpu)
{
    int status = 0;
    while (status >= 0 && sheet->next < sheet->count) {
        Rect row = cell_at(sheet, sheet->next);
        sheet->next = FFMIN((sheet->next / sheet->grid[0] + 1) * sheet->grid[0], sheet->count);
        row.width += cell_at(sheet, sheet->next - 1).x - row.x;
        status = paint_frame(gpu, sheet->frame, row, sheet->colour);
    }
    return status;
}

/* The order is the stock filter's, which shows where cells share chroma. */
int sheet_draw(Sheet *sheet, Turn *turn, bool is_last)
{
    GpuStream *stream = &turn->gpu->stream;
    int status = sheet->frame ? turn_prepare_to_write(turn) : begin(sheet, turn);
    if (status >= 0 && is_last && sheet->previous)
        status = copy_overlap(sheet, stream);
    Image from;
    if (status < 0 || (status = view_frame(&sheet->converter, stream, turn->inputs[0], &sheet->cell, &from)) < 0)
        return status;
    const Image to = cell_of(sheet, sheet->frame, sheet->next++);
    MoveParams move = {0};
    move_stage_add(&move, &from, &to);
    status = move_stage_launch(stream, &move);
    return status < 0 || !is_last ? status : paint_rest(sheet, turn->gpu);
}

int sheet_hand_over(Sheet *sheet, Turn *turn)
{
    av_frame_free(&sheet->previous);
    if (sheet->overlap && !(sheet->previous = av_frame_clone(sheet->frame)))
        return AVERROR(ENOMEM);
    turn->pts = sheet->frame->pts;
    turn->duration = frame_get_duration(sheet->frame);
    if (!turn->gpu->filter.as_stock)
        turn->duration = av_rescale(FFMAX(turn->duration, 0), sheet->count - sheet->overlap, 1);
    turn_add_output(turn, sheet->frame);
    sheet->frame = NULL;
    sheet->next = sheet->overlap;
    return 0;
}

void sheet_free(Sheet *sheet, GpuStream *stream)
{
    converter_free(&sheet->converter, stream);
    av_frame_free(&sheet->frame);
    av_frame_free(&sheet->previous);
}
