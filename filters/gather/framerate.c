/* framerate_cuvf: another frame rate, by blending the two frames around each new time unless the scene changes there.
 */
#include "engine/fields/captions.h"
#include "engine/gather/outputs.h"
#include "engine/gather/retiming.h"
#include "engine/gather/scene_score.h"
#include "engine/gather/weighted_sum.h"
#include "engine/measure/reduction.h"
#include "engine/options.h"

#define DETECTS_SCENES 1

typedef struct Framerate {
    GpuFilter gpu;
    AVRational rate;
    int blend_from, blend_to; /* in 256ths of the way to the next frame */
    double scene_limit;
    int flags;

    int64_t start, sent; /* times are in the output's time base */
    int64_t last_time;   /* of the turn before */
    int64_t gap;         /* from the turn to the next, or for the last from the one before */
    SceneScore scene;    /* its score is negative until it is needed */
    CaptionQueue captions;
} Framerate;

#define STATE Framerate
static const AVOption options[] = {
    OPTION(VIDEO_RATE, "fps", rate, "frame rate of the output", .default_val.str = "50", .max = INT_MAX),
    OPTION_INT("interp_start", blend_from, 15, 0, 255, "where between two frames blending starts, in 256ths"),
    OPTION_INT("interp_end", blend_to, 240, 0, 255, "where it ends"),
    OPTION_DOUBLE("scene", scene_limit, 8.2, 0, 100, "lowest score of a scene change"),
    OPTION(FLAGS, "flags", flags, "switches", .default_val.i64 = DETECTS_SCENES, .max = INT_MAX, .unit = "flags"),
    CHOICE("flags", "scene_change_detect", DETECTS_SCENES),
    CHOICE("flags", "scd", DETECTS_SCENES),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Framerate *self = (Framerate *)filter;
    self->gpu.later = 1;
    return 0;
}

/* The time base is the coarsest that has both the input's times and the new ones. */
static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    const Framerate *self = (Framerate *)filter;
    const AVRational old = inputs->time_base;
    const AVRational rate = self->rate;
    AVRational *base = &output->time_base;
    const int64_t common = av_gcd((int64_t)old.num * rate.num, (int64_t)old.den * rate.den);
    const int exact = av_reduce(&base->num, &base->den, common, (int64_t)old.den * rate.num, INT_MAX);
    if (rate.num <= 0 || rate.den <= 0 || base->num <= 0)
        return FILTER_ERROR(filter, "No time base fits fps=%d/%d: use a usual rate, such as 60.", rate.num, rate.den);
    output->frame_rate = rate;
    av_log(filter->log, AV_LOG_INFO, "time base:%d/%d -> %d/%d exact:%d\n", old.num, old.den, base->num, base->den,
           exact);
    if (!exact)
        av_log(filter->log, AV_LOG_WARNING, "Timebase conversion is not exact\n");
    av_log(filter->log, AV_LOG_INFO, "fps -> fps:%d/%d scene score:%f interpolate start:%d end:%d\n", rate.num,
           rate.den, self->scene_limit, self->blend_from, self->blend_to);
    return 0;
}

static int64_t time_of(const Framerate *self, int64_t output)
{
    return av_sat_add64(self->start, av_rescale_q(output, av_inv_q(self->rate), self->gpu.link.time_base));
}

static int show(Turn *turn, const Turn *shown, AVFrame **output)
{
    turn->tags = shown->tags;
    return turn_pass_on_held(turn, shown->inputs[0], output);
}

static int show_between(Framerate *self, Turn *turn, const Turn *next, int64_t time, AVFrame **output)
{
    const Video video = video_of_frame(turn->inputs[0]);
    Layout layout;
    layout_of(video.format, &layout);
    const int whole = layout.bytes == 1 ? 1 << 7 : 1 << 15;
    const int64_t elapsed = av_sat_sub64(time, turn->pts);
    const int64_t share = av_rescale(elapsed, whole, self->gap);
    const int64_t place = av_rescale(elapsed, 256, self->gap);
    if (share >= whole || place > self->blend_to)
        return show(turn, next, output);
    if (share <= 0 || place < self->blend_from)
        return show(turn, turn, output);
    int status = self->scene.score < 0 ? scene_score_update(&self->scene, turn, false) : 0;
    if (status < 0 || self->scene.score >= self->scene_limit)
        return status < 0 ? status : show(turn, share > whole / 2 ? next : turn, output);

    const Weights weights = {(const float[]){(float)(whole - share), (float)share}, 2, 1.0F / (float)whole, true,
                             ALL_COMPONENTS};
    status = turn_new_output(turn, turn->inputs[0], &video, output);
    return status < 0 ? status : weighted_sum(turn, 0, &weights, NULL, *output);
}

/* A turn gives the outputs from its time to the next turn's. The last lasts as long as the one before it. */
static int process(Filter *filter, Turn *turn)
{
    Framerate *self = (Framerate *)filter;
    const Turn *next = turn_neighbour(turn, 1);
    int status = turn->round ? 0 : captions_queue(&self->captions, turn->inputs[0]);
    if (!turn->round) {
        if (!turn->serial || turn->pts < self->last_time) {
            self->start = turn->pts;
            self->sent = self->gap = 0;
        }
        self->last_time = turn->pts;
        self->gap = next ? FFMAX(av_sat_sub64(next->pts, turn->pts), 0) : self->gap;
        self->scene.score = self->flags & DETECTS_SCENES ? -1 : 0;
    }
    const int64_t time = time_of(self, self->sent);
    const int64_t end = next ? next->pts : av_sat_add64(turn->pts, FFMAX(self->gap, 1));
    if (status < 0 || time >= end || (next && !self->gap))
        return status;
    AVFrame *output;
    if ((status = next ? show_between(self, turn, next, time, &output) : show(turn, turn, &output)) < 0)
        return status;
    const int64_t following = time_of(self, ++self->sent);
    /* The stock filter leaves durations as they were. */
    frame_set_timing(output, time, filter->as_stock ? frame_get_duration(output) : following - time);
    turn->again = following < end && turn_may_go_on(turn);
    return captions_take(&self->captions, output, self->rate);
}

/* The stock filter also gives the end in the input's time base. */
static int end(Filter *filter)
{
    Framerate *self = (Framerate *)filter;
    if (filter->as_stock)
        self->gpu.timeline.end = filter_input_end(filter, 0);
    else if (self->sent)
        self->gpu.timeline.end = time_of(self, self->sent);
    return 0;
}

static void uninit(Filter *filter)
{
    Framerate *self = (Framerate *)filter;
    scene_score_free(&self->scene, &self->gpu.stream);
    captions_free(&self->captions, filter->log);
}

const GpuFilterType framerate_filter = {
    GPU_FILTER("framerate_cuvf", "Change the frame rate by blending frames.", options, 0),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES | WAITS_TO_BE_ASKED,
    .pairing = &pairing_retimed,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
    .end = end,
};

const Twin framerate_twin = {"framerate", &framerate_filter.type};
