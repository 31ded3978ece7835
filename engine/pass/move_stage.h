/* The stage of a pass that only moves samples: one launch, whatever the crop, orientation and bars. */
#pragma once

#include "fill.h"
#include "kernels/pass/move.h"
#include "launch_plan.h"
#include "orientation.h"

/* Whether the stage can take this layout. It cannot take packed 4:2:2 or three-sample pixels. */
bool move_stage_takes(const Layout *layout);

/* `out` has the layout of `in`, and its planes have the turned sizes. `border` may be NULL. */
int move_stage_plan(LaunchPlan *plan, const Image *in, const Image *out, Orientation orientation,
                    const FillParams *border);

int move_stage_plan_border(LaunchPlan *plan, const FillParams *border);

/* The same in steps, for many pictures in one launch. `params` start zeroed; false means that they are full. */
bool move_stage_add(MoveParams *params, const Image *in, const Image *out);
int move_stage_plan_batch(LaunchPlan *plan, const MoveParams *params);
int move_stage_launch(GpuStream *stream, const MoveParams *params);
