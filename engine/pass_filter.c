#include "pass_filter.h"

#include <string.h>

#include "plugin/frames.h"

static const PassOps *ops_of(const PassFilter *self)
{
    return type_of(&self->gpu)->base;
}

int pass_filter_init(Filter *filter)
{
    PassFilter *self = (PassFilter *)filter;
    self->output = (PassOutput){AV_PIX_FMT_NONE, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED};
    const int status = ops_of(self)->init ? ops_of(self)->init(self, &self->output) : 0;
    if (status >= 0 && self->output.matrix == AVCOL_SPC_RESERVED)
        return FILTER_ERROR(self, "No matrix has the number %d: name one, such as bt709.", AVCOL_SPC_RESERVED);
    return status;
}

void pass_filter_uninit(Filter *filter)
{
    PassFilter *self = (PassFilter *)filter;
    if (ops_of(self)->uninit)
        ops_of(self)->uninit(self);
}

int pass_filter_offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    const PassFilter *self = (PassFilter *)filter;
    output->matrix = self->output.matrix;
    output->range = self->output.range;
    return offer_conversion(filter, inputs, output);
}

enum AVPixelFormat pass_filter_predict_format(const Filter *filter, enum AVPixelFormat input)
{
    const PassOutput *output = &((const PassFilter *)filter)->output;
    if (output->format != AV_PIX_FMT_NONE)
        return output->format;
    return output->range == AVCOL_RANGE_MPEG ? without_implied_range(input) : input;
}

static int shape(PassFilter *self, const Video *input)
{
    Pass pass;
    pass_start(&pass, input);
    if (self->output.format != AV_PIX_FMT_NONE)
        pass.out.format = self->output.format;
    pass.out.matrix = self->output.matrix;
    pass.out.range = self->output.range;
    const int status = ops_of(self)->shape ? ops_of(self)->shape(self, &pass) : 0;
    if (status < 0)
        return status;
    /* A crop must not change what untagged video means. */
    if (pass.in.matrix == input->matrix && video_matrix(&pass.in) != video_matrix(input))
        pass.in.matrix = video_matrix(input);
    if (self->output.format != AV_PIX_FMT_NONE && filter_is_users(&self->gpu.filter))
        pass.out.matrix = video_matrix_for_named_format(&pass.out, &pass.in, pass.out.matrix);
    video_choose_colours(&pass.out, &pass.in, pass.out.matrix, pass.out.range);
    self->shaped = pass;
    self->shaped_for = *input;
    self->reshapes = self->is_described = false;
    return 0;
}

int pass_filter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    PassFilter *self = (PassFilter *)filter;
    if (output->matrix != AVCOL_SPC_UNSPECIFIED)
        self->output.matrix = output->matrix;
    if (output->range != AVCOL_RANGE_UNSPECIFIED)
        self->output.range = output->range;

    if (ops_of(self)->is_stale)
        filter_drop_link_side_data(filter, ops_of(self)->is_stale);
    const Video input = input_video(inputs);
    const int status = shape(self, &input);
    if (status < 0)
        return status;
    if (!pass_keeps_places(&self->shaped, input.width, input.height))
        filter_drop_link_side_data(filter, side_data_depends_on_size);
    return output_configure(&self->gpu, &self->shaped.out, inputs, output);
}

static int describe(PassFilter *self, const AVFrame *frame, Pass *pass)
{
    const PassOps *ops = ops_of(self);
    if (!ops->follow)
        return ops->describe(self, frame, pass);
    int status = ops->follow(self, frame);
    if (!status && self->is_described && self->described.left == pass->left && self->described.top == pass->top) {
        pass_assign(pass, &self->described);
        return 0;
    }
    self->is_described = status >= 0 && (status = ops->describe(self, frame, pass)) >= 0;
    pass_assign(&self->described, pass);
    return status;
}

int pass_filter_describe(PassFilter *self, Turn *turn, Pass *pass)
{
    const AVFrame *frame = turn->inputs[0];
    const Video input = video_of_frame(frame);
    int status = self->reshapes || memcmp(&input, &self->shaped_for, sizeof(input)) != 0 ? shape(self, &input) : 0;
    if (status < 0 || (status = output_update(&self->gpu, &self->shaped.out, frame->hw_frames_ctx)) < 0)
        return status;
    pass_assign(pass, &self->shaped);
    pass->left += (int)frame->crop_left;
    pass->top += (int)frame->crop_top;
    self->frame_index = turn->number;
    self->stock_tags = &turn->tags;
    if (ops_of(self)->describe && !turn->disabled)
        status = describe(self, frame, pass);
    if (!ops_of(self)->chooses_fields && keeps_fields_apart(&self->gpu, frame))
        pass_keep_fields_apart(pass);
    return status;
}

int pass_filter_process(Filter *filter, Turn *turn)
{
    PassFilter *self = (PassFilter *)filter;
    Pass pass;
    int status = pass_filter_describe(self, turn, &pass);
    if (status < 0)
        return status;
    const bool moves = !pass_keeps_places(&pass, turn->inputs[0]->width, turn->inputs[0]->height);
    AVFrame *output;
    if ((status = turn_run_pass(turn, &pass, &output)) < 0)
        return status;
    if (moves)
        drop_stale_side_data(&self->gpu, output, side_data_depends_on_size);
    if (ops_of(self)->is_stale)
        drop_stale_side_data(&self->gpu, output, ops_of(self)->is_stale);
    return ops_of(self)->finish && !turn->disabled ? ops_of(self)->finish(self, output) : 0;
}

/* A command cannot change the output's format, matrix or range, which the graph has already agreed on. The new value is
 * tried at once, since only now can a bad one be refused and the old one restored. */
int pass_filter_options_changed(Filter *filter)
{
    PassFilter *self = (PassFilter *)filter;
    PassOutput ignored = self->output;
    const Video input = self->shaped_for;
    const int status = ops_of(self)->init ? ops_of(self)->init(self, &ignored) : 0;
    return status < 0 || !input.width ? status : shape(self, &input);
}
