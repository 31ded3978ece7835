/* colorlevels_cuvf: moves the black and white points of each channel. */
#include <libavutil/pixdesc.h>

#include "engine/colour/grading.h"
#include "engine/measure/extremes.h"

enum { IN_BLACK, IN_WHITE, OUT_BLACK, OUT_WHITE, POINT_COUNT };

typedef struct Levels {
    PassFilter base;
    double points[POINT_COUNT][4];
    int preserved;
    Extremes extremes;
    Converter converter;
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

/* A point that is at least half a code below 0 stands for the frame's own extreme. */
static bool is_automatic(double point, int highest)
{
    return rint(point * highest) < 0;
}

static bool measures(const Levels *self, int highest)
{
    bool any = false;
    for (int i = 0; i < 4; i++)
        any |= is_automatic(self->points[IN_BLACK][i], highest) || is_automatic(self->points[IN_WHITE][i], highest);
    return any;
}

static int shape(void *state, Pass *pass)
{
    const Levels *self = state;
    /* The stock filter takes every channel's extremes from green's plane. */
    if (self->base.gpu.filter.as_stock && av_pix_fmt_count_planes(self->base.gpu.filter.as_stock->inputs->format) > 1 &&
        measures(self, highest_code(&pass->in)))
        return FILTER_ERROR(self, "A negative point on planar RGB is not supported.");
    return 0;
}

static void uninit(void *state)
{
    Levels *self = state;
    converter_free(&self->converter, &self->base.gpu.stream);
}

/* The stock filter moves each point to the nearest code. */
static double point_of(const Levels *self, int point, int channel, int highest)
{
    const double value = self->points[point][channel];
    if (is_automatic(value, highest))
        return point == IN_BLACK ? self->extremes.lowest[channel] : self->extremes.highest[channel];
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

static int process(Filter *filter, Turn *turn)
{
    Levels *self = (Levels *)filter;
    const Video video = video_of_frame(turn->inputs[0]);
    const int status = !turn->disabled && measures(self, highest_code(&video))
                           ? turn_find_extremes(turn, &self->converter, &self->extremes)
                           : 0;
    return status < 0 ? status : pass_filter_process(filter, turn);
}

const GpuFilterType colorlevels_filter =
    PASS_FILTER_RUN_BY(process, "colorlevels_cuvf", "Adjust black and white points on the GPU.", options,
                       FILTER_TIMELINE, .uninit = uninit, .shape = shape, .describe = describe);

const Twin colorlevels_twin = {"colorlevels", &colorlevels_filter.type, FOLLOWS_SIZE};
