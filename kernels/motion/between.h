/* The kernels that make a frame between two others.
 *
 * motion_choose finds the *paths* that things take through the new frame. motion_weigh says how well the paths around
 * each cell, and standing still, fit it. motion_render mixes what lies at the ends of all those paths.
 */
#pragma once

#include "motion.h"

#define WHOLE_SHARE 0x8000

typedef struct Path {
    int16_t x, y;               /* as in MotionVector */
    signed char bend_x, bend_y; /* how far things are ahead of where an even speed would have them, in the same steps */
    uint16_t later_share;       /* of WHOLE_SHARE */
} Path;
KERNEL_SIZE(Path, sizeof(MotionVector))

/* For motion_choose and motion_weigh. Each array has the earlier frame first. */
typedef struct PathParams {
    MotionLevel levels[2];
    MotionField fields[2];
    MotionField paths, misfits;
    MotionField outer_fields[2]; /* from each frame to its other neighbour, or with no address */
    DeviceAddress outer_cut_scores[2];
    DeviceAddress cut_score;
    float cut_threshold;
    float time; /* from 0 at the earlier frame to 1 */
} PathParams;
KERNEL_SIZE(PathParams, 176)

typedef struct RenderComponent {
    SampleGrid from[2], to;
    int32_t width, height;
    int32_t first_block_row; /* INT32_MAX if there is no such component */
    int32_t tile;            /* samples a side that a thread makes: 2 or 4 */
    float cells_x, cells_y;  /* in a sample */
    float step_x, step_y;    /* samples in a step of a vector */
} RenderComponent;
KERNEL_SIZE(RenderComponent, 80)

typedef struct RenderParams {
    RenderComponent components[4];
    MotionField paths, misfits;
    DeviceAddress cut_score;
    float cut_threshold;
    float time;
    float to_code, highest_code;
    float to_8_bits; /* from a stored sample, as is to_code */
    uint32_t mask;
    int32_t shift;
    int32_t unused;
} RenderParams;
KERNEL_SIZE(RenderParams, 392)
