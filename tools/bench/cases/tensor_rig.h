/* Times calls between frames and tensors, queued back to back. */
#pragma once

#include "hwctx/memory.h"
#include "tools/bench/bench.h"

typedef struct TensorTiming {
    int slots; /* frames and tensors that take turns, so that none sits in the L2 cache */
    size_t tensor_bytes;
    bool has_own_stream; /* or else the calls are on the frames' stream */
    void *converter;     /* a writer or a reader, for `call` */
    int (*call)(void *converter, AVFrame *frame, void *tensor, size_t bytes, CUstream stream);
} TensorTiming;

/* Microseconds a call, or NaN. Frames are nv12. They and the tensors are left as they come, since no kernel's time
 * depends on the values. */
double time_tensor_calls(const Setup *setup, const TensorTiming *timing);
