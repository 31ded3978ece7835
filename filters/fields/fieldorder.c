/* fieldorder_cuvf: changes which field comes first, by moving the picture one row. */
#include "engine/fields/rows.h"
#include "engine/options.h"

typedef struct FieldOrder {
    FieldFilter base;
    int top_first;
} FieldOrder;

#define STATE FieldOrder
static const AVOption options[] = {
    OPTION_CHOICE("order", top_first, "order", 1, 0, 1, "which field comes first in the output"),
    CHOICE("order", "bff", 0),
    CHOICE("order", "tff", 1),
    COMMON_OPTIONS,
};

static int process(Filter *filter, Turn *turn)
{
    const FieldOrder *self = (FieldOrder *)filter;
    const AVFrame *frame = turn->inputs[0];
    AVFrame *output;
    if (turn->disabled || !frame_is_interlaced(frame) || frame_is_top_first(frame) == self->top_first)
        return turn_pass_on(turn, 0, &output);
    const int status = turn_weave(turn, &(Weave){{frame, frame}, 1, self->top_first ? 1 : -1}, frame, &output);
    if (status >= 0)
        frame_set_fields(output, true, self->top_first);
    return status;
}

const GpuFilterType fieldorder_filter = {
    GPU_FILTER("fieldorder_cuvf", "Change the field order on the GPU.", options, FILTER_TIMELINE),
    FIELD_FILTER,
    .process = process,
};

const Twin fieldorder_twin = {"fieldorder", &fieldorder_filter.type};
