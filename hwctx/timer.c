#include "timer.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/error.h>
#include <libavutil/mem.h>

/* The host waits only if it gets this many spans ahead of the GPU. */
#define SPANS 64

struct GpuTimer {
    GpuTimer *next;
    const AVBufferRef *device;
    void *owner;
    struct {
        CUevent start, stop;
    } spans[SPANS];
    int64_t stopped, collected;
    bool running;
    double seconds;
};

static atomic_bool enabled;
static pthread_mutex_t timers_lock = PTHREAD_MUTEX_INITIALIZER;
static GpuTimer *timers;

void gpu_timers_enable(void)
{
    enabled = true;
}

bool gpu_timers_are_reported(void)
{
    const char *value = getenv("CUVF_STATS");
    return value && !strcmp(value, "1");
}

int gpu_timer_create(GpuTimer **timer, const AVBufferRef *device, void *owner)
{
    if (!owner || !(enabled || gpu_timers_are_reported()))
        return 0;
    if (!(*timer = av_mallocz(sizeof(**timer))))
        return AVERROR(ENOMEM);
    pthread_mutex_lock(&timers_lock);
    **timer = (GpuTimer){.next = timers, .device = device, .owner = owner, .collected = 1};
    timers = *timer;
    pthread_mutex_unlock(&timers_lock);
    return 0;
}

static int collect_up_to(GpuTimer *timer, int64_t end)
{
    for (; timer->collected < end; timer->collected++) {
        CUevent start = timer->spans[timer->collected % SPANS].start;
        CUevent stop = timer->spans[timer->collected % SPANS].stop;
        const int status = DRIVER_CALL(timer->owner, cuEventSynchronize, stop);
        if (status < 0)
            return status;
        float milliseconds;
        timer->seconds += driver.cuEventElapsedTime(&milliseconds, start, stop) == DRIVER_OK ? milliseconds / 1e3 : NAN;
    }
    return 0;
}

static int record(const GpuTimer *timer, CUevent *event, CUstream stream)
{
    const int status = *event ? 0 : DRIVER_CALL(timer->owner, cuEventCreate, event, 0);
    return status < 0 ? status : DRIVER_CALL(timer->owner, cuEventRecord, *event, stream);
}

int gpu_timer_start(GpuTimer *timer, CUstream stream)
{
    if (!timer)
        return 0;
    int status = collect_up_to(timer, timer->stopped - SPANS + 1);
    if (status >= 0)
        status = record(timer, &timer->spans[timer->stopped % SPANS].start, stream);
    timer->running = status >= 0;
    return status;
}

int gpu_timer_stop(GpuTimer *timer, CUstream stream)
{
    if (!timer || !timer->running)
        return 0;
    const int status = record(timer, &timer->spans[timer->stopped % SPANS].stop, stream);
    timer->running = false;
    timer->stopped += status >= 0;
    return status;
}

void gpu_timer_free(GpuTimer **freed)
{
    GpuTimer *timer = *freed;
    if (!timer)
        return;
    pthread_mutex_lock(&timers_lock);
    GpuTimer **place = &timers;
    while (*place != timer)
        place = &(*place)->next;
    *place = timer->next;
    pthread_mutex_unlock(&timers_lock);

    for (int i = 0; i < SPANS && timer->spans[i].start; i++) {
        driver.cuEventDestroy(timer->spans[i].start);
        if (timer->spans[i].stop)
            driver.cuEventDestroy(timer->spans[i].stop);
    }
    av_freep(freed);
}

/* The lock is not held while waiting for the GPU. An owner's own timers change only on the thread that reads them. */
static GpuTimer *next_timer(const GpuTimer *previous, const void *owner)
{
    pthread_mutex_lock(&timers_lock);
    GpuTimer *timer = previous ? previous->next : timers;
    while (timer && timer->owner != owner)
        timer = timer->next;
    pthread_mutex_unlock(&timers_lock);
    return timer;
}

int gpu_timers_read(const void *owner, double *seconds)
{
    int status = AVERROR(ENOENT);
    *seconds = 0;
    for (GpuTimer *timer = NULL; (timer = next_timer(timer, owner));) {
        if ((status = gpu_device_enter(timer->device, timer->owner)) < 0 ||
            (status = gpu_device_leave(collect_up_to(timer, timer->stopped), timer->owner)) < 0)
            return status;
        *seconds += timer->seconds;
    }
    return status;
}
