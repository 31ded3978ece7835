#include "field_work.h"

int field_work_read(FieldFilter *self, FieldWork *work, const AVFrame *const *frames, int count)
{
    int status = 0;
    for (int i = 0; status >= 0 && i < count; i++) {
        /* Tags may change from frame to frame, which is no reason to convert. */
        Video wanted = measured_video(frames[i], video_matrix(&work->video) != AVCOL_SPC_RGB);
        wanted.format = work->video.format;
        wanted.width = work->video.width;
        wanted.height = work->video.height;
        status = view_frame(&self->sources[i], &self->gpu.stream, frames[i], &wanted, &work->images[work->count++]);
    }
    return status;
}

/* The pass that widens an output as an upload would have, so that a download finds the same samples again. */
static Pass widening(const FieldWork *work, const AVFrame *output)
{
    Pass pass = {work->video, video_of_frame(output), .by_field = frame_is_interlaced(output)};
    pass.in.height = pass.out.height;
    pass.in.matrix = pass.out.matrix = video_matrix(&pass.out);
    pass.kernel = widening_kernel(&pass.in);
    return pass;
}

int field_work_write(FieldFilter *self, FieldWork *work, const Turn *turn)
{
    int status = 0;
    for (int i = 0; status >= 0 && i < turn->output_count; i++) {
        GpuPicture picture = gpu_picture_of(turn->outputs[i]);
        Video video = work->video;
        video.height = picture.height;
        if (picture.format != video.format) {
            picture = (GpuPicture){video.format, video.width, video.height};
            status = gpu_scratch_assign(&self->gpu.stream, &self->targets[i].scratch, &picture);
        }
        work->pictures[i] = picture;
        work->images[work->count++] = image_of(&picture, &video, 0, 0);
    }
    return status;
}

int field_work_finish(FieldFilter *self, const FieldWork *work, const Turn *turn)
{
    int status = 0;
    for (int i = 0; status >= 0 && i < turn->output_count; i++) {
        const GpuPicture output = gpu_picture_of(turn->outputs[i]);
        if (output.format == work->video.format)
            continue;
        const Pass pass = widening(work, turn->outputs[i]);
        status = pass_run(&self->targets[i].runner, &self->gpu.stream, &pass, &work->pictures[i], &output);
    }
    return status;
}

GpuGrid field_work_describe(const FieldWork *work, FieldTiling tiling, FieldPlanes *planes)
{
    const Image *first = &work->images[0];
    const Layout *layout = &first->layout;
    *planes = (FieldPlanes){.bytes = layout->bytes,
                            .shift = layout->shift,
                            .depth = layout->depth,
                            .highest_code = (1U << layout->depth) - 1};
    GpuGrid grid = {0, 0, FIELD_THREADS_X, FIELD_THREADS_Y};
    FieldPlane *plane = planes->at;
    for (int i = 0; i < tiling.components; i++) {
        const Component *own = &first->components[i];
        if (!image_has(first, i) || (!tiling.block_columns && own != image_plane(first, own->plane)))
            continue;
        *plane = (FieldPlane){.width = own->x.count,
                              .rows = own->y.count,
                              .shift_x = own->x.spacing / 2,
                              .shift_y = own->y.spacing / 2,
                              .last_rows = work->images[work->count - 1].components[i].y.count,
                              .first_block_row = grid.blocks_y};
        for (int picture = 0; picture < work->count; picture++)
            plane->of[picture] = work->images[picture].components[i].grid;
        const int across = tiling.block_columns
                               ? blocks_for(plane->width, tiling.block_columns)
                               : blocks_for(plane->width * own->grid.step, FIELD_THREADS_X * VECTOR_ALIGNMENT);
        grid.blocks_x = FFMAX(grid.blocks_x, across);
        grid.blocks_y += blocks_for(plane->last_rows, FIELD_THREADS_Y * tiling.thread_rows);
        plane++;
    }
    for (; plane < planes->at + 4; plane++)
        plane->first_block_row = INT32_MAX;
    return grid;
}
