/* xfade_cuvf: one video, a transition, then another video. */
#include "engine/compose/conform.h"
#include "engine/compose/transition.h"
#include "engine/gpu_filter.h"
#include "engine/input_queue.h"
#include "engine/options.h"
#include "plugin/frame_fields.h"
#include "plugin/frames.h"

#define MAX_DURATION (60.0 * AV_TIME_BASE)

typedef struct Xfade {
    GpuFilter gpu;
    int transition;
    int64_t duration, offset;

    InputQueue queues[2];
    AVRational second_time_base;
    PassRunner runner;
    Video video; /* of the first input's last frame, which the second input's are made like */
    /* These are in the first input's time base, and AV_NOPTS_VALUE until known. */
    int64_t start, second_shift, last_of_first, end;
    bool first_is_over, finished;
} Xfade;

#define STATE Xfade
static const AVOption options[] = {
    OPTION_CHOICE("transition", transition, "transition", FADE, FADE, DISSOLVE, "the kind of transition"),
    CHOICE("transition", "fade", FADE),
    CHOICE("transition", "wipeleft", WIPE_LEFT),
    CHOICE("transition", "wiperight", WIPE_RIGHT),
    CHOICE("transition", "wipeup", WIPE_UP),
    CHOICE("transition", "wipedown", WIPE_DOWN),
    CHOICE("transition", "slideleft", SLIDE_LEFT),
    CHOICE("transition", "slideright", SLIDE_RIGHT),
    CHOICE("transition", "slideup", SLIDE_UP),
    CHOICE("transition", "slidedown", SLIDE_DOWN),
    CHOICE("transition", "fadeblack", FADE_BLACK),
    CHOICE("transition", "fadewhite", FADE_WHITE),
    CHOICE("transition", "dissolve", DISSOLVE),
    OPTION(DURATION, "duration", duration, "how long it takes", .default_val.i64 = AV_TIME_BASE, .max = MAX_DURATION),
    OPTION(DURATION, "offset", offset, "when it starts, after the first frame", .min = (double)INT64_MIN,
           .max = (double)INT64_MAX),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    const Xfade *self = (Xfade *)filter;
    for (const AVOption *choice = options; choice->name; choice++) {
        if (choice->type == AV_OPT_TYPE_CONST && choice->default_val.i64 == self->transition)
            return 0;
    }
    return FILTER_ERROR(filter, "transition=%d is not supported: -h filter=xfade_cuvf lists those that are.",
                        self->transition);
}

static void uninit(Filter *filter)
{
    Xfade *self = (Xfade *)filter;
    input_queue_clear(&self->queues[0]);
    input_queue_clear(&self->queues[1]);
    pass_runner_free(&self->runner, &self->gpu.stream);
    gpu_filter_uninit(filter);
}

static bool is_known(AVRational rate)
{
    return rate.num > 0 && rate.den > 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Xfade *self = (Xfade *)filter;
    const LinkInfo *a = &inputs[0];
    const LinkInfo *b = &inputs[1];
    const int status = gpu_filter_open(&self->gpu, inputs, ANY_GPU);
    if (status < 0)
        return status;
    if (a->width != b->width || a->height != b->height)
        return FILTER_ERROR(filter, "The inputs are %dx%d and %dx%d: make them equal with scale_cuvf.", a->width,
                            a->height, b->width, b->height);
    if (is_known(a->frame_rate) && is_known(b->frame_rate) && av_cmp_q(a->frame_rate, b->frame_rate))
        return FILTER_ERROR(filter, "The inputs have the frame rates %d/%d and %d/%d: make them equal with fps.",
                            a->frame_rate.num, a->frame_rate.den, b->frame_rate.num, b->frame_rate.den);
    self->second_time_base = b->time_base;
    self->video = input_video(a);
    self->start = self->second_shift = self->last_of_first = self->end = AV_NOPTS_VALUE;
    return gpu_filter_configure_in_place(&self->gpu, a, output);
}

static int64_t in_ticks(const Xfade *self, int64_t time, AVRational time_base)
{
    return av_rescale_q(time, time_base, self->gpu.link.time_base);
}

/* These three leave frames for the caller to free, also after a failure. */
static int take_first(Xfade *self, AVFrame **frame)
{
    *frame = input_queue_take(&self->queues[0]).frame;
    const int status = gpu_filter_import(&self->gpu, 0, frame);
    if (status < 0)
        return status;
    self->video = video_of_frame(*frame);
    self->last_of_first = (*frame)->pts;
    return gpu_filter_forward(&self->gpu, frame);
}

static int convert(Xfade *self, const AVFrame *frame, AVFrame **converted)
{
    GpuStream *stream = &self->gpu.stream;
    Pass pass;
    int status = pass_conforming(&pass, frame, &self->video, stream->log);
    if (status < 0 || (status = gpu_filter_new_frame(&self->gpu, frame, &self->video, converted)) < 0 ||
        (status = gpu_begin(stream)) < 0)
        return status;
    if (pass.steps.count)
        frame_drop_side_data(*converted, side_data_depends_on_colour);
    if (!pass_keeps_places(&pass, frame->width, frame->height))
        frame_drop_side_data(*converted, side_data_depends_on_size);
    const GpuPicture from = gpu_picture_of(frame);
    const GpuPicture to = gpu_picture_of(*converted);
    return gpu_end(stream, pass_run(&self->runner, stream, &pass, &from, &to));
}

/* One that is to be sent must also come from the output's pool. */
static int take_second(Xfade *self, bool to_send, AVFrame **frame)
{
    *frame = input_queue_take(&self->queues[1]).frame;
    int status = gpu_filter_import(&self->gpu, 1, frame);
    if (status < 0)
        return status;
    AVFrame *given = *frame;
    const Video video = video_of_frame(given);
    const bool whole = video.width == given->width && video.height == given->height;
    if (whole && video.width == self->video.width && video.height == self->video.height &&
        same_samples(&video, &self->video) && (!to_send || given->hw_frames_ctx->data == self->gpu.pool->data)) {
        video_tag_frame(&self->video, given);
        return 0;
    }
    *frame = NULL;
    status = convert(self, given, frame);
    av_frame_free(&given);
    return status;
}

static int make_transition(Xfade *self, int64_t pts, AVFrame **output)
{
    const int64_t length = in_ticks(self, self->duration, AV_TIME_BASE_Q);
    const int64_t elapsed = av_sat_sub64(pts, self->start);
    const float remaining = elapsed < length ? 1 - (float)elapsed / (float)length : 0;
    self->first_is_over = elapsed > length;

    GpuStream *stream = &self->gpu.stream;
    AVFrame *from = NULL;
    AVFrame *to = NULL;
    int status = take_first(self, &from);
    if (status >= 0 && (status = take_second(self, false, &to)) >= 0 &&
        (status = gpu_filter_new_frame(&self->gpu, from, &self->video, output)) >= 0 &&
        (status = gpu_begin(stream)) >= 0)
        status = gpu_end(stream, transition_run(stream, self->transition, remaining, from, to, *output));
    av_frame_free(&from);
    av_frame_free(&to);
    return status;
}

/* Where the second input's next frame falls. Its first goes at `first`. */
static int64_t second_time(Xfade *self, int64_t first)
{
    const int64_t own = in_ticks(self, input_queue_peek(&self->queues[1])->pts, self->second_time_base);
    if (self->second_shift == AV_NOPTS_VALUE)
        self->second_shift = av_sat_sub64(first, own);
    return av_sat_add64(own, self->second_shift);
}

/* With rates that vary, the transition may have used too few of its frames. It then skips ahead. */
static int continue_with_second(Xfade *self, AVFrame **output)
{
    for (const AVFrame *next; (next = input_queue_peek(&self->queues[1]));) {
        const int64_t pts = second_time(self, self->end == AV_NOPTS_VALUE ? 0 : self->end);
        if (pts > self->last_of_first) {
            const int64_t duration = in_ticks(self, frame_get_duration(next), self->second_time_base);
            const int status = take_second(self, true, output);
            if (status >= 0)
                frame_set_timing(*output, pts, duration);
            return status;
        }
        AVFrame *late = input_queue_take(&self->queues[1]).frame;
        av_frame_free(&late);
    }
    return 0;
}

/* Leaves `*output` NULL if the frame that it needs is not there, and then gives that frame's input. */
static int make_next(Xfade *self, AVFrame **output)
{
    const AVFrame *next = input_queue_peek(&self->queues[0]);
    if (self->first_is_over || (!next && self->queues[0].ended)) {
        input_queue_clear(&self->queues[0]);
        const int status = continue_with_second(self, output);
        return status < 0 ? status : 1;
    }
    if (!next)
        return 0;
    if (self->start == AV_NOPTS_VALUE)
        self->start = av_sat_add64(next->pts, in_ticks(self, self->offset, AV_TIME_BASE_Q));
    if (next->pts < self->start)
        return take_first(self, output);
    if (!input_queue_peek(&self->queues[1]))
        return 1;
    second_time(self, next->pts);
    return make_transition(self, next->pts, output);
}

/* Sends at most one frame. Otherwise it can ask for the one that it lacks. */
static int step(Xfade *self, bool may_request)
{
    Filter *filter = (Filter *)self;
    AVFrame *output = NULL;
    const int result = make_next(self, &output);
    if (result < 0) {
        av_frame_free(&output);
        return result;
    }
    if (output) {
        const LinkInfo *link = &self->gpu.link;
        self->end = end_of_frame(output->pts, frame_get_duration(output), link->time_base, link->frame_rate);
        return filter_send(filter, output);
    }
    if (!may_request)
        return 0;
    self->finished = self->queues[result].ended;
    return self->finished ? filter_close_output(filter, self->end) : filter_request(filter, result);
}

static int receive(Filter *filter, int input, AVFrame *frame)
{
    Xfade *self = (Xfade *)filter;
    const bool needed = !self->finished && (input || !self->first_is_over);
    if (!needed || frame->pts == AV_NOPTS_VALUE) {
        av_frame_free(&frame);
        return needed ? FILTER_ERROR(filter, "A frame of input %d has no timestamp: give it one with setpts.", input)
                      : 0;
    }
    const int status = input_queue_add(&self->queues[input], filter, frame);
    return status < 0 ? status : step(self, false);
}

static int request(Filter *filter)
{
    Xfade *self = (Xfade *)filter;
    for (int i = 0; i < 2; i++)
        self->queues[i].ended = filter_input_ended(filter, i);
    return step(self, true);
}

static const FilterOps ops = {.init = init,
                              .uninit = uninit,
                              .offer = gpu_filter_offer,
                              .configure = configure,
                              .receive = receive,
                              .request = request};

const FilterType xfade_filter = {.name = "xfade_cuvf",
                                 .description = "Go from one video to another with a transition on the GPU.",
                                 .options = options,
                                 .size = sizeof(Xfade),
                                 .input_names = {"main", "xfade"},
                                 .ops = &ops};
