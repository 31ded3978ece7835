#include "meter.h"

#include "engine/loop.h"

static const MeterOps *ops_of(const Meter *meter)
{
    return type_of(&meter->gpu)->base;
}

int meter_view(Meter *meter, const Measurement *measurement, Image images[2])
{
    GpuStream *stream = &meter->gpu.stream;
    int status = turn_measure(measurement->turn);
    if (status < 0 ||
        (status = view_frame(&meter->converters[0], stream, measurement->frame, &measurement->video, &images[0])) < 0)
        return status;
    images[1] = images[0];
    if (measurement->other)
        status = view_frame(&meter->converters[1], stream, measurement->other, &measurement->video, &images[1]);
    return status;
}

static int start(Meter *meter, Measurement *measurement)
{
    if (!measurement->reduction.components)
        return 0;
    Image images[2];
    const int status = meter_view(meter, measurement, images);
    return status < 0 ? status : reduction_run(&measurement->reduction, &meter->gpu.stream, images);
}

int meter_repeat(Meter *meter, Measurement *measurement)
{
    const int status = start(meter, measurement);
    return status < 0 ? status : turn_wait(measurement->turn);
}

int meter_process(Filter *filter, Turn *turn)
{
    Meter *meter = (Meter *)filter;
    const int slot = (int)(turn->serial % meter->gpu.depth);
    const AVFrame *other = filter->input_count > 1 ? turn->inputs[1] : NULL;
    Measurement *measurement = &meter->measurements[slot];
    *measurement = (Measurement){.turn = turn,
                                 .other = other,
                                 .slot = slot,
                                 .reduction.readback = &turn->results,
                                 .ignored = filter->input_count > 1 ? !other : turn->disabled};
    int status = turn_pass_on(turn, 0, &measurement->frame);
    if (status < 0 || measurement->ignored)
        return status;
    measurement->video = measured_video(measurement->frame, ops_of(meter)->measures_yuv);
    layout_of(measurement->video.format, &measurement->layout);
    status = ops_of(meter)->plan(meter, measurement);
    return status < 0 ? status : start(meter, measurement);
}

int meter_collect(Filter *filter, Turn *turn)
{
    Meter *meter = (Meter *)filter;
    Measurement *measurement = &meter->measurements[turn->serial % meter->gpu.depth];
    const int status = measurement->ignored ? 0 : ops_of(meter)->report(meter, measurement);
    if (status < 0)
        return status;
    if (measurement->unwanted)
        turn_drop_outputs(turn);
    av_frame_free(&measurement->reference);
    return 0;
}

bool meter_may_send_ahead(const Filter *filter)
{
    return filter->unread >= METADATA_UNREAD;
}

int meter_remember(Meter *meter, const Measurement *measurement)
{
    av_frame_free(&meter->remembered);
    return (meter->remembered = av_frame_clone(measurement->frame)) ? 0 : AVERROR(ENOMEM);
}

const AVFrame *meter_frame_in_flight(const Measurement *measurement)
{
    const Turn *turn = measurement->turn;
    return turn->serial > turn->gpu->finished ? turn_neighbour(turn, -1)->outputs[0] : NULL;
}

int measurement_compare(Measurement *measurement, const AVFrame *other, unsigned components)
{
    av_frame_free(&measurement->reference);
    measurement->other = NULL;
    measurement->reduction.components = 0;
    if (!other || other->width != measurement->frame->width || other->height != measurement->frame->height)
        return 0;
    if (!(measurement->other = measurement->reference = av_frame_clone(other)))
        return AVERROR(ENOMEM);
    measurement->reduction.quantity = ABSOLUTE_ERROR;
    measurement->reduction.components = components;
    return 0;
}

void meter_uninit(Filter *filter)
{
    Meter *meter = (Meter *)filter;
    loop_collect_rest(&meter->gpu);
    /* After a failure, this waits for the work that may still read the frames below. */
    loop_free(&meter->gpu);
    if (ops_of(meter)->finish)
        ops_of(meter)->finish(meter);
    for (int i = 0; i < MAX_ASYNC_DEPTH; i++)
        av_frame_free(&meter->measurements[i].reference);
    av_frame_free(&meter->remembered);
    for (int i = 0; i < 2; i++)
        converter_free(&meter->converters[i], &meter->gpu.stream);
}
