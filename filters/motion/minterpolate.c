/* minterpolate_cuvf: another frame rate, by moving the two frames around each new time to where things are then. */
#include "engine/fields/captions.h"
#include "engine/gather/outputs.h"
#include "engine/gather/scene_score.h"
#include "engine/gather/weighted_sum.h"
#include "engine/measure/reduction.h"
#include "engine/motion/between.h"
#include "engine/options.h"

#define WHOLE 1024 /* steps from one frame to the next */
#define MOST_FROM_A_PAIR 1000
#define SEARCHED_PIXELS (1024 * 576)

enum { MODE_DUP, MODE_BLEND, MODE_MCI };

typedef struct Minterpolate {
    GpuFilter gpu;
    AVRational rate;
    int mode, detects_cuts;
    double cut_threshold;
    int stock_search[6]; /* options that only tune that */

    int64_t time;      /* of the next output */
    int64_t last_time; /* of the turn before, in the input's time base */
    bool has_begun;
    SceneScore scene; /* for blending, and negative if not taken; the search tells cuts on the GPU */
    MotionSearch search;
    CaptionQueue captions;
    int64_t captioned; /* turns whose captions are queued */
} Minterpolate;

#define STATE Minterpolate
#define NO_EFFECT "has no effect"
static const AVOption options[] = {
    OPTION(VIDEO_RATE, "fps", rate, "frame rate of the output", .default_val.str = "60", .max = INT_MAX),
    OPTION_CHOICE("mi_mode", mode, "mi_mode", MODE_MCI, MODE_DUP, MODE_MCI, "how new frames are made"),
    CHOICE("mi_mode", "dup", MODE_DUP),
    CHOICE("mi_mode", "blend", MODE_BLEND),
    CHOICE("mi_mode", "mci", MODE_MCI),
    OPTION_CHOICE("mc_mode", stock_search[0], "mc_mode", 0, 0, 1, NO_EFFECT),
    CHOICE("mc_mode", "obmc", 0),
    CHOICE("mc_mode", "aobmc", 1),
    OPTION_CHOICE("me_mode", stock_search[1], "me_mode", 1, 0, 1, NO_EFFECT),
    CHOICE("me_mode", "bidir", 0),
    CHOICE("me_mode", "bilat", 1),
    OPTION_CHOICE("me", stock_search[2], "me", 8, 1, 9, NO_EFFECT),
    CHOICE("me", "esa", 1),
    CHOICE("me", "tss", 2),
    CHOICE("me", "tdls", 3),
    CHOICE("me", "ntss", 4),
    CHOICE("me", "fss", 5),
    CHOICE("me", "ds", 6),
    CHOICE("me", "hexbs", 7),
    CHOICE("me", "epzs", 8),
    CHOICE("me", "umh", 9),
    OPTION_INT("mb_size", stock_search[3], 16, 4, 16, NO_EFFECT),
    OPTION_INT("search_param", stock_search[4], 32, 4, INT_MAX, NO_EFFECT),
    OPTION_INT("vsbmc", stock_search[5], 0, 0, 1, NO_EFFECT),
    OPTION_CHOICE("scd", detects_cuts, "scene", 1, 0, 1, "whether a frame is repeated at a cut"),
    CHOICE("scene", "none", 0),
    CHOICE("scene", "fdiff", 1),
    OPTION_DOUBLE("scd_threshold", cut_threshold, MOTION_CUT_SCORE, 0, 100, "lowest score of a cut"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Minterpolate *self = (Minterpolate *)filter;
    self->gpu.later = 2;
    self->search = (MotionSearch){.most_pixels = SEARCHED_PIXELS, .both_ways = true, .keeps_three = true};
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    const AVRational rate = ((Minterpolate *)filter)->rate;
    if (rate.num <= 0 || rate.den <= 0 || (int64_t)rate.den * inputs->time_base.den > INT64_MAX / WHOLE)
        return FILTER_ERROR(filter, "No time base fits fps=%d/%d: use a usual rate, such as 60.", rate.num, rate.den);
    output->frame_rate = rate;
    output->time_base = av_inv_q(rate);
    return 0;
}

static bool is_timed(const Turn *turn)
{
    return turn && turn->pts != AV_NOPTS_VALUE;
}

static int64_t output_time(const Minterpolate *self, const Turn *turn, enum AVRounding rounding)
{
    return av_rescale_q_rnd(turn->pts, self->gpu.inputs->time_base, self->gpu.link.time_base, rounding);
}

/* The stock filter never shows its last pair. Ours does if another run follows, and a named one also where nothing
 * would come out otherwise. */
static bool is_shown(const Turn *turn)
{
    const GpuFilter *gpu = turn->gpu;
    return turn_neighbour(turn, 2) || !gpu->timeline.is_over || (!gpu->filter.as_stock && !turn->place);
}

/* Output starts over where time goes back. The stock filter does that as the frame arrives, two turns ahead. */
static void follow_time(Minterpolate *self, const Turn *turn)
{
    const int ahead = self->gpu.filter.as_stock ? 2 : 0;
    for (int i = self->has_begun ? ahead : 0; i <= ahead; i++) {
        const Turn *arrived = turn_neighbour(turn, i);
        if (!is_timed(arrived))
            continue;
        if (!self->has_begun || arrived->pts < self->last_time)
            self->time = output_time(self, arrived, AV_ROUND_NEAR_INF);
        self->last_time = arrived->pts;
        self->has_begun = true;
    }
}

/* How far the next output is on the way to the next turn, up to WHOLE. */
static int share_of(const Minterpolate *self, const Turn *turn, const Turn *next)
{
    const AVRational base = self->gpu.inputs->time_base;
    const int64_t time =
        av_rescale(self->time, (int64_t)WHOLE * self->rate.den * base.den, (int64_t)self->rate.num * base.num);
    const int64_t gap = av_sat_sub64(next->pts, turn->pts);
    return gap > 0 ? (int)av_clip64(av_sat_sub64(time, av_rescale(turn->pts, WHOLE, 1)) / gap, 0, WHOLE) : 0;
}

static int begin_pair(Minterpolate *self, Turn *turn, const Turn *next)
{
    Filter *filter = &self->gpu.filter;
    follow_time(self, turn);
    self->scene.score = -1;
    const int64_t count =
        av_sat_add64(av_sat_sub64(output_time(self, next, AV_ROUND_DOWN), self->time), turn->serial > 0);
    if (count > MOST_FROM_A_PAIR && !filter->as_stock && !turn->rescued)
        return FILTER_ERROR(filter,
                            "The gap up to frame %" PRId64 " would take %" PRId64 " new frames, and the limit is "
                            "%d: lower fps, or close the gap with setpts.",
                            next->number, count, MOST_FROM_A_PAIR);
    return self->mode == MODE_BLEND && self->detects_cuts && next != turn ? scene_score_update(&self->scene, turn, true)
                                                                          : 0;
}

static int queue_captions(Minterpolate *self, const Turn *turn)
{
    if (turn->serial < self->captioned)
        return 0;
    self->captioned = turn->serial + 1;
    return captions_queue(&self->captions, turn->inputs[0]);
}

static int take_properties(AVFrame *frame, const AVFrame *model)
{
    av_dict_free(&frame->metadata);
    while (frame->nb_side_data)
        av_frame_remove_side_data(frame, frame->side_data[0]->type);
    return av_frame_copy_props(frame, model);
}

/* The stock filter gives each output the properties of the last frame that has arrived. */
static int show(Minterpolate *self, Turn *turn, const Turn *next, AVFrame **output)
{
    const int share = share_of(self, turn, next);
    const Turn *nearer = share > WHOLE / 2 ? next : turn;
    const Turn *model = self->gpu.filter.as_stock ? turn_nearest(turn, 2) : nearer;
    int status = queue_captions(self, nearer);
    if (status < 0)
        return status;
    if (self->mode == MODE_DUP || self->scene.score >= self->cut_threshold || share % WHOLE == 0) {
        status = turn_pass_on_held(turn, nearer->inputs[0], output);
        return status < 0 || model == nearer ? status : take_properties(*output, model->inputs[0]);
    }
    const Video video = video_of_frame(model->inputs[0]);
    status = turn_new_output(turn, model->inputs[0], &video, output);
    if (status >= 0 && self->mode == MODE_BLEND) {
        const float each[] = {(float)(WHOLE - share), (float)share};
        return weighted_sum(turn, 0, &(Weights){each, 2, 1.0F / WHOLE, true, ALL_COMPONENTS}, NULL, *output);
    }
    const float threshold = self->detects_cuts && self->cut_threshold < 100 ? (float)self->cut_threshold : INFINITY;
    return status < 0 ? status : motion_between(&self->search, turn, (float)share / WHOLE, threshold, *output);
}

static bool is_due(const Minterpolate *self, const Turn *next)
{
    return self->time < INT64_MAX && self->time != AV_NOPTS_VALUE &&
           self->time <= output_time(self, next, AV_ROUND_DOWN);
}

/* A turn gives the outputs up to and with the next turn's time. */
static int process(Filter *filter, Turn *turn)
{
    Minterpolate *self = (Minterpolate *)filter;
    AVFrame *output;
    if (!is_timed(turn))
        return turn_pass_on_held(turn, turn->inputs[0], &output);
    int status = queue_captions(self, turn);
    if (status < 0 || !is_shown(turn))
        return status;
    const Turn *next = is_timed(turn_neighbour(turn, 1)) ? turn_neighbour(turn, 1) : turn;
    status = turn->round ? 0 : begin_pair(self, turn, next);
    /* A stream of one or two frames has an output even if its time was rounded up past both. */
    const bool is_short = !turn->serial && !turn_neighbour(turn, 2);
    if (status < 0 || !(is_short || is_due(self, next)) || (status = show(self, turn, next, &output)) < 0)
        return status;
    frame_set_timing(output, self->time, 1);
    self->time = av_sat_add64(self->time, 1);
    turn->again = is_due(self, next) && turn_may_go_on(turn);
    turn->tags = turn_nearest(turn, 2)->tags;
    return captions_take(&self->captions, output, self->rate);
}

static int end(Filter *filter)
{
    Minterpolate *self = (Minterpolate *)filter;
    if (!filter->as_stock && self->has_begun)
        self->gpu.timeline.end = self->time;
    return 0;
}

static void uninit(Filter *filter)
{
    Minterpolate *self = (Minterpolate *)filter;
    scene_score_free(&self->scene, &self->gpu.stream);
    motion_search_free(&self->search, &self->gpu.stream);
    captions_free(&self->captions, filter->log);
}

const GpuFilterType minterpolate_filter = {
    GPU_FILTER("minterpolate_cuvf", "Change the frame rate by following motion.", options, 0),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES | WAITS_TO_BE_ASKED,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
    .end = end,
};

const Twin minterpolate_twin = {"minterpolate", &minterpolate_filter.type};
