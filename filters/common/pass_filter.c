#include "pass_filter.h"

#include <string.h>

#include "plugin/frames.h"

static const PassFilterType *type_of(const PassFilter *self)
{
    return (const PassFilterType *)self->gpu.filter.type;
}

static int init(Filter *filter)
{
    PassFilter *self = (PassFilter *)filter;
    self->output = (PassOutput){AV_PIX_FMT_NONE, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED, ANY_GPU};
    return type_of(self)->init ? type_of(self)->init(self, &self->output) : 0;
}

static void uninit(Filter *filter)
{
    PassFilter *self = (PassFilter *)filter;
    if (type_of(self)->uninit)
        type_of(self)->uninit(self);
    pass_runner_free(&self->runner, &self->gpu.stream);
    gpu_filter_uninit(filter);
}

static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    const PassFilter *self = (PassFilter *)filter;
    output->converts_colour = true;
    output->matrix = self->output.matrix;
    output->range = self->output.range;
    return gpu_filter_offer(filter, inputs, output);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    const PassOutput *output = &((const PassFilter *)filter)->output;
    if (output->format != AV_PIX_FMT_NONE)
        return output->format;
    return output->range == AVCOL_RANGE_MPEG ? without_implied_range(input) : input;
}

static int shape(PassFilter *self, const Video *input)
{
    Pass pass = pass_copying(input);
    if (self->output.format != AV_PIX_FMT_NONE)
        pass.out.format = self->output.format;
    pass.out.matrix = self->output.matrix;
    pass.out.range = self->output.range;
    const int status = type_of(self)->shape ? type_of(self)->shape(self, &pass) : 0;
    if (status < 0)
        return status;
    /* A crop must not change what untagged video means. */
    if (pass.in.matrix == input->matrix && video_matrix(&pass.in) != video_matrix(input))
        pass.in.matrix = video_matrix(input);
    video_choose_colours(&pass.out, &pass.in, pass.out.matrix, pass.out.range);
    self->shaped = pass;
    self->shaped_for = *input;
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    PassFilter *self = (PassFilter *)filter;
    int status = gpu_filter_open(&self->gpu, inputs, self->output.gpu);
    if (status < 0)
        return status;
    if (output->matrix != AVCOL_SPC_UNSPECIFIED)
        self->output.matrix = output->matrix;
    if (output->range != AVCOL_RANGE_UNSPECIFIED)
        self->output.range = output->range;

    if (type_of(self)->is_stale)
        filter_drop_link_side_data(filter, type_of(self)->is_stale);
    const Video input = input_video(inputs);
    AVBufferRef *input_pool;
    if ((status = shape(self, &input)) < 0 || (status = gpu_filter_input_pool(&self->gpu, 0, inputs, &input_pool)) < 0)
        return status;
    if (!pass_keeps_places(&self->shaped, input.width, input.height))
        filter_drop_link_side_data(filter, side_data_depends_on_size);
    return gpu_filter_configure_output(&self->gpu, &self->shaped.out, input_pool, output);
}

static int describe(PassFilter *self, const AVFrame *frame, Pass *pass)
{
    const Video input = video_of_frame(frame);
    int status = memcmp(&input, &self->shaped_for, sizeof(input)) ? shape(self, &input) : 0;
    if (status < 0 || (status = gpu_filter_update_output(&self->gpu, &self->shaped.out, frame->hw_frames_ctx)) < 0)
        return status;
    *pass = self->shaped;
    pass->left += (int)frame->crop_left;
    pass->top += (int)frame->crop_top;
    const bool enabled = type_of(self)->describe && !filter_is_disabled(&self->gpu.filter);
    return enabled ? type_of(self)->describe(self, frame, pass) : 0;
}

/* Takes `*input` as the output if that is all the pass would make. */
static int produce(PassFilter *self, const Pass *pass, AVFrame **input, AVFrame **output)
{
    const GpuPicture from = gpu_picture_of(*input);
    if ((*input)->hw_frames_ctx->data == self->gpu.pool->data && pass_changes_nothing(pass, &from)) {
        FFSWAP(AVFrame *, *input, *output);
        video_tag_frame(&pass->out, *output);
        return 0;
    }
    int status = gpu_filter_new_frame(&self->gpu, *input, &pass->out, output);
    if (status < 0 || (status = gpu_begin(&self->gpu.stream)) < 0)
        return status;
    if (!pass_keeps_places(pass, from.width, from.height))
        frame_drop_side_data(*output, side_data_depends_on_size);
    const GpuPicture to = gpu_picture_of(*output);
    return gpu_end(&self->gpu.stream, pass_run(&self->runner, &self->gpu.stream, pass, &from, &to));
}

static int receive(Filter *filter, int input, AVFrame *frame)
{
    PassFilter *self = (PassFilter *)filter;
    Pass pass;
    AVFrame *output = NULL;
    int status = gpu_filter_import(&self->gpu, input, &frame);
    if (status >= 0 && (status = describe(self, frame, &pass)) >= 0)
        status = produce(self, &pass, &frame, &output);
    av_frame_free(&frame);
    self->frame_index++;
    if (status >= 0 && type_of(self)->is_stale)
        frame_drop_side_data(output, type_of(self)->is_stale);
    if (status >= 0 && type_of(self)->finish && !filter_is_disabled(filter))
        status = type_of(self)->finish(self, output);
    if (status < 0) {
        av_frame_free(&output);
        return status;
    }
    return filter_send(filter, output);
}

/* What was negotiated stays. Shaping at once lets a bad value be refused while the old one can still come back. */
static int options_changed(Filter *filter)
{
    PassFilter *self = (PassFilter *)filter;
    PassOutput ignored = self->output;
    const Video input = self->shaped_for;
    const int status = type_of(self)->init ? type_of(self)->init(self, &ignored) : 0;
    return status < 0 || !input.width ? status : shape(self, &input);
}

const FilterOps pass_filter_ops = {.init = init,
                                   .uninit = uninit,
                                   .offer = offer,
                                   .predict_format = predict_format,
                                   .configure = configure,
                                   .receive = receive,
                                   .options_changed = options_changed};
