/* What scale_cuvf's size may follow besides its input: time, and a reference. */
#include "plugin/quirks.h"
#include "scale.h"

enum { PICTURE, REFERENCE };

static Moment moment_of(const GpuFilter *gpu, int input, const AVFrame *frame, int64_t number)
{
    return (Moment){(double)number, expression_time(frame->pts, gpu->inputs[input].time_base), frame_position(frame)};
}

void scale_follow_time(Scale *scale, const Turn *turn)
{
    const GpuFilter *gpu = &scale->base.gpu;
    if (!scale->size.uses_time)
        return;
    const bool counts_from_one =
        gpu->filter.as_stock && STOCK_SCALE_COUNTS_FROM_ONE && scale->size.rules == SIZE_AS_SCALE;
    scale->size.moment = moment_of(gpu, PICTURE, turn->inputs[PICTURE], turn->number + counts_from_one);
    scale->base.reshapes = true;
}

static void follow_reference(Scale *scale, const AVFrame *frame, int64_t number)
{
    const Video video = video_of_frame(frame);
    const Video *known = &scale->size.reference;
    if (video.width != known->width || video.height != known->height || video.format != known->format ||
        video.aspect.num != known->aspect.num || video.aspect.den != known->aspect.den)
        scale->has_new_reference = scale->base.reshapes = true;
    scale->size.reference = video;
    scale->size.reference_moment = moment_of(&scale->base.gpu, REFERENCE, frame, number);
}

int scale_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    if (filter->input_count > REFERENCE) {
        const LinkInfo *link = &inputs[REFERENCE];
        ((Scale *)filter)->size.reference = (Video){link_sample_format(link), link->width, link->height, link->aspect};
    }
    return pass_filter_configure(filter, inputs, output);
}

static void configure(GpuFilter *gpu, LinkInfo *output)
{
    Timeline *timeline = &gpu->timeline;
    if (gpu->filter.input_count <= REFERENCE) {
        pairing_by_count.configure(gpu, output);
        return;
    }
    /* A reference that is repeated would keep the output going after the picture has ended. */
    timeline->shortest |= timeline->repeat_last && timeline->eof_action == EOF_ACTION_END_ALL;
    timeline->repeat_last = false;
    pairing_to_first.configure(gpu, output);
}

static int next(GpuFilter *gpu, Cue *cue)
{
    if (gpu->filter.input_count <= REFERENCE)
        return pairing_by_count.next(gpu, cue);
    Scale *scale = (Scale *)gpu;
    const Input *reference = &gpu->inputs[REFERENCE];
    const size_t waiting = input_waiting(reference);
    const int status = pairing_to_first.next(gpu, cue);
    scale->references_taken += (int64_t)(waiting - input_waiting(reference));
    if (reference->current)
        follow_reference(scale, reference->current, scale->references_taken - 1);
    cue->used &= 1 << PICTURE;
    return status;
}

const Pairing scale_pairing = {configure, next};
