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
    const int status = type_of(self)->init ? type_of(self)->init(self, &self->output) : 0;
    if (status >= 0 && self->output.matrix == AVCOL_SPC_RESERVED)
        return FILTER_ERROR(self, "No matrix has the number %d: name one, such as bt709.", AVCOL_SPC_RESERVED);
    return status;
}

static void uninit(Filter *filter)
{
    PassFilter *self = (PassFilter *)filter;
    if (type_of(self)->uninit)
        type_of(self)->uninit(self);
    fusion_close(&self->fusion);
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
    fusion_open(&self->fusion, &self->gpu);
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

/* Replaces `*frame` by the output. */
static int produce(PassFilter *self, AVFrame **frame)
{
    Pass pass;
    int status = describe(self, *frame, &pass);
    self->frame_index++;
    if (status < 0)
        return status;
    const bool moves = !pass_keeps_places(&pass, (*frame)->width, (*frame)->height);
    if ((status = fusion_join(&self->fusion, frame, &pass)) < 0 ||
        (status = fusion_produce(&self->fusion, frame, &pass)) < 0)
        return status;
    if (moves)
        frame_drop_side_data(*frame, side_data_depends_on_size);
    if (type_of(self)->is_stale)
        frame_drop_side_data(*frame, type_of(self)->is_stale);
    return type_of(self)->finish && !filter_is_disabled(&self->gpu.filter) ? type_of(self)->finish(self, *frame) : 0;
}

static int receive(Filter *filter, int input, AVFrame *frame)
{
    (void)input;
    PassFilter *self = (PassFilter *)filter;
    int status = fusion_import(&self->fusion, &frame);
    if (status >= 0 && (status = produce(self, &frame)) >= 0)
        return filter_send(filter, frame);
    av_frame_free(&frame);
    return status;
}

/* A command cannot change the output's format, matrix or range, which the graph has already agreed on. The new value is
 * tried at once, since only now can a bad one be refused and the old one restored. */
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
