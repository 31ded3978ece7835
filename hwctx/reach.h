/* Whether kernels can use an address that an application gave. */
#pragma once

#include "device.h"

typedef enum Reach { REACHABLE, REACH_UNKNOWN_MEMORY, REACH_OTHER_CONTEXT } Reach;

/* The device's context is current. Where the driver gives no verdict, the address counts as reachable. */
Reach gpu_reach(const AVBufferRef *device, CUdeviceptr address);
