/* Runs a pass, and plans it only if it is not the one before. */
#include "pass.h"

typedef struct PassJob {
    ReplayJob job;
    PassRunner *runner;
    const Pass *pass;
} PassJob;

static int plan_pass(const ReplayJob *job, const GpuPicture *pictures, LaunchPlan *plan, Recording *recording)
{
    (void)recording;
    const PassJob *self = (const PassJob *)job;
    return pass_plan(self->runner, plan, self->pass, &pictures[0], &pictures[1]);
}

int pass_run(PassRunner *runner, GpuStream *stream, const Pass *pass, const GpuPicture *in, const GpuPicture *out)
{
    /* A measurement carries state from frame to frame. */
    const bool repeats = pass_equals(&runner->last, pass) && !colour_steps_any(&pass->steps, STEP_MEASURES);
    if (!repeats)
        pass_assign(&runner->last, pass);
    const GpuPicture pictures[] = {*in, *out};
    const PassJob self = {{plan_pass, pictures, FF_ARRAY_ELEMS(pictures), repeats}, runner, pass};
    return replay_run(&runner->replay, stream, &self.job);
}
