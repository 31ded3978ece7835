#include "tests/reference/promised.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"hwupload_cuvf"}, {"hwdownload_cuvf", .waits_for_gpu = true},
         {"hwdownload_cuvf", "format=rgb24:async_depth=3", .held_frames = 2, .waits_for_gpu = true})

#define ROUND_TRIP "hwupload_cuvf,hwdownload_cuvf"

/* Spelt out apart from cuvf's own test of a format. */
static bool is_plain_format(const AVPixFmtDescriptor *format)
{
    const uint64_t plain = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA;
    return !(format->flags & ~plain) && format->nb_components != 2 && !strstr(format->name, "uyyvyy") &&
           !strstr(format->name, "xyz") && format->comp[0].depth >= 8 && format->comp[0].depth <= 16 &&
           format->comp[0].shift == format->comp[format->nb_components - 1].shift;
}

TEST(round_trips_are_exact_in_every_format)
{
    int formats = 0;
    for (const AVPixFmtDescriptor *format = NULL; (format = av_pix_fmt_desc_next(format));) {
        for (int variant = 0; is_plain_format(format) && variant < 3; variant++) {
            const size_t mark = resource_mark();
            trying("%s, variant %d", format->name, variant);
            AVFrame *in = variant ? noise_frame(format->name, 37, 19, 1) : noise_frame(format->name, 321, 241, 1);
            in->color_range = variant == 1 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_UNSPECIFIED;
            in->chroma_location = variant == 2 ? AVCHROMA_LOC_CENTER : AVCHROMA_LOC_UNSPECIFIED;
            const bool is_rare = strstr(format->name, "41") || strstr(format->name, "440");
            const AVFrame *out = filtered(is_rare ? text(ROUND_TRIP "=format=%s", format->name) : ROUND_TRIP, in);
            /* FFmpeg prefers the planar form of a YUV format that has padding, as it is smaller. */
            const bool padded = format->nb_components == 3 && !format->log2_chroma_w && !frame_is_rgb(in) &&
                                !(format->flags & AV_PIX_FMT_FLAG_PLANAR);
            CHECK(out->format == in->format || padded);
            CHECK_FRAMES(out, in, 0);
            CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 0);
            release_since(mark);
            formats += !variant;
        }
    }
    CHECK(formats >= 60);
}

TEST(negative_and_padded_line_sizes)
{
    static const char *const formats[] = {"yuv420p", "p010", "rgb24", "yuv422p10"};
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *view = noise_frame(*format, 400, 241, 1);
        view->width = 321;
        CHECK_FRAMES(filtered(ROUND_TRIP, view), view, 0);
        for (int i = 0; view->data[i]; i++) {
            view->data[i] += (ptrdiff_t)view->linesize[i] * (component_height(view, i) - 1);
            view->linesize[i] = -view->linesize[i];
        }
        CHECK_FRAMES(filtered(ROUND_TRIP, view), view, 0);
    }
}

TEST(large_frames_are_staged_in_slices)
{
    AVFrame *in = noise_frame("nv12", 1920, 1081, 1);
    CHECK_FRAMES(filtered(ROUND_TRIP, in), in, 0);
}

TEST(uploads_take_the_nearest_format)
{
    const char *const cases[][2] = {
        {"yuv420p", "yuv420p"}, {"yuvj420p", "yuv420p"}, {"nv12", "nv12"},
        {"yuv420p10", "p010"},  {"gray", "yuv420p"},     {"rgb24", "rgb0"},
        {"bgra", "bgra"},       {"gbrp16", "yuv444p16"}, {"yuyv422", is_native("nv16") ? "nv16" : "yuv444p"}};
    EACH(c, cases) {
        trying("%s", (*c)[0]);
        const AVFrame *stored = filtered("hwupload_cuvf", scene_frame((*c)[0], 16, 8, 1));
        CHECK_EQUAL(stored->format, av_get_pix_fmt((*c)[1]));
        CHECK(strcmp((*c)[0], "yuvj420p") != 0 || stored->color_range == AVCOL_RANGE_JPEG);
    }
}

TEST(downloads_convert_on_the_gpu)
{
    static const char *const formats[] = {"rgb24", "bgr24",   "gray",    "gbrp", "yuv420p10le", "yuvj420p",
                                          "argb",  "rgb48le", "uyvy422", "nv21", "yuv444p12le", "gbrap"};
    static const char *const sources[] = {"nv12", "p010", "yuva420p", "bgr0"};
    EACH(source, sources) {
        AVFrame *in = scene_frame(*source, 43, 21, 1);
        EACH(format, formats) {
            trying("%s to %s", *source, *format);
            const AVFrame *out = filtered(text("hwdownload_cuvf=format=%s:dither=none", *format), to_gpu(in));
            CHECK_EQUAL(out->format, av_get_pix_fmt(*format));
            /* Links that have a range give grey the full one. */
            const char *range = LIBAVFILTER_VERSION_MAJOR >= 10 && !strcmp(*format, "gray") ? ":range=pc" : "";
            CHECK_FRAMES(out, promised_pass(out, in, text("format=%s%s", *format, range), NULL, NULL),
                         1 << FFMAX(frame_depth(out) - 9, 0));
        }
    }
}

TEST(downloads_keep_depth_for_a_consumer_that_takes_anything)
{
    AVFrame *in = noise_frame("p010", 32, 16, 1);
    CHECK_FRAMES(filtered("hwdownload_cuvf,hflip,hflip", to_gpu(in)), in, 0);
    CHECK_EQUAL(filtered("tonemap_cuvf,null,hwdownload_cuvf", to_gpu(in))->format, AV_PIX_FMT_NV12);
    CHECK(!logged("loses"));
}

TEST(a_guess_that_loses_something_is_reported)
{
    require_filter("colorspace");
    filtered("colorspace=all=bt709:iall=bt709:format=yuv420p10," ROUND_TRIP, scene_frame("yuv420p", 32, 16, 1));
    CHECK(logged("hwdownload_cuvf=format=yuv420p10"));
}

TEST(async_depth_holds_frames_and_flushes_them)
{
    AVFrame *in[6];
    for (int i = 0; i < 6; i++) {
        in[i] = noise_frame("nv12", 64, 32, i);
        in[i]->pts = i;
    }
    for (int depth = 1; depth <= 4; depth += 3) {
        Graph *graph = new_graph();
        Frames out = {0};
        CHECK_OK(graph_open(graph, text(ROUND_TRIP "=async_depth=%d", depth), in));
        for (int i = 0; i <= 6; i++) {
            CHECK_OK(graph_send(graph, 0, i < 6 ? in[i] : NULL));
            CHECK_OK(graph_collect(graph, 0, &out));
            CHECK_EQUAL(out.count, i < 6 ? FFMAX(i + 2 - depth, 0) : 6);
        }
        graph_close(graph);
        for (int i = 0; i < 6; i++) {
            CHECK_EQUAL(out.at[i]->pts, i);
            CHECK_FRAMES(out.at[i], in[i], 0);
        }
    }
}

TEST(downloaded_frames_outlive_the_graph_and_the_device)
{
    AVFrame *in = noise_frame("nv12", 64, 32, 1);
    const size_t mark = resource_mark();
    AVFrame *out = av_frame_clone(filtered("hwdownload_cuvf", to_device(new_device(0, 0), in)));
    release_since(mark);
    CHECK_FRAMES(keep_frame(out), in, 0);
}

TEST(pinned_memory_is_bounded_when_frames_are_hoarded)
{
    AVFrame *source = noise_frame("nv12", 3840, 2160, 1);
    AVFrame *in = to_gpu(source);
    const Frames *out = filtered_frames("hwdownload_cuvf", &in, 0, 25);
    CHECK(logged("ordinary memory"));
    CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 1);
    CHECK_FRAMES(out->at[24], source, 0);
    if (is_emulated())
        CHECK_NEAR(emulator_count("pinned"), 248 << 20, 8 << 20);
}

static void allow_pinning(void *unused)
{
    (void)unused;
    emulator_configure("pinned=4096");
}

TEST(ordinary_memory_is_used_when_pinning_fails)
{
    emulator_configure("pinned=0");
    at_test_end(allow_pinning, NULL);
    AVFrame *in[] = {noise_frame("nv12", 64, 32, 1), noise_frame("nv12", 64, 32, 2), noise_frame("nv12", 64, 32, 3)};
    const Frames *out = filtered_frames(ROUND_TRIP, in, 1, 3);
    CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 2);
    for (int i = 0; i < 3; i++)
        CHECK_FRAMES(out->at[i], in[i], 0);
}

/* A stock upload frees its input at once, so a pinned buffer would be refilled while it is still being read. */
TEST(a_stock_upload_after_a_download_gets_every_frame)
{
    AVFrame *in[4];
    AVFrame *on_gpu[4];
    for (int i = 0; i < 4; i++)
        on_gpu[i] = to_gpu(in[i] = noise_frame("nv12", 64, 32, i));
    const Frames *out = filtered_frames("hwdownload_cuvf,null,hwupload_cuda", on_gpu, 1, 4);
    for (int i = 0; i < 4; i++)
        CHECK_FRAMES(to_host(out->at[i]), in[i], 0);
}

TEST(bad_options_are_named)
{
    AVFrame *in = scene_frame("nv12", 16, 8, 1);
    CHECK_REFUSED("hwdownload_cuvf=format=pal8", in, "add format=pal8 after it");
    CHECK_REFUSED("hwdownload_cuvf=async_depth=0", in, "async_depth");
    CHECK_REFUSED("hwupload_cuvf=device=63", in, "There is no GPU 63");
}
