/* thumbnail_cuvf: of each batch of frames, the one whose histogram is nearest to the mean. */
#include <libavutil/mem.h>

#include "engine/gather/outputs.h"
#include "engine/held.h"
#include "engine/measure/reduction.h"
#include "engine/options.h"
#include "engine/view.h"

#define BINS (3 * LEVELS)
typedef uint32_t Histogram[BINS];

typedef struct Candidate {
    AVFrame *frame;
    Video tags;
} Candidate;

typedef struct Thumbnail {
    GpuFilter gpu;
    int batch_size, log_level;

    Candidate *candidates;
    int count;
    bool has_chosen;
    GpuBuffer histograms;
    Converter converter;
} Thumbnail;

#define STATE Thumbnail
static const AVOption options[] = {
    OPTION_INT("n", batch_size, 100, 2, INT_MAX, "frames in a batch"),
    OPTION_CHOICE("log", log_level, "level", AV_LOG_INFO, INT_MIN, INT_MAX, "level of the line that names each choice"),
    CHOICE("level", "quiet", AV_LOG_QUIET),
    CHOICE("level", "info", AV_LOG_INFO),
    CHOICE("level", "verbose", AV_LOG_VERBOSE),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    ((GpuFilter *)filter)->later = 1;
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    (void)output;
    Thumbnail *self = (Thumbnail *)filter;
    const Video video = input_video(inputs);
    const int status = check_held_frames(&self->gpu, self->batch_size, &video);
    if (status < 0 || self->candidates)
        return status;
    av_log(filter->log, AV_LOG_VERBOSE, "batch size: %d frames\n", self->batch_size);
    return (self->candidates = av_calloc(self->batch_size, sizeof(Candidate))) ? 0 : AVERROR(ENOMEM);
}

static int hold(Thumbnail *self, const Turn *turn)
{
    const Video video = video_of_frame(turn->inputs[0]);
    const int status = self->count ? 0 : check_held_frames(&self->gpu, self->batch_size, &video);
    if (status < 0)
        return status;
    self->candidates[self->count] = (Candidate){av_frame_clone(turn->inputs[0]), turn->tags};
    return self->candidates[self->count++].frame ? 0 : AVERROR(ENOMEM);
}

/* The whole batch makes one trip to the GPU and back. */
static int measure(Thumbnail *self, Turn *turn)
{
    GpuStream *stream = &self->gpu.stream;
    const size_t size = self->count * sizeof(Histogram);
    int status = turn_measure(turn);
    if (status >= 0 && (status = gpu_buffer_reserve(stream, &self->histograms, size)) >= 0)
        status = gpu_clear(stream, self->histograms.address, size);
    for (int n = 0; status >= 0 && n < self->count; n++) {
        const AVFrame *frame = self->candidates[n].frame;
        const Video video = measured_video(frame, false);
        Image image;
        if ((status = view_frame(&self->converter, stream, frame, &video, &image)) >= 0)
            status = count_levels(stream, &image, self->histograms.address + n * sizeof(Histogram));
    }
    if (status >= 0)
        status = gpu_readback_copy(stream, &turn->results, self->histograms.address, size);
    return status < 0 ? status : turn_wait(turn);
}

/* The first, where several are as near. */
static int nearest_to_mean(const uint32_t *histograms, int count)
{
    double totals[BINS] = {0};
    for (size_t i = 0; i < (size_t)count * BINS; i++)
        totals[i % BINS] += histograms[i];
    double mean[BINS];
    for (int bin = 0; bin < BINS; bin++)
        mean[bin] = totals[bin] / count;
    int nearest = 0;
    double least = INFINITY;
    for (int n = 0; n < count; n++, histograms += BINS) {
        double distance = 0;
        for (int bin = 0; bin < BINS; bin++)
            distance += (histograms[bin] - mean[bin]) * (histograms[bin] - mean[bin]);
        nearest = distance < least ? n : nearest;
        least = fmin(distance, least);
    }
    return nearest;
}

static int choose(Thumbnail *self, Turn *turn)
{
    const int status = measure(self, turn);
    if (status < 0)
        return status;
    const int index = nearest_to_mean(turn->results.bytes, self->count);
    const Candidate *chosen = &self->candidates[index];
    /* A graph is also freed when its job is over, and the frame then goes nowhere. */
    if (self->log_level != AV_LOG_QUIET && !turn->rescued)
        av_log(self->gpu.filter.log, self->log_level, "frame id #%d (pts_time=%f) selected from a set of %d images\n",
               index, (double)chosen->frame->pts * av_q2d(self->gpu.link.time_base), self->count);
    self->has_chosen = true;
    turn->tags = chosen->tags;
    AVFrame *output;
    return turn_pass_on_held(turn, chosen->frame, &output);
}

static int process(Filter *filter, Turn *turn)
{
    Thumbnail *self = (Thumbnail *)filter;
    AVFrame *output;
    const int status = turn->disabled ? turn_pass_on(turn, 0, &output) : hold(self, turn);
    const Turn *next = turn_neighbour(turn, 1);
    expect_end_of_batch(&self->gpu, next && !next->disabled && self->count + 1 == self->batch_size);
    const bool is_due = self->count == self->batch_size || (self->count && cuts_batch_short(turn));
    return status >= 0 && is_due ? choose(self, turn) : status;
}

static void let_go(Thumbnail *self)
{
    while (self->count)
        av_frame_free(&self->candidates[--self->count].frame);
    self->has_chosen = false;
}

static int collect(Filter *filter, Turn *turn)
{
    (void)turn;
    if (((Thumbnail *)filter)->has_chosen)
        let_go((Thumbnail *)filter);
    return 0;
}

static void uninit(Filter *filter)
{
    Thumbnail *self = (Thumbnail *)filter;
    gpu_buffer_free(&self->gpu.stream, &self->histograms);
    converter_free(&self->converter, &self->gpu.stream);
    let_go(self);
    av_freep(&self->candidates);
}

const GpuFilterType thumbnail_filter = {
    GPU_FILTER("thumbnail_cuvf", "Choose the most typical frame of each batch.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES | KEEPS_SAMPLES,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
    .collect = collect,
};

const Twin thumbnail_twin = {"thumbnail", &thumbnail_filter.type, GATHERS};
