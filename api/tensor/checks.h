/* What both directions ask of a caller's format, frames and memory. Each failure logs one line. */
#pragma once

#include <libavutil/frame.h>

#include "cuvf.h"
#include "hwctx/stream.h"

int tensor_format_read(CuvfTensorFormat *copy, const CuvfTensorFormat *format);

/* Of a format that was read. */
int tensor_element_bytes(const CuvfTensorFormat *format);
CuvfTensorSteps tensor_dense_steps(const CuvfTensorFormat *format);

/* Opens a zeroed stream on the device of item number `index`, or checks that it is on that device. */
int tensor_adopt_device(GpuStream *stream, const AVFrame *frame, int index);

/* Refuses memory on which a kernel would fault, which would take the whole context down. */
int tensor_check_memory(const GpuStream *stream, const CuvfTensorFormat *format, const void *tensor, size_t size);
