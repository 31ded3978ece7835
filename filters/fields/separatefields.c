/* separatefields_cuvf: each field as a frame of half the height. */
#include "engine/fields/rows.h"
#include "engine/options.h"

#define STATE FieldFilter
static const AVOption options[] = {COMMON_OPTIONS};

static int init(Filter *filter)
{
    ((GpuFilter *)filter)->later = 1;
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    if (inputs->height % 2 && filter->as_stock)
        return FILTER_ERROR(filter, "height must be even");
    field_timing_configure(filter, output, true);
    const Video whole = input_video(inputs);
    const Video video = resized_video((GpuFilter *)filter, &whole, whole.width, blocks_for(whole.height, 2));
    filter_drop_link_side_data(filter, side_data_depends_on_size);
    return output_configure((GpuFilter *)filter, &video, NULL, output);
}

/* The stock filter believes a stream that says it ends where its last frame starts. */
static int64_t next_time(const Turn *turn)
{
    const GpuFilter *gpu = turn->gpu;
    const bool is_last = gpu->timeline.is_over && !turn_neighbour(turn, 1);
    return gpu->filter.as_stock && is_last && filter_input_end(&gpu->filter, 0) == turn->pts ? turn->pts
                                                                                             : turn_next_time(turn);
}

static int process(Filter *filter, Turn *turn)
{
    GpuFilter *gpu = turn->gpu;
    const AVFrame *frame = turn->inputs[0];
    const bool is_second = turn->round;
    turn->again = !is_second;
    AVFrame *output;
    const int status =
        turn_weave(turn, &(Weave){{frame, frame}, 2, frame_is_top_first(frame) == is_second}, frame, &output);
    if (status < 0)
        return status;
    frame_set_fields(output, false, frame_is_top_first(frame));
    frame_set_timing(output, field_time(gpu, turn->pts, is_second ? next_time(turn) : turn->pts),
                     field_time(gpu, turn->duration, 0));
    /* The stock filter ends as its last field begins, which a later fps can tell. */
    if (filter->as_stock)
        gpu->timeline.end = output->pts;
    return captions_keep_half(output, is_second);
}

const GpuFilterType separatefields_filter = {
    GPU_FILTER("separatefields_cuvf", "Split frames into their fields on the GPU.", options, 0),
    .init = init,
    .uninit = field_filter_uninit,
    .configure = configure,
    .process = process,
};

const Twin separatefields_twin = {"separatefields", &separatefields_filter.type};
