/* tonemap_cuvf's peaks that change from scene to scene: measured ones, and those of HDR10+. */
#include <libavutil/hdr_dynamic_metadata.h>

#include "tests/reference/dolby_sample.h"
#include "tests/reference/tonemap.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"tonemap_cuvf", "hable:t=hlg:peak_detect=1", .changes_flat_pictures = true})

/* With this curve the output's light is the input's over the peak, so any pixel tells which peak was used. */
#define TELLING "tonemap_cuvf=linear:format=yuv444p16:peak_detect=1"

static int code_of(double nits)
{
    return (int)lrint(64 + 876 * reference_pq_signal(nits));
}

static double nits_of(int code)
{
    return reference_pq_nits((code - 64) / 876.0);
}

/* A grey wall, with a lamp on a hundredth of it. */
static AVFrame *room(double wall_nits, double lamp_nits)
{
    AVFrame *frame = tag_hdr(flat_frame("p010", 48, 32, code_of(wall_nits), 512, 512), AVCOL_TRC_SMPTE2084);
    for (int i = 0; i < 16; i++)
        set_sample(frame, 0, 40 + i % 4, 26 + i / 4, code_of(lamp_nits));
    return frame;
}

static void find_peaks(AVFrame *const *frames, int count, double *peaks)
{
    const Frames *out = filtered_frames(TELLING, frames, 1, count);
    for (int i = 0; i < count; i++)
        peaks[i] =
            nits_of(sample(frames[i], 0, 0, 0)) / pow((sample(to_host(out->at[i]), 0, 0, 0) / 256.0 - 16) / 219, 2.4);
}

#define CHECK_PEAK(actual, expected, percent) CHECK_NEAR(100 * (actual) / (expected), 100, percent)

TEST(the_first_frame_gets_its_own_peak)
{
    static const char *const settings[] = {"bt2390", "hable:tonemap_mode=rgb", "spline:tonemap_mode=itp",
                                           "bt2446a:tonemap_mode=lum:white_nits=100"};
    for (int nits = 150; nits < 10000; nits *= 4) {
        AVFrame *in = room(1, 1);
        EACH_SAMPLE(in, 0, x, y)
            set_sample(in, 0, x, y, 64 + (code_of(x < 47 ? 0.9 * nits : nits) - 64) * x / 47);
        EACH(options, settings) {
            trying("%s at %d nits", *options, nits);
            const char *filter = text("tonemap_cuvf=%s:format=p010:dither=none", *options);
            const AVFrame *measured = filtered(text("%s:peak_detect=1", filter), in);
            const AVFrame *given = filtered(text("%s:peak_nits=%f", filter, nits_of(code_of(nits))), in);
            /* The curve is a blend of two whose peaks are up to 10% apart, which rounds the corner at its own. */
            EACH_SAMPLE(in, 0, x, y)
                CHECK_NEAR(sample(measured, 0, x, y), sample(given, 0, x, y), x == 47 ? 4 : 1);
        }
    }
}

TEST(a_large_picture_is_measured_all_over)
{
    AVFrame *in = tag_hdr(flat_frame("p010", 1030, 600, code_of(50), 512, 512), AVCOL_TRC_SMPTE2084);
    for (int i = 0; i < 4; i++)
        set_sample(in, 0, 1028 + i % 2, 598 + i / 2, code_of(2000));
    double peak;
    find_peaks(&in, 1, &peak);
    CHECK_PEAK(peak, 2000, 1.5);
}

TEST(a_flash_neither_clips_nor_dims_what_follows)
{
    enum { FRAMES = 10 };
    AVFrame *flashes[] = {room(50, 5000), room(2000, 5000)};
    EACH(flash, flashes) {
        AVFrame *frames[FRAMES];
        double peaks[FRAMES];
        for (int i = 0; i < FRAMES; i++)
            frames[i] = i == 3 || i == 4 ? *flash : room(50, 400);
        find_peaks(frames, FRAMES, peaks);
        for (int i = 0; i < FRAMES; i++) {
            trying("flash %d, frame %d", (int)(flash - flashes), i);
            CHECK_PEAK(peaks[i], frames[i] == *flash ? 5000 : 400, frames[i] == *flash ? 8 : 4.5);
        }
    }
}

TEST(the_peak_is_smoothed_and_starts_afresh_at_a_cut)
{
    enum { GRAINY = 8, FADING = 50, FRAMES = GRAINY + FADING + 1 };
    AVFrame *frames[FRAMES];
    double peaks[FRAMES];
    for (int i = 0; i < FRAMES - 1; i++)
        frames[i] = room(50, i >= GRAINY ? 1000 : i % 2 ? 2100 : 2000);
    frames[FRAMES - 1] = room(10, 300);
    find_peaks(frames, FRAMES, peaks);
    for (int i = 1; i < FRAMES - 1; i++) {
        trying("frame %d", i);
        CHECK_PEAK(peaks[i], peaks[i - 1], i < GRAINY ? 0.5 : 2);
    }
    CHECK_PEAK(peaks[FRAMES - 2], 1000, 10);
    CHECK_PEAK(peaks[FRAMES - 1], 300, 1.5);
}

/* The base layer's codes say nothing of the light. */
TEST(dolby_vision_is_measured_after_reshaping)
{
    AVFrame *in = flat_frame("p010", 16, 16, 1000, 512, 512);
    CHECK(attach_dolby_sample(in, 0));
    const AVFrame *fixed = filtered("tonemap_cuvf=linear:format=rgb0:dither=none:peak_nits=4000", in);
    const AVFrame *measured = filtered("tonemap_cuvf=linear:format=rgb0:dither=none:peak_detect=1", in);
    CHECK(FFMAX3(sample(fixed, 0, 0, 0), sample(fixed, 1, 0, 0), sample(fixed, 2, 0, 0)) < 200);
    CHECK_EQUAL(FFMAX3(sample(measured, 0, 0, 0), sample(measured, 1, 0, 0), sample(measured, 2, 0, 0)), 255);
}

static AVFrame *with_scene_peak(AVFrame *frame, int green_nits, int percentile_nits)
{
    AVDynamicHDRPlus *metadata = av_dynamic_hdr_plus_create_side_data(frame);
    CHECK(metadata);
    metadata->num_windows = 1;
    metadata->params[0] =
        (AVHDRPlusColorTransformParams){.maxscl = {{green_nits / 2, 10000}, {green_nits, 10000}, {0, 10000}},
                                        .num_distribution_maxrgb_percentiles = 2,
                                        .distribution_maxrgb = {{50, {10, 10000}}, {99, {percentile_nits, 10000}}}};
    return frame;
}

TEST(hdr10_plus_is_used_where_present)
{
    AVFrame *frames[] = {with_scene_peak(room(50, 400), 3000, 500), room(50, 400),
                         with_scene_peak(room(50, 400), 0, 700), room(50, 400)};
    frames[3]->pict_type = AV_PICTURE_TYPE_I;
    double peaks[4];
    find_peaks(frames, 4, peaks);
    for (int i = 0; i < 4; i++)
        CHECK_PEAK(peaks[i], ((double[]){3000, 3000, 700, 400})[i], 1.5);
    CHECK_FRAMES(filtered("tonemap_cuvf=linear", frames[0]), filtered("tonemap_cuvf=linear:peak_nits=3000", frames[1]),
                 0);
    CHECK_FRAMES(filtered("tonemap_cuvf=linear:peak=6", frames[0]), filtered("tonemap_cuvf=linear:peak=6", frames[1]),
                 0);
}
