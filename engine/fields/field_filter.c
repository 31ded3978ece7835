#include "field_filter.h"

void field_filter_uninit(Filter *filter)
{
    FieldFilter *self = (FieldFilter *)filter;
    GpuStream *stream = &self->gpu.stream;
    for (int i = 0; i < FIELD_MAX_SOURCES; i++)
        converter_free(&self->sources[i], stream);
    for (int i = 0; i < TURN_MAX_OUTPUTS; i++)
        converter_free(&self->targets[i], stream);
    gpu_buffer_free(stream, &self->tally);
    captions_free(&self->captions, filter->log);
}

bool top_comes_first(const AVFrame *frame, int option)
{
    return option < 0 ? !frame_is_interlaced(frame) || frame_is_top_first(frame) : option;
}

void field_timing_configure(const Filter *filter, LinkInfo *output, bool doubles_rate)
{
    AVRational half;
    if (av_reduce(&half.num, &half.den, output->time_base.num, 2 * (int64_t)output->time_base.den, INT_MAX))
        output->time_base = half;
    else
        av_log(filter->log, AV_LOG_WARNING, "Cannot use exact output timebase\n");
    if (doubles_rate)
        output->frame_rate = av_mul_q(output->frame_rate, (AVRational){2, 1});
}

int64_t field_time(const GpuFilter *gpu, int64_t first, int64_t second)
{
    if (first == AV_NOPTS_VALUE || second == AV_NOPTS_VALUE)
        return AV_NOPTS_VALUE;
    return av_sat_add64(first, second) >> !av_cmp_q(gpu->link.time_base, gpu->inputs[0].time_base);
}

bool overlaps_next_graph(const Turn *last, int64_t pts)
{
    const GpuFilter *gpu = last->gpu;
    const AVRational length = av_inv_q(gpu->link.frame_rate);
    const int64_t next = turn_next_time(last);
    return gpu->rescuing && length.num > 0 && length.den > 0 && pts != AV_NOPTS_VALUE && next != AV_NOPTS_VALUE &&
           av_rescale_q(pts, gpu->link.time_base, length) >= av_rescale_q(next, gpu->inputs[0].time_base, length);
}
