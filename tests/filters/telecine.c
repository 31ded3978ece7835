/* idet_cuvf, fieldmatch_cuvf and decimate_cuvf. */
#include <libavfilter/buffersink.h>

#include "plugin/frames.h"
#include "plugin/quirks.h"
#include "tests/support/example.h"
#include "tests/support/footage.h"
#include "tests/support/reports.h"

EXAMPLES({"idet_cuvf", .held_frames = 2, .waits_for_gpu = true},
         {"fieldmatch_cuvf", .held_frames = 2, .waits_for_gpu = true},
         {"decimate_cuvf", .held_frames = 5, .changes_frame_count = true, .waits_for_gpu = true})

#define TO_FILM "fieldmatch_cuvf,yadif_cuvf=deint=interlaced,decimate_cuvf"

/* With a cut in the film, and an edit in the video. */
static Frames *edited_video(const char *format, bool top_first)
{
    return telecined_from(new_film(format, 100, 52, 16, 10), top_first, 7);
}

TEST(idet_names_each_kind_of_video)
{
    const Frames *film = new_film("yuv420p", 100, 52, 12, 12);
    const struct {
        const Frames *video;
        const char *verdict;
    } kinds[] = {{interlaced_from(film, true), "tff"}, {interlaced_from(film, false), "bff"}, {film, "progressive"}};
    EACH(kind, kinds) {
        const AVFrame *frame = all_outputs("setfield=prog,idet_cuvf", kind->video)->at[3];
        const AVDictionaryEntry *entry = av_dict_get(frame->metadata, "lavfi.idet.multiple.current_frame", NULL, 0);
        CHECK(entry && !strcmp(entry->value, kind->verdict));
        CHECK_EQUAL(frame_is_interlaced(frame), kind->video != film);
        CHECK(kind->video == film || frame_is_top_first(frame) == (kind == kinds));
    }
}

TEST(idet_reports_as_the_twin)
{
    static const char *const filters[] = {"idet", "idet=1.5:1.1:1.2", "idet=half_life=3",
                                          "idet=analyze_interlaced_flag=4"};
    EACH(filter, filters) {
        check_like_twins(*filter, edited_video("yuv420p", true), "nv12", 0);
        check_like_twins(*filter, edited_video("yuv420p10", false), "p010", 0);
    }
    check_like_twins("idet", interlaced_from(new_film("yuv444p", 531, 9, 8, 8), true), NULL, 0);
    check_like_twins("idet", new_film("yuv420p", 8, 2, 1, 1), "nv12", 0);
}

TEST(fieldmatch_decides_as_the_twin)
{
    static const char *const options[] = {"combdbg=pcnub",
                                          "field=top:mchroma=0",
                                          "order=bff:y0=8:y1=30",
                                          "combmatch=none",
                                          "scthresh=0:combpel=20",
                                          "combdbg=pcn:chroma=1:cthresh=4",
                                          "combdbg=pcn:blockx=32:blocky=8:cthresh=-1"};
    for (int top_first = 0; top_first < 2; top_first++) {
        const Frames *video = edited_video("yuv420p", top_first);
        for (int mode = 0; mode < 6; mode++) {
            check_like_twins(text("fieldmatch=mode=%d:scthresh=0", mode), video, "nv12", 0);
            if (!STOCK_HAS_OLD_INVERSE_TELECINE)
                check_like_twins(text("fieldmatch=mode=%d:combmatch=full", mode), video, "yuv420p", 0);
        }
        EACH(option, options)
            check_like_twins(text("fieldmatch=%s", *option), video, "nv12", 0);
    }
}

TEST(decimate_decides_as_the_twin)
{
    static const char *const filters[] = {"decimate", "decimate=2", "decimate=7:chroma=0",
                                          "decimate=dupthresh=0:scthresh=5", "decimate=blockx=4:blocky=128"};
    EACH(filter, filters) {
        check_like_twins(*filter, all_outputs("fieldmatch", edited_video("yuv420p", true)), "nv12", 0);
        check_like_twins(*filter, edited_video("yuv420p10", true), "p010", 0);
    }
    if (!STOCK_HAS_OLD_INVERSE_TELECINE)
        check_like_twins("decimate=mixed=1", all_outputs("fieldmatch", edited_video("yuv420p", true)), "nv12", 0);
}

TEST(an_edited_dvd_comes_back_as_from_the_twins)
{
    for (int top_first = 0; top_first < 2; top_first++)
        check_like_twins("fieldmatch,yadif=deint=interlaced,decimate", edited_video("yuv420p", top_first), "nv12", 0);
}

TEST(the_film_itself_comes_back_at_its_own_rate)
{
    static const char *const formats[][2] = {{"yuv420p", "nv12"}, {"yuv420p10", "p010"}, {"yuv444p", "yuv444p"}};
    EACH(format, formats) {
        trying("%s", (*format)[1]);
        const Frames *film = new_film((*format)[0], 100, 52, 12, 6);
        const Frames *video = frames_on_gpu(telecined_from(film, true, -1), (*format)[1]);
        const Frames *out = all_outputs(TO_FILM, video);
        CHECK_EQUAL(out->count, film->count);
        for (int n = 0; n < out->count; n++) {
            CHECK_FRAMES(out->at[n], film->at[n], 0);
            CHECK_EQUAL(out->at[n]->pts, n);
        }
        CHECK(!av_cmp_q(av_buffersink_get_time_base(opened_graph(TO_FILM, video->at)->sinks[0]), (AVRational){1, 20}));
    }
}

TEST(a_clean_source_follows_the_decisions_for_the_first_input)
{
    static const char *const names[] = {"fieldmatch", "decimate"};
    const Frames *measured = edited_video("yuv420p", true);
    AVFrame *inputs[GRAPH_MAX_FRAMES];
    for (int n = 0; n < 2 * measured->count; n++) {
        inputs[n] = n % 2 ? noise_frame("yuv420p", 100, 52, n) : measured->at[n / 2];
        frame_set_fields(inputs[n], true, true);
    }
    EACH(name, names) {
        Frames actual = {0};
        Frames expected = {0};
        report_of(text("%s_cuvf=ppsrc=1", *name), inputs, 2, measured->count, &actual);
        report_of(text("%s=ppsrc=1", *name), inputs, 2, measured->count, &expected);
        /* The stock fieldmatch loses the last frame. */
        CHECK_EQUAL(actual.count, name == names ? measured->count : expected.count);
        CHECK(expected.count > 10 && expected.count <= actual.count);
        for (int n = 0; n < expected.count; n++)
            CHECK_FRAMES(to_host(actual.at[n]), expected.at[n], 0);
    }
}

TEST(a_cycle_that_a_change_of_size_cuts_short_keeps_every_frame)
{
    Frames *video = new_film("yuv420p", 48, 40, 3, 3);
    const Frames *later = telecined_from(new_film("yuv420p", 100, 52, 4, 4), true, -1);
    for (int n = 0; n < later->count; n++)
        video->at[video->count++] = later->at[n];
    const Frames *out = all_outputs(TO_FILM, frames_on_gpu(video, "nv12"));
    CHECK_EQUAL(out->count, 3 + 4);
    for (int n = 0; n < out->count; n++)
        CHECK(out->at[n]->pts == n && out->at[n]->width == (n < 3 ? 48 : 100));
}

TEST(bad_options_are_refused)
{
    AVFrame *frame = new_frame("nv12", 64, 64);
    CHECK_REFUSED("decimate_cuvf=blockx=24", frame, "powers of two");
    CHECK_REFUSED("fieldmatch_cuvf=blocky=12", frame, "powers of two");
    CHECK_REFUSED("fieldmatch_cuvf=combpel=257", frame, "only 256 pixels");
}
