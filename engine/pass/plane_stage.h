/* The stage of a pass that makes each output plane on its own: a launch of the convert kernel for planes that keep
 * their size, and one of the resample kernel or a short cut for the rest. It also takes RGB to YUV, which is only a
 * weighted sum. */
#pragma once

#include "hwctx/memory.h"
#include "image.h"
#include "kernels/pass/halve.h"
#include "launch_plan.h"
#include "video/weights.h"

typedef struct WeightsTable {
    WeightsSpec spec;
    ResampleAxis axis;
    GpuBuffer buffer;
    int halving_taps; /* 0 unless the axis suits the halve kernel */
    HalveWeights halving;
} WeightsTable;

/* The weights of the last run, across and down for each plane. Starts zeroed. */
typedef struct PlaneStage {
    WeightsTable tables[4][2];
    struct MatrixTables *matrix_tables;
    int final_depth;    /* of what the pass puts out, which may be less than what the stage writes */
    bool keeps_general; /* see PassRunner */
    enum { TENSOR_CORES_UNKNOWN, TENSOR_CORES_ABSENT, TENSOR_CORES_USABLE } tensor_cores;
    ResampleParams *batched; /* if set, it gets the jobs of the narrow resample kernel, for the caller to launch */
} PlaneStage;

/* For one sample a pixel. The caller fills in the mix. */
WeightsSpec axis_spec(const Axis *in, const Axis *out, ResampleKernel kernel);

/* Whether the stage can write this layout. It cannot write packed YUV or three-sample pixels. */
bool plane_stage_writes(const Layout *layout);

/* The two images have the same matrix, or `in` is RGB. */
int plane_stage_plan(PlaneStage *stage, LaunchPlan *plan, const Image *in, const Image *out, const Resampler *resampler,
                     bool dither);

void plane_stage_free(PlaneStage *stage, GpuStream *stream);
