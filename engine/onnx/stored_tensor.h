/* Turns the numbers of a file into constants. */
#pragma once

#include "engine/onnx/schema.pb-c.h"
#include "tensor.h"

typedef struct TensorStore {
    Job *job;
    const char *model_path;
    int64_t external_bytes; /* read so far */
} TensorStore;

const Tensor *stored_tensor(TensorStore *store, const Onnx__Tensor *stored);

/* NULL if the attribute has no numbers. */
const Tensor *stored_attribute(TensorStore *store, const Onnx__Attribute *stored);
