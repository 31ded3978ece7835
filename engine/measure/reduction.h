/* Reduces one picture, or the difference of two, to a few numbers. */
#pragma once

#include "engine/pass/image.h"
#include "hwctx/readback.h"
#include "kernels/measure/measure.h"

#define COLOUR_COMPONENTS 7U
#define ALL_COMPONENTS 15U

/* Starts zeroed. */
typedef struct Reduction {
    Quantity quantity;
    unsigned components; /* a bit for each of an Image's; those that the picture lacks are left out */
    int threshold;       /* a code */
    int limits[2];       /* for CHANGED_BLOCKS */

    MeasureParams params;
    int component_of[4][2]; /* for each plane and lane */
    Readback *readback;
} Reduction;

/* The quantity's sum over `terms` samples or windows. */
typedef struct Total {
    double sum, terms;
} Total;

/* Queues the kernel, after turn_measure(). The images have aligned planes and the same layout;
 * the second is the first again where nothing is compared. */
int reduction_run(Reduction *reduction, GpuStream *stream, const Image images[2]);

/* The same, for a caller that brings so many bytes of results back itself. */
size_t reduction_result_size(Reduction *reduction, const Image *image);
int reduction_run_into(Reduction *reduction, GpuStream *stream, const Image images[2], DeviceAddress results);

/* Queues the adding of each colour component's histogram to `counts`, which are LEVELS 32-bit words for each. */
int count_levels(GpuStream *stream, const Image *image, DeviceAddress counts);

/* The rest read the results, once they are back. */
Total reduction_total(const Reduction *reduction);

/* For SQUARED_ERROR, DISSIMILARITY and CHANGED_BLOCKS. */
Total reduction_total_of(const Reduction *reduction, int component);

/* For BRIGHT_LINES. */
bool reduction_column_is_bright(const Reduction *reduction, int x);
bool reduction_row_is_bright(const Reduction *reduction, int y);
