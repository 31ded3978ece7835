/* colorchannelmixer_cuvf, colorlevels_cuvf, colortemperature_cuvf, colorbalance_cuvf and vibrance_cuvf. */
#include <math.h>

#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/grading.h"
#include "tests/support/swapped.h"

EXAMPLES({"colorchannelmixer_cuvf", "rg=0.3:ra=0.1:ab=0.2:pc=lum:pa=0.5"}, {"colorlevels_cuvf", "rimin=0.1:aomax=0.5"},
         {"colorlevels_cuvf", "gimax=-1", .waits_for_gpu = true}, {"colortemperature_cuvf", "4000"},
         {"colorbalance_cuvf", "rs=0.1:bh=-0.2"}, {"vibrance_cuvf", "0.4"})

DRAWN_VALUES({"colorlevels.rimin", "0.05|0.1"}, {"colorlevels.gimin", "0.06"}, {"colorlevels.bimin", "0.04"},
             {"colorlevels.aimin", "0.2"}, {"colorlevels.rimax", "0.9"}, {"colorlevels.gimax", "0.85"},
             {"colorlevels.bimax", "0.95"}, {"colorlevels.romin", "0.1"}, {"colorlevels.gomin", "0.05"},
             {"colorlevels.bomin", "0.2"})

#define RGB_FILTER "(color[bclt][aeh]|vibrance|curves|lut1d|lutrgb)"
#define SUBSAMPLED "yuv[aj]?42[02]p[^1]"

KNOWN_DIFFERENCES({"RGB filters on 8-bit 4:2:0 or 4:2:2 of an odd width",
                   "(" RGB_FILTER ".*" SUBSAMPLED "|" SUBSAMPLED ".*" RGB_FILTER ").*[13579]x"},
                  {"`colorlevels` on 9 to 14 bits", "colorlevels.*(p10le|p010le)|(p10le|p010le).*colorlevels"},
                  {"`colorbalance=pl=1`", "colorbalance[^,]*pl='1'|colorbalance pl=1", .needs_rounding = true})

static double most(const double rgb[3])
{
    return fmax(fmax(rgb[0], rgb[1]), rgb[2]);
}

static double least(const double rgb[3])
{
    return fmin(fmin(rgb[0], rgb[1]), rgb[2]);
}

static const char *const measures[] = {"none", "lum", "max", "sum", "nrm", "pwr"};

static double measure(int index, const double rgb[3])
{
    const double power = index - 2;
    if (index < 3)
        return index ? most(rgb) + (index == 1) * least(rgb) : 1;
    return pow(pow(rgb[0], power) + pow(rgb[1], power) + pow(rgb[2], power), 1 / power);
}

/* Gives `changed` a share of the measure of `rgb` back. */
static void restore(int index, double share, const double changed[3], double rgb[3])
{
    const double ratio = measure(index, changed) > 0 ? measure(index, rgb) / measure(index, changed) : 1;
    for (int i = 0; i < 3; i++)
        rgb[i] = changed[i] * (1 - share + share * ratio);
}

#define MIXER "0.5:0.3:0.1:0:0.2:0.6:0.1:0:0.1:0.3:0.4"

static void mixed(const void *context, double rgb[3])
{
    const double changed[] = {0.5 * rgb[0] + 0.3 * rgb[1] + 0.1 * rgb[2], 0.2 * rgb[0] + 0.6 * rgb[1] + 0.1 * rgb[2],
                              0.1 * rgb[0] + 0.3 * rgb[1] + 0.4 * rgb[2]};
    restore(*(const int *)context, 0.7, changed, rgb);
}

#define LEVELS "rimin=0.1:gimax=0.8:bomin=0.2:bomax=0.7"

static void levelled(const void *context, double rgb[3])
{
    restore(*(const int *)context, 1, (const double[]){(rgb[0] - 0.1) / 0.9, rgb[1] / 0.8, 0.2 + 0.5 * rgb[2]}, rgb);
}

TEST(mixes_and_levels_match_arithmetic)
{
    for (int i = 0; i < (int)FF_ARRAY_ELEMS(measures); i++)
        check_grade(text("colorchannelmixer_cuvf=" MIXER ":pa=0.7:pc=%s", measures[i]), mixed, &i);
    for (int i = 0; i < 3; i += 2)
        check_grade(text("colorlevels_cuvf=" LEVELS ":preserve=%s", measures[i]), levelled, &i);
}

/* Tanner Helland's fit, in codes of 255. */
static void tinted(const void *context, double rgb[3])
{
    const double t = *(const double *)context / 100;
    const double light[] = {t <= 66 ? 255 : 329.698727446 * pow(t - 60, -0.1332047592),
                            t <= 66 ? 99.4708025861 * log(t) - 161.1195681661
                                    : 288.1221695283 * pow(t - 60, -0.0755148492),
                            t >= 66   ? 255
                            : t <= 19 ? 0
                                      : 138.5177312231 * log(t - 10) - 305.0447927307};
    double changed[3];
    for (int i = 0; i < 3; i++)
        changed[i] = rgb[i] * (0.2 + 0.8 * light[i] / 255);
    restore(1, 0.5, changed, rgb);
}

TEST(temperatures_match_arithmetic)
{
    static const double temperatures[] = {1500, 4000, 12000};
    EACH(kelvins, temperatures)
        check_grade(text("colortemperature_cuvf=%g:0.8:0.5", *kelvins), tinted, kelvins);
}

#define BALANCE "0.2:0:-0.1:0.1:-0.15:0:-0.1:0.05:0.3"

static double ramp(double x)
{
    return av_clipd(4 * x + 0.5, 0, 1);
}

static void balanced(const void *keeps_lightness, double rgb[3])
{
    static const double shifts[3][3] = {{0.2, 0, -0.1}, {0.1, -0.15, 0}, {-0.1, 0.05, 0.3}};
    const double l = most(rgb) + least(rgb);
    const double weights[] = {ramp(0.333 - l), ramp(l - 0.333) * ramp(0.667 - l), ramp(l - 0.667)};
    for (int i = 0; i < 3; i++) {
        for (int tones = 0; tones < 3; tones++)
            rgb[i] += 0.7 * weights[tones] * shifts[tones][i];
        rgb[i] = av_clipd(rgb[i], 0, 1);
    }
    const double lift = keeps_lightness ? (l - most(rgb) - least(rgb)) / 2 : 0;
    for (int i = 0; i < 3; i++)
        rgb[i] += lift;
}

static void vibrant(const void *alternate, double rgb[3])
{
    static const double strengths[] = {0.5, -0.25, 1};
    const double luma = 0.212656 * rgb[0] + 0.715158 * rgb[1] + 0.072186 * rgb[2];
    const double saturation = (most(rgb) - least(rgb)) * (alternate ? -1 : 1);
    for (int i = 0; i < 3; i++)
        rgb[i] = luma + (rgb[i] - luma) * (1 + strengths[i] * (1 + copysign(1, strengths[i]) * saturation));
}

TEST(balance_and_vibrance_match_arithmetic)
{
    check_grade("colorbalance_cuvf=" BALANCE, balanced, NULL);
    check_grade("colorbalance_cuvf=" BALANCE ":pl=1", balanced, "");
    check_grade("vibrance_cuvf=0.5:1:-0.5:2", vibrant, NULL);
    check_grade("vibrance_cuvf=0.5:1:-0.5:2:alternate=1", vibrant, "");
}

TEST(opacity_leaves_the_colours_alone)
{
    static const char *const formats[] = {"rgba", "yuva420p"};
    EACH(format, formats) {
        AVFrame *in = noise_frame(*format, 37, 11, 1);
        AVFrame *expected = copy_frame(in);
        EACH_SAMPLE(in, 3, x, y)
            set_sample(expected, 3, x, y, (int)lrint(sample(in, 3, x, y) * 0.6));
        CHECK_FRAMES(filtered("colorchannelmixer_cuvf=aa=0.6", in), expected, 0);
        EACH_SAMPLE(in, 3, x, y)
            set_sample(expected, 3, x, y, av_clip_uint8(2 * (sample(in, 3, x, y) - 51)));
        CHECK_FRAMES(filtered("colorlevels_cuvf=aimin=0.2:aimax=0.7", in), expected, 0);
    }
}

TEST(alpha_and_colours_mix)
{
    AVFrame *in = noise_frame("rgba", 37, 11, 1);
    AVFrame *expected = copy_frame(in);
    EACH_SAMPLE(in, 0, x, y) {
        set_sample(expected, 0, x, y, sample(in, 3, x, y));
        set_sample(expected, 3, x, y, av_clip_uint8(2 * sample(in, 0, x, y) - sample(in, 3, x, y)));
    }
    CHECK_FRAMES(filtered("colorchannelmixer_cuvf=rr=0:ra=1:ar=2:aa=-1", in), expected, 0);

    /* A mask, as a grey picture. */
    in = noise_frame("yuva420p", 37, 11, 1);
    expected = flat_frame("yuva420p", 37, 11, 0, 128, 128);
    EACH_SAMPLE(in, 0, x, y) {
        set_sample(expected, 0, x, y, (int)lrint(16 + sample(in, 3, x, y) * 219 / 255.0));
        set_sample(expected, 3, x, y, sample(in, 3, x, y));
    }
    CHECK_FRAMES(filtered("colorchannelmixer_cuvf=0:0:0:1:0:0:0:1:0:0:0:1", in), expected, 0);
}

TEST(the_twins_agree_on_footage)
{
    static const char *const plain[] = {"colorchannelmixer=.393:.769:.189:0:.349:.686:.168:0:.272:.534:.131",
                                        "colorchannelmixer=aa=0.6",
                                        "colorchannelmixer=ra=0.1:ag=-0.3",
                                        "colorlevels=" LEVELS ":aomax=0.7",
                                        "colortemperature=4000",
                                        "colortemperature=9000:0.7:0.6",
                                        "colorbalance=" BALANCE,
                                        "colorbalance=" BALANCE ":pl=1",
                                        "vibrance=0.6:1:-0.5",
                                        "vibrance=-0.4:alternate=1"};
    EACH(filter, plain) {
        check_twin(*filter, "rgba", 1);
        check_twin_decibels(*filter, "rgb48le", 48);
        check_twin_decibels(*filter, "yuv420p", 48);
    }
    static const char *const kept[] = {"lum", "max", "avg", "sum", "nrm", "pwr"};
    EACH(name, kept) {
        check_twin_decibels(text("colorchannelmixer=" MIXER ":pa=0.7:pc=%s", *name), "rgb24", 48);
        check_twin_decibels(text("colorlevels=" LEVELS ":preserve=%s", *name), "rgb24", 48);
    }
}

TEST(whole_grades_move)
{
    check_twin_decibels("colorbalance=rs=-0.05:bs=0.07,eq=1.1,unsharp,vignette", "yuv420p", 45);
    check_twin_decibels("eq=saturation=1.4,curves=m='0/0 0.5/0.4 1/1'", "yuv420p", 48);
}

TEST(neutral_settings_do_not_even_clip)
{
    static const char *const filters[] = {
        "colorchannelmixer", "colorlevels", "colorbalance", "vibrance", "curves", "lut1d", "noise"};
    AVFrame *in = noise_frame("nv12", 16, 16, 1);
    EACH(filter, filters) {
        trying("%s", *filter);
        CHECK_FRAMES(filtered(text("%s_cuvf", *filter), in), in, 0);
    }
}

#define AUTOMATIC "=rimin=-1:gimin=-1:bimin=-1:rimax=-1:gimax=-1:bimax=-1"

TEST(automatic_levels_stretch_each_channel)
{
    AVFrame *in = noise_frame("rgb0", 67, 35, 1);
    AVFrame *expected = copy_frame(in);
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(in, c, x, y) {
            const int step = x + y ? x == 66 && y == 34 ? 51 : 1 + sample(in, c, x, y) % 50 : 0;
            set_sample(in, c, x, y, 20 + 60 * c + step);
            set_sample(expected, c, x, y, 5 * step);
        }
    }
    CHECK_FRAMES(filtered("hflip_cuvf,colorlevels_cuvf" AUTOMATIC ",hflip_cuvf", to_gpu(in)), expected, 0);
    CHECK_FRAMES(all_to_host(frames_from_twins("colorlevels" AUTOMATIC, &in, 0, 1))->at[0],
                 filtered("colorlevels" AUTOMATIC, in), 1);

    AVFrame *grey = flat_frame("nv12", 8, 4, 100, 128, 128);
    set_sample(grey, 0, 1, 1, 60);
    set_sample(grey, 0, 6, 2, 133);
    const AVFrame *out = filtered("colorlevels_cuvf" AUTOMATIC, grey);
    CHECK(sample(out, 0, 1, 1) == 16 && sample(out, 0, 6, 2) == 235 && sample(out, 0, 0, 0) == 16 + 3 * 40);
}
