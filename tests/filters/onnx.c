/* onnx_cuvf's way from frames to a network and back. The networks' own arithmetic has other suites. */
#include "tests/reference/enhance.h"
#include "tests/reference/promised.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"
#include "tests/support/model_text.h"

static const ShuffleModel luma = {1, 1, 2};
static const ShuffleModel rgb = {3, 1, 2};
static const ShuffleModel *const both[] = {&luma, &rgb};

static float weight_of(const void *context, size_t rank, int64_t index)
{
    const ShuffleModel *model = context;
    const int inputs = model->colours * model->down * model->down;
    const int i = (int)index;
    return (float)(rank == 1 ? shuffle_model_bias(i)
                             : shuffle_model_weight(model, i / 9 / inputs, i / 9 % inputs, i % 9));
}

static const char *model_file(const ShuffleModel *model, const char *nodes)
{
    size_t size;
    const uint8_t *bytes =
        model_with_weights(text("input [1,%d,0,0]; %s", model->colours, nodes), weight_of, model, &size);
    CHECK(bytes);
    return temporary_file("model.onnx", bytes, size);
}

static const char *shuffle_model_file(const ShuffleModel *model)
{
    const int outputs = model->colours * model->up * model->up;
    return model_file(model, text("%s; Conv . <%d,%d,3,3> <%d> pads=[1,1,1,1]; %s",
                                  model->down > 1 ? text("SpaceToDepth x blocksize=%d", model->down) : "", outputs,
                                  model->colours * model->down * model->down, outputs,
                                  model->up > 1 ? text("DepthToSpace . blocksize=%d mode=CRD", model->up) : ""));
}

/* Emulated tensor cores are slow on the largest pictures. */
static const char *example_arguments(void)
{
    return text("model=%s:strength=0.75:tensor_cores=0", shuffle_model_file(&rgb));
}

EXAMPLES({"onnx_cuvf", .make_arguments = example_arguments, .largest_side = 8192, .changes_flat_pictures = true})

static const char *graph_for(const ShuffleModel *model, const char *options)
{
    return text("onnx_cuvf=model=%s:%s", shuffle_model_file(model), *options ? options : "strength=1");
}

static AVFrame *plainly_scaled(const ShuffleModel *model, AVFrame *in, const char *options)
{
    const int scale = model->up / model->down;
    return filtered(text("scale_cuvf=iw*%d:ih*%d:%s", scale, scale, options), in);
}

/* A code for rounding, and four times the 2^-12 by which a half may be off: at each end, and in the layer's sum. */
static int tolerance_for(const AVFrame *frame)
{
    return 1 + (1 << frame_depth(frame)) / 1024;
}

static void check_against_arithmetic(const ShuffleModel *model, AVFrame *in, const char *format, double strength)
{
    trying("%d colours, %d down, %d up, on %dx%d %s to %s at %g", model->colours, model->down, model->up, in->width,
           in->height, av_get_pix_fmt_name(in->format), format ? format : "the same", strength);
    const size_t mark = resource_mark();
    const char *options = format ? text("dither=none:format=%s", format) : "dither=none";
    const AVFrame *out = filtered(graph_for(model, text("%s:strength=%g", options, strength)), to_gpu(in));
    const int scale = model->up / model->down;
    promised_target(out, in, text("%s:size=%dx%d", options, in->width * scale, in->height * scale));
    const AVFrame *plain = plainly_scaled(model, to_gpu(in), options);
    CHECK_FRAMES(out, reference_enhance(model, in, plain, strength), tolerance_for(out));
    release_since(mark);
}

TEST(every_format_matches_arithmetic)
{
    for (int i = 0; native_format(i); i++) {
        AVFrame *in = noise_frame(native_format(i), 21, 11, i);
        EACH(model, both) {
            check_against_arithmetic(*model, in, NULL, 1);
            check_against_arithmetic(*model, in, NULL, 0.3);
        }
    }
}

TEST(formats_are_converted_on_the_way)
{
    static const char *const formats[] = {"nv12", "p010", "yuv444p16", "yuva420p", "rgb0", "bgra"};
    EACH(from, formats) {
        if (!is_native(*from))
            continue;
        AVFrame *in = scene_frame(*from, 19, 10, 1);
        EACH(to, formats) {
            EACH(model, both)
                check_against_arithmetic(*model, in, *to, (to - formats + from - formats) % 3 ? 1 : 0.6);
        }
    }
}

TEST(matrix_range_and_siting_are_honoured)
{
    static const enum AVColorSpace matrices[] = {AVCOL_SPC_BT709, AVCOL_SPC_BT470BG, AVCOL_SPC_BT2020_NCL};
    for (int siting = AVCHROMA_LOC_LEFT; siting <= AVCHROMA_LOC_BOTTOM; siting++) {
        AVFrame *in = tag_sdr(noise_frame("p010", 18, 14, siting), matrices[siting % 3],
                              siting % 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        in->chroma_location = siting;
        EACH(model, both) {
            check_against_arithmetic(*model, in, NULL, 1);
            check_against_arithmetic(*model, in, "rgb0", 1);
        }
    }
}

TEST(rgb_in_yuv_planes_is_rgb)
{
    AVFrame *in = tag_sdr(noise_frame("yuv444p16", 13, 9, 1), AVCOL_SPC_RGB, AVCOL_RANGE_JPEG);
    EACH(model, both) {
        const AVFrame *out = filtered(graph_for(*model, ""), to_gpu(in));
        CHECK_EQUAL(out->colorspace, AVCOL_SPC_RGB);
        CHECK_FRAMES(out, reference_enhance(*model, in, plainly_scaled(*model, to_gpu(in), "dither=none"), 1),
                     tolerance_for(out));
    }
}

TEST(untagged_video_keeps_its_matrix_past_576_rows)
{
    check_against_arithmetic(&rgb, scene_frame("nv12", 4, 300, 1), NULL, 1);
}

/* With `down`, these sizes are padded. The widest takes more than one warp's columns. */
TEST(every_shuffle_at_awkward_sizes)
{
    static const int shuffles[][2] = {{1, 1}, {1, 2}, {1, 3}, {1, 4}, {2, 2}, {2, 4}, {2, 6}, {2, 8}, {3, 3}};
    static const int sizes[][2] = {{1, 1}, {2, 3}, {3, 2}, {5, 37}, {123, 5}};
    EACH(shuffle, shuffles) {
        EACH(size, sizes) {
            AVFrame *in = noise_frame("nv12", (*size)[0], (*size)[1], 1);
            for (int colours = 1; colours <= 3; colours += 2)
                check_against_arithmetic(&(ShuffleModel){colours, (*shuffle)[0], (*shuffle)[1]}, in, NULL, 1);
        }
    }
}

/* Away from the edges, a crop that cuts pairs of pixels apart changes nothing. */
TEST(an_odd_crop_keeps_chroma_in_place)
{
    const char *graph = graph_for(&(ShuffleModel){3, 1, 1}, "format=yuv444p16");
    const AVFrame *in = noise_frame("nv12", 32, 28, 1);
    AVFrame *cropped = to_gpu(in);
    cropped->crop_left = 3;
    cropped->crop_top = 1;
    CHECK_FRAMES(filtered("crop=20:18:5:5", filtered(graph, cropped)),
                 filtered("crop=20:18:8:6", filtered(graph, to_gpu(in))), 0);
}

/* The pooling needs 5x5. What it gives is stretched over the picture, and so is the brightest sample everywhere. */
TEST(a_picture_too_small_for_a_pooling_is_padded)
{
    const char *file = model_file(&luma, "p = MaxPool x kernel_shape=[5,5]; Shape x; Resize p _ _ .");
    AVFrame *in = flat_frame("nv12", 3, 2, 50, 128, 128);
    set_sample(in, 0, 2, 1, 200);
    CHECK_FRAMES(filtered(text("onnx_cuvf=%s", file), in), flat_frame("nv12", 3, 2, 200, 128, 128), 0);
}

TEST(tiles_give_the_same_picture)
{
    static const ShuffleModel models[] = {{1, 1, 2}, {3, 1, 1}, {3, 1, 2}, {3, 1, 3}, {3, 1, 4}, {3, 2, 4}};
    static const char *const options[] = {"format=nv12", "format=p010:strength=0.5", "format=bgra:strength=0.5"};
    AVFrame *in = to_gpu(noise_frame("p010", 91, 75, 1));
    EACH(model, models) {
        EACH(option, options) {
            trying("%d colours, %d down, %d up, %s", model->colours, model->down, model->up, *option);
            const size_t mark = resource_mark();
            /* The first map alone would take 109,200 bytes. */
            CHECK_FRAMES(filtered(graph_for(model, text("%s:scratch=108K", *option)), in),
                         filtered(graph_for(model, *option), in), 0);
            release_since(mark);
        }
    }
}

TEST(the_plain_kernels_match_arithmetic_too)
{
    const AVFrame *in = scene_frame("nv12", 21, 11, 1);
    EACH(model, both)
        CHECK_FRAMES(filtered(graph_for(*model, "tensor_cores=0"), to_gpu(in)),
                     reference_enhance(*model, in, plainly_scaled(*model, to_gpu(in), "dither=none"), 1), 1);
}

TEST(no_strength_and_disabled_are_plain_scaling)
{
    AVFrame *in = scene_frame("yuva420p", 21, 11, 1);
    EACH(model, both) {
        const AVFrame *plain = plainly_scaled(*model, to_gpu(in), "dither=none");
        CHECK_FRAMES(plain, promised_pass(plain, in, "size=42x22", NULL, NULL), 1);
        CHECK_FRAMES(filtered(graph_for(*model, "strength=0"), to_gpu(in)), plain, 0);
        Graph *graph = opened_graph(graph_for(*model, "enable=n"), &in);
        CHECK_FRAMES(next_output(graph, in), plain, 0);
        CHECK_FRAMES(next_output(graph, in), reference_enhance(*model, in, plain, 1), 1);
    }
}

TEST(a_command_changes_the_strength)
{
    AVFrame *in = scene_frame("nv12", 21, 11, 1);
    const AVFrame *plain = plainly_scaled(&rgb, in, "dither=none");
    Graph *graph = opened_graph(graph_for(&rgb, ""), &in);
    static const double strengths[] = {0.25, 0, 1};
    EACH(strength, strengths) {
        CHECK_OK(graph_command(graph, "onnx_cuvf", "strength", text("%g", *strength)));
        CHECK_FRAMES(next_output(graph, in), reference_enhance(&rgb, in, plain, *strength), 1);
    }
}

TEST(size_and_format_may_change)
{
    AVFrame *frames[] = {to_gpu(scene_frame("nv12", 20, 12, 1)), to_gpu(scene_frame("nv12", 31, 9, 2)),
                         to_gpu(scene_frame("yuv444p", 31, 9, 3))};
    EACH(model, both) {
        Graph *graph = opened_graph(graph_for(*model, ""), frames);
        EACH(frame, frames)
            CHECK_FRAMES(next_output(graph, *frame), filtered(graph_for(*model, ""), *frame), 0);
    }
}

/* Of one period of the dither, away from the zeros past the edges. */
static double mean_inside(const AVFrame *frame)
{
    double sum = 0;
    for (int i = 0; i < 64; i++)
        sum += sample(frame, 0, 4 + i % 8, 4 + i / 8);
    return sum / 64;
}

TEST(less_depth_is_dithered_and_flat_pictures_stay_flat)
{
    for (int colours = 1; colours <= 3; colours += 2) {
        const ShuffleModel model = {colours, 1, 1};
        for (int code = 500; code < 504; code++) {
            AVFrame *in = to_gpu(flat_frame("p010", 16, 16, code, 512, 512));
            const double exact = mean_inside(filtered(graph_for(&model, "format=p016"), in)) / 256;
            CHECK_NEAR(mean_inside(filtered(graph_for(&model, "format=nv12"), in)), exact, 1.0 / 64);
            CHECK_EQUAL(mean_inside(filtered(graph_for(&model, "format=nv12:dither=none"), in)), round(exact));
            CHECK_EQUAL(mean_inside(filtered(graph_for(&model, ""), in)), round(4 * exact));
        }
    }
}

TEST(nan_is_black_and_infinity_is_white)
{
    AVFrame *in = flat_frame("nv12", 12, 6, 4, 128, 128); /* below black, so clipped to exactly 0 */
    AVFrame *expected = flat_frame("nv12", 12, 6, 16, 128, 128);
    EACH_SAMPLE(in, 0, x, y) {
        if ((x + y) % 3) {
            set_sample(in, 0, x, y, 100);
            set_sample(expected, 0, x, y, 235);
        }
    }
    EACH(model, both)
        CHECK_FRAMES(filtered(text("onnx_cuvf=%s", model_file(*model, "Sub x x; Div x .")), in), expected, 0);
}

TEST(interlaced_frames_are_taken_whole_with_one_warning)
{
    AVFrame *in = scene_frame("nv12", 20, 12, 1);
    const AVFrame *expected = filtered(graph_for(&luma, ""), in);
    mark_interlaced(in);
    clear_log();
    const Frames *out = all_to_host(filtered_frames(graph_for(&luma, ""), &in, 0, 3));
    CHECK_FRAMES(out->at[2], expected, 0);
    CHECK(logged("bwdif_cuvf"));
    CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 1);
}

TEST(neighbouring_passes_still_run)
{
    AVFrame *in = scene_frame("nv12", 20, 12, 1);
    const char *graph = graph_for(&rgb, "");
    CHECK_FRAMES(filtered(text("hflip_cuvf,%s,vflip_cuvf", graph), in),
                 filtered("vflip", filtered(graph, filtered("hflip", in))), 0);
}

TEST(what_cannot_run_is_refused)
{
    AVFrame *in = new_frame("nv12", 64, 64);
    CHECK_REFUSED("onnx_cuvf", in, "model=FILE.onnx");
    CHECK_REFUSED("onnx_cuvf=no-such.onnx", in, "no-such.onnx");
    CHECK_REFUSED(graph_for(&luma, ""), new_frame("nv12", 8194, 2), "16388x4");
    CHECK_REFUSED(text("onnx_cuvf=%s", model_file(&luma, "Conv x <1,1,3,3>")), in, "runs neither on 64x64");
    CHECK_REFUSED(graph_for(&rgb, "scratch=100"), in, "scratch");
}
