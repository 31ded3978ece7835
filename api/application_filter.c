#include "application_filter.h"

#include <string.h>

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#define MAX_REACH 128

static const CuvfFilterType *callbacks(const ApplicationFilter *self)
{
    return &((const ApplicationType *)self->gpu.filter.type)->given;
}

/* FFmpeg would take some codes for success, for the end of the stream, or for a reason to ask again. */
static int check_outcome(const ApplicationFilter *self, int status, const char *what)
{
    if (!status)
        return 0;
    const bool is_error = status < 0 && status != AVERROR(EAGAIN) && status != AVERROR_EOF && status != AVERROR_EXIT;
    if (status < 0)
        av_log(self->gpu.filter.log, AV_LOG_ERROR, "The filter %s: %s.\n", what, av_err2str(status));
    else
        av_log(self->gpu.filter.log, AV_LOG_ERROR, "The filter %s: it returned %d.\n", what, status);
    return is_error ? status : AVERROR_EXTERNAL;
}

static int window_size(const GpuFilter *gpu)
{
    return gpu->earlier + 1 + gpu->later;
}

static int init(Filter *filter)
{
    ApplicationFilter *self = (ApplicationFilter *)filter;
    const CuvfFilterType *given = callbacks(self);
    CuvfSetup setup = {sizeof(setup), filter->log, given->inputs};
    const int status = given->init ? check_outcome(self, given->init(self->state, &setup), "refused its options") : 0;
    if (status < 0)
        return status;
    if (setup.inputs < 1 || setup.inputs > given->inputs)
        return FILTER_ERROR(self, "The filter asks for %d inputs, where its type allows 1 to %d.", setup.inputs,
                            given->inputs);
    if (FFMIN(setup.earlier, setup.later) < 0 || FFMAX(setup.earlier, setup.later) > MAX_REACH)
        return FILTER_ERROR(self, "The filter asks for %d earlier and %d later frames: each must be from 0 to %d.",
                            setup.earlier, setup.later, MAX_REACH);
    if (!given->process_turn && (setup.earlier || setup.later))
        return FILTER_ERROR(self, "The filter needs a process_turn callback to see earlier or later frames.");
    self->gpu.earlier = setup.earlier;
    self->gpu.later = setup.later;
    if (!(self->windows = av_calloc(setup.inputs, window_size(&self->gpu) * sizeof(AVFrame *))))
        return AVERROR(ENOMEM);
    return given->inputs > 1 ? filter_add_inputs(filter, setup.inputs) : 0;
}

static void uninit(Filter *filter)
{
    ApplicationFilter *self = (ApplicationFilter *)filter;
    GpuStream *stream = &self->gpu.stream;
    if (self->started && callbacks(self)->close) {
        const bool entered = gpu_device_enter_quietly(stream->device);
        gpu_stream_drain(stream);
        callbacks(self)->close(self->state);
        gpu_device_leave_quietly(entered);
    }
    av_freep(&self->windows);
}

static CuvfShape shape_of(Video video)
{
    return (CuvfShape){video.width, video.height, video.format};
}

static bool has_shape(const AVFrame *frame, const CuvfShape *shape)
{
    const CuvfShape own = shape_of(video_of_frame(frame));
    return !memcmp(&own, shape, sizeof(own));
}

static int ask_for_shape(ApplicationFilter *self)
{
    void *log = self->gpu.filter.log;
    int status = gpu_device_enter(self->gpu.stream.device, log);
    if (status < 0)
        return status;
    /* The application may free what queued work still uses. */
    gpu_stream_drain(&self->gpu.stream);
    self->started = true;
    self->out = self->in[0];
    char refusal[128];
    snprintf(refusal, sizeof(refusal), "refused its options or its %dx%d %s input%s", self->out.width, self->out.height,
             av_get_pix_fmt_name(self->out.format), self->gpu.filter.input_count > 1 ? ", or another" : "");
    if (callbacks(self)->configure)
        status = check_outcome(self, callbacks(self)->configure(self->state, self->in, &self->out), refusal);
    if (status >= 0 && !av_pix_fmt_desc_get(self->out.format))
        status = FILTER_ERROR(self, "The filter's output format %d is not an AVPixelFormat.", self->out.format);
    self->is_configured = status >= 0;
    return gpu_device_leave(status, log);
}

static void note_shape(ApplicationFilter *self, int input, Video video)
{
    const CuvfShape shape = shape_of(video);
    self->is_configured &= !memcmp(&shape, &self->in[input], sizeof(shape));
    self->in[input] = shape;
}

static int output_for(ApplicationFilter *self, const Video *in, Video *out)
{
    const int status = self->is_configured ? 0 : ask_for_shape(self);
    if (status < 0)
        return status;
    *out = *in;
    out->width = self->out.width;
    out->height = self->out.height;
    out->format = self->out.format;
    video_choose_colours(out, in, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED);
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    ApplicationFilter *self = (ApplicationFilter *)filter;
    for (int i = 0; i < filter->input_count; i++)
        note_shape(self, i, input_video(&inputs[i]));
    const Video in = input_video(inputs);
    Video out;
    const int status = output_for(self, &in, &out);
    if (status < 0)
        return status;
    if (out.width != in.width || out.height != in.height)
        filter_drop_link_side_data(filter, side_data_depends_on_size);
    return output_configure(&self->gpu, &out, NULL, output);
}

/* Returns the place of the turn's own frame. The loop starts a new run only when the first input changes shape. */
static const AVFrame **fill_window(ApplicationFilter *self, const Turn *turn, int input)
{
    const GpuFilter *gpu = &self->gpu;
    const AVFrame **middle = self->windows + (ptrdiff_t)input * window_size(gpu) + gpu->earlier;
    for (int distance = -gpu->earlier; distance <= gpu->later; distance++) {
        const Turn *neighbour = turn_neighbour(turn, distance);
        const AVFrame *frame = neighbour ? neighbour->inputs[input] : NULL;
        middle[distance] = frame && has_shape(frame, &self->in[input]) ? frame : NULL;
    }
    return middle;
}

static int hand_over_turn(ApplicationFilter *self, const Turn *turn, AVFrame *output)
{
    const GpuFilter *gpu = &self->gpu;
    const AVFrame *const *frames[FILTER_MAX_INPUTS];
    for (int i = 0; i < gpu->filter.input_count; i++)
        frames[i] = fill_window(self, turn, i);
    CuvfTurn shown = {.struct_size = sizeof(shown),
                      .log = gpu->filter.log,
                      .stream = gpu->stream.handle,
                      .frames = frames,
                      .output = output,
                      .number = turn->number,
                      .time_base_num = gpu->link.time_base.num,
                      .time_base_den = gpu->link.time_base.den,
                      .inputs = gpu->filter.input_count,
                      .earlier = gpu->earlier,
                      .later = gpu->later};
    const int status = callbacks(self)->process_turn(self->state, &shown);
    self->drops = shown.drop;
    return status;
}

static int process(Filter *filter, Turn *turn)
{
    ApplicationFilter *self = (ApplicationFilter *)filter;
    self->drops = false;
    for (int i = 0; i < filter->input_count; i++) {
        if (turn->inputs[i])
            note_shape(self, i, video_of_frame(turn->inputs[i]));
    }
    const AVFrame *first = turn->inputs[0];
    const Video in = video_of_frame(first);
    Video out;
    AVFrame *output;
    int status = output_for(self, &in, &out);
    if (status < 0)
        return status;
    if (!turn_is_complete(turn))
        return turn_pass_on_as(turn, &out, true);
    if ((status = turn_new_output(turn, first, &out, &output)) < 0)
        return status;
    status = callbacks(self)->process ? callbacks(self)->process(self->state, first, output, self->gpu.stream.handle)
                                      : hand_over_turn(self, turn, output);
    return check_outcome(self, status, "failed on a frame");
}

/* Only now is whatever was queued on the output fenced, so that its buffer can go back to the pool. */
static int collect(Filter *filter, Turn *turn)
{
    if (((ApplicationFilter *)filter)->drops)
        turn_drop_outputs(turn);
    return 0;
}

const GpuFilterType application_filter = {.type = {.flags = FILTER_KEEPS_LOCALE, .ops = &gpu_filter_ops},
                                          .needs = TIDY_FRAMES | TIDY_EXTRAS,
                                          .init = init,
                                          .uninit = uninit,
                                          .configure = configure,
                                          .process = process,
                                          .collect = collect};
