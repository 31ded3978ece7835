/* The features of one job, and the table of their scores: a row for each frame. */
#pragma once

#include "feature_settings.h"
#include "hwctx/readback.h"

#define MAX_FEATURES 32

typedef struct FeatureSlot {
    Feature *feature;
    char suffix[KEY_SIZE];
    int first_column;
    size_t result_offset;
} FeatureSlot;

/* Starts zeroed. */
typedef struct FeatureSet {
    FeatureSlot slots[MAX_FEATURES];
    int count;
    int interval; /* every so many frames are scored */
    int columns;  /* others may add their own, before the first frame */

    GpuBuffer results;
    size_t result_size;
    int64_t queued, frames;
    double *rows;
    int64_t capacity;
} FeatureSet;

/* Returns the column of its first score, or an AVERROR. Features whose scores would have the same keys are one. */
int feature_set_add(FeatureSet *set, const Filter *filter, const FeatureType *type, const AVDictionary *settings);

/* Whether any feature needs the next frame's pictures. */
bool feature_set_wants_pictures(const FeatureSet *set);

/* Queues the next frame's kernels, and one copy of all their results. `pair` is NULL where none is wanted. */
int feature_set_measure(FeatureSet *set, GpuStream *stream, const PicturePair *pair, Readback *readback);

/* Adds the row of the oldest frame that was queued, once its results are back. */
int feature_set_score(FeatureSet *set, const Readback *readback);

/* After the last row, fills in the scores that depend on other frames. */
void feature_set_finish(FeatureSet *set);

void feature_set_free(FeatureSet *set, GpuStream *stream);
