#include "key_filter.h"

#include "formats.h"
#include "plugin/quirks.h"

#define LEAST_BLEND 0.0001
/* A power of two, so that the ramp stays exactly where it is. */
#define HARD_GAIN 0x1p60
/* With fewer rows, a field of 4:2:0 video has no chroma of its own. */
#define MIN_INTERLACED_ROWS 4

static const KeyOps *ops_of(const KeyFilter *self)
{
    return type_of(&self->gpu)->base;
}

enum AVPixelFormat key_filter_predict_format(const Filter *filter, enum AVPixelFormat input)
{
    return ((const KeyFilter *)filter)->adds_no_alpha ? format_for_keys(input) : format_with_alpha(input);
}

static Video output_for(KeyFilter *self, const Video *input)
{
    if (!self->has_formats || self->in_format != input->format)
        self->out_format = key_filter_predict_format(&self->gpu.filter, input->format);
    self->in_format = input->format;
    self->has_formats = true;
    Video output = *input;
    output.format = self->out_format;
    return output;
}

int key_filter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    KeyFilter *self = (KeyFilter *)filter;
    const Video input = input_video(inputs);
    const Video video = output_for(self, &input);
    return output_configure(&self->gpu, &video, inputs, output);
}

void key_filter_uninit(Filter *filter)
{
    KeyFilter *self = (KeyFilter *)filter;
    converter_free(&self->converter, &self->gpu.stream);
}

/* The share of the chroma sample before the first pixel's own, and of that after the second's. */
static void set_neighbours(float shares[2], const Axis *luma, const Axis *chroma)
{
    const double site = (chroma->origin - luma->origin) / luma->spacing;
    shares[0] = (float)(site / 2);
    shares[1] = (float)((1 - site) / 2);
}

static int launch(KeyFilter *self, KeyParams *params, const Image *in, const Image *out)
{
    const Component *luma = &in->components[0];
    const Component *chroma = &in->components[1];
    for (int i = 0; i < 4; i++) {
        params->in[i] = in->components[i].grid;
        params->out[i] = out->components[i].grid;
    }
    params->height = luma->y.count;
    params->chroma_height = chroma->y.count;
    set_neighbours(params->neighbour_x, &luma->x, &chroma->x);
    set_neighbours(params->neighbour_y, &luma->y, &chroma->y);

    const int shift_x = in->layout.chroma_shift_x;
    const GpuGrid grid = {blocks_for(params->width, KEY_THREADS_X * KEY_CHROMA_COLUMNS << shift_x),
                          blocks_for(params->height, KEY_THREADS_Y * (shift_x ? 1 << params->shift_y : KEY_ROWS)),
                          KEY_THREADS_X, KEY_THREADS_Y};
    return gpu_launch(&self->gpu.stream, shift_x ? ops_of(self)->subsampled : ops_of(self)->full, grid, params);
}

static KeyParams params_between(const Image *in, const Image *out)
{
    KeyParams params = {.width = in->components[0].x.count,
                        .shift_y = in->layout.chroma_shift_y,
                        .in_mask = image_mask(in),
                        .in_shift = in->layout.shift,
                        .quantiser = image_quantiser(out, false)};
    for (int i = 0; i < 4; i++)
        params.out_order |= (uint32_t)(i + (i & 2)) << 4 * (out->components[i].grid.address & 3);
    return params;
}

/* `conversion` leads from the turn's frame to the output's format. */
static int key(KeyFilter *self, const Turn *turn, const Pass *conversion, const AVFrame *output)
{
    const AVFrame *frame = turn->inputs[0];
    KeyWork work = {turn, conversion->out, image_of_frame(frame), image_of_frame(output)};
    int status = 0;
    if (!keys_take(&work.in.layout) || work.in.layout.depth != work.out.layout.depth)
        status = convert_frame(&self->converter, &self->gpu.stream, conversion, frame, &work.in);
    work.params = params_between(&work.in, &work.out);
    if (status < 0 || (status = ops_of(self)->describe(self, &work)) < 0)
        return status;
    if (!keeps_fields_apart(&self->gpu, frame) || !work.params.shift_y || frame->height < MIN_INTERLACED_ROWS)
        return launch(self, &work.params, &work.in, &work.out);
    for (int field = 0; status >= 0 && field < 2; field++) {
        const Image in = image_field(&work.in, field);
        const Image out = image_field(&work.out, field);
        status = launch(self, &work.params, &in, &out);
    }
    return status;
}

int key_filter_process(Filter *filter, Turn *turn)
{
    KeyFilter *self = (KeyFilter *)filter;
    const AVFrame *frame = turn->inputs[0];
    const Video input = video_of_frame(frame);
    Pass conversion;
    pass_start_on(&conversion, frame, &input);
    conversion.out = output_for(self, &input);

    const bool has_second = filter->input_count > 1;
    const bool is_idle = turn->disabled || (has_second && !turn->inputs[1]);
    AVFrame *output;
    const int status = is_idle ? turn_convert(turn, frame, &conversion, &output)
                               : turn_new_output(turn, frame, &conversion.out, &output);
    if (status < 0)
        return status;
    if (ops_of(self)->straightens_alpha && (!is_idle || (has_second && filter->as_stock)))
        frame_set_straight_alpha(output);
    return is_idle ? 0 : key(self, turn, &conversion, output);
}

int key_decoding(const Image *image, enum AVColorSpace matrix, Affine *map, void *log)
{
    Matrix between;
    const int status = matrix_between(image->matrix, matrix, &between, log);
    if (status >= 0)
        *map = affine_then(affine_then(affine_scaling(1 << image->layout.shift, 0), image_decoding(image)),
                           affine_of(between));
    return status;
}

bool key_is_hard(const KeyOptions *options)
{
    return options->blend <= LEAST_BLEND;
}

void key_set_ramp(KeyParams *params, const KeyOptions *options, double start, double unit)
{
    const double gain = key_is_hard(options) ? HARD_GAIN : 1 / (options->blend * unit);
    params->alpha_gain = (float)gain;
    params->alpha_bias = (float)(-start * unit * gain);
}
