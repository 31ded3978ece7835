#include <string.h>

#include <libavfilter/buffersink.h>

#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/swapped.h"

EXAMPLES({"tpad_cuvf", "start=1:stop=1:stop_mode=clone", .held_frames = 1, .changes_frame_count = true})

DRAWN_VALUES({"!tpad.start", "0|1|2"}, {"!tpad.stop", "0|1|3"}, {"tpad.start_duration", "0.04|0.1"},
             {"tpad.stop_duration", "0.01|0.1"})

KNOWN_DIFFERENCES({"A conversion after `tpad` of full-range video", "tpad=start.*( pc |yuvj)", true})

TWIN_FACTS({"tpad", .is_exact = true})

TEST(colours_and_clones_are_added_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const size_t mark = resource_mark();
        const Frames *in = new_film(native_format(i), 19, 7, 2, 1);
        const AVFrame *plain = filtered("pad_cuvf=40:8:20:0:teal,crop_cuvf=19:7:0:0:exact=1", to_gpu(in->at[0]));
        const Frames *out = all_outputs("tpad_cuvf=1:1:clone:add:color=teal,tpad_cuvf=1:0:add:clone:0:0.08:teal",
                                        frames_on_gpu(in, NULL));
        CHECK_TIMES(out, "0 1 2 3 4 5 6");
        const AVFrame *expected[] = {plain, in->at[0], in->at[0], in->at[1], plain, plain, plain};
        for (int n = 0; n < out->count; n++)
            CHECK_FRAMES(out->at[n], expected[n], 0);
        release_since(mark);
    }
}

TEST(it_equals_the_twin)
{
    static const char *const graphs[] = {"tpad=2",
                                         "tpad=3,tpad=0:1",
                                         "tpad=2:2:clone:color=red",
                                         "tpad=1:2:add:clone",
                                         "tpad=start_duration=0.1:stop_duration=0.13",
                                         "tpad=stop=-1,trim=end_frame=9"};
    const Frames *in = new_film("yuv420p", 19, 7, 3, 1);
    EACH(graph, graphs)
        CHECK(check_swapped("tpad", *graph, in, 0) > in->count);
    CHECK(check_swapped("tpad", "setparams=colorspace=bt709,tpad=1:color=red", new_film("yuv420p10le", 8, 4, 1, 1), 0));
    check_like_twins("tpad=2:2:clone:color=red", in, "nv12", 0);
}

TEST(an_empty_stream_is_padded_with_colour)
{
    AVFrame *frame = new_frame("nv12", 8, 4);
    static const char *const cases[][2] = {{"2:1", "0 1 2"}, {"2:1:add:clone", "0 1"}, {"2:1:clone", ""}};
    EACH(item, cases) {
        trying("%s", (*item)[0]);
        Frames out = {0};
        CHECK_OK(run_graph(opened_graph(text("tpad_cuvf=%s", (*item)[0]), &frame), &frame, 0, 0, &out));
        CHECK_TIMES(&out, (*item)[1]);
        for (int n = 0; n < out.count; n++)
            CHECK_FRAMES(to_host(out.at[n]), flat_frame("nv12", 8, 4, 16, 128, 128), 0);
    }
}

TEST(added_frames_have_the_streams_tags_and_no_captions)
{
    Frames in = {{tag_hdr(flat_frame("p010", 8, 4, 300, 512, 512), AVCOL_TRC_SMPTE2084)}, 1};
    CHECK(av_frame_new_side_data(in.at[0], AV_FRAME_DATA_A53_CC, 3));
    const Frames *out = all_outputs("tpad_cuvf=1:1,tpad_cuvf=1:1:clone:clone", &in);
    CHECK_EQUAL(out->count, 5);
    for (int n = 0; n < out->count; n++) {
        CHECK_EQUAL(out->at[n]->color_trc, AVCOL_TRC_SMPTE2084);
        CHECK_EQUAL(!!av_frame_get_side_data(out->at[n], AV_FRAME_DATA_A53_CC), n == 2);
    }
}

TEST(frames_are_made_only_as_they_are_taken)
{
    static const char *const graphs[] = {"tpad_cuvf=100000", "tpad_cuvf=0:-1", "framerate_cuvf=100000:flags=0"};
    EACH(description, graphs) {
        trying("%s", *description);
        const Frames *in = new_film("nv12", 8, 4, 2, 1);
        Graph *graph = opened_graph(*description, in->at);
        for (int n = 0; n <= in->count; n++)
            CHECK_OK(graph_send(graph, 0, n < in->count ? in->at[n] : NULL));
        for (int n = 0; n < 5; n++)
            CHECK_OK(av_buffersink_get_frame(graph->sinks[0], keep_frame(av_frame_alloc())));
        CHECK(av_buffersink_get_frame_flags(graph->sinks[0], keep_frame(av_frame_alloc()),
                                            AV_BUFFERSINK_FLAG_NO_REQUEST) < 0);
    }
}

TEST(one_decoder_surface_is_kept_at_most)
{
    CHECK_EQUAL(surfaces_held("tpad_cuvf=3:1", 6), 0);
    CHECK_EQUAL(surfaces_held("tpad_cuvf=3:1:clone:clone", 6), 1);
}
