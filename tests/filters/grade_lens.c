/* vignette_cuvf and noise_cuvf. */
#include <math.h>

#include <libavutil/cpu.h>

#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/grading.h"

EXAMPLES({"vignette_cuvf", .changes_flat_pictures = true},
         {"noise_cuvf", "c0s=20:c0f=t+u:c2s=20:c2f=a+p+u", .changes_flat_pictures = true})

DRAWN_VALUES({"vignette.angle", "PI/4|0.4|0.3+n/20"}, {"vignette.x0", "w/3|w/2+t*40"}, {"vignette.y0", "h*0.6"},
             {"vignette.aspect", "4/3|3/4"}, {"!noise.all_strength", "0|3|12"}, {"noise.all_flags", "t|t+u|a|p+t"})

KNOWN_DIFFERENCES({"`noise`", "noise"}, {"`vignette=mode=backward`", "backward"})

/* The largest error, in codes. Chroma is sited left. */
static double vignette_error(const char *options, AVFrame *in, double power, double stretch_down)
{
    const AVFrame *out = filtered(text("vignette_cuvf=0.5:x0=30:y0=h/3:dither=0%s", options), to_gpu(in));
    Planes planes = planes_of(in);
    for (Plane *plane = planes.at; plane < planes.at + 3; plane++) {
        for (int i = 0; i < plane->width * plane->height; i++) {
            const int row = i / plane->width;
            const double x = plane->first_x + (i % plane->width) * plane->block_x - 30;
            const double y = plane->first_y + row * plane->block_y - in->height / 3.0;
            const double distance = hypot(x, y * stretch_down) / hypot(in->width / 2.0, in->height / 2.0);
            plane->values[i] *= distance <= 1 ? pow(cos(0.5 * distance), power) : power > 0 ? 0 : 256;
        }
    }
    return difference(out, planes_store(&planes, copy_frame(in))).largest;
}

TEST(vignettes_match_arithmetic)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        AVFrame *in = scene_frame(native_format(i), 67, 35, i);
        CHECK_AT_MOST(vignette_error("", in, 4, 1), 1);
        CHECK_AT_MOST(vignette_error(":aspect=3/2", in, 4, 1.5), 1);
        CHECK_AT_MOST(vignette_error(":mode=backward:aspect=1/2", in, -4, 0.5), 1);
    }
}

TEST(dither_keeps_the_fractions)
{
    /* This vignette takes off less than half a code. */
    AVFrame *in = flat_frame("nv12", 256, 8, 116, 128, 128);
    double mean = 0;
    EACH_SAMPLE(in, 0, x, y)
        mean += (16 + 100 * pow(cos(0.05 * hypot(x - 127.5, y - 3.5) / hypot(128, 4)), 4)) / (256 * 8);
    CHECK_NEAR(component_mean(filtered("vignette_cuvf=0.05", in), 0), mean, 0.02);
    CHECK_FRAMES(filtered("vignette_cuvf=0.05:dither=0", in), in, 0);
}

TEST(expressions_follow_eval_and_the_time)
{
    AVFrame *in = scene_frame("nv12", 32, 16, 1);
    const AVFrame *expected = filtered("vignette_cuvf=0.75", in);
    CHECK_FRAMES(to_host(filtered_frames("vignette_cuvf=0.25+n/4", &in, 0, 3)->at[2]), expected, 0);
    const Frames *once = all_to_host(filtered_frames("vignette_cuvf='st(0,ld(0)+0.25)'", &in, 0, 3));
    CHECK_FRAMES(once->at[2], once->at[0], 0);
    CHECK_FRAMES(to_host(filtered_frames("vignette_cuvf='st(0,ld(0)+0.25)':eval=frame", &in, 0, 3)->at[2]), expected,
                 0);
    CHECK_REFUSED("vignette_cuvf=y0=q", in, "y0='q'");
}

TEST(the_vignette_twin_agrees_on_footage)
{
    static const char *const formats[] = {"yuv420p", "yuv444p", "rgb24", "gray"};
    EACH(format, formats) {
        check_twin("vignette", *format, 1);
        check_twin("vignette=PI/4:x0=w/3.3:aspect=4/3:dither=0", *format, 1);
        check_twin("setsar=1,vignette=0.5:mode=backward", *format, 1);
    }
}

enum { MEAN, DEVIATION, FLATNESS, TWO_ACROSS, ONE_DOWN, NEXT_FRAME, STATISTICS };

#define NOISY_FRAMES 4

/* Flatness is the mean size over the deviation, which tells distributions apart. The last three are correlations. */
static void describe_noise(const Frames *frames, int component, int level, double *statistics)
{
    double sums[STATISTICS] = {0};
    double count = 0;
    for (int n = 1; n < NOISY_FRAMES - 1; n++) {
        const AVFrame *frame = frames->at[n];
        EACH_SAMPLE(frame, component, x, y) {
            const double own = sample(frame, component, x, y) - level;
            const double others[] = {1,
                                     own,
                                     copysign(1, own),
                                     sample(frame, component, (x + 2) % columns_, y) - level,
                                     sample(frame, component, x, (y + 1) % rows_) - level,
                                     sample(frames->at[n + 1], component, x, y) - level};
            for (int i = 0; i < STATISTICS; i++)
                sums[i] += own * others[i];
            count++;
        }
    }
    const double mean = statistics[MEAN] = sums[MEAN] / count;
    const double variance = sums[DEVIATION] / count - mean * mean;
    statistics[DEVIATION] = sqrt(variance);
    statistics[FLATNESS] = sums[FLATNESS] / count / sqrt(variance);
    for (int i = TWO_ACROSS; i < STATISTICS; i++)
        statistics[i] = (sums[i] / count - mean * mean) / variance;
}

static void restore_cpu_flags(void *unused)
{
    (void)unused;
    av_force_cpu_flags(-1);
}

/* Stock's rows are cut from 1300 samples, which bounds how well two runs can agree. */
TEST(noise_has_the_twins_statistics)
{
    static const char *const kinds[] = {"0", "u", "t", "t+u", "p", "p+u+t", "a", "a+t", "a+u", "a+p", "a+p+u"};
    static const int levels[] = {100, 120, 200};
    AVFrame *in = flat_frame("yuv420p", 256, 64, levels[0], levels[1], levels[2]);
    /* Older versions' MMX code rounds averaged noise otherwise than their own C code. */
    av_force_cpu_flags(0);
    at_test_end(restore_cpu_flags, NULL);
    EACH(kind, kinds) {
        const size_t mark = resource_mark();
        const char *filter = text("noise=alls=41:allf=%s", *kind);
        const Frames *twin = twin_outputs(filter, in, NOISY_FRAMES);
        const Frames *stock = filtered_frames(filter, &in, 0, NOISY_FRAMES);
        for (int c = 0; c < 3; c++) {
            trying("%s, component %d", filter, c);
            double ours[STATISTICS];
            double theirs[STATISTICS];
            describe_noise(twin, c, levels[c], ours);
            describe_noise(stock, c, levels[c], theirs);
            CHECK_NEAR(ours[MEAN], theirs[MEAN], 0.15 * theirs[DEVIATION]);
            CHECK_NEAR(ours[DEVIATION] / theirs[DEVIATION], 1, 0.08);
            CHECK_NEAR(ours[FLATNESS], theirs[FLATNESS], 0.04);
            for (int i = TWO_ACROSS; i < STATISTICS; i++)
                CHECK_NEAR(ours[i], theirs[i], 0.13);
        }
        release_since(mark);
    }
}

TEST(noise_has_its_strength_at_any_depth_and_on_the_named_plane)
{
    static const struct {
        const char *format;
        int level, component;
    } cases[] = {{"nv12", 128, 1}, {"p010", 512, 1}, {"yuv444p16", 32768, 1}, {"bgr0", 128, 2}};
    EACH(c, cases) {
        trying("%s", c->format);
        AVFrame *in = flat_frame(c->format, 128, 64, c->level, c->level, c->level);
        const Frames *out = all_to_host(filtered_frames("noise_cuvf=c1s=21:c1f=u+t", &in, 0, NOISY_FRAMES));
        double found[STATISTICS];
        describe_noise(out, c->component, c->level, found);
        CHECK_NEAR(found[DEVIATION] * 128 / c->level, sqrt((21 * 21 - 1) / 12.0), 0.2);
        CHECK(component_mean(out->at[0], 0) == c->level && component_mean(out->at[0], 3 - c->component) == c->level);
    }
}

TEST(noise_is_repeatable_from_its_seed)
{
    AVFrame *in = flat_frame("yuva420p", 64, 16, 100, 128, 128);
    const AVFrame *first = filtered("noise_cuvf=7:20", in);
    CHECK_FRAMES(filtered("noise_cuvf=alls=20:c0_seed=7:c1_seed=7:c2_seed=7:c3_seed=7", in), first, 0);
    CHECK(difference(filtered("noise_cuvf=8:20", in), first).psnr < 30);
    CHECK(component_mean(first, 3) < 253);
}
