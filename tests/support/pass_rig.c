#include "pass_rig.h"

static void close_rig(void *resource)
{
    PassRig *rig = resource;
    pass_runner_free(&rig->runner, &rig->stream);
    gpu_stream_close(&rig->stream);
}

PassRig *new_pass_rig(void)
{
    PassRig *rig = scratch(sizeof(*rig));
    CHECK_OK(gpu_stream_open(&rig->stream, test_device(), 0, NULL));
    at_test_end(close_rig, rig);
    rig->plan.stream = &rig->stream;
    return rig;
}
