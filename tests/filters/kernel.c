/* The pictures that kernel_cuvf makes, and its samples. */
#include <math.h>

#include "tests/reference/shading.h"
#include "tests/support/example.h"
#include "tests/support/kernels.h"

EXAMPLES({"kernel_cuvf", "file=%s/samples/kernels/sepia.cu:params=strength=0.8"},
         {"kernel_cuvf", "file=%s/samples/kernels/trails.cu:inputs=2", .inputs = 2, .held_frames = 1,
          .waits_for_gpu = true})

static void sepia(const void *strength, double rgb[3])
{
    static const double tint[] = {1.2, 1, 0.75};
    const double grey = 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2];
    for (int i = 0; i < 3; i++)
        rgb[i] += (grey * tint[i] - rgb[i]) * *(const double *)strength;
}

static void check_sepia(const AVFrame *in, const char *options)
{
    const AVFrame *out =
        filtered(sample_kernel("sepia", text("params=strength=0.8:dither=none%s", options)), to_gpu(in));
    CHECK_FRAMES(out, reference_shading(in, out, sepia, &(double){0.8}), 1);
}

TEST(sepia_matches_the_reference_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        check_sepia(noise_frame(native_format(i), 43, 11, i), "");
        trying("to %s", native_format(i));
        check_sepia(noise_frame("p010", 43, 11, i), text(":format=%s", native_format(i)));
        trying("from %s", native_format(i));
        check_sepia(noise_frame(native_format(i), 43, 11, i), ":format=nv12");
    }
}

TEST(matrix_range_and_siting_are_honoured)
{
    static const enum AVColorSpace matrices[] = {AVCOL_SPC_BT709, AVCOL_SPC_BT470BG, AVCOL_SPC_BT2020_NCL};
    for (int siting = AVCHROMA_LOC_LEFT; siting <= AVCHROMA_LOC_BOTTOM; siting++) {
        trying("%s", av_chroma_location_name(siting));
        AVFrame *in = tag_sdr(noise_frame("nv12", 27, 9, siting), matrices[siting % 3],
                              siting % 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        in->chroma_location = siting;
        check_sepia(in, "");
        check_sepia(in, ":format=yuv444p");
    }
}

static bool is_tiled(const char *entry, AVFrame *in)
{
    return sample(filtered(test_kernel("pixels", text("entry=%s", entry)), in), 0, 0, 0) == 235;
}

TEST(only_kernels_that_know_planar_tiles_get_them)
{
    static const char *const formats[] = {"nv12", "yuv420p", "yuv444p"};
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = to_gpu(noise_frame(*format, 16, 4, 1));
        CHECK(is_tiled("white_in_tiles", in));
        CHECK_EQUAL(is_tiled("old_white_in_tiles", in), format == formats);
        in->crop_left = 2;
        CHECK(!is_tiled("white_in_tiles", in));
    }
}

/* A crop that starts two pixels in is not aligned, so its pixels are taken block by block. */
TEST(tiles_give_the_same_codes_as_single_blocks)
{
    static const char *const formats[][2] = {
        {"nv12", "nv12"},       {"yuv420p", "yuv420p"},     {"yuv420p", "nv12"},   {"p010", "yuv420p10"},
        {"yuv420p10", "p010"},  {"yuv422p", "nv16"},        {"p210", "yuv422p10"}, {"yuv422p10", "yuv422p10"},
        {"yuv444p", "yuv444p"}, {"yuv444p16", "yuv444p16"}, {"yuv444p", "yuv420p"}};
    EACH(pair, formats) {
        if (!is_native((*pair)[0]) || !is_native((*pair)[1]))
            continue;
        trying("%s to %s", (*pair)[0], (*pair)[1]);
        AVFrame *wider = noise_frame((*pair)[0], 277, 5, 1);
        wider->chroma_location = AVCHROMA_LOC_CENTER;
        AVFrame *cropped = to_gpu(wider);
        cropped->crop_left = 2;
        const char *graph = sample_kernel("sepia", text("params=strength=0.4:format=%s", (*pair)[1]));
        CHECK_FRAMES(filtered(graph, to_gpu(filtered("crop=275:5:2:0:exact=1", wider))), filtered(graph, cropped), 0);
    }
}

TEST(sepia_agrees_with_colorchannelmixer)
{
    const AVFrame *in = scene_frame("bgr0", 64, 36, 1);
    const AVFrame *twin = filtered("colorchannelmixer=.36:.708:.132:0:.3:.59:.11:0:.225:.4425:.0825", (AVFrame *)in);
    /* The twin rounds each of its three products. */
    CHECK_FRAMES(filtered(sample_kernel("sepia", ""), to_gpu(in)), twin, 2);
}

TEST(an_unchanged_pixel_keeps_every_code)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const AVFrame *in = noise_frame(native_format(i), 43, 11, i);
        CHECK_FRAMES(filtered(test_kernel("pixels", "entry=same"), to_gpu(in)), in, 0);
    }
}

TEST(drawn_colour_lands_on_the_chroma_sites)
{
    AVFrame *in = tag_sdr(new_frame("p016", 16, 8), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    in->chroma_location = AVCHROMA_LOC_LEFT;
    const AVFrame *out = filtered(test_kernel("pixels", "entry=ramps"), to_gpu(in));
    EACH_SAMPLE(out, 1, x, y) {
        CHECK_EQUAL(sample(out, 1, x, y), 32768 + 224 * 256 * (2 * x / 64.0 - 0.25));
        CHECK_EQUAL(sample(out, 2, x, y), 32768 + 224 * 256 * ((2 * y + 0.5) / 64 - 0.25));
    }
    const AVFrame *with_alpha = filtered(test_kernel("pixels", "entry=ramps:format=yuva420p"), to_gpu(in));
    CHECK_EQUAL(component_mean(with_alpha, 3), 0.25 * 255);
}

TEST(neighbours_are_exact_and_edges_repeat)
{
    const AVFrame *second = noise_frame("nv12", 30, 14, 2);
    AVFrame *inputs[] = {to_gpu(noise_frame("p010", 20, 10, 1)), to_gpu(second)};
    const AVFrame *out = filtered_from(
        test_kernel("pixels",
                    "entry=neighbour:inputs=2:size=34x12:format=nv12:dither=none:params='dx=2|dy=-4|input=1'"),
        inputs);
    CHECK(out->width == 34 && out->height == 12);
    for (int i = 0; i < 3; i++) {
        EACH_SAMPLE(out, i, x, y)
            CHECK_EQUAL(sample(out, i, x, y), sample(second, i, FFMIN(x + (i ? 1 : 2), component_width(second, i) - 1),
                                                     FFMAX(y - (i ? 2 : 4), 0)));
    }
}

TEST(samples_between_pixels_are_linear)
{
    const AVFrame *in = noise_frame("p016", 21, 9, 1);
    const AVFrame *out = filtered(
        test_kernel("pixels", "entry=neighbour:format=yuv444p16:params='shift_x=-1.25|shift_y=0.375'"), to_gpu(in));
    const Planes source = planes_of(in);
    Planes expected = planes_like(out);
    for (int i = 0; i < 3; i++) {
        EACH_SAMPLE(out, i, x, y)
            *value_at(&expected.at[i], x, y) = plane_between(&source.at[i], x - 1.25, y + 0.375);
    }
    CHECK_FRAMES(out, planes_store(&expected, copy_frame(out)), 1);
}

TEST(lost_depth_is_dithered)
{
    AVFrame *in = to_gpu(flat_frame("p010", 16, 16, 401, 512, 514));
    const AVFrame *out = filtered(test_kernel("pixels", "entry=same:format=nv12"), in);
    CHECK_EQUAL(component_mean(out, 0), 100.25);
    CHECK_EQUAL(component_mean(out, 1), 128);
    CHECK_EQUAL(component_mean(out, 2), 128.5);
    CHECK_EQUAL(component_mean(filtered(test_kernel("pixels", "entry=same:format=nv12:dither=none"), in), 0), 100);
}

TEST(disabled_frames_pass_in_the_output_format)
{
    const AVFrame *in = scene_frame("nv12", 20, 10, 1);
    const Frames *out =
        run_repeatedly(sample_kernel("sepia", "format=yuv420p:enable='eq(n,1)'"), (AVFrame *[]){to_gpu(in)}, 3);
    CHECK_FRAMES(to_host(out->at[0]), in, 0);
    CHECK_FRAMES(to_host(out->at[1]), reference_shading(in, to_host(out->at[1]), sepia, &(double){1}), 1);
    CHECK_FRAMES(to_host(out->at[2]), in, 0);
}

TEST(dewarp_agrees_with_v360)
{
    require_filter("v360");
    AVFrame *in = filtered("gblur=2", scene_frame("yuv444p", 128, 128, 1));
    const AVFrame *out = filtered(sample_kernel("dewarp", "size=64x64:params='view=80|pan=20'"), to_gpu(in));
    const AVFrame *twin = filtered("v360=fisheye:flat:ih_fov=180:iv_fov=180:h_fov=80:v_fov=80:yaw=20:w=64:h=64", in);
    CHECK(difference(out, twin).psnr > 40);
}

TEST(trails_fade_from_frame_to_frame)
{
    AVFrame *still = flat_frame("nv12", 20, 8, 40, 128, 128);
    AVFrame *moved = copy_frame(still);
    for (int x = 3; x < 10; x++)
        set_sample(moved, 0, x, 5, 100);
    AVFrame *shown = to_gpu(flat_frame("yuv444p", 20, 8, 228, 128, 128));
    AVFrame *inputs[] = {to_gpu(still), shown, to_gpu(moved), shown, to_gpu(moved), shown, to_gpu(moved), shown};
    const Frames *out = filtered_frames(sample_kernel("trails", "inputs=2:params=fade=0.5"), inputs, 2, 4);
    static const int trail[] = {40, 228, 164, 132};
    for (int n = 0; n < out->count; n++) {
        const AVFrame *frame = to_host(out->at[n]);
        CHECK_EQUAL(result(out->at[n], "moving"), n == 1 ? 7 : 0);
        EACH_SAMPLE(frame, 0, x, y)
            CHECK_EQUAL(sample(frame, 0, x, y), y == 5 && x >= 3 && x < 10 ? trail[n] : 40);
    }
}

/* A context of its own, since a heap that has been used cannot change. */
static const AVFrame *run_heap(const AVFrame *in, const char *options)
{
    return run_repeatedly(sample_kernel("heap", options), (AVFrame *[]){to_device(new_device(0, 0), in)}, 1)->at[0];
}

TEST(the_heap_sample_brings_its_result_back)
{
    AVFrame *in = flat_frame("p010", 9, 6, 100, 512, 512);
    for (int x = 0; x < 9; x++)
        set_sample(in, 0, x, 4, 1000 - 7 * x * x);
    const AVFrame *out = run_heap(in, "heap=32Mi");
    CHECK_EQUAL(result(out, "highest_median"), 1000 - 7 * 16);
    CHECK_EQUAL(result(out, "rows_without_memory"), 0);
    CHECK_FRAMES(to_host((AVFrame *)out), in, 0);
}

TEST(raw_kernels_get_the_facts_and_keep_their_state)
{
    AVFrame *in = to_gpu(noise_frame("p010", 37, 9, 1));
    const Frames *out = run_repeatedly(test_kernel("raw", "entry=facts:size=40x6:state=w*h*8:block=8x2"), &in, 3);
    for (int n = 0; n < out->count; n++) {
        const struct {
            const char *name;
            double value;
        } facts[] = {{"number", n},
                     {"calls_before", n},
                     {"width", 37},
                     {"height", 9},
                     {"pitch", in->linesize[0]},
                     {"chroma_step", 4},
                     {"depth", 10},
                     {"inputs", 1},
                     {"state_size", 40 * 6 * 8},
                     {"threads", 1000 + 40 * 6},
                     {"block_width", 8},
                     {"block_height", 2},
                     {"time", n / 25.0}};
        EACH(fact, facts) {
            trying("%s of frame %d", fact->name, n);
            CHECK_NEAR(result(out->at[n], fact->name), fact->value, 1e-15);
        }
    }
    const AVFrame *frame = to_host(out->at[2]);
    for (int i = 0; i < 3; i++) {
        EACH_SAMPLE(frame, i, x, y)
            CHECK_EQUAL(sample(frame, i, x, y), x + y + i);
    }
}

TEST(state_that_changes_size_starts_afresh)
{
    AVFrame *small = to_gpu(noise_frame("nv12", 8, 8, 1));
    AVFrame *large = to_gpu(noise_frame("nv12", 16, 8, 1));
    AVFrame *inputs[] = {small, small, large, large, small};
    const Frames *out = filtered_frames(test_kernel("raw", "entry=facts:state=w*8"), inputs, 1, 5);
    for (int n = 0; n < 5; n++) {
        CHECK_EQUAL(result(out->at[n], "state_size"), inputs[n]->width * 8);
        CHECK_EQUAL(result(out->at[n], "calls_before"), n % 2);
    }
}

TEST(raw_kernels_may_cooperate)
{
    const AVFrame *in = noise_frame("nv12", 64, 8, 1);
    AVFrame *out =
        run_repeatedly(test_kernel("raw", "entry=cooperates:block=32x8"), (AVFrame *[]){to_gpu(in)}, 1)->at[0];
    CHECK_EQUAL(result(out, "threads"), 1000 + component_mean(in, 0) * 64 * 8);
    out = to_host(out);
    EACH_SAMPLE(in, 0, x, y)
        CHECK_EQUAL(sample(out, 0, x, y), sample(in, 0, x ^ 31, y));
}

TEST(a_frame_without_a_timestamp_has_no_time)
{
    AVFrame *in = to_gpu(noise_frame("nv12", 8, 8, 1));
    in->pts = AV_NOPTS_VALUE;
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, test_kernel("raw", "entry=facts"), &in));
    CHECK_OK(graph_send(graph, 0, in));
    CHECK_OK(graph_collect(graph, 0, &out));
    CHECK(out.count == 1 && out.at[0]->pts == AV_NOPTS_VALUE && isnan(result(out.at[0], "time")));
}
