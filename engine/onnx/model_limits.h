/* What a model may ask for. engine/network/network.h has the limits of the network that it becomes. */
#pragma once

#define ONNX_FIRST_OPSET 11
#define ONNX_LAST_OPSET 23

#define ONNX_MAX_FILE_MIB 64 /* for the model, and again for all that is read from its data files */
#define ONNX_MAX_NODES 16384 /* and as many initializers */
#define ONNX_MAX_RANK 8
#define ONNX_MAX_ELEMENTS_LOG2 48 /* of a tensor, even one that is never stored */
#define ONNX_MAX_SCALE 4
#define ONNX_MAX_BLOCK 8 /* of a pixel shuffle or its reverse, and a transposed convolution's stride */

/* Each holds once for reading, and once for each picture size. A constant takes 8 bytes for each element. */
#define ONNX_MAX_MEMORY_MIB 256
#define ONNX_MAX_WORK_MILLIONS 400 /* operations on constants */
