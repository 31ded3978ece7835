/* libvmaf_cuvf: VMAF, and the features that it is made from. */
#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libavutil/time.h>

#include "engine/loop.h"
#include "engine/measure/score.h"
#include "engine/quality/log_file.h"
#include "engine/quality/pair_view.h"
#include "plugin/tool.h"

typedef struct Vmaf {
    GpuFilter gpu;
    LogFile log;
    int pooling, threads;
    char *format_name, *pooling_name, *models, *features;
    Request request;

    PairView view;
    int64_t start_time;
    Results results;
    bool has_concluded;
} Vmaf;

#define STATE Vmaf
static const AVOption options[] = {
    OPTION_STRING("log_path", log.path, NULL, "file for each frame's scores"),
    OPTION_STRING("log_fmt", format_name, "xml", "format of that file: xml, json, csv or sub"),
    OPTION_STRING("pool", pooling_name, "mean", "how frames make one score: mean, harmonic_mean or min"),
    OPTION_INT("n_threads", threads, 0, 0, INT_MAX, "has no effect"),
    OPTION_INT("n_subsample", request.features.interval, 1, 1, INT_MAX, "score every so many frames"),
    OPTION_STRING("model", models, "version=vmaf_v0.6.1", "the models"),
    OPTION_STRING("feature", features, NULL, "further features to log"),
    SYNC_OPTIONS,
    OPTION_INT("async_depth", gpu.depth, 3, 1, MAX_ASYNC_DEPTH, "frames in flight"),
    COMMON_OPTIONS,
};

typedef struct NamedValue {
    const char *name;
    int value;
} NamedValue;

/* The first of each is the default. */
static const NamedValue formats[] = {
    {"xml", LOG_XML}, {"json", LOG_JSON}, {"csv", LOG_CSV}, {"sub", LOG_SUBTITLES}, {0}};
static const NamedValue poolings[] = {
    {"mean", POOL_MEAN}, {"harmonic_mean", POOL_HARMONIC_MEAN}, {"min", POOL_MIN}, {0}};

/* These options are text, as the twin's are, since FFmpeg's message for a wrong choice does not name the right ones. */
static int choose(const Filter *filter, const char *option, const char *given, const NamedValue *choices, int *value)
{
    char names[64] = "";
    for (; choices->name; choices++) {
        *value = choices->value;
        if (!given || !av_strcasecmp(given, choices->name))
            return 0;
        av_strlcatf(names, sizeof(names), "%s%s", !names[0] ? "" : choices[1].name ? ", " : " or ", choices->name);
    }
    return FILTER_ERROR(filter, "%s must be %s, not '%.*s'.", option, names, (int)FFMIN(strcspn(given, "\r\n"), 40),
                        given);
}

static int init(Filter *filter)
{
    Vmaf *self = (Vmaf *)filter;
    int status = choose(filter, "log_fmt", self->format_name, formats, &self->log.format);
    if (status < 0 || (status = choose(filter, "pool", self->pooling_name, poolings, &self->pooling)) < 0)
        return status;
    return request_parse(&self->request, filter, self->models, self->features);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Vmaf *self = (Vmaf *)filter;
    (void)output;
    const Video videos[] = {input_video(&inputs[0]), input_video(&inputs[1])};
    const int status = check_same_size(filter, videos, false);
    request_warn_of_shared_names(&self->request, filter);
    return status < 0 ? status : log_file_open(&self->log, filter);
}

static int check_sizes(const Vmaf *self, const Turn *turn)
{
    const Video videos[] = {video_of_frame(turn->inputs[0]), video_of_frame(turn->inputs[1])};
    const Video *first = &self->view.video;
    if (first->width && (videos[0].width != first->width || videos[0].height != first->height))
        return FILTER_ERROR(self, "The size changed from %dx%d to %dx%d: add scale_cuvf=%d:%d to both inputs.",
                            first->width, first->height, videos[0].width, videos[0].height, first->width,
                            first->height);
    return check_same_size(&self->gpu.filter, videos, false);
}

static int process(Filter *filter, Turn *turn)
{
    Vmaf *self = (Vmaf *)filter;
    FeatureSet *features = &self->request.features;
    GpuStream *stream = &self->gpu.stream;
    AVFrame *output;
    /* Any copy is fenced on its own, so that a decoder on the device's stream never waits for the scoring. */
    int status = work_end(&self->gpu, NULL, turn_pass_on(turn, 0, &output));
    if (status < 0 || !turn->inputs[1] || (status = check_sizes(self, turn)) < 0)
        return status;
    if (!features->queued)
        self->start_time = av_gettime_relative();
    if (!feature_set_wants_pictures(features))
        return feature_set_measure(features, stream, NULL, NULL);
    PicturePair pair;
    if ((status = turn_measure(turn)) < 0 ||
        (status = pair_view_show(&self->view, stream, output, turn->inputs[1], &pair)) < 0)
        return status;
    return feature_set_measure(features, stream, &pair, &turn->results);
}

/* Frames that are still in flight as ffmpeg frees the graph count, unless they may lie past the output's end. */
static int collect(Filter *filter, Turn *turn)
{
    Vmaf *self = (Vmaf *)filter;
    const bool is_surplus = self->gpu.rescuing && tool_has_option("t,to,frames,vframes,fs,shortest");
    return turn->inputs[1] && !is_surplus ? feature_set_score(&self->request.features, &turn->results) : 0;
}

/* At the end of the stream, a log that cannot be written can still fail the job. */
static int conclude(Filter *filter)
{
    Vmaf *self = (Vmaf *)filter;
    Results *results = &self->results;
    const double frames = (double)self->request.features.frames;
    if (self->has_concluded)
        return 0;
    self->has_concluded = true;
    if (frames == 0)
        return warn_if_nothing_scored(&self->gpu, 0) ? log_file_clear(&self->log, filter) : 0;
    *results = (Results){.width = self->view.video.width,
                         .height = self->view.video.height,
                         .frames_per_second = frames * 1e6 / (double)(av_gettime_relative() - self->start_time + 1)};
    const int status = results_gather(results, &self->request);
    return status < 0 ? status : log_file_write(&self->log, filter, results);
}

static void uninit(Filter *filter)
{
    Vmaf *self = (Vmaf *)filter;
    loop_collect_rest(&self->gpu);
    loop_free(&self->gpu);
    conclude(filter);
    for (int i = 0; self->results.metrics && i < self->request.model_count; i++)
        av_log(filter->log, AV_LOG_INFO, "VMAF score: %f\n",
               results_pooled(&self->results, self->request.models[i]->column, self->pooling));
    log_file_abandon(&self->log);
    av_free(self->results.metrics);
    request_free(&self->request, &self->gpu.stream);
    pair_view_free(&self->view, &self->gpu.stream);
}

/* Under the stock names, FFmpeg converts what it would for the stock filter, such as grey, RGB and yuvj420p. */
static int offer_as_stock(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    (void)filter, (void)output;
    int kept = 0;
    for (int i = 0; i < inputs->format_count; i++) {
        const enum AVPixelFormat format = inputs->formats[i];
        Layout layout;
        if (!layout_of(format, &layout) ||
            (layout.has_chroma && !layout.rgb && !has_rare_chroma(&layout) && without_implied_range(format) == format))
            inputs->formats[kept++] = format;
    }
    inputs->format_count = kept;
    return 0;
}

#define VMAF_FILTER(name)                                                                                         \
    GPU_FILTER(name, "Measure the VMAF between two inputs.", options, FILTER_TIMELINE | FILTER_RUN_FOR_SCORES),   \
        .type.input_names = {"main", "reference"}, .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES | KEEPS_SAMPLES,      \
        .pairing = &pairing_to_first, .init = init, .uninit = uninit, .configure = configure, .process = process, \
        .collect = collect, .end = conclude

const GpuFilterType libvmaf_filter = {VMAF_FILTER("libvmaf_cuvf")};

static const GpuFilterType as_libvmaf = {VMAF_FILTER("libvmaf"), .offer = offer_as_stock};
static const GpuFilterType as_libvmaf_cuda = {VMAF_FILTER("libvmaf_cuda")};

const Twin libvmaf_twin = {"libvmaf", &as_libvmaf.type, HAS_STOCK_NAME | COMPARES, .supplied_options = options};
const Twin libvmaf_cuda_twin = {"libvmaf_cuda", &as_libvmaf_cuda.type, HAS_STOCK_NAME, .supplied_options = options};
