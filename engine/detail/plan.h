/* What a detail filter does to each plane, and how that becomes launches. */
#pragma once

#include "hwctx/memory.h"
#include "kernels/detail/detail.h"
#include "video/layout.h"
#include "video/video.h"

/* What one launch may cost each multiprocessor. A display's watchdog ends a launch after two seconds, and this keeps
 * well below that. */
#define DETAIL_LAUNCH_COST (1 << 20)

/* One component, which the twins would see as a plane. */
typedef struct DetailPlane {
    int index;    /* in the twins' order: Y, U, V or G, B, R, then alpha */
    int channels; /* components that are interleaved with it, itself included */
    int width, rows;
    const Video *video;
    const Layout *layout;
} DetailPlane;

/* There is no padding, so two compare as bytes. */
typedef struct DetailStep {
    const GpuKernel *kernel;
    int tile_samples, tile_rows;
    DetailSettings settings;
    int by_channel; /* a block takes one channel, and the tile is in pixels */
    int block_cost; /* towards DETAIL_LAUNCH_COST, for a kernel that reads first_column; 0 is never split */
    int transposes; /* it writes columns as rows; then there are two steps that do */
    int unused;
} DetailStep;

/* With no step the component is copied. With two, the first writes to scratch. */
typedef struct Treatment {
    DetailStep steps[2];
} Treatment;

/* Starts zeroed. */
typedef struct DetailPlan {
    Treatment treatments[4]; /* by DetailPlane.index */
    uint8_t *table;
    int table_size;
    bool table_is_uploaded;
    GpuBuffer device_table;
    GpuBuffer scratch;
    int multiprocessors;
} DetailPlan;

typedef int DetailPlanner(void *state, const DetailPlane *plane, Treatment *treatment);

/* Asks `planner` about each component of the video. */
int detail_plan_make(DetailPlan *plan, const Video *video, DetailPlanner *planner, void *state);

/* For planners: appends a step, whose settings are then filled in. */
DetailStep *detail_add_step(Treatment *treatment, const GpuKernel *kernel, int tile_samples, int tile_rows);

/* For planners: puts data where kernels can read it. Returns its offset from DetailParams.table, or an AVERROR. Equal
 * data has one offset, so that components which are treated alike are done together. */
int detail_plan_add_table(DetailPlan *plan, const void *data, int size);

bool detail_plan_is_idle(const DetailPlan *plan);

/* Queues the work. Only temporal kernels read `window`. */
int detail_plan_run(DetailPlan *plan, GpuStream *stream, const GpuPicture *in, const GpuPicture *out,
                    const FrameWindow *window);

/* Call it before the stream is closed. */
void detail_plan_free(DetailPlan *plan, GpuStream *stream);
