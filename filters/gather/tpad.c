/* tpad_cuvf: adds frames before and after the stream. */
#include "engine/gather/outputs.h"
#include "engine/gather/padder.h"
#include "engine/options.h"

/* Arrays are by end. */
typedef struct Tpad {
    Padder padder;
    int frames[2];
    int64_t durations[2];
    uint8_t colour[4];
} Tpad;

#define STATE Tpad
static const AVOption options[] = {
    OPTION_INT("start", frames[AT_START], 0, 0, INT_MAX, "frames to add at the start"),
    OPTION_INT("stop", frames[AT_STOP], 0, -1, INT_MAX, "frames to add at the end; -1 for ever"),
    OPTION_CHOICE("start_mode", padder.modes[AT_START], "mode", PAD_WITH_COLOUR, 0, 1, "what to add at the start"),
    OPTION_CHOICE("stop_mode", padder.modes[AT_STOP], "mode", PAD_WITH_COLOUR, 0, 1, "what to add at the end"),
    CHOICE("mode", "add", PAD_WITH_COLOUR),
    CHOICE("mode", "clone", PAD_WITH_CLONES),
    OPTION(DURATION, "start_duration", durations[AT_START], "time to add at the start", .max = (double)INT64_MAX),
    OPTION(DURATION, "stop_duration", durations[AT_STOP], "time to add at the end", .max = (double)INT64_MAX),
    OPTION(COLOR, "color", colour, "colour of the added frames", .default_val.str = "black"),
    COMMON_OPTIONS,
};

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    (void)output;
    Tpad *self = (Tpad *)filter;
    Padder *padder = &self->padder;
    const AVRational rate = inputs->frame_rate;
    padder->video = input_video(inputs);
    padder->step = rate.num > 0 && rate.den > 0 ? av_rescale_q(1, av_inv_q(rate), inputs->time_base) : 0;
    for (int end = AT_START; end <= AT_STOP; end++) {
        if (padder->step <= 0 && (self->frames[end] || self->durations[end]))
            return FILTER_ERROR(filter,
                                "The input's frame rate of %d/%d cannot time new frames: put fps before this filter.",
                                rate.num, rate.den);
        padder->counts[end] = self->durations[end] ? av_rescale_q(self->durations[end], AV_TIME_BASE_Q, av_inv_q(rate))
                                                   : self->frames[end];
    }
    return 0;
}

static int process(Filter *filter, Turn *turn)
{
    Tpad *self = (Tpad *)filter;
    Padder *padder = &self->padder;
    padder->video = video_of_frame(turn->inputs[0]);
    AVFrame *output;
    const int status =
        padder->shows == SHOWS_COLOUR ? turn_new_bare_output(turn, &output) : turn_pass_on(turn, 0, &output);
    if (status < 0 || padder->shows == SHOWS_FRAME)
        return status;
    av_frame_remove_side_data(output, AV_FRAME_DATA_A53_CC);
    if (padder->shows == SHOWS_CLONE)
        return 0;
    av_dict_free(&output->metadata);
    frame_drop_side_data(output, side_data_depends_on_size);
    return paint_frame(&padder->gpu, output, (Rect){0, 0, output->width, output->height}, self->colour);
}

const GpuFilterType tpad_filter = {
    GPU_FILTER("tpad_cuvf", "Add frames before and after the stream.", options, 0),
    .needs = OUTPUT_LIKE_INPUT | KEEPS_SAMPLES | WAITS_TO_BE_ASKED,
    .pairing = &pairing_padded,
    .configure = configure,
    .process = process,
};

const Twin tpad_twin = {"tpad", &tpad_filter.type, FOLLOWS_SIZE | CHEAP_ON_CPU, .read_tags = read_tags_to_draw};
