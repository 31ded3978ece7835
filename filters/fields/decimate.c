/* decimate_cuvf: drops the frame of each cycle that most nearly repeats the one before. */
#include "engine/fields/tally.h"
#include "engine/options.h"
#include "plugin/quirks.h"

#define NONE (-1)

typedef struct Decimate {
    FieldFilter base;
    int cycle;
    double duplicate_percent, scene_percent;
    int block[2];
    int has_clean_source, with_chroma, mixed;

    int dropped;                          /* its place in the present cycle */
    AVRational short_length, long_length; /* of a frame, in a cycle that keeps all and in one that does not */
    int64_t start, elapsed, sent;
} Decimate;

#define STATE Decimate
static const AVOption options[] = {
    OPTION_INT("cycle", cycle, 5, 2, 25, "frames of which one is dropped"),
    OPTION_DOUBLE("dupthresh", duplicate_percent, 1.1, 0, 100, "a duplicate differs less in every block, in percent"),
    OPTION_DOUBLE("scthresh", scene_percent, 15, 0, 100, "a change of scene differs more, in percent"),
    OPTION_INT("blockx", block[0], 32, 4, 512, "width of a block"),
    OPTION_INT("blocky", block[1], 32, 4, 512, "height of a block"),
    OPTION_BOOL("ppsrc", has_clean_source, 0, "measure the first input, and pass on a second"),
    OPTION_BOOL("chroma", with_chroma, 1, "measure chroma too"),
    OPTION_BOOL("mixed", mixed, 0, "drop nothing from a cycle that has no duplicate"),
    COMMON_OPTIONS,
};

/* With a whole cycle in flight, its first frame is collected once its last has been measured. */
static int init(Filter *filter)
{
    Decimate *self = (Decimate *)filter;
    GpuFilter *gpu = &self->base.gpu;
    gpu->earlier = 1;
    gpu->depth = self->cycle;
    gpu->lead = self->has_clean_source;
    self->start = AV_NOPTS_VALUE;
    const int status = tally_check_block(filter, self->block);
    return status < 0 ? status : filter_add_inputs(filter, 1 + self->has_clean_source);
}

static bool keeps_time_base(const Filter *filter)
{
    return filter->as_stock && STOCK_HAS_OLD_INVERSE_TELECINE;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Decimate *self = (Decimate *)filter;
    const AVRational rate = inputs->frame_rate;
    if (rate.num <= 0 || rate.den <= 0)
        return FILTER_ERROR(filter, "The input needs a constant frame rate; current rate of %d/%d is invalid%s",
                            rate.num, rate.den, filter->as_stock ? "" : ": put fps before this filter.");
    self->short_length = av_inv_q(rate);
    self->long_length = av_mul_q(self->short_length, (AVRational){self->cycle, self->cycle - 1});
    output->frame_rate = self->mixed ? rate : av_inv_q(self->long_length);
    if (self->mixed)
        output->time_base = av_gcd_q(self->short_length, self->long_length, AV_TIME_BASE / 2, AV_TIME_BASE_Q);
    else
        output->time_base = keeps_time_base(filter) ? inputs->time_base : self->long_length;
    const AVRational shown = av_inv_q(self->mixed ? output->time_base : self->long_length);
    av_log(filter->log, AV_LOG_VERBOSE, "FPS: %d/%d -> %s%d/%d%s\n", rate.num, rate.den, self->mixed ? "VFR (use " : "",
           shown.num, shown.den, self->mixed ? " if CFR required)" : "");
    return 0;
}

static int process(Filter *filter, Turn *turn)
{
    const Decimate *self = (Decimate *)filter;
    const AVFrame *const frames[] = {turn->inputs[0], turn_nearest(turn, -1)->inputs[0]};
    Tallying tallying;
    const int status = tally_begin(&tallying, turn, self->block);
    return tally_end(&tallying, status < 0 ? status : tally_differences(&tallying, frames, self->with_chroma));
}

/* A run's first frame is like no other. Where no block fits, every later frame is a duplicate, as it is to the twin. */
static int64_t peak_of(const Decimate *self, const Turn *turn)
{
    const Video video = video_of_frame(turn->inputs[0]);
    if (!turn->place)
        return INT64_MAX;
    return video.width > self->block[0] / 2 && video.height > self->block[1] / 2 ? (int64_t)tally_of(turn)->peak : -1;
}

typedef struct Cycle {
    const Turn *first;
    int count;
    int cut, likest, duplicate; /* places, or NONE */
} Cycle;

static int64_t difference_of(const Turn *turn)
{
    return turn->place ? (int64_t)tally_of(turn)->difference : INT64_MAX;
}

static int measure_cycle(const Decimate *self, const Turn *first, Cycle *cycle)
{
    const Video video = video_of_frame(first->inputs[0]);
    const int64_t scene_threshold = tally_threshold(first, (int64_t)video.width * video.height, self->scene_percent);
    *cycle = (Cycle){first, .cut = NONE, .duplicate = NONE};
    for (Turn *turn; cycle->count < self->cycle && (turn = turn_neighbour(first, cycle->count)); cycle->count++) {
        const int status = turn_wait(turn);
        if (status < 0)
            return status;
        if (difference_of(turn) > scene_threshold)
            cycle->cut = cycle->count;
        if (peak_of(self, turn) < peak_of(self, turn_neighbour(first, cycle->likest)))
            cycle->likest = cycle->count;
    }
    if (peak_of(self, turn_neighbour(first, cycle->likest)) <
        tally_threshold(first, (int64_t)self->block[0] * self->block[1], self->duplicate_percent))
        cycle->duplicate = cycle->likest;
    return 0;
}

static void log_cycle(const Decimate *self, const Cycle *cycle)
{
    void *log = self->base.gpu.filter.log;
    av_log(log, AV_LOG_DEBUG, "1/%d frame drop:\n", self->cycle);
    for (int i = 0; i < cycle->count; i++) {
        const Turn *turn = turn_neighbour(cycle->first, i);
        av_log(log, AV_LOG_DEBUG, "  #%d: totdiff=%08" PRIx64 " maxbdiff=%08" PRIx64 "%s%s%s%s\n", i + 1,
               difference_of(turn), peak_of(self, turn), i == cycle->cut ? " sc" : "",
               i == cycle->duplicate ? " dup" : "", i == cycle->likest ? " lowest" : "",
               i == self->dropped ? " [DROP]" : "");
    }
}

/* At a rebuild: whether `count` more outputs, from this turn on, would run into the next graph's. */
static bool runs_over(const Decimate *self, const Turn *turn, int count)
{
    const GpuFilter *gpu = turn->gpu;
    const int64_t pts = turn->pts;
    const int64_t start = self->start != AV_NOPTS_VALUE || pts == AV_NOPTS_VALUE
                              ? self->start
                              : av_rescale_q(pts, gpu->inputs[0].time_base, gpu->link.time_base);
    const int64_t last = av_rescale_q(self->sent + count - 1, self->long_length, gpu->link.time_base);
    return !self->mixed && start != AV_NOPTS_VALUE &&
           overlaps_next_graph(turn_nearest(turn, self->cycle), av_sat_add64(start, last));
}

/* Without a duplicate, the frame after the last cut is missed least. A cycle that is cut short keeps all that fit. */
static int choose(Decimate *self, const Turn *first)
{
    Cycle cycle;
    const int status = measure_cycle(self, first, &cycle);
    if (status < 0)
        return status;
    if (cycle.count < self->cycle)
        self->dropped = runs_over(self, first, cycle.count) ? cycle.likest : NONE;
    else if (cycle.duplicate != NONE || self->mixed)
        self->dropped = cycle.duplicate;
    else
        self->dropped = cycle.cut == NONE ? cycle.likest : cycle.cut;
    log_cycle(self, &cycle);
    return 0;
}

static void set_timing(Decimate *self, const Turn *turn, AVFrame *output)
{
    GpuFilter *gpu = turn->gpu;
    const AVRational time_base = gpu->link.time_base;
    if (self->start == AV_NOPTS_VALUE && turn->inputs[0]->pts != AV_NOPTS_VALUE &&
        (!self->sent || keeps_time_base(&gpu->filter)))
        self->start = av_rescale_q(turn->inputs[0]->pts, gpu->inputs[0].time_base, time_base);
    const int64_t pts = av_sat_add64(self->start == AV_NOPTS_VALUE ? 0 : self->start, self->elapsed);
    const int64_t before = self->elapsed;
    self->sent++;
    if (self->mixed)
        self->elapsed += av_rescale_q(1, self->dropped == NONE ? self->short_length : self->long_length, time_base);
    else
        self->elapsed = av_rescale_q(self->sent, self->long_length, time_base);
    frame_set_timing(output, pts, self->elapsed - before);
    /* The stock filter ends as its last frame begins, which makes a later fps drop that frame. */
    gpu->timeline.end = av_sat_add64(pts, gpu->filter.as_stock ? 0 : self->elapsed - before);
}

static int collect(Filter *filter, Turn *turn)
{
    Decimate *self = (Decimate *)filter;
    const int lead = turn->gpu->lead;
    const int place = (int)(turn->place % self->cycle);
    AVFrame *output;
    CaptionQueue *captions = &self->base.captions;
    int status = place ? 0 : choose(self, turn);
    /* The dropped frame's captions go with the one before it, if that is in the cycle: none may follow. */
    if (status >= 0 && (!place || place != self->dropped))
        status = captions_queue(captions, turn->inputs[lead]);
    if (status >= 0 && self->dropped == place + 1)
        status = captions_queue(captions, turn_neighbour(turn, 1)->inputs[lead]);
    if (status < 0 || place == self->dropped)
        return status;
    if (runs_over(self, turn, 1)) {
        av_log(filter->log, AV_LOG_WARNING, "A frame is dropped, since its time belongs to the rebuilt graph.\n");
        return 0;
    }
    if ((status = turn_pass_on(turn, lead, &output)) < 0)
        return status;
    set_timing(self, turn, output);
    return captions_take(captions, output, turn->gpu->link.frame_rate);
}

const GpuFilterType decimate_filter = {
    GPU_FILTER("decimate_cuvf", "Drop the duplicate in each cycle of frames.", options, FILTER_DYNAMIC_INPUTS),
    FIELD_FILTER,
    .init = init,
    .configure = configure,
    .process = process,
    .collect = collect,
};

const Twin decimate_twin = {"decimate", &decimate_filter.type};
