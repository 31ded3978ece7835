/* eq_cuvf, hue_cuvf and fade_cuvf. */
#include "tests/reference/adjust.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"eq_cuvf", "contrast=1.2:gamma=1.3"}, {"hue_cuvf", "h=40*n"}, {"fade_cuvf", "in:0:4:color=orange"})

DRAWN_VALUES({"eq.contrast", "1.2|0.7|1+n/20"}, {"eq.brightness", "0.06|-0.1"}, {"eq.saturation", "1.4|0"},
             {"eq.gamma", "1.3|0.8"}, {"eq.gamma_r", "1.1"}, {"eq.gamma_weight", "0.5"}, {"hue.h", "30|t*500"},
             {"hue.s", "0|1.5"}, {"hue.b", "1|-0.5"}, {"fade.start_frame", "1|3"}, {"!fade.nb_frames", "3|5|700"},
             {"fade.start_time", "0.04|0.1"}, {"fade.duration", "0.08|0.2"})

static const struct {
    const char *options;
    Adjustment adjustment;
} eq_cases[] = {{"1.3:0.1:1.5", {1.3, 0.1, 1.5, 0, {1, 1, 1}, 1}},
                {"contrast=-1:saturation=0", {-1, 0, 0, 0, {1, 1, 1}, 1}},
                {"gamma=1.8:gamma_weight=0.7:brightness=-0.2", {1, -0.2, 1, 0, {1.8, 1, 1}, 0.7}},
                {"gamma_r=1.44:gamma_b=0.64", {1, 0, 1, 0, {1, 0.8, 1.2}, 1}},
                {"gamma_g=0.25:gamma=2:saturation=9", {1, 0, 3, 0, {0.5, 2, 2}, 1}}},
  hue_cases[] = {{"90", {1, 0, 1, 90, {1, 1, 1}, 1}},
                 {"H=-PI/6:s=2.5:b=1.5", {1, 0.15, 2.5, -30, {1, 1, 1}, 1}},
                 {"s=-20:b=-3", {1, -0.3, -10, 0, {1, 1, 1}, 1}}};

static void check_adjustment(const char *filter, const char *options, const Adjustment *adjustment, AVFrame *in)
{
    trying("%s=%s on %s", filter, options, av_get_pix_fmt_name(in->format));
    CHECK_FRAMES(filtered(text("%s=%s", filter, options), to_gpu(in)), reference_adjust(in, adjustment, 1),
                 frame_depth(in) > 12 ? 3 : 1);
}

TEST(eq_and_hue_on_every_format)
{
    for (int i = 0; native_format(i); i++) {
        AVFrame *in = noise_frame(native_format(i), 37, 11, i);
        if (!frame_is_rgb(in))
            tag_sdr(in, AVCOL_SPC_BT709, i % 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        EACH(c, eq_cases)
            check_adjustment("eq_cuvf", c->options, &c->adjustment, in);
        EACH(c, hue_cases)
            check_adjustment("hue_cuvf", c->options, &c->adjustment, in);
    }
}

/* eq cuts off its fractions up to three times where it has no gamma, and turns chroma around 127.5 where it has. */
TEST(the_twins_agree)
{
    require_filter("eq");
    AVFrame *in = noise_frame("yuv420p", 64, 36, 1);
    EACH(c, eq_cases) {
        trying("eq=%s", c->options);
        const Difference found =
            difference(filtered(text("eq_cuvf=%s", c->options), in), filtered(text("eq=%s", c->options), in));
        CHECK(found.psnr > 42);
    }
    EACH(c, hue_cases) {
        trying("hue=%s", c->options);
        CHECK_FRAMES(filtered(text("hue_cuvf=%s", c->options), in), filtered(text("hue=%s", c->options), in), 1);
    }
}

TEST(defaults_pass_frames_on)
{
    AVFrame *in = noise_frame("p010", 32, 18, 1);
    const long launches = is_emulated() ? emulator_count("cuLaunchKernel") : 0;
    CHECK_FRAMES(filtered("eq_cuvf,hue_cuvf,fade_cuvf=out:10,lut3d_cuvf,colorspace_cuvf", in), in, 0);
    CHECK(!is_emulated() || emulator_count("cuLaunchKernel") == launches);
}

TEST(codes_need_no_known_matrix)
{
    AVFrame *plain = tag_sdr(noise_frame("nv12", 32, 18, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    AVFrame *exotic = tag_sdr(copy_frame(plain), AVCOL_SPC_ICTCP, AVCOL_RANGE_MPEG);
    static const char *const filters[] = {"eq_cuvf=1.2", "hue_cuvf=30", "fade_cuvf"};
    EACH(filter, filters)
        CHECK_FRAMES(filtered(*filter, exotic), filtered(*filter, plain), 0);
}

/* Each of these drives codes out of range, and the next would bring them back if they had not been clipped. */
TEST(a_chain_keeps_each_filters_clipping)
{
    static const Adjustment chain[] = {
        {3, 0, 3, 0, {1, 1, 1}, 1}, {1, 0.2, 0.5, 40, {1, 1, 1}, 1}, {0.5, 0, 1, 0, {1.5, 1, 1}, 1}};
    static const char *const formats[] = {"nv12", "p010", "yuv444p"};
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = noise_frame(*format, 48, 10, 1);
        CHECK_FRAMES(filtered("eq_cuvf=3:0:3,hue_cuvf=40:0.5:b=2,eq_cuvf=0.5:gamma=1.5", to_gpu(in)),
                     reference_adjust(in, chain, 3), 1);
    }
}

TEST(padding_at_any_offset_changes_no_sample)
{
    static const char *const formats[] = {"nv12", "p010", "yuv420p", "yuv444p"};
    static const char *const filters[] = {"hue_cuvf=30:b=1", "colorspace_cuvf=space=bt709",
                                          "colorspace_cuvf=range=pc:format=nv12"};
    EACH(format, formats) {
        EACH(filter, filters) {
            AVFrame *in = to_gpu(noise_frame(*format, 54, 6, 1));
            const AVFrame *expected = filtered(*filter, in);
            for (int left = 2; left < 18; left += 2) {
                trying("%s on %s, %d from the left", *filter, *format, left);
                const AVFrame *out = filtered(text("%s,pad_cuvf=80:6:%d:0", *filter, left), in);
                AVFrame *cut = filtered(text("crop=54:6:%d:0", left), (AVFrame *)out);
                CHECK_FRAMES(cut, expected, 0);
                CHECK_FRAMES(filtered(text("pad_cuvf=80:6:%d:0", left), cut), out, 0);
            }
        }
    }
}

TEST(a_changing_step_uploads_no_tables)
{
    if (!is_emulated())
        skip("it counts the emulator's calls");
    AVFrame *in = to_gpu(tag_hdr(scene_frame("p010", 32, 18, 1), AVCOL_TRC_SMPTE2084));
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph,
                        text("tonemap_cuvf,lut3d_cuvf=%s:enable=mod(n+1\\,2),eq_cuvf=gamma=1.1+t:eval=frame,"
                             "hue_cuvf=10+n,fade_cuvf=in:0:9",
                             source_path("samples/luts/warm.cube")),
                        &in));
    for (in->pts = 0; in->pts < 6; in->pts++) {
        const long uploads = emulator_count("cuMemcpyHtoDAsync_v2");
        const long launches = emulator_count("cuLaunchKernel");
        Frames out = {0};
        CHECK_OK(graph_send(graph, 0, in));
        CHECK_OK(graph_collect(graph, 0, &out));
        CHECK_EQUAL(emulator_count("cuMemcpyHtoDAsync_v2") - uploads, in->pts ? 0 : 3);
        CHECK_EQUAL(emulator_count("cuLaunchKernel") - launches, 1);
    }
}

enum { FRAMES = 12 };

static void check_like_twin(const char *twin, const char *options, AVFrame *in, int tolerance)
{
    const Frames *ours = filtered_frames(text("%s_cuvf=%s", twin, options), &in, 0, FRAMES);
    const Frames *expected = filtered_frames(text("%s=%s", twin, options), &in, 0, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        trying("%s=%s on %s, frame %d", twin, options, av_get_pix_fmt_name(in->format), i);
        CHECK_FRAMES(to_host(ours->at[i]), expected->at[i], tolerance);
    }
}

TEST(expressions_follow_the_frames)
{
    require_filter("eq");
    AVFrame *in = scene_frame("yuv420p", 32, 18, 1);
    check_like_twin("hue", "h=20*n+pts:s=1+t*r*tb:enable=not(between(n\\,2\\,4))", in, 1);
    check_like_twin("eq", "gamma=1.1+n/r+t:eval=frame:enable=gt(n\\,2)", in, 1);
    check_like_twin("eq", "gamma=1.5+n", in, 1);
    CHECK_FRAMES(filtered("eq_cuvf=contrast=0/0,hue_cuvf=h=0/0:s=0/0", in), in, 0);
}

TEST(commands_take_effect_and_bad_ones_change_nothing)
{
    static const struct {
        const char *command, *value, *result;
    } steps[] = {{"contrast", "1.5", "eq_cuvf=1.5,hue_cuvf=10"},
                 {"H", "PI", "eq_cuvf=1.5,hue_cuvf=180"},
                 {"h", "oops", NULL},
                 {"gamma", "(", NULL},
                 {"h", "45", "eq_cuvf=1.5,hue_cuvf=45"},
                 {"s", "0", "eq_cuvf=1.5,hue_cuvf=s=0"}};
    AVFrame *in = scene_frame("nv12", 32, 18, 1);
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, "eq_cuvf,hue_cuvf=h=10", &in));
    const char *expected = NULL;
    EACH(step, steps) {
        trying("%s %s", step->command, step->value);
        CHECK_EQUAL(
            graph_command(graph, strlen(step->command) > 1 ? "eq_cuvf" : "hue_cuvf", step->command, step->value) >= 0,
            step->result != NULL);
        expected = step->result ? step->result : expected;
        in->pts = step - steps;
        CHECK_FRAMES(next_output(graph, in), filtered(expected, in), 0);
    }
}

TEST(fades_keep_the_twins_time)
{
    static const char *const cases[] = {
        "in:2:5",          "out:3:4", "t=in:st=0.1:d=0.22",  "t=out:st=0.12:n=4",
        "t=out:s=3:d=0.2", "in:0:1",  "t=in:s=2:st=0.2:n=6", "out:0:8:enable=gt(n\\,3)"};
    EACH(options, cases)
        check_like_twin("fade", *options, noise_frame("yuv420p", 20, 6, 1), 1);
    check_like_twin("fade", "out:1:7:color=0x30c080", noise_frame("rgb32", 20, 6, 1), 1);
    check_like_twin("fade", "in:1:7:alpha=1", noise_frame("rgb32", 20, 6, 1), 1);
    check_like_twin("fade", "out:1:7:alpha=1", noise_frame("yuva420p", 20, 6, 1), 1);
}

TEST(fades_on_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        AVFrame *in = noise_frame(native_format(i), 37, 11, i);
        if (!frame_is_rgb(in))
            tag_sdr(in, AVCOL_SPC_BT709, i % 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        const Frames *out = filtered_frames("fade_cuvf=in:0:7", (AVFrame *[]){to_gpu(in)}, 0, FRAMES);
        for (int n = 0; n < 9; n += 2)
            CHECK_FRAMES(to_host(out->at[n]), reference_fade(in, fmin(n / 7.0, 1)), n > 0 && n < 7);
    }
}

TEST(a_fades_colour_suits_the_video)
{
    AVFrame *sdr = tag_sdr(noise_frame("nv12", 16, 16, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    CHECK_FRAMES(filtered("fade_cuvf=c=red", sdr), flat_frame("nv12", 16, 16, 63, 102, 240), 0);
    CHECK_FRAMES(filtered("fade_cuvf=c=white", tag_hdr(noise_frame("p010", 16, 16, 1), AVCOL_TRC_SMPTE2084)),
                 flat_frame("p010", 16, 16, 573, 512, 512), 0);
}

TEST(bad_options_are_named)
{
    AVFrame *in = new_frame("nv12", 16, 16);
    CHECK_REFUSED("eq_cuvf=gamma=x", in, "gamma='x'");
    /* Older versions take h and H for one option. */
    if (graph_open(new_graph(), "hue=h=1:H=1", &in) < 0)
        CHECK_REFUSED("hue_cuvf=h=1:H=1", in, "either as h");
    CHECK_REFUSED("fade_cuvf=alpha=1", in, "needs a format with alpha");
}

TEST(a_command_leaves_eqs_other_expressions_as_they_were)
{
    AVFrame *in = flat_frame("nv12", 8, 8, 100, 128, 128);
    Graph *graph = opened_graph("eq_cuvf=brightness=n/10", &in);
    for (int n = 0; n < 3; n++)
        next_output(graph, in);
    CHECK_OK(graph_command(graph, "eq_cuvf", "saturation", "0.5"));
    CHECK_FRAMES(next_output(graph, in), in, 0);
}
