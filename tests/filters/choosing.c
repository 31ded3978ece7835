/* thumbnail_cuvf, select_cuvf and mpdecimate_cuvf. */
#include <string.h>

#include "engine/measure/reduction.h"
#include "plugin/frames.h"
#include "plugin/quirks.h"
#include "tests/auto/twin_cases.h"
#include "tests/reference/gather.h"
#include "tests/reference/measure.h"
#include "tests/support/call_counts.h"
#include "tests/support/example.h"
#include "tests/support/reports.h"
#include "tests/support/swapped.h"

EXAMPLES({"thumbnail_cuvf", "n=2", .held_frames = 2, .changes_frame_count = true, .waits_for_gpu = true},
         {"select_cuvf", "expr='1-scene'", .held_frames = 1, .waits_for_gpu = true},
         {"mpdecimate_cuvf", .held_frames = 1, .changes_frame_count = true, .waits_for_gpu = true})

DRAWN_VALUES({"!thumbnail.n", "2|3|5|100"}, {"select.outputs", ""},
             {"!select.expr",
              "gt(scene,0.002)|lt(scene,0.004)|scene+mod(n,2)|gte(t-prev_selected_t,0.08)+not(n)+0*scene"},
             {"mpdecimate.max", "1|2|-2"}, {"!mpdecimate.hi", "768|3000|20000"}, {"!mpdecimate.lo", "320|1000|3000"})

KNOWN_DIFFERENCES({"`thumbnail`, `select` and `mpdecimate` after a twin that rounds", "thumbnail|select|mpdecimate",
                   true},
                  {"`scene` on narrow pictures", "(crop|scale|fields).*(select|framerate)"})

TWIN_FACTS({"thumbnail,select,mpdecimate", .is_exact = true})

/* A digit for each frame: that frame of a pan, which cuts at 6. */
static Frames *story(const char *format, const char *digits)
{
    const Frames *film = new_film(format, 66, 26, 10, 6);
    Frames *frames = scratch(sizeof(*frames));
    for (; digits[frames->count]; frames->count++) {
        AVFrame *frame = frames->at[frames->count] = copy_frame(film->at[digits[frames->count] - '0']);
        frame_set_timing(frame, frames->count, 1);
    }
    return frames;
}

static void check_histograms(const AVFrame *frame)
{
    GpuStream stream;
    GpuBuffer counts = {0};
    Readback back = {0};
    const size_t size = sizeof(uint32_t[3][LEVELS]);
    const Image image = image_of_frame(to_gpu(frame));
    CHECK_OK(gpu_stream_open(&stream, test_device(), 0, NULL));
    CHECK_OK(gpu_begin(&stream));
    CHECK_OK(gpu_buffer_reserve(&stream, &counts, size));
    CHECK_OK(gpu_clear(&stream, counts.address, size));
    CHECK_OK(count_levels(&stream, &image, counts.address));
    CHECK_OK(gpu_end(&stream, gpu_readback_copy(&stream, &back, counts.address, size)));
    CHECK_OK(gpu_readback_wait(&stream, &back));
    uint32_t expected[3][LEVELS] = {0};
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(frame, c, x, y)
            expected[c][sample(frame, c, x, y) >> (frame_depth(frame) - 8)]++;
    }
    const bool is_right = !memcmp(back.bytes, expected, size);
    gpu_readback_free(&stream, &back);
    gpu_buffer_free(&stream, &counts);
    gpu_stream_close(&stream);
    CHECK(is_right);
}

TEST(histograms_count_every_sample_once)
{
    static const char *const formats[] = {"nv12", "yuv420p", "p010", "yuv444p16"};
    static const int sizes[][2] = {{1, 1}, {37, 19}, {2100, 3}, {3, 4200}};
    EACH(format, formats) {
        EACH(size, sizes) {
            trying("%dx%d %s", (*size)[0], (*size)[1], *format);
            if ((*size)[1] < 100 || format == formats)
                check_histograms(noise_frame(*format, (*size)[0], (*size)[1], 1));
        }
        check_histograms(flat_frame(*format, 70, 9, 0, 255, 128));
    }
}

TEST(thumbnail_chooses_as_the_reference_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const size_t mark = resource_mark();
        const Frames *in = story(native_format(i), "90123786");
        const Frames *out = all_outputs("thumbnail_cuvf=5", frames_on_gpu(in, NULL));
        CHECK_EQUAL(out->count, 2);
        CHECK_EQUAL(out->at[0]->pts, reference_most_typical(in->at, 5));
        CHECK_EQUAL(out->at[1]->pts, 5 + reference_most_typical(in->at + 5, 3));
        for (int n = 0; n < out->count; n++)
            CHECK_FRAMES(out->at[n], in->at[out->at[n]->pts], 0);
        release_since(mark);
    }
}

TEST(thumbnail_equals_the_twin)
{
    const Frames *in = story("yuv420p", "90123786541");
    check_like_twins("thumbnail=4", in, "nv12", 0);
    CHECK_EQUAL(check_swapped("thumbnail", "thumbnail=2", in, 0), 6);
    CHECK_EQUAL(check_swapped("thumbnail", "thumbnail=3:enable='lt(mod(n,5),3)*lt(n,8)+eq(n,9)'", in, 0), 7);
    CHECK_EQUAL(check_swapped("thumbnail", "thumbnail", story("rgb24", "90123"), 0), 1);
}

static long waits_for(int frames)
{
    AVFrame *frame = to_gpu(scene_frame("nv12", 16, 8, 1));
    Graph *graph = opened_graph(text("thumbnail_cuvf=%d", frames), &frame);
    const long before = call_counts().waits;
    Frames out = {0};
    CHECK_OK(run_graph(graph, &frame, 0, frames, &out));
    return call_counts().waits - before;
}

TEST(thumbnail_waits_no_more_for_a_longer_batch)
{
    if (!is_emulated())
        skip("needs the emulator");
    CHECK_EQUAL(waits_for(12), waits_for(2));
}

TEST(thumbnail_ends_a_batch_where_the_size_changes)
{
    Frames *in = story("yuv420p", "01234");
    for (int n = 2; n < in->count; n++)
        in->at[n] = scene_frame("yuv420p", 20, 10, n);
    const Frames *out = all_outputs("thumbnail_cuvf=4", in);
    CHECK_EQUAL(out->count, 2);
    CHECK_FRAMES(out->at[0], in->at[0], 0);
    CHECK_FRAMES(out->at[1], in->at[2 + reference_most_typical(in->at + 2, 3)], 0);
}

TEST(thumbnail_keeps_to_the_limit_on_held_frames)
{
    set_variable("CUVF_HELD_MIB", "1");
    Frames in = {{new_frame("nv12", 16, 16), new_frame("nv12", 512, 512)}, 2};
    check_refused_at_set_up("thumbnail_cuvf=4", in.at + 1, "CUVF_HELD_MIB");
    check_refused_at_set_up("thumbnail_cuvf=2147483647", in.at, "CUVF_HELD_MIB");
    clear_log();
    CHECK(run_graph(opened_graph("thumbnail_cuvf=4", in.at), in.at, 1, 2, &(Frames){0}) < 0);
    CHECK(logged("CUVF_HELD_MIB") && logged_lines(AV_LOG_ERROR) == 1);
}

TEST(no_decoder_surface_is_kept)
{
    static const char *const graphs[] = {"thumbnail_cuvf=8", "select_cuvf=scene+1", "mpdecimate_cuvf"};
    EACH(graph, graphs)
        CHECK_EQUAL(surfaces_held(*graph, 10), 0);
}

TEST(scene_scores_match_arithmetic_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const size_t mark = resource_mark();
        const Frames *in = story(native_format(i), "0167");
        const Frames *out = all_outputs("select_cuvf=scene+1:async_depth=2", frames_on_gpu(in, NULL));
        const int components = frame_is_rgb(in->at[0]) ? component_count(in->at[0]) : 1;
        double before = 0;
        for (int n = 0; n < in->count; n++) {
            double error = 0;
            for (int c = 0; n && c < components; c++)
                error += reference_absolute_error(in->at[n], in->at[n - 1], c) / components;
            error /= 100 << (frame_depth(in->at[0]) - 8);
            CHECK_NEAR(strtod(av_dict_get(out->at[n]->metadata, "lavfi.scene_score", NULL, 0)->value, NULL),
                       fmin(1, fmin(error, fabs(error - before))), 1e-6);
            before = error;
        }
        release_since(mark);
    }
}

TEST(select_equals_the_twin)
{
    static const char *const formats[] = {"yuv420p", "yuv420p10le", "rgb24", "rgba", "gray"};
    EACH(format, formats) {
        const Frames *in = story(*format, "0116789");
        CHECK_EQUAL(check_swapped("select", "select=scene+1", in, 0), in->count);
        CHECK(check_swapped("select", "select='gt(scene,0.2)'", in, 0) < in->count);
    }
    check_like_twins("select=scene", story("yuv420p", "0116789"), "nv12", 0);
}

TEST(select_has_the_twins_variables)
{
    static const char *const expressions[] = {"eq(pict_type,I)+eq(pict_type,PICT_TYPE_B)",
                                              "eq(pict_type,S)+eq(pict_type,BI)",
                                              "key",
                                              "eq(interlace_type,TOPFIRST)+eq(interlace_type,BOTTOMFIRST)*n",
                                              "isnan(prev_selected_n)+gte(n-prev_selected_n,3)",
                                              "isnan(prev_selected_t)+gte(t-prev_selected_t,0.2)",
                                              "lt(selected_n,3)*gt(pts-start_pts,2)",
                                              "gt(pts-prev_pts,3)*lt(t-start_t,20*TB)",
                                              "concatdec_select"};
    Frames *in = story("yuv420p", "01234567");
    for (int n = 0; n < in->count; n++) {
        AVFrame *frame = in->at[n];
        frame->pts = 5 + n * (n + 1) / 2;
        frame->pict_type = n;
#if LIBAVUTIL_VERSION_MAJOR >= 59
        frame->flags = n % 3 ? 0 : AV_FRAME_FLAG_KEY;
#else
        AV_NOWARN_DEPRECATED(frame->key_frame = !(n % 3);)
#endif
        frame_set_fields(frame, n % 2, n % 4 == 1);
        CHECK_OK(av_dict_set(&frame->metadata, "lavf.concatdec.start_time", "300000", 0));
        CHECK_OK(av_dict_set(&frame->metadata, "lavf.concatdec.duration", "500000", 0));
    }
    EACH(expression, expressions) {
        const int count = check_swapped("select", text("select='%s+0*scene'", *expression), in, 0);
        CHECK(count > 0 && count < in->count);
    }
}

TEST(select_waits_only_for_scene)
{
    const Frames *in = frames_on_gpu(story("yuv420p", "01234"), NULL);
    Graph *graph = opened_graph("select_cuvf='mod(n,2)'", in->at);
    const long before = call_counts().waits;
    Frames out = {0};
    CHECK_OK(run_graph(graph, in->at, 1, in->count, &out));
    CHECK_EQUAL(call_counts().waits, before);
    CHECK_TIMES(&out, "1 3");
}

TEST(select_refuses_bad_input)
{
    AVFrame *frame = new_frame("nv12", 16, 16);
    check_refused_at_set_up("select_cuvf='gt(scenes,1)'", &frame, "Bad expression expr='gt(scenes,1)'");
    check_refused_at_set_up("select_cuvf=1:2000", &frame, "out of range");
}

static bool drops(AVFrame *first, AVFrame *second, const char *options)
{
    Frames out = {0};
    AVFrame *frames[] = {first, second};
    CHECK_OK(run_graph(opened_graph(text("mpdecimate_cuvf=%s", options), frames), frames, 1, 2, &out));
    return out.count == 1;
}

/* Each limit is tried at the very error that decides, and one below. */
static void check_limits(const char *format, int width, int height, int component)
{
    trying("component %d of %dx%d %s", component, width, height, format);
    const size_t mark = resource_mark();
    const AVFrame *first = noise_frame(format, width, height, 1);
    const AVFrame *other = noise_frame(format, width, height, 2);
    AVFrame *second = copy_frame(first);
    EACH_SAMPLE(second, component, x, y)
        set_sample(second, component, x, y, sample(other, component, x, y));
    const int *errors;
    const int allowed = (component_width(first, component) / 16) * (component_height(first, component) / 16);
    CHECK(reference_block_errors(first, second, component, &errors) > allowed);
    AVFrame *frames[] = {to_gpu(first), to_gpu(second)};
    for (int less = 0; less < 2; less++) {
        CHECK_EQUAL(drops(frames[0], frames[1], text("hi=%d:lo=99999", errors[0] - less)), !less);
        CHECK_EQUAL(drops(frames[0], frames[1], text("hi=99999:lo=%d:frac=1", errors[allowed] - less)), !less);
    }
    release_since(mark);
}

TEST(mpdecimate_measures_as_the_reference)
{
    for (int i = 0; native_format(i); i++)
        check_limits(native_format(i), 67, 35, i % 3);
    static const char *const formats[] = {"nv12", "p010"};
    EACH(format, formats) {
        for (int component = 0; component < 3; component++)
            check_limits(*format, 1030, 50, component);
    }
    check_limits("yuva420p", 40, 20, 3);
}

TEST(mpdecimate_equals_the_twin)
{
    static const char *const options[] = {"max=0",
                                          "max=2",
                                          "max=-3",
                                          "hi=5000:lo=5000",
                                          "hi=5000:lo=5000:max=1",
                                          "keep=2",
                                          "keep=1:max=2",
                                          "keep=1:hi=5000:lo=5000"};
    const Frames *in = story("yuv420p", "00000122223456666");
    EACH(option, options) {
        if (STOCK_PRINTS_KEEP_COUNT || !strstr(*option, "keep"))
            CHECK(check_swapped("mpdecimate", text("mpdecimate=%s", *option), in, 0) < in->count);
    }
    check_like_twins("mpdecimate", in, "nv12", 0);
}

TEST(mpdecimate_keeps_to_its_limits)
{
    const Frames *in = story("yuv420p", "00000066");
    CHECK_TIMES(all_outputs("mpdecimate_cuvf", in), "0 6");
    CHECK_TIMES(all_outputs("mpdecimate_cuvf=max=2", in), "0 3 6");
    CHECK_TIMES(all_outputs("mpdecimate_cuvf=max=-3", in), "0 1 3 4 6 7");
    CHECK_TIMES(all_outputs("mpdecimate_cuvf=keep=2", in), "0 1 2 6 7");
}
