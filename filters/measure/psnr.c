/* psnr_cuvf: the peak signal-to-noise ratio between two inputs. */
#include <string.h>

#include <libavutil/avstring.h>

#include "engine/measure/report.h"
#include "engine/measure/score.h"

typedef struct Psnr {
    Score score;
    int stats_version, writes_peaks;

    int peak;
    double least_error, most_error;
} Psnr;

#define STATE Psnr
static const AVOption options[] = {
    STATS_FILE_OPTIONS,
    OPTION_INT("stats_version", stats_version, 1, 1, 2, "format of the stats file"),
    OPTION_BOOL("output_max", writes_peaks, 0, "add the peak values to the stats file"),
    SYNC_OPTIONS,
    METER_OPTIONS,
};

static int init(Filter *filter)
{
    Psnr *self = (Psnr *)filter;
    self->least_error = INFINITY;
    if (self->score.stats_path && self->writes_peaks && self->stats_version < 2)
        return FILTER_ERROR(filter, "output_max needs stats_version=2.");
    return 0;
}

static int plan(Meter *meter, Measurement *measurement)
{
    (void)meter;
    measurement->reduction.quantity = SQUARED_ERROR;
    measurement->reduction.components = ALL_COMPONENTS;
    return 0;
}

static double decibels(const Psnr *self, double error)
{
    return error > 0 ? 10 * log10((double)self->peak * self->peak / error) : INFINITY;
}

static void write_header(const Psnr *self)
{
    static const char *const fields[] = {"mse", "psnr", "max"};
    const Score *score = &self->score;
    fputs("psnr_log_version:2 fields:n", score->stats);
    for (int field = 0; field < (self->writes_peaks ? 3 : 2); field++) {
        fprintf(score->stats, ",%s_avg", fields[field]);
        for (int i = 0; i < score->count; i++)
            fprintf(score->stats, ",%s_%c", fields[field], score->names[i]);
    }
    fputc('\n', score->stats);
}

static void write_field(const Score *score, const char *field, const double *values, int decimals)
{
    fprintf(score->stats, "%s_avg:%.*f ", field, decimals, values[score->count]);
    for (int i = 0; i < score->count; i++)
        fprintf(score->stats, "%s_%c:%.*f ", field, score->names[i], decimals, values[i]);
}

static int write_stats(Psnr *self, const double *errors, const double *ratios)
{
    Score *score = &self->score;
    const double peaks[SCORE_MAX_VALUES] = {self->peak, self->peak, self->peak, self->peak, self->peak};
    if (self->stats_version == 2 && score->frames == 1)
        write_header(self);
    fprintf(score->stats, "n:%" PRId64 " ", score->frames);
    write_field(score, "mse", errors, 2);
    write_field(score, "psnr", ratios, 2);
    if (self->writes_peaks)
        write_field(score, "max", peaks, 0);
    return score_end_line(score);
}

/* The key of a component is that of the mean, with ".y" or the like in place of "_avg". */
static int set_field(const Score *score, AVFrame *frame, const char *mean_key, int index, double value)
{
    char key[32];
    char *suffix = key + av_strlcpy(key, mean_key, sizeof(key)) - strlen("_avg");
    if (index < score->count)
        memcpy(suffix, (char[]){'.', score->names[index], '\0'}, 3);
    return set_number(frame, key, (float)value, 6);
}

static int report(Meter *meter, Measurement *measurement)
{
    Psnr *self = (Psnr *)meter;
    Score *score = &self->score;
    double errors[SCORE_MAX_VALUES];
    double ratios[SCORE_MAX_VALUES] = {0};
    score_add(score, measurement, errors);
    self->peak = (1 << measurement->layout.depth) - 1;
    self->least_error = fmin(self->least_error, errors[score->count]);
    self->most_error = fmax(self->most_error, errors[score->count]);

    for (int i = 0; i <= score->count; i++) {
        ratios[i] = decibels(self, errors[i]);
        int status = set_field(score, measurement->frame, "lavfi.psnr.mse_avg", i, errors[i]);
        if (status < 0 || (status = set_field(score, measurement->frame, "lavfi.psnr.psnr_avg", i, ratios[i])) < 0)
            return status;
    }
    return score->stats ? write_stats(self, errors, ratios) : 0;
}

static void finish(Meter *meter)
{
    Psnr *self = (Psnr *)meter;
    Score *score = &self->score;
    const double frames = (double)score->frames;
    char components[128] = "";
    for (int i = 0; i < score->count; i++)
        av_strlcatf(components, sizeof(components), " %c:%f", score->names[i], decibels(self, score->sums[i] / frames));
    if (score->frames)
        av_log(meter->gpu.filter.log, AV_LOG_INFO, "PSNR%s average:%f min:%f max:%f\n", components,
               decibels(self, score->overall / frames), decibels(self, self->most_error),
               decibels(self, self->least_error));
    score_close(score);
}

const GpuFilterType psnr_filter = {
    GPU_FILTER("psnr_cuvf", "Measure the PSNR between two inputs.", options, FILTER_TIMELINE | FILTER_RUN_FOR_SCORES),
    SCORE(.plan = plan, .report = report, .finish = finish),
    .init = init,
};

const Twin psnr_twin = {"psnr", &psnr_filter.type, FOLLOWS_SIZE | COMPARES};
