/* psnr_cuvf and ssim_cuvf. */
#include "tests/reference/measure.h"
#include "tests/support/example.h"
#include "tests/support/reports.h"

EXAMPLES({"psnr_cuvf", .inputs = 2, .held_frames = 1, .waits_for_gpu = true},
         {"ssim_cuvf", "async_depth=2", .inputs = 2, .held_frames = 2, .waits_for_gpu = true})

#define FRAMES 4

static const char *const scores[] = {"psnr", "ssim"};

/* The twin rounds each window's SSIM, and some of their sums, to single precision. */
#define TWIN_TOLERANCE 0.0001

static AVFrame *damaged(const AVFrame *frame, unsigned seed)
{
    AVFrame *copy = copy_frame(frame);
    const AVFrame *noise = noise_frame(av_get_pix_fmt_name(frame->format), frame->width, frame->height, seed);
    const int highest = (1 << frame_depth(frame)) - 1;
    for (int c = 0; c < component_count(frame); c++) {
        EACH_SAMPLE(frame, c, x, y) {
            const int error = (sample(noise, c, x, y) - highest / 2) * (c + 1) / 12;
            set_sample(copy, c, x, y, av_clip(sample(frame, c, x, y) + error, 0, highest));
        }
    }
    return copy;
}

/* Main and reference frames in turn. The samples depend on the formats' depth and chroma, not on their layout. */
static AVFrame **pairs_in(const char *main, const char *reference, bool on_gpu)
{
    AVFrame **frames = scratch(sizeof(AVFrame * [2 * FRAMES]));
    for (int i = 0; i < 2 * FRAMES; i++) {
        AVFrame *scene = scene_frame(i % 2 ? reference : main, 70, 38, i / 2);
        frames[i] = i % 2 || i == 2 ? scene : damaged(scene, i);
        frames[i] = on_gpu ? to_gpu(frames[i]) : frames[i];
    }
    return frames;
}

static void check_against_reference(AVFrame *a, AVFrame *b)
{
    AVFrame *inputs[] = {to_gpu(a), to_gpu_unaligned(b)};
    const char *psnr = report_of("psnr_cuvf", inputs, 0, 1, NULL);
    const char *ssim = report_of("ssim_cuvf", (AVFrame *[]){inputs[0], to_gpu(b)}, 0, 1, NULL);
    for (int c = 0; c < component_count(a); c++) {
        const double error = reference_squared_error(a, b, c);
        CHECK_NEAR(reported(psnr, text("mse.%c=", (frame_is_rgb(a) ? "rgba" : "yuva")[c])), error, error * 1e-7 + 1e-6);
        if (c < 3)
            CHECK_NEAR(reported(ssim, text("ssim.%c=", (frame_is_rgb(a) ? "RGB" : "YUV")[c])), reference_ssim(a, b, c),
                       2e-6);
    }
}

TEST(every_format_matches_the_reference)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        AVFrame *scene = scene_frame(native_format(i), 75, 43, i);
        check_against_reference(damaged(scene, 1), scene);
        check_against_reference(noise_frame(native_format(i), 16, 16, 1), noise_frame(native_format(i), 16, 16, 2));
    }
}

/* Wider than a warp's batch of loads, and taller than all the blocks together. */
TEST(long_sides_match_the_reference)
{
    static const struct {
        const char *format;
        int width, height;
    } cases[] = {{"nv12", 2110, 16}, {"p010", 1050, 18}, {"nv12", 16, 4130}};
    EACH(item, cases) {
        trying("%dx%d %s", item->width, item->height, item->format);
        AVFrame *scene = scene_frame(item->format, item->width, item->height, 1);
        check_against_reference(damaged(scene, 1), scene);
    }
}

TEST(reports_are_the_twins)
{
    /* Main, reference, and what the twin gets for both. */
    static const char *const formats[][3] = {{"nv12", "nv12", "yuv420p"},
                                             {"nv12", "yuv420p", "yuv420p"},
                                             {"p010", "yuv420p10", "yuv420p10"},
                                             {"p016", "p016", "yuv420p16"},
                                             {"gray", "gray", "gray"},
                                             {"yuv422p", "yuyv422", "yuv422p"},
                                             {"yuv444p10", "yuv444p10", "yuv444p10"},
                                             {"yuv420p12", "yuv420p12", "yuv420p12"},
                                             {"bgr0", "rgb24", "gbrp"},
                                             {"gbrp10", "gbrp10", "gbrp10"}};
    EACH(format, formats) {
        const size_t mark = resource_mark();
        AVFrame **ours = pairs_in((*format)[0], (*format)[1], false);
        AVFrame **twins = pairs_in((*format)[2], (*format)[2], false);
        EACH(score, scores) {
            trying("%s on %s and %s", *score, (*format)[0], (*format)[1]);
            const char *actual = report_of(text("%s_cuvf", *score), ours, 2, FRAMES, NULL);
            CHECK(strstr(actual, "inf"));
            CHECK_REPORTS(actual, report_of(*score, twins, 2, FRAMES, NULL), score == scores ? 0 : TWIN_TOLERANCE);
        }
        release_since(mark);
    }
}

TEST(psnr_counts_alpha_as_the_twin_does)
{
    AVFrame **frames = pairs_in("yuva420p", "yuva420p", false);
    CHECK_REPORTS(report_of("psnr_cuvf", frames, 2, FRAMES, NULL), report_of("psnr", frames, 2, FRAMES, NULL), 0);
}

TEST(a_reference_of_another_depth_takes_the_main_format)
{
    AVFrame *shallow = scene_frame("nv12", 64, 32, 1);
    AVFrame *deep = new_frame("p010", 64, 32);
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(deep, c, x, y)
            set_sample(deep, c, x, y, 4 * sample(shallow, c, x, y) + c + 1);
    }
    const char *report = report_of("psnr_cuvf", (AVFrame *[]){to_gpu(deep), to_gpu(shallow)}, 0, 1, NULL);
    CHECK_EQUAL(reported(report, "mse.y="), 1);
    CHECK_EQUAL(reported(report, "mse.v="), 9);
    CHECK_NEAR(reported(report, "psnr.y="), 20 * log10(1023), 1e-5);
}

TEST(stats_files_are_the_twins)
{
    static const char *const cases[][2] = {
        {"psnr", ""}, {"psnr", ":stats_version=2"}, {"psnr", ":stats_version=2:output_max=1"}, {"ssim", ""}};
    const char *ours = temporary_file("ours.log", "old", 3);
    const char *twins = temporary_file("twins.log", "old", 3);
    EACH(item, cases) {
        trying("%s%s", (*item)[0], (*item)[1]);
        report_of(text("%s_cuvf=%s%s:async_depth=3", (*item)[0], ours, (*item)[1]), pairs_in("nv12", "nv12", true), 2,
                  FRAMES, NULL);
        report_of(text("%s=%s%s", (*item)[0], twins, (*item)[1]), pairs_in("yuv420p", "yuv420p", false), 2, FRAMES,
                  NULL);
        CHECK_REPORTS(file_text(ours), file_text(twins), TWIN_TOLERANCE);
    }
}

TEST(any_depth_gives_the_same_numbers_on_the_same_untouched_frames)
{
    AVFrame **frames = pairs_in("nv12", "nv12", true);
    EACH(score, scores) {
        const char *expected = report_of(text("%s_cuvf", *score), frames, 2, FRAMES, NULL);
        for (int depth = 1; depth <= 16; depth *= 2) {
            trying("%s at depth %d", *score, depth);
            Frames out = {0};
            CHECK_REPORTS(report_of(text("%s_cuvf=async_depth=%d", *score, depth), frames, 2, FRAMES, &out), expected,
                          0);
            CHECK(out.at[0]->data[0] == frames[0]->data[0]);
            for (ptrdiff_t n = 0; n < FRAMES; n++)
                CHECK_FRAMES(to_host(out.at[n]), to_host(frames[2 * n]), 0);
        }
    }
}

/* As NVDEC lends one out: the samples are not in the frame's buffer, and can be overwritten once that is free. */
static AVFrame *as_mapped_surface(const AVFrame *frame)
{
    AVFrame *surface = keep_frame(av_frame_clone(frame));
    av_buffer_unref(&surface->buf[0]);
    CHECK((surface->buf[0] = av_buffer_alloc(1)));
    return surface;
}

TEST(frames_in_flight_hold_no_decoder_surfaces)
{
    static const char *const graphs[] = {"psnr_cuvf", "scdet_cuvf", "freezedetect_cuvf"};
    enum { SENT = 8 };
    AVFrame **pair = pairs_in("nv12", "nv12", true);
    EACH(name, graphs) {
        trying("%s", *name);
        AVFrame *surfaces[] = {as_mapped_surface(pair[0]), as_mapped_surface(pair[1])};
        const char *description = text("%s=async_depth=16", *name);
        Graph *graph = new_graph();
        CHECK_OK(graph_open(graph, description, surfaces));
        for (int n = 0; n < SENT * graph->source_count; n++) {
            AVFrame *surface = surfaces[n % graph->source_count];
            surface->pts = n / graph->source_count;
            CHECK_OK(graph_send(graph, n % graph->source_count, surface));
            CHECK_OK(graph_collect(graph, 0, scratch(sizeof(Frames))));
        }
        /* Ours, and for a score the one that its inputs are paired with. */
        EACH(surface, surfaces)
            CHECK_AT_MOST(av_buffer_get_ref_count((*surface)->buf[0]), graph->source_count);
        CHECK_REPORTS(report_of(description, surfaces, 0, SENT, NULL), report_of(*name, pair, 0, SENT, NULL), 0);
    }
}

TEST(frames_are_paired_as_the_twin_pairs_them)
{
    static const char *const references[] = {"trim=end_frame=2", "trim=start_frame=1", "null"};
    static const char *const settings[] = {"eof_action=repeat", "eof_action=pass", "shortest=1", "repeatlast=0"};
    AVFrame **frames = pairs_in("yuv420p", "yuv420p", false);
    EACH(reference, references) {
        EACH(setting, settings) {
            const char *start = text("null[a];%s[b];[a][b]psnr", *reference);
            trying("%s=%s", start, *setting);
            CHECK_REPORTS(report_of(text("%s_cuvf=async_depth=3:%s", start, *setting), frames, 2, FRAMES, NULL),
                          report_of(text("%s=%s", start, *setting), frames, 2, FRAMES, NULL), 0);
        }
    }
}

TEST(disabled_frames_pass_unscored_and_in_order)
{
    const char *report =
        report_of("psnr_cuvf=async_depth=3:enable=eq(n\\,1)", pairs_in("nv12", "nv12", true), 2, FRAMES, NULL);
    CHECK(strstr(report, "frame 0\nframe 1\nlavfi.psnr.mse.y=0.000000\n"));
    CHECK(strstr(report, "frame 2\nframe 3\nPSNR y:inf "));
}

TEST(crop_fields_narrow_both_inputs)
{
    AVFrame **software = pairs_in("yuv444p10", "yuv444p10", false);
    const char *start = "hwupload_cuvf,crop=40:20:6:4[a];hwupload_cuvf,crop=40:20:16:3:exact=1[b];[a][b]";
    CHECK_REPORTS(report_of(text("%spsnr_cuvf", start), software, 2, FRAMES, NULL),
                  report_of("crop=40:20:6:4[a];crop=40:20:16:3:exact=1[b];[a][b]psnr", software, 2, FRAMES, NULL), 0);
}

static AVFrame *filled(int width, int height, int byte)
{
    AVFrame *frame = new_frame("p016", width, height);
    memset(frame->data[0], byte, (size_t)frame->linesize[0] * height);
    memset(frame->data[1], byte, (size_t)frame->linesize[1] * height / 2);
    return to_gpu(frame);
}

TEST(the_largest_errors_at_8k_and_16_bits_do_not_overflow)
{
    const int height = is_emulated() ? 128 : 4320;
    AVFrame *inputs[] = {filled(7680, height, 0), filled(7680, height, 0xFF), filled(7680, height, 0x80)};
    const char *psnr = report_of("psnr_cuvf", inputs, 0, 1, NULL);
    CHECK_NEAR(reported(psnr, "mse_avg="), 65535.0 * 65535, 256);
    CHECK_EQUAL(reported(psnr, "average:"), 0);
    const double grey = 0x8080 / 65535.0;
    const char *ssim = report_of("ssim_cuvf", inputs + 1, 0, 1, NULL);
    CHECK_NEAR(reported(ssim, "All="), 2 * grey / (1 + grey * grey), 2e-6);
}

TEST(pictures_smaller_than_a_window_are_scored)
{
    AVFrame *inputs[] = {flat_frame("nv12", 3, 1, 100, 128, 128), flat_frame("nv12", 3, 1, 200, 128, 128)};
    const char *report = report_of("ssim_cuvf", inputs, 0, 1, NULL);
    CHECK_NEAR(reported(report, "ssim.Y="), 0.8, 2e-6);
    CHECK_EQUAL(reported(report, "ssim.U="), 1);
}

TEST(different_sizes_are_refused)
{
    AVFrame *inputs[] = {to_gpu(scene_frame("nv12", 64, 32, 1)), to_gpu(scene_frame("nv12", 64, 34, 1))};
    const char *path = temporary_file("kept.log", "old", 3);
    EACH(score, scores) {
        clear_log();
        CHECK_EQUAL(graph_open(new_graph(), text("%s_cuvf=%s", *score, path), inputs), AVERROR(EINVAL));
        CHECK(logged("64x32 and 64x34"));
        CHECK(!strcmp(file_text(path), "old"));

        clear_log();
        Graph *graph = new_graph();
        CHECK_OK(graph_open(graph, text("%s_cuvf", *score), (AVFrame *[]){inputs[0], inputs[0]}));
        CHECK_EQUAL(run_graph(graph, inputs, 0, 1, scratch(sizeof(Frames))), AVERROR(EINVAL));
        CHECK(logged("64x32 and 64x34"));
    }
}

TEST(stats_files_that_cannot_be_written_are_errors)
{
    AVFrame *frame = scene_frame("nv12", 16, 16, 1);
    CHECK_REFUSED(text("psnr_cuvf=%s/below", temporary_file("file", "", 0)), frame, "Could not open stats file");
    CHECK_REFUSED("ssim_cuvf=/dev/full", frame, "Could not write stats file");
    CHECK_REFUSED("psnr_cuvf=f=-:output_max=1", frame, "stats_version=2");
}

TEST(a_reference_in_other_colours_takes_the_main_ones)
{
    /* Pure red: in limited BT.709, full BT.709 and limited BT.601. */
    AVFrame *main = tag_sdr(flat_frame("nv12", 16, 16, 63, 102, 240), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    AVFrame *references[] = {tag_sdr(flat_frame("nv12", 16, 16, 54, 99, 255), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG),
                             tag_sdr(flat_frame("nv12", 16, 16, 81, 90, 240), AVCOL_SPC_SMPTE170M, AVCOL_RANGE_MPEG),
                             flat_frame("rgb0", 16, 16, 255, 0, 0)};
    EACH(reference, references) {
        const char *report = report_of("psnr_cuvf", (AVFrame *[]){to_gpu(main), to_gpu(*reference)}, 0, 1, NULL);
        CHECK_AT_MOST(reported(report, "mse_avg="), 1);
    }
    /* A picture this small would be taken for BT.601. */
    AVFrame *untagged = flat_frame("yuv420p", 16, 16, 63, 102, 240);
    CHECK_EQUAL(reported(report_of("psnr_cuvf", (AVFrame *[]){main, untagged}, 0, 1, NULL), "mse_avg="), 0);
}
