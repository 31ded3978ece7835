#include <inttypes.h>

#include <libavutil/common.h>

#include "fixed_size.h"
#include "operators.h"
#include "window.h"

typedef struct Weights {
    const Tensor *kernels, *biases;
    int groups, outputs;
    int group_inputs, group_outputs;
} Weights;

static Weights checked_weights(const Plan *plan, bool is_transposed)
{
    const Shape *input = &node_input(plan, 0)->shape, *shape = &node_input(plan, 1)->shape;
    const Tensor *biases = node_input(plan, 2);
    const int64_t groups = node_whole(plan, "group", 1), *dims = shape->dims;
    if (input->rank != 4 || shape->rank != 4 || groups < 1 || groups > NETWORK_MAX_CHANNELS || dims[0] % groups ||
        input->dims[1] != (is_transposed ? dims[0] : dims[1] * groups))
        job_refuse(plan->job, "Weights of the shape %s, with group=%" PRId64 ", do not fit an input of the shape %s.",
                   shape_as_text(shape).text, groups, shape_as_text(input).text);
    const int inputs = piece_shape(plan->job, input->dims[1], 1, 1).channels;
    const int outputs = piece_shape(plan->job, is_transposed ? dims[1] * groups : dims[0], 1, 1).channels;
    if (biases && !shape_equal(&biases->shape, &(Shape){1, {outputs}}))
        job_refuse(plan->job, "Its bias has the shape %s, for %d channels.", shape_as_text(&biases->shape).text,
                   outputs);
    return (Weights){node_input(plan, 1), biases, (int)groups, outputs, inputs / (int)groups, outputs / (int)groups};
}

static double bias_of(const Weights *weights, int64_t channel)
{
    return weights->biases ? tensor_at(weights->biases, channel) : 0;
}

/* Adds what one tap gives one position. All three are [item of the batch][channel], or [output][input]. */
static void add_tap(Job *job, double *sums, const double *inputs, const double *kernel, int64_t items,
                    const Weights *weights)
{
    const int length = weights->group_inputs;
    job_spend(job, (double)items * weights->outputs * (length + 4));
    for (int64_t item = 0; item < items; item++) {
        for (int c = 0; c < weights->outputs; c++) {
            const double *group = inputs + (item * weights->groups + c / weights->group_outputs) * length;
            double sum = 0;
            for (int i = 0; i < length; i++)
                sum += group[i] * kernel[c * length + i];
            *sums++ += sum;
        }
    }
}

/* Some models merge their branches' weights in the graph. */
static const Tensor *convolve_constant(Job *job, const Tensor *input, const Weights *weights, const NodeWindow *x,
                                       const NodeWindow *y)
{
    /* Changes the first two axes for the last two, and back. */
    static const int order[] = {2, 3, 0, 1};
    const int64_t *in = input->shape.dims, width = window_outputs(x, in[3]), height = window_outputs(y, in[2]);
    const double *inputs = tensor_transposed(job, input, order)->values;
    const double *kernels = tensor_transposed(job, weights->kernels, order)->values;
    Tensor *result = tensor_new(job, input->type, &(Shape){4, {height, width, in[0], weights->outputs}});
    const int64_t count = shape_count(job, &result->shape), positions = count ? width * height : 0;
    const Window *across = &x->window, *down = &y->window;
    const int taps = across->size * down->size;
    job_spend(job, 4.0 * (double)positions * taps);
    for (int64_t i = 0; i < count; i++)
        result->values[i] = bias_of(weights, i % weights->outputs);
    for (int64_t to = 0; to < positions; to++) {
        for (int tap = 0; tap < taps; tap++) {
            const int64_t column = to % width * across->stride - across->before + tap % across->size * across->dilation;
            const int64_t row = to / width * down->stride - down->before + tap / across->size * down->dilation;
            if (column >= 0 && column < in[3] && row >= 0 && row < in[2])
                add_tap(job, result->values + to * in[0] * weights->outputs,
                        inputs + (row * in[3] + column) * in[0] * in[1],
                        kernels + tap * weights->outputs * weights->group_inputs, in[0], weights);
        }
    }
    return tensor_transposed(job, result, order);
}

/* With the biases, each `repeat` times, and weights of zero. */
static Convolution new_convolution(Job *job, const Weights *weights, Window x, Window y, int repeat)
{
    const int64_t channels = weights->outputs * repeat;
    const Convolution convolution = {
        x, y, weights->groups, job_allocate(job, channels * weights->group_inputs * x.size * y.size, sizeof(float)),
        job_allocate(job, channels, sizeof(float))};
    for (int c = 0; c < channels; c++)
        convolution.biases[c] = (float)bias_of(weights, c / repeat);
    return convolution;
}

const Tensor *onnx_conv(Plan *plan)
{
    const Tensor *input = node_input(plan, 0);
    const Weights weights = checked_weights(plan, false);
    const int64_t *dims = input->shape.dims, *kernel = weights.kernels->shape.dims;
    const NodeWindow y = window_over(plan, 0, kernel[2], dims[2]), x = window_over(plan, 1, kernel[3], dims[3]);
    if (!input->view)
        return convolve_constant(plan->job, input, &weights, &x, &y);
    Piece *map = node_map(plan);
    const MapShape shape =
        piece_shape(plan->job, weights.outputs, window_outputs(&x, dims[3]), window_outputs(&y, dims[2]));
    const Convolution convolution = new_convolution(plan->job, &weights, x.window, y.window, 1);
    for (int64_t i = 0, count = shape_count(plan->job, &weights.kernels->shape); i < count; i++)
        convolution.weights[i] = (float)tensor_at(weights.kernels, i);
    return view_of(plan->job, piece_convolution(&plan->pieces, map, shape, convolution), 4, CHANNELS_FIRST);
}

/* A transposed convolution sends input i by tap k to output i * stride - before + k * dilation. The outputs of one
 * phase of the stride are a plain convolution of the inputs, and a pixel shuffle interleaves the phases. */
typedef struct Scatter {
    Window written, plain;
    int outputs;
    int phases[NETWORK_MAX_WINDOW], taps[NETWORK_MAX_WINDOW]; /* where each written tap goes */
} Scatter;

static NodeWindow scatter_window(const Plan *plan, int axis, int64_t size)
{
    NodeWindow result = window_as_written(plan, axis, size);
    const int stride = result.window.stride;
    const int extra = window_attribute(plan, "output_padding", 2, axis, 0, 0, NETWORK_MAX_WINDOW);
    const int wanted = window_attribute(plan, "output_shape", 2, axis, 0, 1, NETWORK_MAX_SIDE);
    if (wanted || result.auto_pad >= AUTO_PAD_SAME_UPPER) {
        const int inputs = (int)FFMIN(fixed_size_input(plan, 0)->shape.dims[2 + axis], NETWORK_MAX_SIDE);
        const int total = (inputs - 1) * stride + result.span + extra - (wanted ? wanted : inputs * stride);
        result.window.before = (FFMAX(total, 0) + (result.auto_pad != AUTO_PAD_SAME_UPPER)) / 2;
        result.after = total - result.window.before;
    }
    result.after -= extra;
    return result;
}

static Scatter scatter_along(const Plan *plan, int axis, int64_t size, int inputs)
{
    const NodeWindow node = scatter_window(plan, axis, size);
    const Window *written = &node.window;
    Scatter scatter = {*written, .outputs = (inputs - 1) * written->stride + node.span - written->before - node.after};
    int least = 0, most = 0;
    for (int k = 0; k < written->size; k++) {
        const int shift = k * written->dilation - written->before;
        scatter.phases[k] = (shift % written->stride + written->stride) % written->stride;
        least = scatter.taps[k] = (scatter.phases[k] - shift) / written->stride;
        most = scatter.taps[0];
    }
    /* With no stride it is the mirrored kernel, which keeps its dilation. */
    const int dilation = written->stride == 1 ? written->dilation : 1;
    for (int k = 0; k < written->size; k++)
        scatter.taps[k] = (scatter.taps[k] - least) / dilation;
    scatter.plain = (Window){(most - least) / dilation + 1, 1, dilation, -least};
    if (scatter.plain.size > NETWORK_MAX_WINDOW)
        job_refuse(plan->job, "It reaches over more inputs than the limit of %d.", NETWORK_MAX_WINDOW);
    return scatter;
}

static Convolution scatter_weights(Job *job, const Weights *weights, const Scatter *x, const Scatter *y, int up)
{
    const Convolution convolution = new_convolution(job, weights, x->plain, y->plain, up * up);
    int64_t next = 0;
    for (int input = 0; input < weights->groups * weights->group_inputs; input++) {
        for (int k = 0; k < weights->group_outputs * y->written.size * x->written.size; k++) {
            const int column = k % x->written.size, row = k / x->written.size % y->written.size;
            const int output =
                input / weights->group_inputs * weights->group_outputs + k / x->written.size / y->written.size;
            const int64_t channel = (output * up + y->phases[row]) * up + x->phases[column];
            const int64_t kernel = channel * weights->group_inputs + input % weights->group_inputs;
            convolution.weights[(kernel * y->plain.size + y->taps[row]) * x->plain.size + x->taps[column]] =
                (float)tensor_at(weights->kernels, next++);
        }
    }
    return convolution;
}

/* Leaves out the phases that a smaller stride lacks, and those past the last output. */
static Selection used_phases(Job *job, const Scatter *scatter, int up)
{
    const Selection selection = {scatter->outputs, job_allocate(job, scatter->outputs, sizeof(int64_t))};
    for (int i = 0; i < scatter->outputs; i++)
        selection.places[i] = i / scatter->written.stride * up + i % scatter->written.stride;
    return selection;
}

static Piece *interleaved(Plan *plan, Piece *phases, int up)
{
    const MapShape *from = &phases->shape;
    const MapShape shape = piece_shape(plan->job, from->channels / (up * up), from->width * up, from->height * up);
    Pick *picks = job_allocate(plan->job, from->channels, sizeof(*picks));
    for (int i = 0; i < from->channels; i++)
        picks[i].channel = (int16_t)(i % shape.channels * up * up + i / shape.channels);
    return piece_rearrangement(&plan->pieces, &phases, 1, shape, (Rearrangement){up, 1, picks});
}

const Tensor *onnx_conv_transpose(Plan *plan)
{
    Job *job = plan->job;
    Piece *map = node_map(plan);
    const Weights weights = checked_weights(plan, true);
    const Scatter y = scatter_along(plan, 0, weights.kernels->shape.dims[2], map->shape.height);
    const Scatter x = scatter_along(plan, 1, weights.kernels->shape.dims[3], map->shape.width);
    const int up = FFMAX(x.written.stride, y.written.stride);
    if (up > ONNX_MAX_BLOCK)
        job_refuse(job, "Its stride is %d, and the limit is %d.", up, ONNX_MAX_BLOCK);
    const MapShape shape =
        piece_shape(job, weights.outputs * up * up, (x.outputs + x.written.stride - 1) / x.written.stride,
                    (y.outputs + y.written.stride - 1) / y.written.stride);
    Piece *phases = piece_convolution(&plan->pieces, map, shape, scatter_weights(job, &weights, &x, &y, up));
    const Selection used[ONNX_MAX_RANK] = {[2] = used_phases(job, &y, up), [3] = used_phases(job, &x, up)};
    return onnx_select(plan, view_of(job, interleaved(plan, phases, up), 4, CHANNELS_FIRST), used, 0);
}
