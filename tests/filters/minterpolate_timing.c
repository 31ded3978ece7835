/* Which frames minterpolate_cuvf makes, and when. */
#include <string.h>

#include <libavfilter/buffersink.h>
#include <libavutil/avstring.h>

#include "plugin/frames.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/swapped.h"

DRAWN_VALUES({"!minterpolate.fps", "60|10|50|30000/1001"}, {"!minterpolate.mi_mode", "dup|blend|blend|mci"},
             {"minterpolate.search_param", "4|16"}, {"minterpolate.scd_threshold", "0|0.2|50"})

KNOWN_DIFFERENCES({"`minterpolate` with `mci`", "mi_mode='?mci"})

static Frames *film_at(const int64_t *times, int count)
{
    Frames *film = new_film("yuv420p", 64, 32, count, 4);
    for (int n = 0; n < count; n++)
        frame_set_timing(film->at[n], times[n], 1);
    return film;
}
#define FILM_AT(...) film_at((const int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

TEST(dup_and_blend_equal_the_twin)
{
    static const char *const options[] = {
        "60:dup", "10:dup", "60:blend", "30000/1001:blend:scd=none", "25:blend", "200:blend:scd_threshold=0.5"};
    const Frames *in = FILM_AT(0, 1, 2, 3, 4, 5, 6, 7);
    EACH(option, options) {
        CHECK(check_swapped("minterpolate", text("minterpolate=%s", *option), in, 0));
        const Frames *stock = all_outputs(text("minterpolate=%s", *option), in);
        const Frames *named = all_outputs(text("minterpolate_cuvf=%s", *option), frames_on_gpu(in, "nv12"));
        CHECK_TIMES(named, times_of(stock));
        for (int n = 0; n < stock->count; n++)
            CHECK_FRAMES(named->at[n], stock->at[n], 0);
    }
}

TEST(gaps_and_bad_timestamps_give_the_times_of_the_twin)
{
    const Frames *films[] = {FILM_AT(-3, -2, 0, 7, 8, 9), FILM_AT(1001, 1002, 1002, 1003, 1005, 1006),
                             FILM_AT(4, 5, 6, 7, 1, 2, 3, 4), FILM_AT(0), FILM_AT(0, 1)};
    EACH(film, films)
        check_swapped("minterpolate", "minterpolate=60:blend", *film, 0);
    for (int i = 0; i < 2; i++) {
        check_swapped("minterpolate", "minterpolate=60", films[i], 255);
        CHECK_TIMES(outputs_at_own_times("minterpolate_cuvf=60", films[i]),
                    times_of(outputs_at_own_times("minterpolate=60", films[i])));
    }
}

TEST(one_or_two_frames_come_out)
{
    const Frames *one = FILM_AT(2);
    const Frames *out = outputs_at_own_times("minterpolate_cuvf=60", one);
    CHECK_TIMES(out, "5");
    CHECK_FRAMES(to_host(out->at[0]), one->at[0], 0);
    CHECK_TIMES(outputs_at_own_times("minterpolate_cuvf=50", FILM_AT(0, 1)), "0 1 2");
    CHECK_TIMES(outputs_at_own_times("minterpolate_cuvf=1", FILM_AT(15, 16)), "1");
}

TEST(time_may_go_back_or_be_missing)
{
    CHECK_TIMES(outputs_at_own_times("minterpolate_cuvf=50", FILM_AT(8, 9, 1, 2, 3)), "16 17 18 2 3 4");
    CHECK_TIMES(outputs_at_own_times("minterpolate_cuvf=50", FILM_AT(0, 1, AV_NOPTS_VALUE, 3, 4, 5)),
                text("0 1 2 %" PRId64 " 3 4 5 6 7 8", AV_NOPTS_VALUE));
}

TEST(a_change_of_size_loses_no_frame)
{
    Frames *in = FILM_AT(0, 1, 2, 3, 4, 5);
    for (int n = 3; n < in->count; n++)
        frame_set_timing(in->at[n] = scene_frame("yuv420p", 90, 50, 1), n, 1);
    const Frames *out = outputs_at_own_times("minterpolate_cuvf=50", frames_on_gpu(in, NULL));
    CHECK_TIMES(out, "0 1 2 3 4 5 6 7 8");
    CHECK_FRAMES(to_host(out->at[4]), in->at[2], 0);
    CHECK_FRAMES(to_host(out->at[7]), in->at[3], 0);
}

static int count_outputs(const char *description, const Frames *in)
{
    Graph *graph = opened_graph(description, in->at);
    AVFrame *frame = keep_frame(av_frame_alloc());
    int count = 0;
    for (int n = 0; n <= in->count; n++) {
        int status = graph_send(graph, 0, n < in->count ? in->at[n] : NULL);
        for (; status >= 0 && (status = av_buffersink_get_frame(graph->sinks[0], frame)) >= 0; count++)
            av_frame_unref(frame);
        if (status != AVERROR(EAGAIN) && status != AVERROR_EOF)
            return -count;
    }
    return count;
}

TEST(more_than_a_thousand_frames_from_a_pair_are_refused)
{
    CHECK_EQUAL(count_outputs("minterpolate_cuvf=25:dup", FILM_AT(0, 1000, 2000, 2001)), 2001);
    const Frames *films[] = {FILM_AT(0, 1, 1002, 1003), FILM_AT(0, 1, INT64_MAX - 1, INT64_MAX)};
    EACH(film, films) {
        clear_log();
        CHECK_EQUAL(count_outputs("minterpolate_cuvf=25", *film), -2);
        CHECK(logged("The gap up to frame 2") && logged("the limit is 1000"));
        CHECK_EQUAL(logged_lines(AV_LOG_ERROR), 1);
    }
}

TEST(no_decoder_surface_is_kept)
{
    CHECK_EQUAL(surfaces_held("minterpolate_cuvf=60", 5), 0);
}

TEST(each_caption_goes_out_once)
{
    const Frames *in = FILM_AT(0, 1, 2, 3, 4, 5);
    for (int n = 0; n < in->count - 1; n++)
        memcpy(av_frame_new_side_data(in->at[n], AV_FRAME_DATA_A53_CC, 3)->data, (uint8_t[]){0xFC, 'a' + n, 0}, 3);
    static const char *const graphs[] = {"minterpolate_cuvf=60:dup", "minterpolate_cuvf=25/2", "minterpolate=50:blend"};
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", "1");
    EACH(graph, graphs) {
        trying("%s", *graph);
        const Frames *out = all_outputs(*graph, in);
        char letters[32] = "";
        for (int n = 0; n < out->count; n++) {
            const AVFrameSideData *captions = av_frame_get_side_data(out->at[n], AV_FRAME_DATA_A53_CC);
            for (size_t i = 1; captions && i < captions->size; i += 3)
                av_strlcatf(letters, sizeof(letters), "%c", captions->data[i]);
        }
        CHECK(!strcmp(letters, "abcde"));
    }
}
