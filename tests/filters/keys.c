/* chromakey_cuvf, colorkey_cuvf and despill_cuvf. */
#include "tests/reference/keys.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/beside_stock.h"
#include "tests/support/example.h"
#include "tests/support/footage.h"

EXAMPLES({"chromakey_cuvf", "0x70a070:0.02:0.04"}, {"colorkey_cuvf", "0x30a030:0.1:0.1"}, {"despill_cuvf"})

#define SHADES "0x00ff00|0x708090|0x20a060|white"
DRAWN_VALUES({"chromakey.color", SHADES}, {"!chromakey.similarity", "0.02|0.1|0.3"}, {"chromakey.blend", "0|0.05|0.3"},
             {"colorkey.color", SHADES}, {"!colorkey.similarity", "0.1|0.3|0.5"}, {"colorkey.blend", "0|0.1|0.4"})

#define AFTER_ROUNDING(filter) ".*[],]" filter "|" filter ".* (yuv|nv12|p010|gray|yuyv)"
KNOWN_DIFFERENCES({"`chromakey` at the picture's edges", "chromakey"},
                  {"`despill` on YUV of an odd width", "despill.* odd "},
                  {"`despill` on 4:2:2", "despill.* yuv422p |format=yuv422p.*despill"},
                  {"`chromakey` on 16-bit video", "chromakey.* rgb48|format=rgb48.*chromakey"},
                  {"`colorkey` after a twin that rounds", AFTER_ROUNDING("colorkey"), .needs_rounding = true})

/* The tests' own frames never have these on the GPU, but an upload keeps their chroma and alpha. */
static const char *const formats_with_alpha[] = {"yuva422p",   "yuva444p", "yuva420p10", "yuva422p10",
                                                 "yuva444p12", "rgba",     "rgba64"};

static const char *input_format(int index)
{
    const int count = FF_ARRAY_ELEMS(formats_with_alpha);
    return index < count ? formats_with_alpha[index] : native_format(index - count);
}

/* Each format gets other tags and another size. Noise reaches outside the gamut. */
static AVFrame *input_frame(int index)
{
    AVFrame *frame = (index % 3 ? scene_frame : noise_frame)(input_format(index), 33 + index, 20 - index % 4, index);
    frame->chroma_location = index % AVCHROMA_LOC_NB;
    return frame_is_rgb(frame) ? frame
                               : tag_sdr(frame, index % 2 ? AVCOL_SPC_BT709 : AVCOL_SPC_UNSPECIFIED,
                                         index % 5 == 1 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
}

static const AVFrame *run_on(const char *description, AVFrame *in)
{
    const char *format = av_get_pix_fmt_name(in->format);
    trying("%s on %dx%d %s", description, in->width, in->height, format);
    return filtered(description, is_native(format) ? to_gpu(in) : in);
}

/* A frame with the input's size and tags, in the output's format. */
static AVFrame *target_for(const AVFrame *out, const AVFrame *in)
{
    AVFrame *target = new_frame(av_get_pix_fmt_name(out->format), in->width, in->height);
    CHECK_OK(av_frame_copy_props(target, in));
    CHECK(frame_depth(out) >= frame_depth(in) && frame_is_rgb(out) == frame_is_rgb(in));
    CHECK(component_width(out, 1) == component_width(in, 1) && component_height(out, 1) == component_height(in, 1));
    return target;
}

static void check_keyed(const AVFrame *out, const AVFrame *in, const Planes *expected)
{
    CHECK_EQUAL(component_count(out), 4);
    CHECK_FRAMES(out, planes_store(expected, target_for(out, in)), 1);
    for (int c = 0; c < 3 && frame_depth(out) == frame_depth(in); c++) {
        EACH_SAMPLE(in, c, x, y)
            CHECK_EQUAL(sample(out, c, x, y), sample(in, c, x, y));
    }
    const double opacity = component_mean(out, 3) / ((1 << frame_depth(out)) - 1);
    CHECK(opacity > 0.01 && opacity < 0.9999);
}

#define KEY "0x60a060:0.04:0.3"
static const ReferenceKey key = {{0x60 / 255.0, 0xa0 / 255.0, 0x60 / 255.0}, 0.04, 0.3};

TEST(chromakey_matches_arithmetic)
{
    for (int i = 0; input_format(i); i++) {
        AVFrame *in = input_frame(i);
        const AVFrame *out = run_on("chromakey_cuvf=" KEY, in);
        Planes planes = planes_of(in);
        reference_chromakey(&planes, &key, frame_depth(out));
        check_keyed(out, in, &planes);
    }
}

TEST(colorkey_matches_arithmetic)
{
    for (int i = 0; input_format(i); i++) {
        AVFrame *in = input_frame(i);
        Planes planes = planes_of(in);
        reference_colorkey(&planes, &key);
        check_keyed(run_on("colorkey_cuvf=" KEY, in), in, &planes);
    }
}

TEST(despill_matches_arithmetic)
{
    static const struct {
        const char *filter;
        ReferenceSpill spill;
    } cases[] = {{"despill_cuvf", {false, 0.5, 0, {0, -1, 0}}},
                 {"despill_cuvf=blue:0.3:0.4:2:0.5:-1.5:0.25:1", {true, 0.3, 0.4, {2, 0.5, -1.5}, 0.25, true}}};
    for (int i = 0; input_format(i); i++) {
        EACH(one, cases) {
            AVFrame *in = input_frame(i);
            const AVFrame *out = run_on(one->filter, in);
            CHECK_EQUAL(component_count(out), one->spill.sets_alpha ? 4 : component_count(in));
            Planes planes = planes_of(in);
            reference_despill(&planes, &one->spill, in);
            CHECK_FRAMES(out, planes_store(&planes, target_for(out, in)), 1);
        }
    }
}

TEST(a_decoders_frames_get_alpha_and_go_over_another_picture)
{
    static const char *const formats[][2] = {{"nv12", "yuva420p"}, {"p010", "yuva420p10"}, {"bgr0", "bgra"}};
    EACH(format, formats) {
        trying("%s", (*format)[0]);
        AVFrame *below = scene_frame((*format)[0], 64, 32, 1);
        AVFrame *above =
            filtered("drawbox_cuvf=c=0x20c040:t=fill,drawbox_cuvf=16:8:32:16:0xd09070:fill", to_gpu(below));
        CHECK_EQUAL(filtered("chromakey_cuvf", to_gpu(above))->format, av_get_pix_fmt((*format)[1]));
        const AVFrame *out = filtered_from("null[a];chromakey_cuvf=0x20c040:0.01[k];[a][k]overlay_cuvf",
                                           (AVFrame *[]){to_gpu(below), to_gpu(above)});
        CHECK_EQUAL(sample(out, 0, 4, 4), sample(below, 0, 4, 4));
        CHECK_EQUAL(sample(out, 0, 32, 16), sample(above, 0, 32, 16));
    }
}

TEST(a_download_needs_no_format)
{
    const AVFrame *out = filtered("chromakey_cuvf=green,hwdownload_cuvf", to_gpu(scene_frame("p010", 8, 8, 1)));
    CHECK_EQUAL(out->format, AV_PIX_FMT_YUVA420P10);
    CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 0);
}

TEST(a_key_can_be_given_as_yuv)
{
    AVFrame *in = flat_frame("p010", 8, 8, 500, 4 * 0x36, 4 * 0x22);
    CHECK_EQUAL(component_mean(filtered("chromakey_cuvf=0x003622:0.00001:yuv=1", in), 3), 0);
    CHECK_EQUAL(component_mean(filtered("chromakey_cuvf=0x003623:0.00001:yuv=1", in), 3), 1023);
}

TEST(a_pixel_exactly_as_far_as_similarity_is_transparent)
{
    for (int beyond = 0; beyond < 2; beyond++) {
        CHECK_EQUAL(sample(filtered("colorkey_cuvf=black:0.2", flat_frame("rgb0", 4, 4, 51, 51, 51 + beyond)), 3, 1, 1),
                    255 * beyond);
        CHECK_EQUAL(
            sample(filtered("chromakey_cuvf=black:0.2", flat_frame("nv12", 4, 4, 90, 179, 179 + beyond)), 3, 1, 1),
            255 * beyond);
    }
}

TEST(fields_are_kept_apart)
{
    static const char *const keys[] = {"chromakey_cuvf=0x00ff00:0.02", "colorkey_cuvf=0x00ff00:0.02"};
    AVFrame *in = woven_frame(flat_frame("nv12", 20, 14, 145, 54, 34), flat_frame("nv12", 20, 14, 90, 128, 128), true);
    EACH(filter, keys) {
        const AVFrame *out = run_on(*filter, in);
        EACH_SAMPLE(out, 3, x, y)
            CHECK_EQUAL(sample(out, 3, x, y), y % 2 * 255);
    }
    const AVFrame *out = run_on("despill_cuvf", in);
    EACH_SAMPLE(out, 0, x, y)
        CHECK_NEAR(sample(out, 0, x, y), y % 2 ? 90 : 16, 1);
}

TEST(commands_and_enable_take_effect)
{
    AVFrame *in = flat_frame("nv12", 8, 8, 145, 54, 34);
    Graph *graph = opened_graph("chromakey_cuvf=blue:0.1:enable='lt(n,2)'", &in);
    CHECK_EQUAL(component_mean(next_output(graph, in), 3), 255);
    CHECK_OK(graph_command(graph, "chromakey_cuvf", "color", "0x00ff00"));
    CHECK_EQUAL(component_mean(next_output(graph, in), 3), 0);
    CHECK_FRAMES(next_output(graph, in), flat_frame("yuva420p", 8, 8, 145, 54, 34), 0);
}

TEST(a_command_cannot_give_despill_an_alpha_plane)
{
    AVFrame *in = flat_frame("nv12", 8, 8, 145, 54, 34);
    CHECK(graph_command(opened_graph("despill_cuvf", &in), "despill_cuvf", "alpha", "1") < 0);
    CHECK(logged("give alpha=1 from the start"));
    Graph *graph = opened_graph("despill_cuvf=alpha=1", &in);
    CHECK_NEAR(component_mean(next_output(graph, in), 3), 0, 1);
    CHECK_OK(graph_command(graph, "despill_cuvf", "alpha", "0"));
    CHECK_EQUAL(component_mean(next_output(graph, in), 3), 255);
}

/* Its middle pixel, so that part of any footage is keyed out. */
static const char *colour_in_footage(void)
{
    const AVFrame *frame = small_footage("rgb24");
    const int x = frame->width / 2;
    const int y = frame->height / 2;
    return text("0x%02x%02x%02x", sample(frame, 0, x, y), sample(frame, 1, x, y), sample(frame, 2, x, y));
}

TEST(the_twins_are_within_a_level_on_footage)
{
    static const char *const yuv[] = {"yuva420p", "yuva422p", "yuva444p", "yuva420p10"};
    static const char *const rgb[] = {"rgba", "abgr", "rgba64"};
    const char *colour = colour_in_footage();
    EACH(format, yuv) {
        AVFrame *in = small_footage(*format);
        check_beside_stock(text("chromakey=%s:0.02:0.03", colour), &in, 1, 2);
        check_beside_stock(text("chromakey=%s:0.03", colour), &in, 0, 2);
    }
    EACH(format, rgb) {
        AVFrame *in = small_footage(*format);
        check_beside_stock(text("colorkey=%s:0.1:0.1", colour), &in, 1, 0);
        if (frame_depth(in) > 8)
            continue;
        check_beside_stock(text("colorkey=%s:0.2", colour), &in, 0, 0);
        check_beside_stock("despill=expand=0.5", &in, 1, 0);
        check_beside_stock("despill=blue:0.3:0.4:2:0.5:-1.5:0.25:1", &in, 1, 0);
    }
}

TEST(a_green_screen_moves_wholly)
{
    const char *graph = "split[a][b];[b]drawbox=c=0x20c040:t=fill,drawbox=60:20:40:60:0xd09070:t=fill,"
                        "chromakey=0x20c040:.1:.1[k];[a][k]overlay";
    AVFrame *in = small_footage("yuv420p");
    CHECK_FRAMES(filtered_by_twins(graph, &in), filtered(graph, in), 1);
}
