/* xfade_cuvf: one video, a transition, then another video. */
#include "engine/compose/conform.h"
#include "engine/compose/pair.h"
#include "engine/compose/transition.h"
#include "engine/formula/runner.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "plugin/frames.h"

#define MAX_DURATION (60.0 * AV_TIME_BASE)
#define CUSTOM (-1)

typedef struct Xfade {
    GpuFilter gpu;
    int transition;
    char *text;

    Video video; /* of the first input's last frame, which the second input's are made like */
    Converter converter;
    ShapeTables tables;
    Formula formula;
    FormulaRunner runner;
} Xfade;

#define STATE Xfade
#define TRANSITION_CHOICE(number, name) CHOICE("transition", name, number)
static const AVOption options[] = {
    OPTION_CHOICE("transition", transition, "transition", FADE, CUSTOM, TRANSITION_COUNT - 1, "the kind of transition"),
    CHOICE("transition", "custom", CUSTOM),
    EACH_TRANSITION(TRANSITION_CHOICE),
    OPTION(DURATION, "duration", gpu.timeline.length, "how long it takes", .default_val.i64 = AV_TIME_BASE,
           .max = MAX_DURATION),
    OPTION(DURATION, "offset", gpu.timeline.offset, "when it starts, after the first frame", .min = (double)INT64_MIN,
           .max = (double)INT64_MAX),
    OPTION_STRING("expr", text, NULL, "each sample of the custom transition"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    static const FormulaDialect dialect = {"X, Y, W, H, A, B, PLANE, P",
                                           {"a0", "a1", "a2", "a3", "b0", "b1", "b2", "b3"}};
    Xfade *self = (Xfade *)filter;
    if (self->transition == CUSTOM && !self->text)
        return FILTER_ERROR(filter, "transition=custom needs an expr.");
    if (self->transition != CUSTOM && self->text)
        return FILTER_ERROR(filter, "expr needs transition=custom.");
    return formula_set(filter, &self->formula, "expr", self->text, dialect);
}

static void uninit(Filter *filter)
{
    Xfade *self = (Xfade *)filter;
    converter_free(&self->converter, &self->gpu.stream);
    gpu_buffer_free(&self->gpu.stream, &self->tables.buffer);
    formula_free(&self->formula);
    formula_runner_free(&self->runner, &self->gpu.stream);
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

static int show_second(Xfade *self, Turn *turn)
{
    const AVFrame *frame = turn->inputs[1];
    AVFrame *output;
    Pass pass;
    if (self->gpu.filter.as_stock)
        self->video.aspect = frame->sample_aspect_ratio;
    int status = pass_conforming(&pass, frame, &self->video, &self->gpu);
    const bool fits = pass_keeps_places(&pass, frame->width, frame->height) && same_samples(&pass.in, &self->video);
    if (status >= 0 && fits && (status = turn_pass_on(turn, 1, &output)) >= 0) {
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
    TransitionFrame frame = {
        &self->gpu,           self->transition,       sequence_remaining(turn), {image_of_frame(turn->inputs[0])},
        .video = self->video, .tables = &self->tables};
    AVFrame *output;
    int status = turn_new_output(turn, turn->inputs[0], &self->video, &output);
    if (status < 0 ||
        (status = conformed_image(&self->converter, &self->gpu, turn->inputs[1], &self->video, &frame.sources[1])) < 0)
        return status;
    frame.target = image_of_frame(output);
    if (self->transition != CUSTOM)
        return transition_run(&frame);
    const Formula *formula = &self->formula;
    const FormulaWork work = {{formula, formula, formula, formula},
                              {&frame.sources[0], &frame.sources[1]},
                              &frame.target,
                              .p = frame.remaining,
                              .as_if_full_size = true};
    return formula_run(&self->runner, &self->gpu.stream, &work);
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

static int adapt(Swap *swap)
{
    if (!setting_is(&swap->settings, "transition", "custom"))
        settings_drop(&swap->settings, "expr");
    return 0;
}

const Twin xfade_twin = {"xfade", &xfade_filter.type, .adapt = adapt};
