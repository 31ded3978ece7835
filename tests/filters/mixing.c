/* tmix_cuvf and framerate_cuvf. */
#include <string.h>

#include "plugin/frames.h"
#include "tests/auto/twin_cases.h"
#include "tests/reference/gather.h"
#include "tests/support/example.h"
#include "tests/support/swapped.h"

EXAMPLES({"tmix_cuvf", .held_frames = 3},
         {"framerate_cuvf", "fps=50", .held_frames = 2, .changes_frame_count = true, .waits_for_gpu = true})

DRAWN_VALUES({"tmix.frames", "1|2|4|5"}, {"tmix.weights", "1 2 1|-1 3 -1|0.3 0.7|1\\|2"}, {"tmix.planes", "1|3|6|14"},
             {"!framerate.fps", "60|10|50|30000/1001"}, {"framerate.scene", "0.2|50"}, {"framerate.flags", "0|scd"},
             {"framerate.interp_start", "0|100"}, {"framerate.interp_end", "130|255"})

KNOWN_DIFFERENCES({"`tmix` on p010", "tmix.*p010|p010.*tmix"},
                  {"`tmix` after a command, or with `enable`", "then tmix|tmix[^,;]*enable"},
                  {"`framerate` on an odd height",
                   "framerate.* odd |(scale|crop|pad|tile|transpose|fields).*framerate"})

static Frames *noise(const char *format, int width, int height, int count)
{
    Frames *frames = scratch(sizeof(*frames));
    for (; frames->count < count; frames->count++) {
        frames->at[frames->count] = noise_frame(format, width, height, frames->count);
        frame_set_timing(frames->at[frames->count], frames->count, 1);
    }
    return frames;
}

static void check_tmix(const char *options, const Frames *in, const double *weights, int count, int tolerance)
{
    trying("tmix_cuvf=%s on %s", options, av_get_pix_fmt_name(in->at[0]->format));
    const Frames *out = all_outputs(text("tmix_cuvf=%s", options), frames_on_gpu(in, NULL));
    CHECK_EQUAL(out->count, in->count);
    for (int n = 0; n < in->count; n++) {
        AVFrame *window[32];
        for (int i = 0; i < count; i++)
            window[i] = in->at[FFMAX(n - count + 1 + i, 0)];
        CHECK_FRAMES(out->at[n], reference_weighted_sum(window, weights, count), tolerance);
    }
}

TEST(tmix_matches_the_reference_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        const size_t mark = resource_mark();
        const Frames *in = noise(native_format(i), 37, 9, 6);
        check_tmix("4", in, (const double[]){0.25, 0.25, 0.25, 0.25}, 4, 0);
        check_tmix("3:-1 3 -1", in, (const double[]){-1, 3, -1}, 3, 0);
        check_tmix("5:1e-20|3e-20:0", in, (const double[]){1 / 13.0, 3 / 13.0, 3 / 13.0, 3 / 13.0, 3 / 13.0}, 5, 1);
        check_tmix("2:0.3 0.4:1.5", in, (const double[]){0.45, 0.6}, 2, 1);
        release_since(mark);
    }
    check_tmix("2", noise("nv12", 530, 3, 2), (const double[]){0.5, 0.5}, 2, 0);
}

/* From 17 frames on, their list goes to GPU memory. */
TEST(tmix_takes_long_windows)
{
    const Frames *in = noise("yuv420p", 18, 4, 20);
    for (int count = 16; count <= 17; count++) {
        double weights[17];
        for (int i = 0; i < count; i++)
            weights[i] = (i ? 1.0 : 3.0) / (count + 2);
        check_tmix(text("%d:3 1", count), in, weights, count, count == 16);
    }
}

TEST(tmix_takes_other_planes_from_the_oldest_frame)
{
    static const char *const formats[] = {"nv12", "p010", "yuv444p", "bgr0"};
    EACH(format, formats) {
        trying("%s", *format);
        const Frames *in = noise(*format, 19, 5, 2);
        AVFrame *expected = reference_weighted_sum(in->at, (const double[]){0.5, 0.5}, 2);
        for (int c = 0; c < 3; c++) {
            EACH_SAMPLE(expected, c, x, y) {
                if (c != (frame_is_rgb(expected) ? 2 : 1))
                    set_sample(expected, c, x, y, sample(in->at[0], c, x, y));
            }
        }
        CHECK_FRAMES(all_outputs("tmix_cuvf=2:planes=2", frames_on_gpu(in, NULL))->at[1], expected, 0);
    }
}

TEST(tmix_equals_the_twin)
{
    static const char *const formats[] = {"yuv420p", "yuv420p10le", "nv12", "rgb24"};
    static const char *const options[] = {
        "1", "2", "6", "3:1 2 1", "3:-1 2 -1:1", "3:planes=3", "3:1 2 3:enable='mod(n,3)'"};
    EACH(format, formats) {
        const Frames *in = noise(*format, 19, 6, 7);
        EACH(option, options)
            CHECK_EQUAL(check_swapped("tmix", text("tmix=%s", *option), in, 0), in->count);
    }
}

TEST(tmix_takes_commands_and_can_be_switched_off)
{
    const Frames *in = noise("nv12", 19, 5, 3);
    Graph *graph = opened_graph("tmix_cuvf=2:enable='lt(n,2)'", in->at);
    next_output(graph, in->at[0]);
    CHECK_OK(graph_command(graph, "tmix_cuvf", "weights", "2 -1"));
    CHECK(graph_command(graph, "tmix_cuvf", "weights", "5 x") < 0);
    CHECK_FRAMES(next_output(graph, in->at[1]), reference_weighted_sum(in->at, (const double[]){2, -1}, 2), 0);
    CHECK_FRAMES(next_output(graph, in->at[2]), in->at[2], 0);
}

TEST(tmix_refuses_bad_input)
{
    AVFrame *frame = new_frame("nv12", 512, 512);
    check_refused_at_set_up("tmix_cuvf=3:1 2x 1", &frame, "Weight 2, '2x'");
    check_refused_at_set_up("tmix_cuvf=3:1 1 inf", &frame, "Weight 3, 'inf'");
    check_refused_at_set_up("tmix_cuvf=2:1 -1", &frame, "set scale");
    set_variable("CUVF_HELD_MIB", "1");
    check_refused_at_set_up("tmix_cuvf=3", &frame, "CUVF_HELD_MIB");
}

TEST(no_decoder_surface_is_kept)
{
    CHECK_EQUAL(surfaces_held("tmix_cuvf=8", 10), 0);
    CHECK_EQUAL(surfaces_held("framerate_cuvf=60", 5), 0);
}

TEST(framerate_blends_by_time_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const size_t mark = resource_mark();
        const Frames *in = noise(native_format(i), 19, 7, 2);
        const Frames *out = all_outputs("framerate_cuvf=100:flags=0", frames_on_gpu(in, NULL));
        CHECK_TIMES(out, "0 1 2 3 4 5 6 7");
        for (int n = 0; n < out->count; n++) {
            const double share = fmin(n / 4.0, 1);
            CHECK_FRAMES(out->at[n], reference_weighted_sum(in->at, (const double[]){1 - share, share}, 2),
                         frame_depth(in->at[0]) > 8);
        }
        release_since(mark);
    }
}

TEST(framerate_does_not_blend_across_a_cut)
{
    Frames in = {{flat_frame("nv12", 8, 4, 30, 128, 128), flat_frame("nv12", 8, 4, 34, 128, 128),
                  flat_frame("nv12", 8, 4, 200, 128, 128)},
                 3};
    const Frames *out = all_outputs("framerate_cuvf=100", &in);
    static const int levels[] = {30, 31, 32, 33, 34, 34, 34, 200, 200};
    EACH(level, levels)
        CHECK_EQUAL(sample(out->at[level - levels], 0, 0, 0), *level);
}

TEST(framerate_equals_the_twin)
{
    static const char *const graphs[] = {"framerate=60", "framerate=10", "framerate=30000/1001:0:255:100",
                                         "framerate=200:100:130", "framerate=40,tpad=0:1"};
    const Frames *in = new_film("yuv420p", 67, 10, 7, 4);
    EACH(graph, graphs)
        CHECK(check_swapped("framerate", *graph, in, 0));
    CHECK(check_swapped("framerate", "framerate=60", new_film("yuv420p10le", 67, 10, 7, 4), 1));
    CHECK_EQUAL(check_swapped("framerate", "framerate=60", new_film("yuv420p", 8, 4, 1, 1), 0), 1);
    check_like_twins("framerate=60", in, "nv12", 0);
}

TEST(framerate_takes_bad_timestamps_as_the_twin_does)
{
    static const int64_t times[] = {-2, 0, 0, AV_NOPTS_VALUE, 5, 1, 2, 4, 3};
    Frames *in = new_film("yuv420p", 67, 8, FF_ARRAY_ELEMS(times), 4);
    for (int n = 0; n < in->count; n++)
        frame_set_timing(in->at[n], times[n], 1);
    mark_interlaced(in->at[1]);
    CHECK(check_swapped("framerate", "framerate=60", in, 0));
}

TEST(framerate_gives_each_caption_once)
{
    Frames *in = noise("nv12", 8, 4, 5);
    for (int n = 0; n < in->count; n++)
        memcpy(av_frame_new_side_data(in->at[n], AV_FRAME_DATA_A53_CC, 3)->data, (uint8_t[]){0xFC, 'a' + n, 0}, 3);
    static const char *const graphs[] = {"framerate_cuvf=60", "framerate_cuvf=25/2"};
    EACH(graph, graphs) {
        const Frames *out = all_outputs(*graph, in);
        const char *letters = "";
        for (int n = 0; n < out->count; n++) {
            const AVFrameSideData *captions = av_frame_get_side_data(out->at[n], AV_FRAME_DATA_A53_CC);
            for (size_t i = 1; captions && i < captions->size; i += 3)
                letters = text("%s%c", letters, captions->data[i]);
        }
        CHECK(!strcmp(letters, "abcde"));
    }
}
