/* The pictures that a field kernel reads and writes. It sees the samples that a twin would: in planes, and at the depth
 * and subsampling that they were uploaded with. Frames that hold them otherwise are converted there and back. */
#pragma once

#include "field_filter.h"
#include "kernels/fields/fields.h"

typedef struct FieldWork {
    Video video; /* as the kernel sees it */
    Image images[FIELD_MAX_PICTURES];
    int count;
    GpuPicture pictures[TURN_MAX_OUTPUTS]; /* of the outputs */
} FieldWork;

/* Once the stream is ready: adds the frames as pictures. */
int field_work_read(FieldFilter *self, FieldWork *work, const AVFrame *const *frames, int count);

/* Adds a picture for each of the turn's outputs. */
int field_work_write(FieldFilter *self, FieldWork *work, const Turn *turn);

/* After the launch: brings those pictures into the outputs, where they are not there already. */
int field_work_finish(FieldFilter *self, const FieldWork *work, const Turn *turn);

typedef struct FieldTiling {
    int components;    /* how many count */
    int block_columns; /* of one component; 0 where a thread takes a vector of a whole plane */
    int thread_rows;
} FieldTiling;

GpuGrid field_work_describe(const FieldWork *work, FieldTiling tiling, FieldPlanes *planes);
