#include "window.h"

#include <inttypes.h>

#include <libavutil/common.h>

int window_attribute(const Plan *plan, const char *name, int count, int index, int otherwise, int least, int most)
{
    const Shape list = node_list(plan, node_numbers(plan, name));
    if (!list.rank)
        return otherwise;
    if (list.rank != count)
        job_refuse(plan->job, "Its attribute %s has %d numbers, where a picture needs %d.", name, list.rank, count);
    if (list.dims[index] < least || list.dims[index] > most)
        job_refuse(plan->job, "Its attribute %s has %" PRId64 ", and the limits are %d and %d.", name, list.dims[index],
                   least, most);
    return (int)list.dims[index];
}

NodeWindow window_as_written(const Plan *plan, int axis, int64_t size)
{
    if (size < 1 || size > NETWORK_MAX_WINDOW)
        job_refuse(plan->job, "Its kernel has a side of %" PRId64 ", and the limits are 1 and %d.", size,
                   NETWORK_MAX_WINDOW);
    if (window_attribute(plan, "kernel_shape", 2, axis, (int)size, 1, NETWORK_MAX_WINDOW) != size)
        job_refuse(plan->job, "Its kernel_shape is not the shape of its weights.");
    NodeWindow result = {
        .window = {(int)size, window_attribute(plan, "strides", 2, axis, 1, 1, NETWORK_MAX_WINDOW),
                   window_attribute(plan, "dilations", 2, axis, 1, 1, NETWORK_MAX_WINDOW)},
        .auto_pad =
            node_choice(plan, "auto_pad", (const char *const[]){"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER", NULL}),
    };
    result.span = (result.window.size - 1) * result.window.dilation + 1;
    if (result.auto_pad == AUTO_PAD_NOT_SET) {
        result.window.before = window_attribute(plan, "pads", 4, axis, 0, 0, NETWORK_MAX_SIDE);
        result.after = window_attribute(plan, "pads", 4, 2 + axis, 0, 0, NETWORK_MAX_SIDE);
    }
    return result;
}

NodeWindow window_over(const Plan *plan, int axis, int64_t size, int64_t inputs)
{
    NodeWindow result = window_as_written(plan, axis, size);
    if (result.auto_pad >= AUTO_PAD_SAME_UPPER) {
        const int stride = result.window.stride;
        const int total = (int)FFMAX((inputs - 1) / stride * stride + result.span - inputs, 0);
        result.window.before = (total + (result.auto_pad == AUTO_PAD_SAME_LOWER)) / 2;
        result.after = total - result.window.before;
    }
    return result;
}

int64_t window_outputs(const NodeWindow *window, int64_t inputs)
{
    const int64_t room = inputs + window->window.before + window->after - window->span;
    return room < 0 ? 0 : room / window->window.stride + 1;
}
