/* The attributes that convolutions and pooling share. Axis 0 is the height, and axis 1 the width. */
#pragma once

#include "engine/onnx/plan.h"

typedef enum AutoPad { AUTO_PAD_NOT_SET, AUTO_PAD_VALID, AUTO_PAD_SAME_UPPER, AUTO_PAD_SAME_LOWER } AutoPad;

typedef struct NodeWindow {
    Window window;
    int after;
    int span; /* from the first tap to the last */
    AutoPad auto_pad;
} NodeWindow;

/* Element `index` of an attribute that has `count`. */
int window_attribute(const Plan *plan, const char *name, int count, int index, int otherwise, int least, int most);

/* With the padding that `pads` gives. */
NodeWindow window_as_written(const Plan *plan, int axis, int64_t size);

/* With that of `auto_pad` too. */
NodeWindow window_over(const Plan *plan, int axis, int64_t size, int64_t inputs);
int64_t window_outputs(const NodeWindow *window, int64_t inputs);
