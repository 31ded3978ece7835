/* The pictures of minterpolate_cuvf, against scenes whose true picture is known at any time. */
#include <math.h>

#include "plugin/frames.h"
#include "tests/reference/gather.h"
#include "tests/reference/moving_scene.h"
#include "tests/support/example.h"
#include "tests/support/swapped.h"

EXAMPLES({"minterpolate_cuvf", "fps=50", .held_frames = 3, .changes_frame_count = true},
         {"minterpolate_cuvf", "fps=50:mi_mode=blend", .held_frames = 3, .changes_frame_count = true,
          .waits_for_gpu = true})

/* Of a component within a rectangle of its samples. */
static double psnr_within(const AVFrame *a, const AVFrame *b, int component, int left, int top, int width, int height)
{
    double squares = 0;
    for (int y = top; y < top + height; y++) {
        for (int x = left; x < left + width; x++)
            squares += pow(sample(a, component, x, y) - sample(b, component, x, y), 2);
    }
    return 20 * log10((1 << frame_depth(a)) - 1) - 10 * log10(squares / width / height);
}

/* A quarter of the size is left out all round, where things enter and leave. */
static double inner_psnr(const AVFrame *a, const AVFrame *b, int component)
{
    const int width = component_width(a, component);
    const int height = component_height(a, component);
    return psnr_within(a, b, component, width / 4, height / 4, width / 2, height / 2);
}

TEST(a_pan_is_followed_at_any_time_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const size_t mark = resource_mark();
        const MovingScene scene = {native_format(i), 67, 45, {4.7, -2.2}, .coarseness = 0.5};
        const Frames *in = scene_frames(&scene, 2);
        const Frames *out = all_outputs("minterpolate_cuvf=75", frames_on_gpu(in, NULL));
        CHECK_TIMES(out, "0 1 2 3");
        CHECK_FRAMES(out->at[0], in->at[0], 0);
        CHECK_FRAMES(out->at[3], in->at[1], 0);
        for (int n = 1; n < 3; n++) {
            const AVFrame *truth = scene_at(&scene, n / 3.0);
            for (int c = 0; c < component_count(truth); c++)
                CHECK_AT_MOST(45, inner_psnr(out->at[n], truth, c));
        }
        release_since(mark);
    }
}

TEST(what_enters_the_picture_comes_from_the_frame_that_has_it)
{
    const MovingScene scene = {"yuv420p", 128, 48, {8, 0}};
    const AVFrame *made = all_outputs("minterpolate_cuvf=50", scene_frames(&scene, 4))->at[3];
    CHECK_AT_MOST(40, psnr_within(made, scene_at(&scene, 1.5), 0, 0, 0, 4, 48));
    CHECK_AT_MOST(40, psnr_within(made, scene_at(&scene, 1.5), 0, 124, 0, 4, 48));
}

/* At an even speed the picture would be 3/8 of a pixel ahead. */
TEST(a_change_of_speed_is_followed)
{
    const MovingScene scene = {"yuv420p", 96, 48, {2, 0, 3}};
    const AVFrame *made = all_outputs("minterpolate_cuvf=50", scene_frames(&scene, 4))->at[3];
    const MovingScene even = {"yuv420p", 96, 48, {1, 0}};
    CHECK(inner_psnr(made, scene_at(&scene, 1.5), 0) > inner_psnr(made, scene_at(&even, (3.5 + 10) / 2), 0) + 3);
}

TEST(things_that_hide_each_other_come_out_better_than_from_stock)
{
    static const MovingScene scenes[] = {{"yuv420p", 128, 72, {-2, 0}, 20, 20, 36, 32, {8, 2}},
                                         {"yuv420p", 128, 72, {6, 2}, 30, 30, 70, 10},
                                         {"yuv420p", 128, 72, {0, 0}, 40, 0, 4, 72, {4, 0}}};
    EACH(scene, scenes) {
        trying("scene %td", scene - scenes);
        const Frames *in = scene_frames(scene, 4);
        const AVFrame *truth = scene_at(scene, 1.5);
        CHECK_AT_MOST(inner_psnr(all_outputs("minterpolate=50", in)->at[3], truth, 0) + 1.5,
                      inner_psnr(all_outputs("minterpolate_cuvf=50", in)->at[3], truth, 0));
    }
}

/* The background is nearly flat, so a path that goes past the strokes fits well too. */
TEST(a_title_stays_over_motion)
{
    const Frames *in = scene_frames(&(MovingScene){"yuv420p", 128, 72, {0, 10}, .coarseness = 2}, 4);
    for (int n = 0; n < in->count; n++) {
        EACH_SAMPLE(in->at[n], 0, x, y) {
            if (x >= 32 && x < 96 && y >= 32 && y < 40 && (x % 7 < 2 || y == 32 + x / 7 % 8))
                set_sample(in->at[n], 0, x, y, 235);
        }
    }
    const AVFrame *made = all_outputs("minterpolate_cuvf=50", in)->at[3];
    EACH_SAMPLE(made, 0, x, y) {
        trying("%d, %d", x, y);
        CHECK((sample(made, 0, x, y) > 180) == (sample(in->at[0], 0, x, y) == 235));
    }
}

TEST(a_large_picture_is_followed_too)
{
    const MovingScene scene = {"nv12", 1030, 578, {12.6, -5}, .coarseness = 1};
    const Frames *out = all_outputs("minterpolate_cuvf=50", scene_frames(&scene, 2));
    const AVFrame *truth = scene_at(&scene, 0.5);
    for (int c = 0; c < 3; c++)
        CHECK_AT_MOST(45, inner_psnr(out->at[1], truth, c));
}

TEST(a_still_picture_stays_exact_at_any_size)
{
    static const int sizes[][2] = {{1, 1}, {2, 1}, {1, 9}, {5, 3}, {70, 37}};
    static const char *const formats[] = {"nv12", "p016", "bgr0"};
    EACH(format, formats) {
        EACH(size, sizes) {
            trying("%dx%d %s", (*size)[0], (*size)[1], *format);
            AVFrame *stills[] = {noise_frame(*format, (*size)[0], (*size)[1], 1),
                                 flat_frame(*format, (*size)[0], (*size)[1], 0, 0, 0)};
            EACH(still, stills)
                CHECK_FRAMES(all_outputs("minterpolate_cuvf=75", &(Frames){{*still, *still}, 2})->at[1], *still, 0);
        }
    }
}

TEST(a_fade_of_flat_frames_is_their_mix)
{
    const Frames in = {{flat_frame("nv12", 40, 24, 60, 100, 140), flat_frame("nv12", 40, 24, 64, 104, 132)}, 2};
    CHECK_FRAMES(all_outputs("minterpolate_cuvf=100:scd=none", &in)->at[1], flat_frame("nv12", 40, 24, 61, 101, 138),
                 0);
}

TEST(a_cut_repeats_the_nearer_frame)
{
    const Frames in = {
        {scene_at(&(MovingScene){"p010", 192, 108}, 0), scene_at(&(MovingScene){"p010", 192, 108, .seed = 1}, 0)}, 2};
    const Frames *out = all_outputs("minterpolate_cuvf=100", &in);
    CHECK_EQUAL(out->count, 5);
    for (int n = 0; n < out->count; n++)
        CHECK_FRAMES(out->at[n], in.at[n > 2], 0);
    static const char *const graphs[] = {"minterpolate_cuvf=50:scd=none", "minterpolate_cuvf=50:scd_threshold=100"};
    EACH(graph, graphs)
        CHECK(difference(all_outputs(*graph, &in)->at[1], in.at[0]).psnr < 35);
}

TEST(options_of_the_stock_search_have_no_effect)
{
    const Frames *in = scene_frames(&(MovingScene){"nv12", 40, 24, {3, 1}}, 2);
    CHECK_FRAMES(all_outputs("minterpolate_cuvf=50:mci:aobmc:bidir:umh:4:8:1", in)->at[1],
                 all_outputs("minterpolate_cuvf=50", in)->at[1], 0);
}

TEST(blend_mixes_by_time_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const size_t mark = resource_mark();
        const Frames in = {{noise_frame(native_format(i), 19, 7, 1), noise_frame(native_format(i), 19, 7, 2)}, 2};
        const Frames *out = all_outputs("minterpolate_cuvf=100:blend:scd=none", frames_on_gpu(&in, NULL));
        CHECK_FRAMES(out->at[1], reference_weighted_sum(in.at, (const double[]){0.75, 0.25}, 2), 1);
        release_since(mark);
    }
}

TEST(the_twin_moves_with_the_same_search)
{
    static const char *const formats[] = {"yuv420p", "yuva444p", "yuv411p", "yuv410p", "yuv440p", "gray"};
    EACH(format, formats) {
        trying("%s", *format);
        const MovingScene scene = {*format, 64, 48, {4, -2}, .coarseness = 2};
        Frames *in = scene_frames(&scene, 3);
        Graph *graph = new_graph();
        Frames out = {0};
        set_variable("CUVF_AUTO_ALWAYS", "1");
        set_variable("CUVF_AUTO", "1");
        clear_log();
        CHECK_OK(graph_open(graph, "minterpolate=50", in->at));
        CHECK(logged("moved to the GPU: minterpolate"));
        CHECK_OK(run_graph(graph, in->at, 1, in->count, &out));
        CHECK_TIMES(&out, "0 1 2");
        for (int c = 0; c < component_count(in->at[0]); c++)
            CHECK_AT_MOST(45, inner_psnr(out.at[1], scene_at(&scene, 0.5), c));
    }
}
