/* curves_cuvf: a curve through given points for each of red, green and blue, and then one for all. */
#include <libavutil/mem.h>

#include "engine/colour/code_table.h"
#include "engine/options.h"
#include "video/lut/curve_set.h"

/* An option is taken once and then unset, so that one which is set is news, even if a command repeats it. */
#define TAKEN (-1)

typedef struct Curves {
    TableFilter base;
    char *texts[CURVE_COUNT], *text_for_all, *acv_path, *plot_path;
    int preset, interpolation;
    bool is_monotone;
    CurveSet set;
} Curves;

#define POINTS(name, field) OPTION_STRING(name, field, NULL, "points, such as '0/0 0.5/0.4 1/1'", RUNTIME)

#define STATE Curves
static const AVOption options[] = {
    OPTION_CHOICE("preset", preset, "preset", 0, TAKEN, CURVE_PRESETS - 1, "ready-made curves", RUNTIME),
    CHOICE("preset", "none", 0),
    CHOICE("preset", "color_negative", 1),
    CHOICE("preset", "cross_process", 2),
    CHOICE("preset", "darker", 3),
    CHOICE("preset", "increase_contrast", 4),
    CHOICE("preset", "lighter", 5),
    CHOICE("preset", "linear_contrast", 6),
    CHOICE("preset", "medium_contrast", 7),
    CHOICE("preset", "negative", 8),
    CHOICE("preset", "strong_contrast", 9),
    CHOICE("preset", "vintage", 10),
    POINTS("master", texts[MASTER_CURVE]),
    POINTS("m", texts[MASTER_CURVE]),
    POINTS("red", texts[0]),
    POINTS("r", texts[0]),
    POINTS("green", texts[1]),
    POINTS("g", texts[1]),
    POINTS("blue", texts[2]),
    POINTS("b", texts[2]),
    POINTS("all", text_for_all),
    OPTION_STRING("psfile", acv_path, NULL, "a Photoshop .acv file", RUNTIME),
    OPTION_STRING("plot", plot_path, NULL, "a file to write a Gnuplot script to", RUNTIME),
    OPTION_CHOICE("interp", interpolation, "interp", 0, TAKEN, 1, "interpolation", RUNTIME),
    CHOICE("interp", "natural", 0),
    CHOICE("interp", "pchip", 1),
    COMMON_OPTIONS,
};

/* The stock filter starts each piece of a natural spline at the code below its point, continues a monotone one of two
 * points in a straight line, and cuts fractions off. */
static int stock_result(const Spline *curve, bool is_monotone, int code, int highest)
{
    const SplinePoint *point = curve->points;
    if (!curve->count)
        return code;
    double value;
    if (is_monotone) {
        const double x = (double)code / highest;
        value = (curve->count == 2 ? spline_piece_value(point, x - point->x) : spline_value(curve, x)) + 1e-12;
    } else {
        while (point < curve->points + curve->count - 1 && (int)(point[1].x * highest) <= code)
            point++;
        value = spline_piece_value(point, (double)FFMAX(code - (int)(point->x * highest), 0) / highest);
    }
    return (int)av_clipd(value * highest, 0, highest);
}

static int fill(void *state, const TableCodes *codes, int channel, float *results)
{
    const Curves *self = state;
    const Spline *curves = self->set.curves;
    const int highest = codes->highest;
    for (int code = 0; channel != ALPHA && code <= highest; code++) {
        if (self->base.base.gpu.filter.as_stock)
            results[code] =
                (float)stock_result(&curves[MASTER_CURVE], self->is_monotone,
                                    stock_result(&curves[channel], self->is_monotone, code, highest), highest);
        else
            results[code] = (float)(curve_set_value(&self->set, channel, (double)code / highest) * highest);
    }
    return 0;
}

/* It writes a file's points out with six decimals, which can move one to the code below. */
static void round_as_stock(CurveSet *set)
{
    for (Spline *curve = set->curves; curve < set->curves + CURVE_COUNT; curve++) {
        for (SplinePoint *point = curve->points; point < curve->points + curve->count; point++)
            *point = (SplinePoint){rint(point->x * 1e6) / 1e6, rint(point->y * 1e6) / 1e6};
    }
}

/* Each source overrides those before it. The first three start afresh, and in the stock filter `interp` does too. */
static int read_sources(const Curves *self, CurveSet *set)
{
    static const char *const names[] = {"red", "green", "blue", "master"};
    const Filter *filter = &self->base.base.gpu.filter;
    if (self->preset != TAKEN || self->acv_path || self->text_for_all ||
        (filter->as_stock && self->interpolation != TAKEN))
        curve_set_preset(set, FFMAX(self->preset, 0));
    int status = self->acv_path ? curve_set_load_acv(set, self->acv_path, filter->log) : 0;
    if (filter->as_stock && self->acv_path)
        round_as_stock(set);
    for (int i = 0; status >= 0 && i < CURVE_COUNT; i++) {
        if (self->texts[i])
            status = spline_parse(&set->curves[i], names[i], self->texts[i], filter->log);
        else if (self->text_for_all && i != MASTER_CURVE)
            status = spline_parse(&set->curves[i], "all", self->text_for_all, filter->log);
    }
    return status;
}

static int take_options(Curves *self)
{
    const bool is_monotone = self->interpolation == TAKEN ? self->is_monotone : self->interpolation;
    CurveSet *set = av_memdup(&self->set, sizeof(*set));
    int status = set ? read_sources(self, set) : AVERROR(ENOMEM);
    for (int i = 0; status >= 0 && i < CURVE_COUNT; i++)
        spline_fit(&set->curves[i], is_monotone);
    if (status >= 0 && self->plot_path)
        status = curve_set_plot(set, self->plot_path, self->base.base.gpu.filter.log);
    if (status >= 0) {
        self->set = *set;
        self->is_monotone = is_monotone;
        self->preset = self->interpolation = TAKEN;
        char **texts[] = {&self->texts[0],     &self->texts[1], &self->texts[2], &self->texts[3],
                          &self->text_for_all, &self->acv_path, &self->plot_path};
        for (size_t i = 0; i < FF_ARRAY_ELEMS(texts); i++)
            av_freep(texts[i]);
    }
    av_free(set);
    return status;
}

static int init(void *state, PassOutput *output)
{
    (void)output;
    table_filter_start_curves(state, fill);
    return 0;
}

/* Files are left alone until now, since an instance may be on trial before. */
static int shape(void *state, Pass *pass)
{
    const int status = take_options(state);
    return status < 0 ? status : table_filter_shape(state, pass);
}

const GpuFilterType curves_filter =
    PASS_FILTER("curves_cuvf", "Adjust colours by curves on the GPU.", options, FILTER_TIMELINE, .init = init,
                .uninit = table_filter_uninit, .shape = shape, .describe = table_filter_describe);

/* The stock filter has written its plot by now. */
static int adapt(Swap *swap)
{
    settings_drop(&swap->settings, "plot");
    return swap_check_file(swap, "psfile");
}

const Twin curves_twin = {"curves", &curves_filter.type, FOLLOWS_SIZE, adapt};
