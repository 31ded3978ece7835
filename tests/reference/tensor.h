/* Frames to tensors in double precision, from docs/api.md. */
#pragma once

#include "cuvf.h"
#include "planes.h"

/* One item of a batch, unrounded, as [y][x][channel]. The software frame's `crop` goes to `placed`. */
double *reference_tensor(const CuvfTensorFormat *format, const AVFrame *frame, CuvfRect crop, CuvfRect placed);
