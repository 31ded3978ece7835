#include "operators.h"
#include "window.h"

static NodeWindow pool_window(const Plan *plan, int axis, int inputs)
{
    const int size = window_attribute(plan, "kernel_shape", 2, axis, 0, 1, NETWORK_MAX_WINDOW);
    NodeWindow result = window_over(plan, axis, size, inputs);
    if (node_whole(plan, "ceil_mode", 0) && result.auto_pad < AUTO_PAD_SAME_UPPER) {
        result.after += result.window.stride - 1;
        /* The last window may not start in the padding. */
        if ((window_outputs(&result, inputs) - 1) * result.window.stride >= inputs + result.window.before)
            result.after -= result.window.stride;
    }
    return result;
}

/* A tap in the padding repeats one inside, which leaves the maximum as it is. */
static Taps pool_taps(Job *job, const Window *window, int inputs, int outputs)
{
    const Taps taps = piece_taps(job, outputs, window->size);
    for (int i = 0; i < outputs; i++) {
        int32_t *places = &taps.places[i * taps.count];
        int count = 0;
        for (int k = 0; k < taps.count; k++) {
            const int place = i * window->stride - window->before + k * window->dilation;
            if (place >= 0 && place < inputs)
                places[count++] = place;
        }
        if (!count)
            job_refuse(job, "One of its windows lies wholly in the padding.");
        for (; count < taps.count; count++)
            places[count] = places[count - 1];
    }
    return taps;
}

const Tensor *onnx_max_pool(Plan *plan)
{
    Piece *input = node_map(plan);
    const MapShape *from = &input->shape;
    const NodeWindow y = pool_window(plan, 0, from->height), x = pool_window(plan, 1, from->width);
    const MapShape shape =
        piece_shape(plan->job, from->channels, window_outputs(&x, from->width), window_outputs(&y, from->height));
    const Sampling sampling = {pool_taps(plan->job, &x.window, from->width, shape.width),
                               pool_taps(plan->job, &y.window, from->height, shape.height), .maximum = true};
    return view_of(plan->job, piece_sampling(&plan->pieces, input, shape, sampling), 4, CHANNELS_FIRST);
}
