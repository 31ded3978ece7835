/* A stream and a pass runner, for tests that plan or run passes without a filter. */
#pragma once

#include "engine/pass/pass.h"
#include "gpu.h"

typedef struct PassRig {
    GpuStream stream;
    PassRunner runner;
    LaunchPlan plan; /* empty at first */
} PassRig;

/* It is released with the test, after whatever the test makes later. */
PassRig *new_pass_rig(void);
