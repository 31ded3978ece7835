/* ssim_cuvf: the structural similarity between two inputs. The values here are 1 - SSIM. */
#include <libavutil/avstring.h>

#include "engine/measure/report.h"
#include "engine/measure/score.h"

#define WINDOW_SIDE 8

typedef struct Ssim {
    Score score;
} Ssim;

#define STATE Ssim
static const AVOption options[] = {STATS_FILE_OPTIONS, SYNC_OPTIONS, METER_OPTIONS};

/* A side on which a plane is shorter than a window is stretched. */
static int side_with_windows(int side, int chroma_shift)
{
    return AV_CEIL_RSHIFT(side, chroma_shift) < WINDOW_SIDE ? WINDOW_SIDE << chroma_shift : side;
}

static int plan(Meter *meter, Measurement *measurement)
{
    (void)meter;
    measurement->video.width = side_with_windows(measurement->video.width, measurement->layout.chroma_shift_x);
    measurement->video.height = side_with_windows(measurement->video.height, measurement->layout.chroma_shift_y);
    measurement->reduction.quantity = DISSIMILARITY;
    measurement->reduction.components = COLOUR_COMPONENTS;
    return 0;
}

/* Of the mean of `frames` values. */
static double decibels(double sum, double frames)
{
    return sum > 1e-9 ? 10 * log10(frames / sum) : INFINITY;
}

static int write_stats(Score *score, const double *values)
{
    fprintf(score->stats, "n:%" PRId64 " ", score->frames);
    for (int i = 0; i < score->count; i++)
        fprintf(score->stats, "%c:%f ", av_toupper(score->names[i]), 1 - values[i]);
    fprintf(score->stats, "All:%f (%f)", 1 - values[score->count], decibels(values[score->count], 1));
    return score_end_line(score);
}

static int report(Meter *meter, Measurement *measurement)
{
    Score *score = (Score *)meter;
    AVFrame *frame = measurement->frame;
    double values[SCORE_MAX_VALUES];
    score_add(score, measurement, values);
    int status = 0;
    for (int i = 0; status >= 0 && i < score->count; i++) {
        char key[] = "lavfi.ssim.?";
        key[sizeof(key) - 2] = (char)av_toupper(score->names[i]);
        status = set_number(frame, key, (float)(1 - values[i]), 6);
    }
    if (status >= 0 && (status = set_number(frame, "lavfi.ssim.All", (float)(1 - values[score->count]), 6)) >= 0)
        status = set_number(frame, "lavfi.ssim.dB", (float)decibels(values[score->count], 1), 6);
    return status < 0 || !score->stats ? status : write_stats(score, values);
}

static void finish(Meter *meter)
{
    Score *score = (Score *)meter;
    const double frames = (double)score->frames;
    char components[128] = "";
    for (int i = 0; i < score->count; i++)
        av_strlcatf(components, sizeof(components), " %c:%f (%f)", av_toupper(score->names[i]),
                    1 - score->sums[i] / frames, decibels(score->sums[i], frames));
    if (score->frames)
        av_log(meter->gpu.filter.log, AV_LOG_INFO, "SSIM%s All:%f (%f)\n", components, 1 - score->overall / frames,
               decibels(score->overall, frames));
    score_close(score);
}

const GpuFilterType ssim_filter = {
    GPU_FILTER("ssim_cuvf", "Measure the SSIM between two inputs.", options, FILTER_TIMELINE | FILTER_RUN_FOR_SCORES),
    SCORE(.plan = plan, .report = report, .finish = finish),
};

const Twin ssim_twin = {"ssim", &ssim_filter.type, FOLLOWS_SIZE | COMPARES};
