/* A finished job's scores, under the keys that logs have. */
#pragma once

#include "request.h"

typedef enum Pooling { POOL_MIN, POOL_MAX, POOL_MEAN, POOL_HARMONIC_MEAN, POOLING_COUNT } Pooling;

typedef struct Metric {
    char key[KEY_SIZE];
    int column;
    double total; /* for one that is given only for the whole job */
} Metric;

typedef struct Results {
    const FeatureSet *table;
    Metric *metrics; /* those of each frame, and then the totals; free them with av_free() */
    int metric_count, total_count;
    int width, height;
    double frames_per_second;
} Results;

/* After the last frame, and once: completes the table with the models' scores, and lists what it holds. */
int results_gather(Results *results, Request *request);

static inline double results_at(const Results *results, int64_t frame, int column)
{
    return results->table->rows[frame * results->table->columns + column];
}

double results_pooled(const Results *results, int column, Pooling pooling);
