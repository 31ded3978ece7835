/* xpsnr_cuvf: the extended perceptually weighted PSNR of the second input against the first. */
#include <libavutil/avstring.h>

#include "engine/measure/report.h"
#include "engine/measure/score.h"
#include "engine/measure/weighted_error.h"

#define LEAST_SECOND_ORDER_RATE 32

/* Values are in the order of the planes, which for RGB is G, B, R. */
typedef struct Xpsnr {
    Score score; /* its sums are of the roots of errors, as shares of the largest */

    WeightedError error;
    double roots[3]; /* the same sums, in codes */
} Xpsnr;

#define STATE Xpsnr
static const AVOption options[] = {STATS_FILE_OPTIONS, SYNC_OPTIONS, METER_OPTIONS};

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Xpsnr *self = (Xpsnr *)filter;
    const AVRational rate = inputs[inputs[1].frame_rate.den ? 1 : 0].frame_rate;
    self->error.second_order = rate.den && rate.num / rate.den >= LEAST_SECOND_ORDER_RATE;
    self->score.original_is_first = true;
    output->time_base = self->score.meter.gpu.timeline.clock;
    return score_configure(filter, inputs, output);
}

static int plan(Meter *meter, Measurement *measurement)
{
    Image images[2];
    const int status = meter_view(meter, measurement, images);
    return status < 0 ? status
                      : weighted_error_run(&((Xpsnr *)meter)->error, &meter->gpu.stream, &measurement->video, images,
                                           &measurement->turn->results);
}

static double decibels(double root)
{
    return root > 0 ? 20 * log10(1 / root) : INFINITY;
}

static int set_metadata(const Score *score, AVFrame *frame, const double *values)
{
    int status = 0;
    for (int i = 0; status >= 0 && i < score->count; i++) {
        char key[] = "lavfi.xpsnr.xpsnr.?";
        key[sizeof(key) - 2] = score->names[i];
        status = set_number(frame, key, (float)values[planar_index(score->names[0] == 'r', i)], 6);
    }
    return status;
}

/* Here and in the summary, the twin gives the planes of RGB the letters r, g and b, in their own order. */
static int write_stats(Score *score, const double *values)
{
    fprintf(score->stats, "n: %4" PRId64, score->frames);
    for (int i = 0; i < score->count; i++)
        fprintf(score->stats, "  XPSNR %c: %.4f", score->names[i], values[i]);
    return score_end_line(score);
}

static int report(Meter *meter, Measurement *measurement)
{
    Xpsnr *self = (Xpsnr *)meter;
    Score *score = &self->score;
    const Video *video = &measurement->video;
    const Layout *layout = &measurement->layout;
    score->names = video_matrix(video) == AVCOL_SPC_RGB ? "rgb" : "yuv";
    score->count = layout->has_chroma ? 3 : 1;
    score->frames++;

    double errors[3];
    double values[3] = {0};
    weighted_error_totals(&self->error, video, &measurement->turn->results, errors);
    for (int i = 0; i < score->count; i++) {
        const double area = (double)AV_CEIL_RSHIFT(video->width, i ? layout->chroma_shift_x : 0) *
                            AV_CEIL_RSHIFT(video->height, i ? layout->chroma_shift_y : 0);
        const double root = sqrt(errors[i] / area) / ((1 << layout->depth) - 1);
        score->sums[i] += root;
        self->roots[i] += sqrt(errors[i]);
        values[i] = decibels(root);
    }
    const int status = set_metadata(score, measurement->frame, values);
    return status < 0 || !score->stats ? status : write_stats(score, values);
}

static void summarise(const Xpsnr *self)
{
    const Score *score = &self->score;
    const double frames = (double)score->frames;
    char text[128] = "";
    size_t first_length = 0;
    double least = INFINITY;
    for (int i = 0; i < score->count; i++) {
        /* A mean error below one code counts as none. */
        const double mean = self->roots[i] < frames ? INFINITY : decibels(score->sums[i] / frames);
        const size_t length = av_strlcatf(text, sizeof(text), "  %c: %.4f", score->names[i], mean);
        first_length = i ? first_length : length;
        least = fmin(least, mean);
    }
    if (score->count > 1)
        av_strlcatf(text, sizeof(text), "  (minimum: %.4f)", least);
    av_strlcat(text, "\n", sizeof(text));
    av_log(score->meter.gpu.filter.log, AV_LOG_INFO, "XPSNR%s", text);
    /* On standard output, the twin stops after the first component. */
    if (score->stats == stdout)
        text[first_length] = '\0';
    if (score->stats)
        fprintf(score->stats, "\nXPSNR average, %" PRId64 " frames%s", score->frames, text);
}

static void finish(Meter *meter)
{
    Xpsnr *self = (Xpsnr *)meter;
    if (self->score.frames)
        summarise(self);
    score_close(&self->score);
    weighted_error_free(&self->error, &meter->gpu.stream);
}

#define XPSNR_FILTER(name)                                                                                       \
    GPU_FILTER(name, "Measure the XPSNR between two inputs.", options, FILTER_TIMELINE | FILTER_RUN_FOR_SCORES), \
        SCORE(.plan = plan, .report = report, .finish = finish), .configure = configure

const GpuFilterType xpsnr_filter = {XPSNR_FILTER("xpsnr_cuvf")};
const Twin xpsnr_twin = {"xpsnr", &xpsnr_filter.type, FOLLOWS_SIZE | COMPARES};

/* FFmpeg has its own from 7.1 on. */
static const GpuFilterType as_xpsnr = {XPSNR_FILTER("xpsnr")};
const Twin supplied_xpsnr_twin = {"xpsnr", &as_xpsnr.type, HAS_STOCK_NAME | COMPARES, .supplied_options = options,
                                  .yields_to_stock = true};
