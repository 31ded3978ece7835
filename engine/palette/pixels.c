#include "pixels.h"

Video pixels_video(const AVFrame *frame)
{
    Video video = video_of_frame(frame);
    video.format = AV_PIX_FMT_RGB32;
    video.matrix = AVCOL_SPC_RGB;
    video.range = AVCOL_RANGE_JPEG;
    return video;
}

int pixels_take(Pixels *pixels, GpuFilter *gpu, const AVFrame *frame)
{
    const Video video = video_of_frame(frame);
    Pass pass;
    pass_start_on(&pass, frame, &video);
    pass.out = pixels_video(frame);
    pass.dither = false;
    if (keeps_fields_apart(gpu, frame))
        pass_keep_fields_apart(&pass);

    const bool has_previous = pixels->keeps_previous && pixels->width == video.width && pixels->height == video.height;
    pixels->previous = has_previous ? pixels->current : (SampleGrid){0};
    if (has_previous)
        FFSWAP(GpuScratch, pixels->scratch[0], pixels->scratch[1]);
    const GpuPicture from = gpu_picture_of(frame);
    GpuPicture to = {pass.out.format, video.width, video.height};
    const int status = gpu_scratch_assign(&gpu->stream, pixels->scratch, &to);
    pixels->current = (SampleGrid){to.planes[0], to.pitches[0], sizeof(uint32_t)};
    pixels->width = video.width;
    pixels->height = video.height;
    return status < 0 ? status : pass_run(&pixels->runner, &gpu->stream, &pass, &from, &to);
}

GpuGrid pixels_tiles(const Pixels *pixels)
{
    return (GpuGrid){blocks_for(pixels->width, TILE_WIDTH), blocks_for(pixels->height, TILE_HEIGHT), TILE_THREADS_X,
                     TILE_THREADS_Y};
}

void pixels_free(Pixels *pixels, GpuStream *stream)
{
    pass_runner_free(&pixels->runner, stream);
    for (int i = 0; i < 2; i++)
        gpu_buffer_free(stream, &pixels->scratch[i].buffer);
}
