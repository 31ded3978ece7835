#include "pieces.h"

#include <libavutil/common.h>

/* Narrows both axes to the samples of a piece, and gives the first of each. */
static void narrow(Axis *from, int from_start, Axis *to, int to_start, int pixels, int first[2])
{
    first[1] = blocks_for(to_start, to->spacing);
    const int count = FFMIN3(blocks_for(to_start + pixels, to->spacing), to->count, first[1] + from->count) - first[1];
    first[0] = FFMIN(blocks_for(from_start, from->spacing), from->count - count);
    from->count = to->count = count;
}

void pieces_cut(Image ends[2], int x, int y, Rect place)
{
    for (int i = 0; i < 4; i++) {
        Component *components[] = {&ends[0].components[i], &ends[1].components[i]};
        int columns[2];
        int rows[2];
        narrow(&components[0]->x, x, &components[1]->x, place.x, place.width, columns);
        narrow(&components[0]->y, y, &components[1]->y, place.y, place.height, rows);
        for (int end = 0; end < 2; end++) {
            SampleGrid *grid = &components[end]->grid;
            grid->address += (int64_t)rows[end] * grid->pitch + (int64_t)columns[end] * grid->step;
        }
    }
}

int pieces_add(MoveParams *batch, GpuStream *stream, const Image *from, int x, int y, const Image *to, Rect place)
{
    if (place.width <= 0 || place.height <= 0)
        return 0;
    Image ends[] = {*from, *to};
    pieces_cut(ends, x, y, place);
    int status = 0;
    while (status >= 0 && !move_stage_add(batch, &ends[0], &ends[1]))
        status = pieces_launch(batch, stream);
    return status;
}

int pieces_launch(MoveParams *batch, GpuStream *stream)
{
    const int status = move_stage_launch(stream, batch);
    batch->job_count = batch->block_count = 0;
    return status;
}
