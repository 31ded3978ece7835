/* SpEED's filters. It scales a plane, blurs it and keeps every 16th sample; here those become one table for each axis.
 */
#pragma once

#include "hwctx/memory.h"
#include "kernels/quality/speed.h"

#define SPEED_SPACING 16

typedef struct Prescaler Prescaler;

/* NULL for an unknown name. */
const Prescaler *prescaler_named(const char *name);

typedef struct SpeedAxis {
    int count, scaled_count;
    const Prescaler *prescaler;
    double kernel_scale;
} SpeedAxis;

int speed_write_weights(GpuStream *stream, const SpeedAxis *axis, GpuBuffer *buffer, SpeedWeights *weights);

/* Sets `mean_weights` and `mean_radius`. */
void speed_set_local_mean(SpeedMomentsParams *params, double kernel_scale);
