/* yadif_cuvf and bwdif_cuvf. */
#include <libavfilter/buffersink.h>

#include "plugin/frames.h"
#include "tests/support/example.h"
#include "tests/support/footage.h"

EXAMPLES({"yadif_cuvf", .held_frames = 2}, {"bwdif_cuvf", .held_frames = 2, .changes_frame_count = true})

static const char *const names[] = {"yadif", "bwdif"};

/* Before 9.0, the edges of bwdif differ from one release to the next. The --auto tests follow them there. */
static int margin_for(const char *name)
{
    return LIBAVFILTER_VERSION_MAJOR < 12 && !strcmp(name, "bwdif") ? 6 : 0;
}

static Frames *some_video(const char *format, int width, int height, int count)
{
    return interlaced_from(new_film(format, width, height, 2 * count, 5), true);
}

TEST(every_mode_and_parity_equals_the_twin)
{
    const Frames *video = some_video("yuv420p", 70, 38, 4);
    EACH(name, names) {
        for (int mode = 0; mode < (name == names ? 4 : 2); mode++) {
            for (int parity = -1; parity <= 1; parity++)
                check_like_twins(text("%s=%d:%d", *name, mode, parity), video, "nv12", margin_for(*name));
        }
    }
}

TEST(every_layout_and_size_equals_the_twin)
{
    static const char *const formats[][2] = {
        {"yuv420p", "nv12"}, {"yuv420p", "yuv420p"}, {"yuv420p10", "p010"}, {"yuv444p", "yuv444p"}, {"yuv444p16"}};
    static const int sizes[][2] = {{6, 8}, {33, 31}, {530, 28}};
    EACH(format, formats) {
        EACH(size, sizes) {
            Frames *video = some_video((*format)[0], (*size)[0], (*size)[1], 4);
            /* Noise takes every branch, and overshoots the codes. */
            for (int n = 2; n < video->count; n++)
                video->at[n] = noise_frame((*format)[0], (*size)[0], (*size)[1], n);
            EACH(name, names)
                check_like_twins(text("%s=1", *name), video, (*format)[1], margin_for(*name));
        }
    }
}

TEST(flags_that_change_are_followed_as_by_the_twin)
{
    Frames *video = some_video("yuv420p", 40, 32, 10);
    frame_set_fields(video->at[0], false, false);
    frame_set_fields(video->at[3], true, false);
    frame_set_fields(video->at[4], true, false);
    frame_set_fields(video->at[7], false, false);
    video->at[7]->repeat_pict = 1;
    static const char *const options[] = {"1", "0:deint=interlaced", "1:deint=interlaced",
                                          "1:enable=not(not((n-3)*(n-4)))"};
    EACH(name, names) {
        EACH(option, options)
            check_like_twins(text("%s=%s", *name, *option), video, "nv12", margin_for(*name));
    }
}

TEST(one_frame_is_enough)
{
    EACH(name, names)
        check_like_twins(text("%s=1", *name), some_video("yuv420p", 40, 32, 1), "nv12", margin_for(*name));
}

TEST(each_field_is_shown_halfway_to_the_next_frame)
{
    static const int64_t times[] = {10, 12, 18};
    static const int64_t expected[] = {20, 22, 24, 30, 36, 42};
    Frames *video = frames_on_gpu(some_video("yuv420p", 16, 16, 3), "nv12");
    for (size_t n = 0; n < FF_ARRAY_ELEMS(times); n++)
        video->at[n]->pts = times[n];
    EACH(name, names) {
        AVFilterContext *sink = opened_graph(text("%s_cuvf=1", *name), video->at)->sinks[0];
        CHECK(!av_cmp_q(av_buffersink_get_time_base(sink), (AVRational){1, 50}));
        CHECK(!av_cmp_q(av_buffersink_get_frame_rate(sink), (AVRational){50, 1}));
        const Frames *out = outputs_at_own_times(text("%s_cuvf=1", *name), video);
        CHECK_EQUAL(out->count, 6);
        for (int n = 0; n < out->count; n++)
            CHECK_EQUAL(out->at[n]->pts, expected[n]);
    }
}

TEST(a_missing_timestamp_loses_no_frame_and_invents_no_time)
{
    Frames *video = frames_on_gpu(some_video("yuv420p", 16, 16, 3), "nv12");
    video->at[1]->pts = AV_NOPTS_VALUE;
    EACH(name, names) {
        const Frames *out = outputs_at_own_times(text("%s_cuvf=1", *name), video);
        CHECK_EQUAL(out->count, 6);
        for (int n = 0; n < out->count; n++)
            CHECK(out->at[n]->pts == (n % 4 ? AV_NOPTS_VALUE : n));
    }
}

TEST(a_picture_of_two_rows_gets_one_warning)
{
    EACH(name, names) {
        clear_log();
        CHECK_EQUAL(all_outputs(text("%s_cuvf=1", *name), some_video("yuv420p", 16, 2, 3))->count, 6);
        CHECK(logged("too little to deinterlace") && logged_lines(AV_LOG_WARNING) == 1);
    }
}

TEST(a_change_of_size_starts_afresh)
{
    const Frames *parts[] = {frames_on_gpu(some_video("yuv420p", 32, 24, 3), "nv12"),
                             frames_on_gpu(some_video("yuv420p", 48, 16, 3), "nv12")};
    Frames both = {0};
    for (; both.count < 6; both.count++)
        both.at[both.count] = parts[both.count / 3]->at[both.count % 3];
    EACH(name, names) {
        const char *filter = text("%s_cuvf=1", *name);
        const Frames *out = all_outputs(filter, &both);
        const Frames *alone[] = {all_outputs(filter, parts[0]), all_outputs(filter, parts[1])};
        CHECK_EQUAL(out->count, 12);
        for (int n = 0; n < out->count; n++) {
            CHECK_FRAMES(out->at[n], alone[n / 6]->at[n % 6], 0);
            CHECK_EQUAL(out->at[n]->pts, n);
        }
    }
}
