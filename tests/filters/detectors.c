/* cropdetect_cuvf, scdet_cuvf, blackdetect_cuvf and freezedetect_cuvf. */
#include <libavutil/avstring.h>
#include <libavutil/opt.h>

#include "engine/measure/report.h"
#include "tests/auto/twin_cases.h"
#include "tests/reference/measure.h"
#include "tests/support/example.h"
#include "tests/support/reports.h"

EXAMPLES({"cropdetect_cuvf", .waits_for_gpu = true}, {"scdet_cuvf", .held_frames = 1, .waits_for_gpu = true},
         {"blackdetect_cuvf", .waits_for_gpu = true},
         {"freezedetect_cuvf", "async_depth=2", .held_frames = 3, .waits_for_gpu = true})

DRAWN_VALUES({"blackdetect.d", "0|0.08"}, {"blackdetect.pixel_black_th", "0.5|0.9"}, {"freezedetect.n", "0.2|0.001"},
             {"!freezedetect.d", "0.04|0.12"})

TWIN_FACTS({"psnr,ssim,cropdetect,scdet,blackdetect,freezedetect", .is_exact = true})

#define WIDTH 90
#define HEIGHT 50

/* A letter for each frame: a scene, _ for black, and a digit for scene a with that many steps of drift. */
#define STORY "aab___cc123456789d1d1_____"
#define FRAMES ((int)sizeof(STORY) - 1)

static void paint(AVFrame *frame, int left, int top, int right, int bottom, int code)
{
    for (int c = 0; c < (frame_is_rgb(frame) ? 3 : 1); c++) {
        for (int y = top; y < bottom; y++) {
            for (int x = left; x < right; x++)
                set_sample(frame, c, x, y, code);
        }
    }
}

/* Each scene has borders of its own, with a stray bright line in two of them. */
static AVFrame *shot(const char *format, char letter)
{
    const int drift = av_isdigit(letter) ? letter - '0' : 0;
    const int scene = drift ? 0 : letter - 'a';
    AVFrame *frame = scene_frame(format, WIDTH, HEIGHT, scene);
    const int unit = 1 << (frame_depth(frame) - 8);
    if (letter == '_') {
        paint(frame, 0, 0, WIDTH, HEIGHT, 16 * unit);
        return frame;
    }
    paint(frame, 0, 0, 13 - 3 * scene, HEIGHT, 16 * unit);
    paint(frame, WIDTH - 9 - scene, 0, WIDTH, HEIGHT, 17 * unit);
    paint(frame, 0, 0, WIDTH, 7 + scene, 15 * unit);
    paint(frame, 0, HEIGHT - 11 + 2 * scene, WIDTH, HEIGHT, 16 * unit);
    paint(frame, 0, 2, WIDTH, 3, 60 * unit);
    paint(frame, WIDTH - 4, 0, WIDTH - 3, HEIGHT, 60 * unit);
    paint(frame, 30, 20, 30 + drift, 24, 250 * unit);
    return frame;
}

static AVFrame **story_in(const char *format)
{
    AVFrame **frames = scratch(sizeof(AVFrame *[FRAMES]));
    for (int n = 0; n < FRAMES; n++)
        frames[n] = n && STORY[n] == STORY[n - 1] ? frames[n - 1] : shot(format, STORY[n]);
    return frames;
}

static bool has_option(const char *filter, const char *option, int flags)
{
    const AVClass *class = avfilter_get_by_name(filter)->priv_class;
    return av_opt_find(&class, option, NULL, flags, AV_OPT_SEARCH_FAKE_OBJ);
}

/* The limit is reported since it became a command, in FFmpeg 6.0. */
static const char *as_this_twin_has_it(const char *report)
{
    static const char *const labels[][2] = {{"lavfi.cropdetect.limit=", "\n"}, {"limit:", " "}};
    char *result = (char *)text("%s", report);
    EACH(label, labels) {
        for (char *at = result;
             !has_option("cropdetect", "limit", AV_OPT_FLAG_RUNTIME_PARAM) && (at = strstr(at, (*label)[0]));) {
            const char *rest = strstr(at, (*label)[1]) + 1;
            memmove(at, rest, strlen(rest) + 1);
        }
    }
    return result;
}

typedef struct Setting {
    const char *twin, *options;
    const char *event; /* in the report, to show that the story has something to detect */
} Setting;

static void check_against_twin(const Setting *setting, AVFrame **ours, AVFrame **twins, int depth)
{
    trying("%s=%s on %s at depth %d", setting->twin, setting->options, av_get_pix_fmt_name(ours[0]->format), depth);
    const char *actual =
        report_of(text("%s_cuvf=%s:async_depth=%d", setting->twin, setting->options, depth), ours, 1, FRAMES, NULL);
    CHECK(strstr(actual, setting->event));
    CHECK_REPORTS(as_this_twin_has_it(actual),
                  report_of(text("%s=%s", setting->twin, setting->options), twins, 1, FRAMES, NULL), 0);
}

TEST(reports_are_the_twins_in_every_kind_of_format)
{
    static const Setting settings[] = {{"cropdetect", "reset=3", "crop="},
                                       {"scdet", "t=5", "scd.time"},
                                       {"blackdetect", "d=0.1", "black_duration"},
                                       {"freezedetect", "d=0.08", "freeze_end"}};
    /* Ours, and the twin's. */
    static const char *const formats[][2] = {{"nv12", "yuv420p"},    {"p010", "yuv420p10"}, {"yuv444p12", "yuv444p12"},
                                             {"yuv422p", "yuv422p"}, {"gray", "gray"},      {"bgr0", "rgb24"}};
    EACH(format, formats) {
        const size_t mark = resource_mark();
        AVFrame **ours = story_in((*format)[0]);
        AVFrame **twins = story_in((*format)[1]);
        EACH(setting, settings)
            check_against_twin(setting, ours, twins, 1);
        release_since(mark);
    }
}

TEST(options_mean_what_the_twins_do_at_any_depth)
{
    static const Setting settings[] = {
        {"cropdetect", "round=16", "crop="},
        {"cropdetect", "66:2:1:0", "crop="},
        {"cropdetect", "limit=0.3:round=3:reset_count=2:skip=1", "crop="},
        {"cropdetect", "round=0:reset=1:max_outliers=1", "crop="},
        {"cropdetect", "limit=65535:round=4:reset=4:enable=gt(n\\,5)", "w:-88"},
        {"scdet", "threshold=0.01", "scd.time"},
        {"scdet", "t=3:sc_pass=1", "scd.time"},
        {"blackdetect", "d=0.15", "black_duration:0.16"},
        {"blackdetect", "d=0:pic_th=0.5:pix_th=0.002", "black_end"},
        {"freezedetect", "n=0:d=0", "freeze_end"},
        {"freezedetect", "n=0.0008:d=0.1", "freeze_end"},
        {"freezedetect", "noise=0.02:duration=200ms", "freeze_end"},
    };
    AVFrame **ours = story_in("p010");
    AVFrame **twins = story_in("yuv420p10");
    EACH(setting, settings)
        check_against_twin(setting, ours, twins, setting == settings ? 16 : 2 + (int)(setting - settings) % 3);
}

/* Every sample at the threshold, and then every one a code above it. */
TEST(thresholds_are_exact_at_every_depth)
{
    static const struct {
        const char *format;
        enum AVColorRange range;
        int black, border;
    } cases[] = {{"nv12", AVCOL_RANGE_MPEG, 37, 24},
                 {"nv12", AVCOL_RANGE_JPEG, 25, 24},
                 {"p010", AVCOL_RANGE_MPEG, 151, 96},
                 {"p010", AVCOL_RANGE_JPEG, 102, 96},
                 {"p016", AVCOL_RANGE_MPEG, 9702, 6168}};
    EACH(item, cases) {
        for (int above = 0; above < 2; above++) {
            trying("%s, %d above", item->format, above);
            AVFrame *frame = flat_frame(item->format, 37, 19, item->black + above, 0, 0);
            frame = to_gpu(tag_sdr(frame, AVCOL_SPC_BT709, item->range));
            CHECK_EQUAL(!strstr(report_of("blackdetect_cuvf=pic_th=1", &frame, 0, 1, NULL), "black_start"), above);
            frame = to_gpu(flat_frame(item->format, 37, 19, item->border + above, 0, 0));
            const char *report = report_of("cropdetect_cuvf=skip=0", &frame, 0, 1, NULL);
            CHECK(strstr(report, above ? "x1:0 x2:36 y1:0 y2:18 " : "x1:36 x2:0 y1:18 y2:0 "));
        }
    }
}

TEST(every_black_sample_is_counted)
{
    AVFrame *frame = noise_frame("nv12", 4133, 5, 1);
    for (int threshold = 0; threshold < 256; threshold += 51) {
        double black = 0;
        EACH_SAMPLE(frame, 0, x, y)
            black += sample(frame, 0, x, y) <= threshold;
        AVFrame *input = to_gpu(tag_sdr(frame, AVCOL_SPC_BT709, AVCOL_RANGE_JPEG));
        for (int more = 0; more < 2 && black + more <= 4133 * 5; more++) {
            const char *graph = text("blackdetect_cuvf=pix_th=%.6f:pic_th=%.12f", FFMIN((threshold + 0.5) / 255, 1),
                                     (black + more - 0.5) / (4133 * 5));
            trying("%s", graph);
            CHECK_EQUAL(!strstr(report_of(graph, &input, 0, 1, NULL), "black_start"), more);
        }
    }
}

TEST(alpha_is_looked_at_on_request)
{
    AVFrame *frames[] = {flat_frame("yuva420p", 20, 10, 200, 128, 128), flat_frame("yuva420p", 20, 10, 16, 128, 128)};
    EACH_SAMPLE(frames[0], 3, x, y) {
        set_sample(frames[0], 3, x, y, 25);
        set_sample(frames[1], 3, x, y, 26);
    }
    CHECK(strstr(report_of("blackdetect_cuvf=d=0:alpha=1", frames, 1, 2, NULL), "black_start:0 black_end:0.04 "));
    AVFrame *opaque = flat_frame("nv12", 20, 10, 16, 128, 128);
    CHECK(!strstr(report_of("blackdetect_cuvf=alpha=1", &opaque, 0, 1, NULL), "black_start"));
}

TEST(borders_are_found_on_long_sides)
{
    static const struct {
        const char *format;
        int width, height;
    } cases[] = {{"nv12", 4230, 12}, {"p010", 2110, 12}, {"nv12", 12, 2100}};
    EACH(item, cases) {
        AVFrame *frame = flat_frame(item->format, item->width, item->height, 0, 0, 0);
        paint(frame, item->width - 9, item->height - 7, item->width - 2, item->height - 3,
              (1 << frame_depth(frame)) - 1);
        frame = to_gpu(frame);
        /* A long line's mean rounds down to 0, so only the short lines are bright. */
        const char *report = report_of("cropdetect_cuvf=skip=0:limit=3", &frame, 0, 1, NULL);
        const bool wide = item->width > item->height;
        CHECK_EQUAL(reported(report, "x1:"), item->width - (wide ? 9 : 1));
        CHECK_EQUAL(reported(report, "x2:"), wide ? item->width - 3 : 0);
        CHECK_EQUAL(reported(report, "y1:"), item->height - (wide ? 1 : 7));
        CHECK_EQUAL(reported(report, "y2:"), wide ? 0 : item->height - 4);
    }
}

TEST(differences_match_the_reference)
{
    static const char *const formats[] = {"nv12", "p010", "p016"};
    EACH(format, formats) {
        AVFrame *a = noise_frame(*format, 2101, 7, 1);
        AVFrame *b = noise_frame(*format, 2101, 7, 2);
        const char *report = report_of("scdet_cuvf", (AVFrame *[]){to_gpu(a), to_gpu(b)}, 1, 2, NULL);
        CHECK_NEAR(reported(strstr(report, "frame 1"), "mafd="),
                   ldexp(100 * reference_absolute_error(a, b, 0), -frame_depth(a)), 0.0005);
    }
}

TEST(frames_are_held_back_only_as_far_as_async_depth_asks)
{
    static const char *const names[] = {"cropdetect", "scdet", "blackdetect", "freezedetect"};
    AVFrame *frame = to_gpu(shot("nv12", 'a'));
    EACH(name, names) {
        for (int depth = 1; depth <= 3; depth += 2) {
            Graph *graph = new_graph();
            Frames out = {0};
            CHECK_OK(graph_open(graph, text(depth == 1 ? "%s_cuvf" : "%s_cuvf=async_depth=3", *name), &frame));
            for (int n = 0; n < 5; n++) {
                frame->pts = n;
                CHECK_OK(graph_send(graph, 0, frame));
                CHECK_OK(graph_collect(graph, 0, &out));
                CHECK_EQUAL(out.count, FFMAX(n + 2 - depth, 0));
            }
            CHECK(out.at[0]->data[0] == frame->data[0]);
        }
    }
}

TEST(a_graph_freed_early_still_reports_its_last_frames)
{
    AVFrame *frame = to_gpu(shot("nv12", '_'));
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, "blackdetect_cuvf=d=0:async_depth=4", &frame));
    for (frame->pts = 0; frame->pts < 3; frame->pts++) {
        CHECK_OK(graph_send(graph, 0, frame));
        CHECK_OK(graph_collect(graph, 0, scratch(sizeof(Frames))));
    }
    graph_close(graph);
    CHECK(logged("black_start:0 black_end:0.08 "));
}

TEST(a_new_size_starts_afresh)
{
    AVFrame *small = to_gpu(flat_frame("nv12", 32, 16, 90, 128, 128));
    AVFrame *large = to_gpu(flat_frame("nv12", 64, 48, 200, 128, 128));
    AVFrame *frames[] = {large, large, small, small};
    Frames out = {0};
    const char *report = report_of("cropdetect_cuvf=skip=0:async_depth=3,scdet_cuvf=async_depth=2,"
                                   "freezedetect_cuvf=d=0.08:async_depth=4",
                                   frames, 1, 4, &out);
    CHECK(out.count == 4 && out.at[1]->width == 64 && out.at[2]->width == 32);
    CHECK(strstr(report, "t:0.040000 limit:0.094118 crop=64:48:0:0"));
    CHECK(strstr(report, "t:0.080000 limit:0.094118 crop=32:16:0:0"));
    CHECK(strstr(report, "freeze_end: 0.08"));
    CHECK(!strstr(report, "scd.time"));
}

TEST(a_new_limit_applies_from_the_next_frame)
{
    AVFrame *frame = to_gpu(flat_frame("nv12", 32, 16, 40, 128, 128));
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "cropdetect_cuvf=skip=0:reset=100:async_depth=4", &frame));
    frame->pts = -1;
    CHECK_OK(graph_send(graph, 0, frame));
    CHECK_OK(graph_collect(graph, 0, &out));
    CHECK_OK(graph_command(graph, "cropdetect_cuvf", "limit", "50"));
    CHECK_OK(run_graph(graph, &frame, 0, 1, &out));
    CHECK(logged("limit:0.094118 crop=32:16:0:0"));
    CHECK(logged("limit:50.000000 crop=-16:0:"));
}

/* As in FFmpeg 9.0. In 5.1 the score had to be above it. */
TEST(a_score_at_the_threshold_is_a_scene_change)
{
    AVFrame *frames[] = {flat_frame("nv12", 8, 8, 64, 128, 128), flat_frame("nv12", 8, 8, 128, 128, 128)};
    CHECK(strstr(report_of("scdet_cuvf=25", frames, 1, 2, NULL), "lavfi.scd.score: 25.000, lavfi.scd.time: 0.04\n"));
}

TEST(motion_vectors_are_refused)
{
    CHECK_REFUSED("cropdetect_cuvf=mode=mvedges", new_frame("nv12", 16, 16), "mode=mvedges is not supported");
}

static void check_number(AVFrame *frame, double value, int decimals)
{
    char expected[64];
    snprintf(expected, sizeof(expected), "%.*f", decimals, value);
    CHECK_OK(set_number(frame, "key", value, decimals));
    CHECK_REPORTS(av_dict_get(frame->metadata, "key", NULL, 0)->value, expected, 0);
}

TEST(numbers_are_written_as_printf_writes_them)
{
    static const double edges[] = {0, -0.0, -88, 0.5, 2.5, 0.0005, 0.9999995, 0.0078125, 4294836225.0, 1e18, INFINITY};
    AVFrame *frame = new_frame("gray", 1, 1);
    for (int decimals = 0; decimals <= 6; decimals += 3) {
        EACH(edge, edges)
            check_number(frame, *edge, decimals);
        for (int i = 0; i < 3000; i++) {
            check_number(frame, (i + 0.5) / pow(10, decimals), decimals);
            check_number(frame, ldexp(sin(i), i % 50 - 20), decimals);
        }
    }
}

TEST(times_keep_their_digits)
{
    static const struct {
        int64_t time;
        const char *text;
    } cases[] = {{0, "0"},      {1, "0.0333333"}, {-1, "-0.0333333"},       {31, "1.033333"},
                 {3000, "100"}, {3015, "100.5"},  {432001, "14400.033333"}, {AV_NOPTS_VALUE, "NOPTS"}};
    EACH(item, cases)
        CHECK_REPORTS(time_text(item->time, (AVRational){1, 30}).text, item->text, 0);
}
