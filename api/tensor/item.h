/* What the tensor kernel needs to know of one frame. */
#pragma once

#include "cuvf.h"
#include "kernels/tensor/tensor.h"

/* Checks item number `index`, sets its placement and describes it. The frame is a CUDA frame. */
int tensor_item_describe(const CuvfTensorFormat *format, CuvfTensorItem *item, int index, TensorItem *described);
