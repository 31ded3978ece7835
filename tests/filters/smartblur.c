#include <math.h>

#include "detail_twins.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"

EXAMPLES({"smartblur_cuvf", "1.5:-0.4:-3"})

DRAWN_VALUES({"smartblur.luma_radius", "0.3|1.5|2.5|5"}, {"smartblur.luma_strength", "-1|-0.35|0.5"},
             {"smartblur.luma_threshold", "-30|-3|4|30"}, {"smartblur.chroma_radius", "0|0.65|3"},
             {"smartblur.chroma_strength", "-0.5|0|0.25"}, {"smartblur.chroma_threshold", "-2|0|2"},
             {"smartblur.alpha_radius", "2"}, {"smartblur.alpha_strength", "-0.5|0"},
             {"smartblur.alpha_threshold", "-5|5"})

typedef struct Smoothing {
    double radius, strength;
    int threshold;
} Smoothing;

static double weight(const Smoothing *smoothing, int reach, int distance)
{
    double total = 0;
    for (int i = -reach; i <= reach; i++)
        total += exp(-pow(i / smoothing->radius, 2) / 2);
    return smoothing->strength * exp(-pow(distance / smoothing->radius, 2) / 2) / total +
           (distance ? 0 : 1 - smoothing->strength);
}

static int thresholded(int original, int blurred, int threshold)
{
    const int change = abs(blurred - original);
    const int limit = abs(threshold);
    int made = change;
    if (threshold > 0 && change > limit)
        made = change > 2 * limit ? 0 : limit;
    else if (threshold < 0 && change <= 2 * limit)
        made = change > limit ? change - limit : 0;
    return original + (blurred > original ? made : -made);
}

/* The threshold is a step, so where the blur is a hair from halfway between two levels, either may decide. */
static void check_component(const AVFrame *out, const AVFrame *in, int component, const Smoothing *smoothing)
{
    const int reach = (int)round(3 * smoothing->radius) / 2;
    const int highest = (1 << frame_depth(in)) - 1;
    const int threshold = smoothing->threshold * (highest + 1) / 256;
    double weights[8];
    for (int i = 0; i <= reach; i++)
        weights[i] = weight(smoothing, reach, i);
    EACH_SAMPLE(in, component, x, y) {
        double blurred = 0;
        for (int v = -reach; v <= reach; v++) {
            for (int u = -reach; u <= reach; u++)
                blurred += weights[abs(u)] * weights[abs(v)] *
                           sample(in, component, av_clip(x + u, 0, columns_ - 1), av_clip(y + v, 0, rows_ - 1));
        }
        const int actual = sample(out, component, x, y);
        bool matches = false;
        for (int side = -1; side <= 1; side += 2)
            matches |=
                actual == thresholded(sample(in, component, x, y),
                                      av_clip((int)round(blurred + side * 1e-6 * highest), 0, highest), threshold);
        if (!matches)
            FAIL("component %d has %d at %d,%d, where the blur is %g", component, actual, x, y, blurred);
    }
}

TEST(matches_the_reference)
{
    static const struct {
        const char *format;
        int width, height;
    } pictures[] = {{"nv12", 261, 5},    {"p010", 21, 37}, {"p016", 20, 9},
                    {"yuva420p", 19, 7}, {"rgba", 13, 6},  {"nv12", 1, 1}};
    static const struct {
        const char *options;
        Smoothing smoothings[3];
    } cases[] = {{"lt=0", {{1, 1, 0}, {1, 1, 0}, {1, 1, 0}}},
                 {"1.5:-1:0:ct=-2:as=0", {{1.5, -1, 0}, {1.5, -1, -2}, {1.5, 0, 0}}},
                 {"5:0.8:6:2:-0.5:ar=0.7:at=-9", {{5, 0.8, 6}, {2, -0.5, 6}, {0.7, 0.8, -9}}},
                 {"3:1:-4:0.4", {{3, 1, -4}, {0.4, 1, -4}, {3, 1, -4}}}};
    EACH(picture, pictures) {
        AVFrame *in = scene_frame(picture->format, picture->width, picture->height, 1);
        EACH(c, cases) {
            trying("%s on %dx%d %s", c->options, picture->width, picture->height, picture->format);
            const AVFrame *out = filtered(text("smartblur_cuvf=%s", c->options), in);
            for (int i = 0; i < component_count(in); i++)
                check_component(out, in, i, &c->smoothings[i < 3 && frame_is_rgb(in) ? 0 : (i + 1) / 2]);
        }
    }
}

TEST(sharpening_is_clamped)
{
    AVFrame *in = noise_frame("yuv444p", 24, 9, 1);
    check_component(filtered("smartblur_cuvf=2:-1", in), in, 0, &(Smoothing){2, -1, 0});
}

static void check_twin(const char *options, AVFrame *in)
{
    const char *graph = text("smartblur=%s", options);
    const Difference found = difference(twin_outputs(graph, &in, 1)->at[0], filtered(graph, in));
    trying("%s: %.1f dB", graph, fmin(found.psnr, found.luma_psnr));
    CHECK(found.psnr >= 48 && found.luma_psnr >= 48);
}

TEST(the_twin_agrees_with_stock_on_footage)
{
    static const char *const cases[] = {"lt=0", "1.5:-0.35:-3:0.65:0.25:2", "5:1:8", "5:-1", "3:0.7:-5"};
    require_filter("smartblur");
    AVFrame *piece;
    for (int i = 0; (piece = footage_piece(i, "yuv420p")); i++) {
        EACH(options, cases)
            check_twin(*options, piece);
    }
}

TEST(the_twin_clips_between_the_passes_as_stock_does)
{
    require_filter("smartblur");
    check_twin("3:-1", noise_frame("gray", 64, 40, 1));
}

TEST(what_is_past_a_limit_is_refused_at_set_up)
{
    static const char *const cases[] = {"lr=5.1", "lr=0", "ls=-1.1", "lt=31", "ct=-32"};
    AVFrame *in = new_frame("nv12", 16, 16);
    EACH(options, cases)
        check_refused_at_set_up(text("smartblur_cuvf=%s", *options), &in, "out of range");
}
