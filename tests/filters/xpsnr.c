/* xpsnr_cuvf. */
#include "tests/reference/xpsnr.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/reports.h"

EXAMPLES({"xpsnr_cuvf", .inputs = 2, .held_frames = 1, .waits_for_gpu = true})

TWIN_FACTS({"xpsnr", .is_exact = true})

#define FRAMES 4
#define REFERENCE_TOLERANCE 0.00002 /* metadata is in single precision */
#define TWIN_TOLERANCE 0.00011      /* the last digit of the summary */

typedef struct Shape {
    const char *format;
    int width, height;
} Shape;

static uint32_t scrambled(uint32_t value)
{
    value = (value ^ value >> 15) * 0x2C1B3C6D;
    value = (value ^ value >> 12) * 0x297A2D39;
    return value ^ value >> 15;
}

/* Patches from flat and still to full of moving noise, so that weights differ widely and reach their limit. A copy has
 * errors of another size in each component. */
static AVFrame *patchwork(const Shape *shape, int number, bool is_copy)
{
    AVFrame *frame = new_frame(shape->format, shape->width, shape->height);
    const int highest = (1 << frame_depth(frame)) - 1;
    const int patch = 5 + (shape->width + shape->height) / 23;
    for (int c = 0; c < component_count(frame); c++) {
        EACH_SAMPLE(frame, c, x, y) {
            const uint32_t kind = scrambled((y / patch * 4096 + x / patch) * 4 + c);
            const uint32_t place = (y * 16384 + x) * 4 + c;
            const uint32_t grain = scrambled(place + (kind & 16 ? number * 0x9E3779B9 : 0));
            const int spread = (highest >> (c + kind % 10)) + 1;
            const int error = (int)(scrambled(place * 7 + number) % 9) - 4;
            const int value = (highest - spread + 1) / 2 + (int)(grain % spread);
            set_sample(frame, c, x, y, av_clip(value + is_copy * error * (c + 1) * (highest / 255), 0, highest));
        }
    }
    return frame;
}

/* Originals and copies in turn. */
static AVFrame **pairs_of(const Shape *shape, int count)
{
    AVFrame **frames = scratch(sizeof(AVFrame * [2 * FRAMES]));
    for (int i = 0; i < 2 * count; i++)
        frames[i] = patchwork(shape, i / 2, i % 2);
    return frames;
}

static const char *at_rate(int rate, const char *filter)
{
    return text("settb=1/%d,setpts=N,fps=%d[a];settb=1/%d,setpts=N,fps=%d[b];[a][b]%s", rate, rate, rate, rate, filter);
}

static void check_frame(const char *report, const AVFrame *const originals[3], const AVFrame *copy, int order)
{
    double expected[3];
    reference_xpsnr(originals, copy, order, expected);
    for (int c = 0; c < FFMIN(component_count(copy), 3); c++) {
        const double actual = reported(report, text("xpsnr.%c=", (frame_is_rgb(copy) ? "rgb" : "yuv")[c]));
        if (actual != expected[c])
            CHECK_NEAR(actual, expected[c], REFERENCE_TOLERANCE);
    }
}

/* Checks the frames from `first` on. */
static void check_against_reference(const Shape *shape, int rate, int first, int count)
{
    trying("%dx%d %s at %d", shape->width, shape->height, shape->format, rate);
    const size_t mark = resource_mark();
    AVFrame **frames = pairs_of(shape, count);
    const char *report = report_of(at_rate(rate, "xpsnr_cuvf"), frames, 2, count, NULL);
    for (ptrdiff_t n = first; n < count; n++) {
        const AVFrame *originals[] = {frames[2 * n], n ? frames[2 * n - 2] : NULL, n > 1 ? frames[2 * n - 4] : NULL};
        check_frame(strstr(report, text("frame %td\n", n)), originals, frames[2 * n + 1], rate < 32 ? 1 : 2);
    }
    release_since(mark);
}

static void check_against_twin(const Shape *shape, int rate, int count)
{
    trying("%dx%d %s at %d", shape->width, shape->height, shape->format, rate);
    const size_t mark = resource_mark();
    AVFrame **frames = pairs_of(shape, count);
    const char *actual = report_of(at_rate(rate, "xpsnr_cuvf"), frames, 2, count, NULL);
    CHECK(strstr(actual, "XPSNR  "));
    CHECK_REPORTS(actual, report_of(at_rate(rate, "xpsnr"), frames, 2, count, NULL), TWIN_TOLERANCE);
    release_since(mark);
}

TEST(every_format_matches_the_reference)
{
    for (int i = 0; native_format(i); i++)
        check_against_reference(&(Shape){native_format(i), 75, 43}, i % 2 ? 31 : 32, 0, FRAMES);
}

/* No weights; slivers; a single column and row of blocks; blocks that cut vectors; no smoothing. */
TEST(sizes_match_the_reference)
{
    static const Shape shapes[] = {{"nv12", 1, 1},   {"nv12", 46, 44},  {"yuv420p", 45, 45},   {"nv12", 4, 600},
                                   {"p010", 600, 3}, {"gray", 2, 1100}, {"yuv420p", 321, 181}, {"nv12", 642, 481}};
    EACH(shape, shapes)
        check_against_reference(shape, 25, 0, 2);
}

/* Blocks are 68 a side here. The last column is 13, 2 and 15 wide, and the last row 3, 2 and 1 high. */
TEST(halved_pictures_match_the_reference)
{
    check_against_reference(&(Shape){"nv12", 2053, 1159}, 60, 2, 3);
    check_against_reference(&(Shape){"gray16", 2042, 1158}, 25, 1, 2);
    check_against_reference(&(Shape){"gray", 2055, 1157}, 25, 0, 1);
}

/* The twin reads deep samples rightly only where rows have no padding. */
TEST(reports_are_the_twins)
{
    static const Shape shapes[] = {{"yuv420p", 75, 43}, {"yuv420p", 321, 181},  {"yuv420p", 600, 4},
                                   {"yuv422p", 90, 50}, {"yuva420p", 90, 50},   {"gray", 89, 49},
                                   {"gbrp", 90, 50},    {"yuv420p10", 128, 50}, {"yuv444p12", 128, 50},
                                   {"gbrp10", 128, 50}, {"yuv411p", 91, 50},    {"yuv410p", 91, 50},
                                   {"yuv440p", 90, 51}};
    require_filter("xpsnr");
    EACH(shape, shapes)
        check_against_twin(shape, (shape - shapes) % 2 ? 31 : 32, FRAMES);
    check_against_twin(&(Shape){"yuv420p", 642, 481}, 25, 2);
    check_against_twin(&(Shape){"gray", 2054, 1160}, 60, 3);
}

TEST(stats_files_are_the_twins)
{
    static const Shape shapes[] = {{"yuv420p", 90, 50}, {"gbrp", 90, 50}, {"gray", 90, 50}};
    require_filter("xpsnr");
    const char *ours = temporary_file("ours.log", "old", 3);
    const char *twins = temporary_file("twins.log", "old", 3);
    EACH(shape, shapes) {
        trying("%s", shape->format);
        AVFrame **frames = pairs_of(shape, FRAMES);
        frames[3] = frames[2];
        report_of(text("xpsnr_cuvf=%s:async_depth=3", ours), frames, 2, FRAMES, NULL);
        report_of(text("xpsnr=%s", twins), frames, 2, FRAMES, NULL);
        CHECK(strstr(file_text(ours), "inf"));
        CHECK_REPORTS(file_text(ours), file_text(twins), TWIN_TOLERANCE);
    }
}

TEST(frames_are_paired_and_timed_as_by_the_twin)
{
    static const char *const graphs[][2] = {{"trim=end_frame=2", "eof_action=repeat"},
                                            {"trim=start_frame=1", "shortest=1"},
                                            {"settb=1/1000", "repeatlast=0"},
                                            {"settb=1/1000", "eof_action=endall"},
                                            {"fps=50", "shortest=1"},
                                            {"null", "enable=mod(n+1\\,2)"}};
    require_filter("xpsnr");
    AVFrame **frames = pairs_of(&(Shape){"yuv420p", 90, 50}, FRAMES);
    EACH(graph, graphs) {
        const char *start = text("null[a];%s[b];[a][b]xpsnr", (*graph)[0]);
        trying("%s=%s", start, (*graph)[1]);
        CHECK_REPORTS(report_of(text("%s_cuvf=async_depth=3:%s", start, (*graph)[1]), frames, 2, FRAMES, NULL),
                      report_of(text("%s=%s", start, (*graph)[1]), frames, 2, FRAMES, NULL), TWIN_TOLERANCE);
    }
}

TEST(every_run_and_depth_gives_the_same_numbers)
{
    AVFrame **frames = pairs_of(&(Shape){"nv12", 202, 110}, FRAMES);
    const char *expected = report_of(at_rate(60, "xpsnr_cuvf"), frames, 2, FRAMES, NULL);
    for (int i = 0; i < 2 * FRAMES; i++)
        frames[i] = i % 2 ? to_gpu_unaligned(frames[i]) : to_gpu(frames[i]);
    for (int depth = 1; depth <= 16; depth *= 4)
        CHECK_REPORTS(report_of(at_rate(60, text("xpsnr_cuvf=async_depth=%d", depth)), frames, 2, FRAMES, NULL),
                      expected, 0);
}

TEST(the_summary_averages_the_roots_of_errors)
{
    AVFrame **frames = pairs_of(&(Shape){"nv12", 90, 50}, 2);
    const char *report = report_of("xpsnr_cuvf", frames, 2, 2, NULL);
    const double roots =
        pow(10, -reported(report, "xpsnr.v=") / 20) + pow(10, -reported(strstr(report, "frame 1"), "xpsnr.v=") / 20);
    CHECK_NEAR(reported(report, "  v: "), -20 * log10(roots / 2), 0.0001);
    CHECK_EQUAL(reported(report, "(minimum: "), reported(report, "  v: "));
    CHECK(strstr(report_of("xpsnr_cuvf", (AVFrame *[]){frames[0], frames[0]}, 0, 2, NULL),
                 "XPSNR  y: inf  u: inf  v: inf  (minimum: inf)\n"));
}

TEST(a_new_size_forgets_the_frames_before)
{
    AVFrame **small = pairs_of(&(Shape){"nv12", 90, 50}, 1);
    AVFrame **large = pairs_of(&(Shape){"nv12", 202, 110}, 1);
    AVFrame *frames[] = {small[0], small[1], large[0], large[1], small[0], small[1]};
    EACH(frame, frames)
        *frame = to_gpu(*frame);
    const char *report = report_of("xpsnr_cuvf=async_depth=3", frames, 2, 3, NULL);
    check_frame(strstr(report, "frame 1"), (const AVFrame *[3]){large[0]}, large[1], 1);
    check_frame(strstr(report, "frame 2"), (const AVFrame *[3]){small[0]}, small[1], 1);
}

/* Black after black has the least activity, 2^10. */
TEST(the_largest_errors_at_8k_and_16_bits_do_not_overflow)
{
    const int height = is_emulated() ? 64 : 4320;
    AVFrame *inputs[] = {flat_frame("p016", 7680, height, 0, 0, 0), flat_frame("p016", 7680, height, 65535, 65535, 0)};
    const char *report = report_of("xpsnr_cuvf", inputs, 0, 1, NULL);
    const double expected = -10 * log10(pow(2, 13.5 - 10) * pow(3840.0 * 2160 / 7680 / height, 0.25));
    CHECK_NEAR(reported(report, "xpsnr.y="), expected, REFERENCE_TOLERANCE);
    CHECK_NEAR(reported(report, "xpsnr.u="), expected, REFERENCE_TOLERANCE);
    CHECK(strstr(report, "xpsnr.v=inf"));
}

TEST(bad_input_is_refused)
{
    AVFrame *inputs[] = {scene_frame("nv12", 64, 32, 1), scene_frame("nv12", 64, 34, 1)};
    check_refused_at_set_up("xpsnr_cuvf", inputs, "64x32 and 64x34");
    CHECK_REFUSED(text("xpsnr_cuvf=%s/below", temporary_file("file", "", 0)), inputs[0], "Could not open stats file");
    CHECK_REFUSED("xpsnr_cuvf=/dev/full", inputs[0], "Could not write stats file");
}
