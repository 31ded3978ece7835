/* One frame of a blend. */
#pragma once

#include "kernels/formula/blend_modes.h"
#include "runner.h"

/* What to do with a plane. An expression wins over the mode. */
typedef struct PlaneBlend {
    int mode;
    double opacity;
    Formula formula;
} PlaneBlend;

/* Queues the work. `work` has the pictures, which are aligned, and the variables. */
int blending_run(GpuFilter *gpu, FormulaRunner *runner, const PlaneBlend planes[4], FormulaWork *work);
