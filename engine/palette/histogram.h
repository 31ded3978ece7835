/* Counts the colours of any number of frames, exactly.
 *
 * They go into a hash table on the GPU. The host fetches it at the end, and before then only if it might fill up or a
 * count overflow.
 */
#pragma once

#include "oklab.h"
#include "pixels.h"

typedef enum Counting { COUNT_ALL, COUNT_CHANGES, COUNT_EACH_FRAME } Counting;

/* Starts zeroed. */
typedef struct Histogram {
    /* Whole after histogram_fetch(), and in no order. Set `count` to 0 to start afresh. */
    WeightedColour *colours;
    int count;

    GpuFilter *gpu;
    ColourMetric metric;
    Counting counting;
    Pixels pixels;
    GpuBuffer table, oklab;
    Readback tally, list;
    int bits, most_bits;     /* log2 of the table's slots */
    int64_t pixels_in_table; /* at most */
} Histogram;

/* In configure. */
void histogram_configure(Histogram *histogram, GpuFilter *gpu, ColourMetric metric, Counting counting);

/* These two fence the stream themselves. Only the second waits for the GPU as a rule. */
int histogram_add(Histogram *histogram, const AVFrame *frame);
int histogram_fetch(Histogram *histogram);

/* Call it before the stream is closed. */
void histogram_free(Histogram *histogram);
