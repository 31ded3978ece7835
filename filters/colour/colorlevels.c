/* colorlevels_cuvf: moves the black and white points of each channel. */
#include "engine/colour/grading.h"

enum { IN_BLACK, IN_WHITE, OUT_BLACK, OUT_WHITE, POINT_COUNT };

typedef struct Levels {
    PassFilter base;
    double points[POINT_COUNT][4];
    int preserved;
} Levels;

#define POINTS(suffix, point, value, low, help)                                     \
    OPTION_GRADE("r" suffix, points[point][0], value, low, 1, "red's " help),       \
        OPTION_GRADE("g" suffix, points[point][1], value, low, 1, "green's " help), \
        OPTION_GRADE("b" suffix, points[point][2], value, low, 1, "blue's " help),  \
        OPTION_GRADE("a" suffix, points[point][3], value, low, 1, "alpha's " help)

#define STATE Levels
/* The points come first, in their order. */
static const AVOption options[] = {
    POINTS("imin", IN_BLACK, 0, -1, "black point in the input"),
    POINTS("imax", IN_WHITE, 1, -1, "white point in the input"),
    POINTS("omin", OUT_BLACK, 0, 0, "black point in the output"),
    POINTS("omax", OUT_WHITE, 1, 0, "white point in the output"),
    PRESERVE_OPTION("preserve", preserved),
    COMMON_OPTIONS,
};

static int init(void *state, PassOutput *output)
{
    (void)output;
    const Levels *self = state;
    for (int i = 0; i < OUT_BLACK * 4; i++) {
        if (self->points[i / 4][i % 4] < 0)
            return FILTER_ERROR(self, "A negative %s is not supported: give the point itself, from 0 to 1.",
                                options[i].name);
    }
    return 0;
}

/* The stock filter moves each point to the nearest code. */
static double point_of(const Levels *self, int point, int channel, int highest)
{
    const double value = self->points[point][channel];
    return self->base.gpu.filter.as_stock ? rint(value * highest) / highest : value;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const Levels *self = state;
    const int highest = highest_code(&pass->in);
    Mix mix = {.preserved = self->preserved, .amount = 1, .truncates = true};
    for (int i = 0; i < 4; i++) {
        const double black = point_of(self, IN_BLACK, i, highest);
        const double span = point_of(self, IN_WHITE, i, highest) - black;
        const double out_black = point_of(self, OUT_BLACK, i, highest);
        /* Points that meet are a threshold, one code wide. */
        const double gain =
            (point_of(self, OUT_WHITE, i, highest) - out_black) / copysign(fmax(fabs(span), 1.0 / highest), span);
        *(i == ALPHA ? &mix.alpha_gain : &mix.colours.at[i][i]) = gain;
        *(i == ALPHA ? &mix.alpha_bias : &mix.colours.at[i][3]) = out_black - black * gain;
    }
    grade_mix(&self->base, pass, &mix);
    return 0;
}

const GpuFilterType colorlevels_filter = PASS_FILTER("colorlevels_cuvf", "Adjust black and white points on the GPU.",
                                                     options, FILTER_TIMELINE, .init = init, .describe = describe);

const Twin colorlevels_twin = {"colorlevels", &colorlevels_filter.type, FOLLOWS_SIZE};
