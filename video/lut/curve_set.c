#include "curve_set.h"

#include <errno.h>

#include <libavutil/error.h>
#include <libavutil/log.h>

#define PLOT_INTERVALS 255

void curve_set_preset(CurveSet *set, int preset)
{
    static const char *const presets[CURVE_PRESETS][CURVE_COUNT] = {
        {0},
        {"0.129/1 0.466/0.498 0.725/0", "0.109/1 0.301/0.498 0.517/0", "0.098/1 0.235/0.498 0.423/0"},
        {"0/0 0.25/0.156 0.501/0.501 0.686/0.745 1/1", "0/0 0.25/0.188 0.38/0.501 0.745/0.815 1/0.815",
         "0/0 0.231/0.094 0.709/0.874 1/1"},
        {[MASTER_CURVE] = "0/0 0.5/0.4 1/1"},
        {[MASTER_CURVE] = "0/0 0.149/0.066 0.831/0.905 0.905/0.98 1/1"},
        {[MASTER_CURVE] = "0/0 0.4/0.5 1/1"},
        {[MASTER_CURVE] = "0/0 0.305/0.286 0.694/0.713 1/1"},
        {[MASTER_CURVE] = "0/0 0.286/0.219 0.639/0.643 1/1"},
        {[MASTER_CURVE] = "0/1 1/0"},
        {[MASTER_CURVE] = "0/0 0.301/0.196 0.592/0.6 0.686/0.737 1/1"},
        {"0/0.11 0.42/0.51 1/0.95", "0/0 0.5/0.48 1/1", "0/0.22 0.49/0.44 1/0.8"}};
    for (int i = 0; i < CURVE_COUNT; i++)
        spline_parse(&set->curves[i], "preset", presets[preset][i] ? presets[preset][i] : "", NULL);
}

double curve_set_value(const CurveSet *set, int channel, double x)
{
    return spline_value(&set->curves[MASTER_CURVE], spline_value(&set->curves[channel], x));
}

static void write_plot(const CurveSet *set, FILE *file)
{
    static const char *const colours[CURVE_COUNT] = {"red", "green", "blue", "gray30"};
    fputs("set size square\nset grid\nunset key\nplot [0:1] [0:1]", file);
    for (int i = 0; i < CURVE_COUNT; i++) {
        fprintf(file, "%s '-' with lines lc '%s'", i ? "," : "", colours[i]);
        if (set->curves[i].count)
            fprintf(file, ", '-' with points lc '%s'", colours[i]);
    }
    fputc('\n', file);
    for (int i = 0; i < CURVE_COUNT; i++) {
        const Spline *curve = &set->curves[i];
        for (int step = 0; step <= PLOT_INTERVALS; step++) {
            const double x = (double)step / PLOT_INTERVALS;
            fprintf(file, "%f %f\n", x, i == MASTER_CURVE ? spline_value(curve, x) : curve_set_value(set, i, x));
        }
        fputs("e\n", file);
        for (int k = 0; k < curve->count; k++)
            fprintf(file, "%f %f\n%s", curve->points[k].x, curve->points[k].y, k == curve->count - 1 ? "e\n" : "");
    }
}

int curve_set_plot(const CurveSet *set, const char *path, void *log)
{
    FILE *file = fopen(path, "we");
    if (file) {
        write_plot(set, file);
        const bool failed = ferror(file);
        if (!fclose(file) && !failed)
            return 0;
    }
    const int status = AVERROR(errno ? errno : EIO);
    av_log(log, AV_LOG_ERROR, "cannot write the plot %s: %s\n", path, av_err2str(status));
    return status;
}
