#include "grading.h"

#include <stdlib.h>

AVFrame *footage_picture(const char *format)
{
    static AVFrame *kept;
    if (!kept) {
        const char *clip = getenv("CUVF_TEST_FOOTAGE") ? footage(0) : source_path("samples/clips/hlg.mp4");
        CHECK((kept = av_frame_clone(filtered("scale=96:64", clip_frame(clip, "yuv444p", 0)))));
    }
    return copy_frame(filtered(text("scale,format=%s", format), kept));
}

Frames *twin_outputs(const char *description, AVFrame *input, int count)
{
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", "1");
    clear_log();
    Frames *outputs = filtered_frames(description, &input, 0, count);
    set_variable("CUVF_AUTO", "0");
    if (!logged("Left on the CPU: nothing") || logged("GPU: nothing"))
        FAIL("not all of it moved: %s", logged_text());
    return outputs;
}

static Difference from_stock(const char *description, const char *format)
{
    trying("%s on %s", description, format);
    AVFrame *in = footage_picture(format);
    const char *graph = text("%s,format=%s", description, format);
    const Difference found = difference(twin_outputs(graph, in, 1)->at[0], filtered(graph, in));
    if (getenv("CUVF_TEST_REPORT"))
        fprintf(stderr, "%s on %s: within %d, %.1f dB\n", description, format, found.largest, found.psnr);
    return found;
}

void check_twin(const char *description, const char *format, int tolerance)
{
    CHECK_AT_MOST(from_stock(description, format).largest, tolerance);
}

void check_twin_decibels(const char *description, const char *format, double least)
{
    CHECK_AT_MOST(least, from_stock(description, format).psnr);
}

typedef struct Grade {
    PixelFunction *change;
    const void *context;
} Grade;

static void clip_colour(double rgb[3])
{
    for (int i = 0; i < 3; i++)
        rgb[i] = av_clipd(rgb[i], 0, 1);
}

static void between_clips(const void *context, double rgb[3])
{
    const Grade *grade = context;
    clip_colour(rgb);
    grade->change(grade->context, rgb);
    clip_colour(rgb);
}

void check_grade(const char *description, PixelFunction *change, const void *context)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s on %s", description, native_format(i));
        const size_t mark = resource_mark();
        AVFrame *in = scene_frame(native_format(i), 37, 11, i);
        if (!frame_is_rgb(in))
            tag_sdr(in, AVCOL_SPC_BT709, i % 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        CHECK_FRAMES(filtered(description, to_gpu(in)),
                     reference_pass(in, in, "bicubic", false, between_clips, &(Grade){change, context}), 1);
        release_since(mark);
    }
}

AVFrame *after_command(Graph *graph, const char *command, const char *value, const AVFrame *input)
{
    CHECK_OK(graph_command(graph, graph->graph->filters[0]->name, command, value));
    return next_output(graph, input);
}
