/* XPSNR's distortion: the squared errors of each block, weighted by how calm the first picture is there in space and
 * time. */
#pragma once

#include "engine/pass/image.h"
#include "hwctx/memory.h"
#include "hwctx/readback.h"

/* Starts zeroed. */
typedef struct WeightedError {
    bool second_order; /* motion is the change in the change between frames; set it before the first frame */

    GpuBuffer history; /* a ring of pictures' cells */
    Video video;       /* of those pictures */
    int64_t count;     /* of those that were stored */
    double *weights;
    int weight_count;
} WeightedError;

/* Queues the kernel, after turn_measure(). The images have aligned planes, and the size and format of `video`. */
int weighted_error_run(WeightedError *self, GpuStream *stream, const Video *video, const Image images[2],
                       Readback *readback);

/* Once the results are back: a whole number for each component, in the order Y, U, V or G, B, R. */
void weighted_error_totals(WeightedError *self, const Video *video, const Readback *readback, double totals[3]);

/* Call it before the stream is closed. */
void weighted_error_free(WeightedError *self, GpuStream *stream);
