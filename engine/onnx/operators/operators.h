/* What each operator makes of its inputs. table.c lists them. */
#pragma once

#include "engine/onnx/plan.h"

/* Returns the first output. */
typedef const Tensor *RunOperator(Plan *plan);

typedef struct NodeOperator {
    const char *name;
    RunOperator *run;
    int least_inputs, most_inputs;
    int picture_inputs; /* how many of the first may come from the picture */
    /* For arithmetic: on constants, and on maps. */
    double (*compute)(double a, double b);
    StepAction action;
    bool gives_truth;
} NodeOperator;

/* arithmetic.c */
RunOperator onnx_binary, onnx_unary, onnx_clip, onnx_batch_normalization, onnx_where;
/* constants.c */
RunOperator onnx_constant, onnx_constant_of_shape, onnx_shape, onnx_size, onnx_range, onnx_cast, onnx_reduce;
/* convolution.c */
RunOperator onnx_conv, onnx_conv_transpose;
/* reshaping.c */
RunOperator onnx_identity, onnx_reshape, onnx_flatten, onnx_squeeze, onnx_unsqueeze, onnx_transpose, onnx_expand,
    onnx_tile, onnx_depth_to_space, onnx_space_to_depth;
/* selecting.c */
RunOperator onnx_slice, onnx_split, onnx_split_to_sequence, onnx_sequence_at, onnx_gather, onnx_gather_nd, onnx_pad;
/* Each in a file of its name. */
RunOperator onnx_concat, onnx_max_pool, onnx_resize;

/* selecting.c: takes constants too. */
const Tensor *onnx_select(Plan *plan, const Tensor *tensor, const Selection selections[ONNX_MAX_RANK], double fill);
