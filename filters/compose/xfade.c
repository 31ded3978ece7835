/* xfade_cuvf: one video, a transition, then another video. */
#include "engine/compose/conform.h"
#include "engine/compose/transition.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "engine/view.h"
#include "plugin/frames.h"

#define MAX_DURATION (60.0 * AV_TIME_BASE)

typedef struct Xfade {
    GpuFilter gpu;
    int transition;

    Video video; /* of the first input's last frame, which the second input's are made like */
    Converter converter;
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
    OPTION(DURATION, "duration", gpu.timeline.length, "how long it takes", .default_val.i64 = AV_TIME_BASE,
           .max = MAX_DURATION),
    OPTION(DURATION, "offset", gpu.timeline.offset, "when it starts, after the first frame", .min = (double)INT64_MIN,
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
    converter_free(&self->converter, &self->gpu.stream);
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
    (void)output;
    if (a->width != b->width || a->height != b->height)
        return FILTER_ERROR(filter, "The inputs are %dx%d and %dx%d: make them equal with scale_cuvf.", a->width,
                            a->height, b->width, b->height);
    if (is_known(a->frame_rate) && is_known(b->frame_rate) && av_cmp_q(a->frame_rate, b->frame_rate))
        return FILTER_ERROR(filter, "The inputs have the frame rates %d/%d and %d/%d: make them equal with fps.",
                            a->frame_rate.num, a->frame_rate.den, b->frame_rate.num, b->frame_rate.den);
    self->video = input_video(a);
    return 0;
}

/* Describes the pass that makes the second input's frame like the first's. Returns 1 if that changes anything. */
static int describe_conversion(Xfade *self, const AVFrame *frame, Pass *pass)
{
    const int status = pass_conforming(pass, frame, &self->video, &self->gpu);
    return status < 0 ? status
                      : !pass_keeps_places(pass, frame->width, frame->height) || !same_samples(&pass->in, &self->video);
}

static int show_second(Xfade *self, Turn *turn)
{
    const AVFrame *frame = turn->inputs[1];
    AVFrame *output;
    Pass pass;
    if (self->gpu.filter.as_stock)
        self->video.aspect = frame->sample_aspect_ratio;
    int status = describe_conversion(self, frame, &pass);
    if (!status && (status = turn_pass_on(turn, 1, &output)) >= 0) {
        video_tag_frame(&self->video, output);
        return 0;
    }
    if (status < 0 || (status = turn_convert(turn, frame, &pass, &output)) < 0)
        return status;
    if (pass.steps.count)
        drop_stale_side_data(&self->gpu, output, side_data_depends_on_colour);
    if (frame->crop_left | frame->crop_top)
        drop_stale_side_data(&self->gpu, output, side_data_depends_on_size);
    return 0;
}

static int show_both(Xfade *self, Turn *turn)
{
    GpuStream *stream = &self->gpu.stream;
    Image sources[] = {image_of_frame(turn->inputs[0]), image_of_frame(turn->inputs[1])};
    AVFrame *output;
    Pass pass;
    int status = turn_new_output(turn, turn->inputs[0], &self->video, &output);
    if (status >= 0 && (status = describe_conversion(self, turn->inputs[1], &pass)) > 0)
        status = convert_frame(&self->converter, stream, &pass, turn->inputs[1], &sources[1]);
    return status < 0 ? status
                      : transition_run(&self->gpu, self->transition, sequence_remaining(turn), sources, output);
}

static int process(Filter *filter, Turn *turn)
{
    Xfade *self = (Xfade *)filter;
    if (!turn->inputs[0])
        return show_second(self, turn);
    self->video = video_of_frame(turn->inputs[0]);
    return turn->inputs[1] ? show_both(self, turn) : turn_pass_on(turn, 0, &(AVFrame *){0});
}

const GpuFilterType xfade_filter = {
    GPU_FILTER("xfade_cuvf", "Go from one video to another with a transition on the GPU.", options, 0),
    .type.input_names = {"main", "xfade"},
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES,
    .pairing = &pairing_in_sequence,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
};

const Twin xfade_twin = {"xfade", &xfade_filter.type};
