/* interlace_cuvf: one interlaced frame from each two progressive ones. */
#include "engine/fields/rows.h"
#include "engine/options.h"

typedef struct Interlace {
    FieldFilter base;
    int bottom_first, lowpass;

    bool next_is_used; /* the last output has its second field */
    bool has_warned;
} Interlace;

#define STATE Interlace
static const AVOption options[] = {
    OPTION_CHOICE("scan", bottom_first, "scan", 0, 0, 1, "which field comes first"),
    CHOICE("scan", "tff", 0),
    CHOICE("scan", "bff", 1),
    OPTION_CHOICE("lowpass", lowpass, "lowpass", LOWPASS_LINEAR, LOWPASS_OFF, LOWPASS_COMPLEX,
                  "the filter against twitter"),
    CHOICE("lowpass", "off", LOWPASS_OFF),
    CHOICE("lowpass", "linear", LOWPASS_LINEAR),
    CHOICE("lowpass", "complex", LOWPASS_COMPLEX),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    ((GpuFilter *)filter)->later = 1;
    return 0;
}

/* As in the twin, the time base doubles only where that gives a broadcast rate's. */
static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    static const AVRational usual[] = {{1, 25}, {1, 30}, {1001, 30000}};
    (void)filter;
    output->frame_rate = av_mul_q(inputs->frame_rate, (AVRational){1, 2});
    for (size_t i = 0; i < FF_ARRAY_ELEMS(usual); i++) {
        if (!av_cmp_q(av_mul_q(inputs->time_base, (AVRational){2, 1}), usual[i]))
            output->time_base = usual[i];
    }
    return 0;
}

static int64_t in_output_time(const Turn *turn, int64_t time)
{
    return av_rescale_q_rnd(time, turn->gpu->inputs[0].time_base, turn->gpu->link.time_base,
                            AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
}

/* The stock filter halves such a frame's timestamp whatever the time base, and says so each time. */
static int pass_on_interlaced(Interlace *self, Turn *turn)
{
    const Filter *filter = &self->base.gpu.filter;
    if (!self->has_warned || filter->as_stock)
        av_log(filter->log, AV_LOG_WARNING, "video is already interlaced, adjusting framerate only\n");
    self->has_warned = true;
    AVFrame *output;
    const int status = turn_pass_on(turn, 0, &output);
    if (status >= 0 && filter->as_stock)
        output->pts /= output->pts == AV_NOPTS_VALUE ? 1 : 2;
    else if (status >= 0)
        frame_set_timing(output, in_output_time(turn, turn->pts), in_output_time(turn, turn->duration));
    return status;
}

static int process(Filter *filter, Turn *turn)
{
    Interlace *self = (Interlace *)filter;
    const AVFrame *first = turn->inputs[0];
    const AVFrame *second = turn_nearest(turn, 1)->inputs[0];
    if (self->next_is_used) {
        self->next_is_used = false;
        return 0;
    }
    const bool stands_alone = turn->rescued ? !overlaps_next_graph(turn, in_output_time(turn, turn->pts))
                                            : !filter->as_stock && frame_is_interlaced(first);
    if (second == first && !stands_alone) {
        av_log(filter->log, filter->as_stock ? AV_LOG_VERBOSE : AV_LOG_WARNING,
               "A last frame has no other after it, and is dropped.\n");
        return 0;
    }
    if (frame_is_interlaced(first))
        return pass_on_interlaced(self, turn);

    Weave weave = {{second, second}, .step = 1, .lowpass = self->lowpass};
    weave.frames[self->bottom_first] = first;
    AVFrame *output;
    int status = turn_weave(turn, &weave, first, &output);
    if (status < 0)
        return status;
    const LinkInfo *link = &turn->gpu->link;
    frame_set_fields(output, true, !self->bottom_first);
    frame_set_timing(output, in_output_time(turn, turn->pts), end_of_frame(0, 0, link->time_base, link->frame_rate));
    self->next_is_used = second != first;
    for (int i = 0; status >= 0 && i <= self->next_is_used; i++)
        status = captions_queue(&self->base.captions, i ? second : first);
    return status < 0 ? status : captions_take(&self->base.captions, output, link->frame_rate);
}

const GpuFilterType interlace_filter = {
    GPU_FILTER("interlace_cuvf", "Make progressive video interlaced on the GPU.", options, 0),
    FIELD_FILTER,
    .init = init,
    .configure = configure,
    .process = process,
};

const Twin interlace_twin = {"interlace", &interlace_filter.type};
