#include "fill.h"

#include <string.h>

#include "move_stage.h"

void fill_set_colour(FillParams *params, const GpuPicture *picture, const Video *video, const int samples[4])
{
    const Image image = image_of(picture, video, 0, 0);
    *params = (FillParams){0};
    for (int i = 0; i < 4; i++) {
        const SampleGrid *grid = &image.components[i].grid;
        if (!grid->address)
            continue;
        FillPlane *plane = &params->planes[image.components[i].plane];
        plane->address = picture->planes[image.components[i].plane];
        plane->pitch = grid->pitch;
        plane->aligned = grid_is_aligned(&(SampleGrid){plane->address, plane->pitch});
        const uint16_t sample = image_has(&image, i) ? (uint32_t)samples[i] : image_mask(&image);
        for (size_t at = grid->address - plane->address; at < sizeof(plane->pattern); at += grid->step)
            memcpy((uint8_t *)plane->pattern + at, &sample, image.layout.bytes);
    }
}

void fill_add_rect(FillParams *params, const GpuPicture *picture, Rect rect)
{
    if (rect.width <= 0 || rect.height <= 0)
        return;
    Layout layout;
    layout_of(picture->format, &layout);
    const PlaneSizes end = plane_sizes(picture->format, rect.x + rect.width, rect.y + rect.height);
    for (int plane = 0; plane < end.count; plane++) {
        const bool chroma = plane == 1 || plane == 2;
        FillJob *job = &params->jobs[params->job_count++];
        *job = (FillJob){.left = plane_offset(&layout, plane, rect.x),
                         .right = end.row_bytes[plane],
                         .top = rect.y >> (chroma ? layout.chroma_shift_y : 0),
                         .bottom = end.rows[plane],
                         .plane = plane,
                         .first_block = params->block_count};
        const int vectors = blocks_for(job->right, VECTOR_ALIGNMENT) - job->left / VECTOR_ALIGNMENT;
        params->block_count +=
            blocks_for(vectors, FILL_THREADS_X) * blocks_for(job->bottom - job->top, FILL_THREADS_Y * FILL_ROWS);
    }
}

int fill_run(GpuStream *stream, const GpuPicture *picture, const Video *video, const int samples[4], const Rect *rects,
             int count)
{
    FillParams params;
    fill_set_colour(&params, picture, video, samples);
    int status = 0;
    for (int i = 0; status >= 0 && i < count; i++) {
        fill_add_rect(&params, picture, rects[i]);
        if (i + 1 == count || params.job_count + 4 > FILL_MAX_JOBS) {
            status = move_stage_launch(stream, &(MoveParams){.border = params});
            params.job_count = params.block_count = 0;
        }
    }
    return status;
}
