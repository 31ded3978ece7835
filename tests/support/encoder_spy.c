/* Preloaded into ffmpeg, it stands where NVENC would: each CUDA frame that reaches an encoder is described by a line
 * in frames.txt and appended to frames.raw. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

int avcodec_send_frame(void *encoder, const AVFrame *frame);

static void record(const AVFrame *frame)
{
    AVFrame *copy = av_frame_alloc();
    FILE *lines = fopen("frames.txt", "a");
    FILE *raw = fopen("frames.raw", "ab");
    if (!copy || !lines || !raw || av_hwframe_transfer_data(copy, frame, 0) < 0)
        abort();
    fprintf(lines, "%dx%d %s %s %s\n", frame->width, frame->height, av_get_pix_fmt_name(copy->format),
            av_color_range_name(frame->color_range), av_color_space_name(frame->colorspace));
    for (int plane = 0; plane < av_pix_fmt_count_planes(copy->format); plane++) {
        const int rows = AV_CEIL_RSHIFT(frame->height, plane ? av_pix_fmt_desc_get(copy->format)->log2_chroma_h : 0);
        for (ptrdiff_t y = 0; y < rows; y++)
            fwrite(copy->data[plane] + y * copy->linesize[plane], 1,
                   av_image_get_linesize(copy->format, frame->width, plane), raw);
    }
    fclose(lines);
    fclose(raw);
    av_frame_free(&copy);
}

int avcodec_send_frame(void *encoder, const AVFrame *frame)
{
    __typeof__(avcodec_send_frame) *send;
    *(void **)&send = dlsym(RTLD_NEXT, "avcodec_send_frame");
    if (frame && frame->hw_frames_ctx)
        record(frame);
    return send(encoder, frame);
}
