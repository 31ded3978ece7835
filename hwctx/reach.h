/* Whether kernels can use an address that an application gave. */
#pragma once

#include "device.h"

enum { REACHABLE, REACH_UNKNOWN_MEMORY, REACH_OTHER_CONTEXT };

/* Gives one of those, or an AVERROR. The device's context is current. */
int gpu_reach(const AVBufferRef *device, CUdeviceptr address, void *log);
