/* The GPU time of a stream's work, from events. Timers are found by their owner, which is their log context. */
#pragma once

#include <stdbool.h>

#include "device.h"

typedef struct GpuTimer GpuTimer;

/* Until this is called, or unless CUVF_STATS=1, no timer is made. */
void gpu_timers_enable(void);
bool gpu_timers_are_reported(void);

/* `*timer` stays NULL while timing is off, and the functions that take one then do nothing. `device` is borrowed. */
int gpu_timer_create(GpuTimer **timer, const AVBufferRef *device, void *owner);

/* These three need the context to be current. The first span is not counted, since it includes the host's set-up. */
int gpu_timer_start(GpuTimer *timer, CUstream stream);
int gpu_timer_stop(GpuTimer *timer, CUstream stream);
void gpu_timer_free(GpuTimer **freed);

/* Waits for the owner's timers and adds them up. NaN if the driver cannot tell; AVERROR(ENOENT) if there are none. */
int gpu_timers_read(const void *owner, double *seconds);
